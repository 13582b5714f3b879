"""Finding and making players, boards and factions by name, and giving each an address."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias, TypeVar

from django.db.models import Model
from django.utils.translation import gettext as _

from leagues import text
from leagues.errors import Fault, Refused
from leagues.history.kinds import values_of
from leagues.models import Alias, League, Named, Player
from leagues.progress import collector_paused
from leagues.results.checks import text_faults
from leagues.services.editing import Edit

N = TypeVar("N", bound=Named)
# `find` for one league.
Find: TypeAlias = Callable[[type[Named], Collection[str]], dict[str, list[int]]]
NO_PLAYER = ("", "bye")
# Past this many names, reading all of a league's is quicker than asking for each.
FEW = 500


@collector_paused()
def find(league: League, model: type[Named], names: Collection[str]) -> dict[str, list[int]]:
    """For each name, the ids that go by it or have it as an alias. More than one is a question, never a guess."""
    keys = {name: keys_of(league, name) for name in names}
    kind = str(model._meta.model_name)
    own = model._default_manager.filter(league=league)
    aliases = Alias.objects.filter(league=league, **{f"{kind}__isnull": False})
    wanted = {key for each in keys.values() for key in each}
    if len(keys) <= FEW:
        own, aliases = own.filter(key__in=wanted), aliases.filter(key__in=wanted)
    ids = defaultdict(set)
    for key, pk in [*own.values_list("key", "pk"), *aliases.values_list("key", kind)]:
        if key in wanted:
            ids[key].add(pk)
    exact = {} if model is Player else {name: ids[text.folded(name)] for name in names}
    return {name: sorted(exact.get(name) or {pk for key in keys[name] for pk in ids.get(key, ())}) for name in names}


def keys_of(league: League, name: str) -> set[str]:
    """What a name may be stored under. A hash, or a board whose key was taken, can hold one exact spelling."""
    key = text.name_key(name)
    spellings = {key, key.replace("'", "’"), text.folded(name)}
    return spellings | {league.hidden_key(spelling) for spelling in spellings}


def name_faults(model: type[Named], name: str) -> list[Fault]:
    kind = str(model._meta.model_name)
    if not text.tidy(name):
        return [Fault(_("A name is needed."), kind)]
    if model is Player and text.name_key(name) in NO_PLAYER:
        return [Fault(_("A bye is not a player. Leave that seat out."), kind)]
    return text_faults(kind, text.tidy(name))


class Addresses:
    """Hands out readable slugs that nothing else of the kind has, or had before a merge."""

    def __init__(self, league: League, model: type[Model]) -> None:
        self.kind = str(model._meta.model_name)
        self.taken = set(model._default_manager.filter(league=league).values_list("slug", flat=True))
        if issubclass(model, Named):
            aliases = Alias.objects.filter(league=league, **{f"{self.kind}__isnull": False})
            self.taken.update(aliases.values_list("slug", flat=True))
        self.last_number: dict[str, int] = {}

    def claim(self, name: str) -> str:
        slug = stem = text.slug_of(name) or self.kind
        while slug in self.taken:
            self.last_number[stem] = self.last_number.get(stem, 1) + 1
            slug = f"{stem}-{self.last_number[stem]}"
        self.taken.add(slug)
        return slug


def add_all(edit: Edit, records: Sequence[N]) -> Sequence[N]:
    """Save new records of one kind, each made as `Player(name=…)` with any other fields."""
    if not records:
        return records
    model = type(records[0])
    if faults := [fault for record in records for fault in name_faults(model, record.name)]:
        raise Refused(*faults)
    addresses = Addresses(edit.league, model)
    for record in records:
        record.league = edit.league
        record.spell(record.name)
        record.slug = addresses.claim(record.name)
    model._default_manager.bulk_create(records)
    edit.log(addresses.kind, ((record.pk, None, values_of(record)) for record in records))
    return records


def find_or_add(edit: Edit, model: type[Named], names: Collection[str]) -> dict[str, int]:
    """An id for each name, making those that are new."""
    found = find(edit.league, model, names)
    if shared := [name for name, ids in found.items() if len(ids) > 1]:
        message = _("More than one is called “%(name)s”. Say which you mean.")
        raise Refused(*(Fault(message % {"name": name}, str(model._meta.model_name)) for name in shared))
    new: dict[str, Named] = {}
    for name, ids in found.items():
        if not ids:
            new.setdefault(text.name_key(name), model(name=name))
    add_all(edit, list(new.values()))
    return {name: ids[0] if ids else new[text.name_key(name)].pk for name, ids in found.items()}
