"""Every name that a player has gone by, and what takes its place."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues import limits, text
from leagues.db import raw_rows
from leagues.models import Alias, ChangeItem, League, Player
from leagues.models.history import State

# Random ids and hashes spell “Ada” or “Abe” only by chance.
HEXADECIMAL = re.compile("[0-9a-fA-F-]{16,}")
# A letter of a script that puts spaces between words. In Thai, Chinese or Japanese a name has no edges to look for.
LETTER = r"[^\W\d_\u0e00-\u0eff\u2e80-\U0010ffff]"
APOSTROPHE = re.compile(f"[{text.APOSTROPHES}]")


class Erasure:
    def __init__(self, player: Player) -> None:
        self.league = player.league
        self.stand_in = _("Anonymous %(number)s") % {"number": player.pk}
        others = self.league.players.exclude(pk=player.pk)
        aliases = self.league.aliases.filter(player__isnull=False).exclude(player=player)
        self.selves, past = former_selves(player, [others, aliases])
        present = {player.name, *player.aliases.exclude(name="").values_list("name", flat=True)}
        keys = {text.name_key(name) for name in present | past}
        holders = [
            *others.filter(key__in=keys).values_list("pk", "key"),
            *aliases.filter(key__in=keys).values_list("player", "key"),
        ]
        taken = {key for _pk, key in holders}
        # A name that was once given to this player by mistake, and is someone else's now, is theirs.
        self.names = sorted(present | {name for name in past if name and text.name_key(name) not in taken})
        self.keys = {text.name_key(name) for name in self.names}
        self.mentions = Mentions(
            self.names, [name for each in (others, aliases) for (name,) in raw_rows(each.values_list("name"))]
        )
        self.namesakes = {pk for pk, key in holders if key in self.keys}

    def may_be_in(self, passage: str) -> bool:
        return self.mentions.may_be_in(passage) or any(name in passage for name in self.names)

    def is_in(self, passage: str) -> bool:
        return self.mentions.found_in(passage)

    def passage(self, passage: str, most: int = limits.NOTE_LENGTH) -> str:
        return self.mentions.replaced(passage, self.stand_in)[: max(most, len(passage))]

    def headers(self, mapping: dict[str, str]) -> dict[str, str]:
        """A sheet may have had a column for each player."""
        return {header: field for header, field in mapping.items() if not self.is_in(header)}

    def address(self, address: str) -> str:
        """An address drops the apostrophe of “Ann Lee's Cup”."""
        return "" if self.is_in(address) or self.is_in(re.sub(r"s\b", "", address)) else address

    def slug(self, slug: str) -> str:
        """Follows from the old one alone, so that it is as unique, and the same in the history."""
        return self.address(slug) or f"{text.slug_of(self.stand_in)}-{self.league.hidden_key(slug)[1:9]}"

    def name(self, name: str) -> str:
        """For text that may be nothing but the name, however short."""
        is_the_name = name and text.name_key(name) in self.keys
        return self.stand_in if is_the_name else self.passage(name, limits.NAME_LENGTH)

    def identifier(self, identifier: str) -> str:
        is_telling = self.mentions.may_be_in(identifier) and self.is_in(HEXADECIMAL.sub(" ", identifier))
        return self.league.hidden_key(identifier)[1:] if is_telling else identifier


def logged_states(league: League, kind: str, **conditions: object) -> Iterator[tuple[int, State]]:
    items = ChangeItem.objects.filter(kind=kind, change__league=league, **conditions)
    rows = raw_rows(items.values_list("object_id", "before", "after"))
    return ((pk, from_json(state)) for pk, *states in rows for state in states if state)


