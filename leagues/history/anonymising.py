"""Taking a player's name out of everything, for good. Their results stay, so no rating moves."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import TypeAlias

from django.db.models import F
from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues import text
from leagues.db import Row, freed_space, update_rows
from leagues.errors import Refused
from leagues.history.brief import BRIEF
from leagues.history.erasure import Erasure
from leagues.history.kinds import EVENT, KINDS, NAMED, UNDOABLE, Kind, values_of
from leagues.history.log import ERASED_BY, entries
from leagues.models import Action, Alias, ChangeItem, Claim, Event, League, Named, Player
from leagues.models.history import State
from leagues.names.changing import aliases_of, current, require_named
from leagues.names.matching import Addresses
from leagues.results.entries import EventEntry
from leagues.services import claims
from leagues.services.editing import Actor, Edit, as_json, editing
from leagues.services.events import with_year

# By id, the fields that change.
Changes: TypeAlias = dict[int, State]


def forget(league: League, actor: Actor, player: Player, check: Callable[[Player], None] | None = None) -> str:
    """Returns what the player is called now. `check` sees them as they stand, and may refuse."""
    with editing(league, actor, Action.ANONYMISE) as edit:
        if check:
            check(require_named(current(edit, player)))
        return anonymise(edit, player)


def anonymise(edit: Edit, player: Player) -> str:
    player = current(edit, player)
    if player.is_anonymised:
        raise Refused(_("This player is already anonymised."))
    erasure = Erasure(player)
    hide_aliases(edit, player, erasure)
    player.spell(erasure.stand_in)
    player.slug = Addresses(edit.league, Player).claim(player.name)
    player.uid, player.is_anonymised = erasure.identifier(player.uid), True
    edit.save(player)
    for claim in player.claims.exclude(account=None):
        claims.unlink(edit, claim)
    edit.league.changes.filter(player__in=erasure.selves).update(who=erasure.stand_in)
    for kind in KINDS.values():
        if kind.discarded:
            kind.of(edit.league).delete()
        elif kind.entrants:
            erase_from_results(edit, erasure, kind)
        elif kind.name in NAMED and "name" in kind.personal:
            respell(erasure, kind)
        elif not kind.entry:
            update_rows(kind.model, changes_to(erasure, kind))
    erase_from_history(edit, erasure)  # Last, because the player and the results are logged too.
    freed_space.overwrite_after_commit()
    return erasure.stand_in


def hide_aliases(edit: Edit, player: Player, erasure: Erasure) -> None:
    """Hashes of the names, and the ids of merged duplicates, are all that an old file needs to find the player."""
    aliases = aliases_of(player)
    for alias in aliases:
        edit.delete(alias)
    traces = {(key, "") for key in erasure.keys} | {(alias.key, erasure.identifier(alias.uid)) for alias in aliases}
    made = Alias.objects.bulk_create(
        Alias(league=edit.league, player=player, key=edit.league.hidden_key(key), uid=uid) for key, uid in traces
    )
    edit.log("alias", ((alias.pk, None, values_of(alias)) for alias in made))


def erased(erasure: Erasure, kind: Kind, values: State) -> State:
    """The fields that change. The same for a stored record and a logged one, so that they still agree afterwards."""
    found: State = {}
    for field, erase in kind.personal.items():
        if (old := values.get(field)) and (new := erase(erasure, old)) != old:
            most = getattr(kind.model._meta.get_field(field), "max_length", None)
            found[field] = new[: max(most, len(old))] if most and isinstance(new, str) else new
    if kind.telling and values.get("player_id") in erasure.selves:
        found |= {field: "" for field in kind.telling if values.get(field)}
    if isinstance(name := found.get("name"), str) and issubclass(kind.model, Named):
        found |= {"key": text.name_key(name), "plain_name": text.plain(name)}
    return found


def respell(erasure: Erasure, kind: Kind) -> None:
    """Names of this kind, and their aliases. Two that now read alike keep different keys, for staff to merge."""
    changes, taken = changes_to(erasure, kind), set(kind.of(erasure.league).values_list("key", flat=True))
    for pk, new in changes.items():
        if "key" in new:
            new["key"] += f" #{pk}" if new["key"] in taken else ""
            taken.add(new["key"])
    update_rows(kind.model, changes)
    aliases = erasure.league.aliases.filter(**{f"{kind.name}__isnull": False}).values("id", "name", "slug")
    update_rows(Alias, {alias["id"]: new for alias in aliases if (new := erased(erasure, kind, dict(alias)))})


def rewordings(erasure: Erasure, kind: Kind, but: Collection[str] = ()) -> Iterator[tuple[int, State, State]]:
    """Each stored record that names the player: its id, its personal text, and what changes."""
    fields = [field for field in kind.personal if field not in but]
    if not fields:
        return
    rows = kind.of(erasure.league)
    if kind.entry:  # There may be millions, most of them blank. Asked apart, an index of the others can answer.
        rows = rows.filter(pk__in=kind.model._default_manager.exclude(**dict.fromkeys(fields, "")).values("pk"))
    found = rows.values_list("pk", *fields).iterator(10_000)
    for pk, *texts in suspects(erasure, found) if kind.entry else found:
        old = dict(zip(fields, texts, strict=True))
        if new := erased(erasure, kind, old):
            yield pk, old, new


def suspects(erasure: Erasure, rows: Iterator[Row]) -> Iterator[Row]:
    """Of rows that are an id and texts. Most hold no name, so many are ruled out at a time."""
    while some := list(islice(rows, 200)):
        _ids, *columns = zip(*some, strict=True)
        if erasure.may_be_in("\n".join(chain(*columns))):
            yield from (row for row in some if erasure.may_be_in("\n".join(row[1:])))


def changes_to(erasure: Erasure, kind: Kind) -> Changes:
    return {pk: new for pk, _old, new in rewordings(erasure, kind)}


def passages_to_erase(erasure: Erasure) -> dict[str, str]:
    """What people typed into the league's records that would be reworded, with its new wording."""
    kinds = [each for kind in UNDOABLE.values() for each in (kind, kind.entrants) if each and each.model is not League]
    return {
        old[name]: new[name]
        for kind in kinds
        for _pk, old, new in rewordings(erasure, kind, but=kind.unshown)
        for name in new
        if name not in kind.unshown and getattr(kind.model._meta.get_field(name), "editable", False)
    }


