"""Which player, board or faction each of a file's names means. Only an exact match is ever assumed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, TypeAlias

from django.utils.translation import gettext as _

from laurels.importer.confines import Confines
from laurels.importer.keys import ids_by
from laurels.web.namesakes import all_results_of, results_of
from leagues import text
from leagues.db import Query, raw_rows
from leagues.files.contents import Name, Roster
from leagues.files.findings import Findings
from leagues.history.kinds import values_of
from leagues.models import Alias, League, Named, Player
from leagues.names import matching
from leagues.names.duplicates import MOST_OFFERED, nearest
from leagues.progress import batches
from leagues.services.editing import Edit

Ids: TypeAlias = dict[Any, int]  # Any, so that a blank (None) can be looked up too.
NEW = "new"
# Past this, a list is no longer read by anyone. Staff can look for duplicates afterwards.
MOST_COMPARED = 1_000


class Matches:
    def __init__(
        self,
        league: League,
        model: type[Named],
        roster: Roster,
        findings: Findings,
        confines: Confines | None,
        as_imported: Callable[[Collection[int]], dict[int, set[int | None]]] = lambda wanted: {},
    ) -> None:
        self.as_imported = as_imported
        self.league, self.model, self.names, self.findings = league, model, roster.names, findings
        self.kind = str(model._meta.model_name)
        self.confines = confines
        self.records: Query = confines.records(model) if confines else model._default_manager.filter(league=league)
        self.find: matching.Find = confines.find if confines else partial(matching.find, league)
        self.answers = findings.options.under(f"{self.kind}:")
        # From the file's id to the league's. One that is new keeps a negative id until it is saved.
        self.ids: Ids = {}
        self.fields: dict[int, dict[str, int]] = {}  # Of new ones.
        self.by_uid = self.known_uids() if model is Player else {}
        without_ids = {name.name for name in self.names.values() if name.uid not in self.by_uid}
        self.found = self.find(model, without_ids)
        self.match()
        self.note_other_names()

    @property
    def new(self) -> list[int]:
        return [pk for pk, match in self.ids.items() if pk == match]

    def called(self, ids: Iterable[int | None]) -> dict[int | None, str]:
        """The names of these, and of all that are new."""
        stored = self.records.filter(id__among=set(ids) - {None}).values_list("id", "name")
        return {pk: self.names[pk].name for pk in self.new} | dict(stored)

    def known_uids(self) -> dict[str, int]:
        uids = {name.uid for name in self.names.values()} - {""}
        aliases = self.league.aliases.filter(player__isnull=False)
        return ids_by(aliases, "uid", uids, "player") | ids_by(self.records, "uid", uids)

    def match(self) -> None:
        claimed = set(self.by_uid.values())
        sharing = Counter(name.key for name in self.names.values() if name.uid and name.uid not in self.by_uid)
        unknown, shared = [], {}
        for pk, name in self.names.items():
            # An id that the league has not met is nobody whom the file knows by another id.
            ids = [each for each in self.found.get(name.name, []) if not (name.uid and each in claimed)]
            if name.uid in self.by_uid:
                self.ids[pk] = self.by_uid[name.uid]
            elif not ids or name.has_namesake:
                self.ids[pk] = pk
                unknown.append(pk)
            elif len(ids) == 1 and sharing[name.key] < 2:
                self.ids[pk] = ids[0]
            else:
                self.ids[pk], shared[pk] = pk, ids
        unknown = self.join_rows_without_ids(unknown)
        self.follow_answers()
        self.ask_which(self.recall(shared))
        self.offer_near_matches(unknown[:MOST_COMPARED])

    def join_rows_without_ids(self, unknown: list[int]) -> list[int]:
        """Rows typed into an export have no id, and mean the one new player who has their name, however spelt."""
        with_ids = defaultdict(list)
        first: dict[str, int] = {}
        for pk in (pk for pk in unknown if self.names[pk].uid):
            with_ids[self.names[pk].key].append(pk)
        for pk in (pk for pk in unknown if not self.names[pk].uid):
            if len(same := with_ids[self.names[pk].key]) == 1:
                self.ids[pk] = same[0]
            elif same:
                message = _("Several players in the file are called “%(name)s”. Give this row's player_uid.")
                self.findings.fault(message % {"name": self.names[pk].name}, self.names[pk].line)
            else:
                self.ids[pk] = first.setdefault(self.names[pk].key, pk)
        return [pk for pk in unknown if self.ids[pk] == pk]

    def note_other_names(self) -> None:
        """Retyping a name in an export changes nothing while the id beside it stays."""
        if not self.by_uid:
            return
        stored = self.league.players.filter(id__among=self.by_uid.values(), is_anonymised=False)
        known = {pk: (key, name) for pk, key, name in stored.values_list("id", "key", "name")}
        with_ids = (each for each in self.names.values() if self.by_uid.get(each.uid) in known)
        others = [each for each in with_ids if known[self.by_uid[each.uid]][0] != each.key]
        for name in others[:MOST_OFFERED]:
            message = _("“%(name)s” has the id of %(player)s, and is taken to be them. For someone else, clear the id.")
            self.findings.notes.append(message % {"name": name.name, "player": known[self.by_uid[name.uid]][1]})

    def answer_for(self, name: Name) -> str:
        return self.answers.get(text.name_key(name.uid)) or self.answers.get(name.key, "")

    def follow_answers(self) -> None:
        """An answer is an address, or a name from the league or the file. “New” never undoes an exact match."""
        answers = {pk: self.answer_for(name) for pk, name in self.names.items()} if self.answers else {}
        answered = {pk: answer for pk, answer in answers.items() if answer not in ("", NEW)}
        targets = set(answered.values())
        by_slug = ids_by(self.records, "slug", targets)
        by_name = self.find(self.model, targets - by_slug.keys()) if targets else {}
        in_file = {name.key: pk for pk, name in self.names.items() if pk not in answered}
        for pk, answer in answered.items():
            in_file.setdefault(self.names[pk].key, pk)
            if answer in by_slug or len(by_name[answer]) == 1:
                self.ids[pk] = by_slug.get(answer) or by_name[answer][0]
            elif not by_name[answer] and text.name_key(answer) in in_file:
                self.ids[pk] = self.ids[in_file[text.name_key(answer)]]
            else:
                message = _(
                    "“%(name)s” cannot be matched to “%(answer)s”, which is not the name or address of just one."
                )
                self.findings.fault(message % {"name": self.names[pk].name, "answer": text.tidy(answer)})

    def recall(self, shared: dict[int, list[int]]) -> dict[int, list[int]]:
        """A shared name that is only in rows imported before means whom it meant then. Returns the others."""
        unanswered = [pk for pk in shared if not self.answer_for(self.names[pk]) and not self.names[pk].uid]
        settled = set()
        for pk, seated in self.as_imported(unanswered).items() if unanswered else ():
            ids = [each for each in shared[pk] if each in seated]
            if len(ids) > 1:  # They played each other.
                called, spelt = self.called(ids), text.folded(self.names[pk].name)
                ids = [each for each in ids if text.folded(called[each]) == spelt]
            if len(ids) == 1:
                self.ids[pk] = ids[0]
                settled.add(pk)
        return {pk: ids for pk, ids in shared.items() if pk not in settled}

    def ask_which(self, shared: dict[int, list[int]]) -> None:
        labels = self.labels({each for ids in shared.values() for each in ids}, in_detail=True)
        once_each = {(self.names[pk].key, self.names[pk].uid): pk for pk in reversed(shared)}
        for pk in sorted(once_each.values(), reverse=True):
            question = _("More than one %(kind)s is called “%(name)s”. Who is on line %(line)s?")
            name = self.names[pk]
            values = {"kind": self.model._meta.verbose_name, "name": name.name, "line": name.line}
            self.ask(name, question % values, [labels[each] for each in shared[pk]], "")

    def offer_near_matches(self, unknown: list[int]) -> None:
        if not unknown:
            return
        known = self.records.filter(is_anonymised=False) if self.model is Player else self.records
        rows = raw_rows(known.values_list("id", "plain_name"))
        spelt = [text.plain(self.names[pk].name) for pk in unknown]
        ids = [*(row[0] for row in rows), *unknown]
        offers: dict[int, list[int]] = {}
        for pk, indexes in zip(unknown, nearest(spelt, [*(row[1] for row in rows), *spelt]), strict=True):
            if near := [ids[index] for index in indexes if self.may_be(pk, ids[index])][:MOST_OFFERED]:
                offers[pk] = near
        labels = self.labels({each for near in offers.values() for each in near})
        for pk, near in offers.items():
            name, choices = self.names[pk], [labels[each] for each in near]
            question = _("%(name)s: did you mean %(match)s?") % {"name": name.name, "match": choices[0][1]}
            self.ask(name, question, choices, NEW)

    def may_be(self, pk: int, other: int) -> bool:
        """Two spellings in one file are offered once, at the later; two ids in it are two people."""
        return other > 0 or (other > pk and not self.names[pk].uid)

    def labels(self, ids: Collection[int], in_detail: bool = False) -> dict[int, tuple[str, str]]:
        """The answer that picks each, and how it is shown."""
        if not ids:
            return {}
        stored = list(self.records.filter(id__among=ids).values_list("id", "slug", "name"))
        labels = {pk: (self.names[pk].name, self.names[pk].name) for pk in ids if pk < 0}
        labels |= {pk: (slug, name) for pk, slug, name in stored}
        if in_detail and self.model is Player:
            results = self.results_of(ids)
            labels |= {pk: (slug, f"{name} ({'; '.join([slug, *results[pk]])})") for pk, slug, name in stored}
        return labels

    def results_of(self, ids: Collection[int]) -> dict[int, list[str]]:
        if self.confines and self.confines.is_outsider:
            return results_of(ids, {}, self.confines.placings)
        return all_results_of(self.league, ids)

    def ask(self, name: Name, question: str, choices: list[tuple[str, str]], default: str) -> None:
        option = "--match" if self.model is Player else f"--match-{self.kind}"
        hint = " | ".join(f'{option} "{name.uid or name.name}={answer}"' for answer, _label in choices)
        choices = [*choices, (NEW, _("A new %(kind)s") % {"kind": self.model._meta.verbose_name})]
        key = f"{self.kind}:{text.name_key(name.uid) or name.key}"
        self.findings.ask(key, question, hint, choices, answer=self.answer_for(name) or default)

    def save(self, edit: Edit, used: Iterable[int | None]) -> Ids:
        """Make the new ones that are used, and return their ids. A match once chosen is remembered as an alias."""
        wanted = set(used)
        made: Ids = {}
        for some in batches([pk for pk in self.new if pk in wanted]):
            records = matching.add_all(edit, [self.record(pk) for pk in some])
            made.update(zip(some, (record.pk for record in records), strict=True))
        if self.confines and not edit.actor.is_staff:  # An alias would reach beyond the one event.
            return made
        aliases = {
            (alias.uid, alias.key): alias
            for pk, match in self.ids.items()
            if pk != match and match in wanted and (alias := self.alias(self.names[pk], made.get(match, match)))
        }.values()
        Alias.objects.bulk_create(aliases)
        edit.log("alias", ((alias.pk, None, values_of(alias)) for alias in aliases))
        return made

    def record(self, pk: int) -> Named:
        name = self.names[pk]
        return self.model(name=name.name, **({"uid": name.uid} if name.uid else {}), **self.fields.get(pk, {}))

    def alias(self, name: Name, owner: int) -> Alias | None:
        is_new_spelling = self.found.get(name.name) == [] and (self.answer_for(name) not in ("", NEW))
        if name.uid in self.by_uid or not (name.uid or is_new_spelling):
            return None
        alias = Alias(league=self.league, uid=name.uid, **{f"{self.kind}_id": owner})
        if is_new_spelling and not (self.model is Player and self.records.filter(pk=owner, is_anonymised=True)):
            alias.spell(name.name)
        elif is_new_spelling:
            alias.key = self.league.hidden_key(name.key)
        return alias