def former_selves(player: Player, others: Sequence[QuerySet[Player] | QuerySet[Alias]]) -> tuple[set[int], set[str]]:
    """The ids of the player and of the duplicates merged into them, and every name that those have had."""
    league, names, merged = player.league, defaultdict(set), defaultdict(set)
    aliases = [state for _, state in logged_states(league, "alias") if state["player_id"]]
    has_merges = any(state["uid"] for state in aliases)
    # A duplicate whose merge was undone is someone else again.
    others_uids = {uid for each in others for uid in each.values_list("uid", flat=True)} if has_merges else set()
    deleted = {state["uid"]: pk for pk, state in logged_states(league, "player", after="")} if has_merges else {}
    for state in (state for state in aliases if not (state["uid"] and state["uid"] in others_uids)):
        names[state["player_id"]].add(state["name"])
        if state["uid"] in deleted:
            merged[state["player_id"]].add(deleted[state["uid"]])
    selves, found = set(), {player.pk}
    while found:
        selves |= found
        found = {duplicate for pk in found for duplicate in merged[pk]} - selves
    own = {state["name"] for _, state in logged_states(league, "player", object_id__among=selves)}
    return selves, own.union(*(names[pk] for pk in selves))


def spellings(name: str) -> set[tuple[str, ...]]:
    """Each as its words. A name such as “7” or “A” is too like ordinary text to be looked for."""
    if len(name) < 2 or not any(letter.isalpha() for letter in name):
        return set()
    forms = {tuple(form.split()) for form in (text.tidy(name), text.plain(name))}
    if len(slug := text.slug_of(name)) > 1:
        forms.add(tuple(slug.split("-")))
    return {words for form in forms if form for words in (form, (form[-1], *form[:-1]))}


def pattern_of(words: tuple[str, ...]) -> str:
    start, end = edge(words[0][0]), edge(words[-1][-1])
    spelt = APOSTROPHE.sub(APOSTROPHE.pattern, r"[\W_]*".join(map(re.escape, words)))
    return (f"(?<!{start})" if start else "") + spelt + (f"(?!{end})" if end else "")


def edge(character: str) -> str:
    """What cannot stand beside this first or last character without making it part of something longer."""
    return next((kind for kind in (LETTER, r"\d") if re.match(kind, character)), "")


class Mentions:
    """Finds a name in free text, however it was typed: “Ann Lee”, “LEE, ann”, “ann_lee.csv”."""

    def __init__(self, names: Iterable[str], other_names: Sequence[str] = ()) -> None:
        """Longer names that belong to others are spared: hiding “Jo” leaves “Jo Smith” alone."""
        own = {words for name in names for words in spellings(name)}
        self.clues = {max(re.findall(r"\w*", caseless(" ".join(words))), key=len) for words in own}
        self.own = self.any = re.compile(alternatives(own), re.IGNORECASE)
        longer = {words for name in self.suspects(other_names) if self.found_in(name) for words in spellings(name)}
        self.any = re.compile(alternatives(own | longer), re.IGNORECASE)

    def may_be_in(self, passage: str) -> bool:
        """Quick, and never wrongly no, even of JSON."""
        folded = caseless(passage)
        return any(clue in folded for clue in self.clues)

    def suspects(self, names: Sequence[str]) -> set[str]:
        """Those that pass `may_be_in`. A name is one line, so all are folded at once."""
        folded = caseless("\n".join(names)).split("\n") if names else []
        return {name for clue in self.clues for name, line in zip(names, folded, strict=True) if clue in line}

    def found_in(self, passage: str) -> bool:
        return self.replaced(passage, "") != passage

    def replaced(self, passage: str, substitute: str) -> str:
        if not self.may_be_in(passage):
            return passage
        composed = unicodedata.normalize("NFC", passage)
        hidden = self.any.sub(lambda found: substitute if self.own.fullmatch(found[0]) else found[0], composed)
        return passage if hidden == composed else hidden


def caseless(passage: str) -> str:
    return unicodedata.normalize("NFC", passage).replace("İ", "i").replace("ı", "i").replace("ʼ", "'").casefold()


def alternatives(forms: Iterable[tuple[str, ...]]) -> str:
    """Longest first, so that the whole of a name is matched."""
    return "|".join(map(pattern_of, sorted(forms, key=lambda words: (-len("".join(words)), words))))