def erase_from_results(edit: Edit, erasure: Erasure, kind: Kind) -> None:
    """Only words change, so nothing is replayed, and a closed season is no obstacle."""
    own, entrants = changes_to(erasure, kind), changes_to(erasure, kind.part)
    for field in kind.part.telling:
        theirs = kind.part.model._default_manager.filter(player__in=erasure.selves).exclude(**{field: ""})
        entrants |= {pk: entrants.get(pk, {}) | {field: ""} for pk in theirs.values_list("id", flat=True)}
    ids = sorted({*own, *kind.part.rows(entrants).values_list(kind.name, flat=True)})
    before = entries(kind, ids)
    if kind is EVENT:
        follow_names(edit, own, before)
    update_rows(kind.model, own)
    update_rows(kind.part.model, entrants)
    kind.rows(ids).update(version=F("version") + 1)
    edit.log(kind.name, ((pk, before[pk], after) for pk, after in entries(kind, ids).items()))


def follow_names(edit: Edit, changes: Changes, stored: Mapping[int, EventEntry]) -> None:
    """An event is searched for by its new name, and takes a new address if the old one had to go."""
    addresses = Addresses(edit.league, Event)
    for pk, new in changes.items():
        event = replace(stored[pk], name=new.get("name", stored[pk].name))
        new |= event.derived() | ({"slug": addresses.claim(with_year(event))} if "slug" in new else {})


def erase_from_history(edit: Edit, erasure: Erasure) -> None:
    """So that nobody can read the name there, and no undo can bring it back."""
    kinds = [name for name, kind in KINDS.items() if kind.personal or kind.erased_apart or kind.entrants]
    items = ChangeItem.objects.filter(change__league=edit.league, kind__in=[*kinds, "claim"])
    items = items.exclude(after__startswith=BRIEF)  # It holds no text.
    changes: Changes = {}
    for pk, kind, name, *states in items.values_list("id", "kind", "name", "before", "after").iterator(10_000):
        before, after = (state and without_name(edit, erasure, KINDS[kind], state) for state in states)
        if [before, after] != states:
            changes[pk] = {"before": before, "after": after, "name": name and from_json(after or before)["name"]}
    update_rows(ChangeItem, changes)


def without_name(edit: Edit, erasure: Erasure, kind: Kind, logged: str) -> str:
    if kind.entrants and not erasure.may_be_in(logged) and not has_telling_text(kind.part, logged):
        return logged
    state = from_json(logged)
    owners = [KINDS[name] for name in NAMED if kind.model is Alias and state.get(f"{name}_id")]
    new = state | erased(erasure, owners[0] if owners else kind, state)
    if kind.entrants:
        new[f"{kind.part.name}s"] = [each | erased(erasure, kind.part, each) for each in state[f"{kind.part.name}s"]]
    if kind.model in (Player, Alias) and is_theirs(erasure, state.get("player_id", state["id"]), state):
        name = erasure.stand_in
        new |= {"name": name, "key": text.name_key(name), "plain_name": text.plain(name), "slug": ""}
        new |= {"uid": erasure.identifier(state["uid"]), ERASED_BY: edit.change.pk}
    if kind.model is Claim and state["player_id"] in erasure.selves:
        new |= {"account_id": None, "is_approved": False}
    return logged if new == state else as_json(new)


def has_telling_text(kind: Kind, logged: str) -> bool:
    return any(re.search(f'"{field}":"[^"]', logged) for field in kind.telling)


def is_theirs(erasure: Erasure, owner: int | None, state: State) -> bool:
    """The name may also be on a player who was deleted, or who was given it by mistake."""
    if owner is None or owner in erasure.namesakes or ERASED_BY in state:
        return False
    return owner in erasure.selves or state["key"] in erasure.keys or erasure.is_in(state["name"])
