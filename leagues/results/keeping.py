"""A correction changes only what its form, file or request has a field for. So a new attribute is never erased."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import TypeVar

from leagues import text
from leagues.results.entries import Entrant, Entry, columns, entrants_of

E = TypeVar("E", bound=Entrant)
# An attribute's field has its name, less `is_` or `_id`, but for these.
FIELDS = {"played_at": "date", "has_time": "date", "guest_name": "guest", "places_from": "place"}
# The services see to these.
IDENTITY = ("uid", "import_key", "entered_by_id", "slug")


@cache
def fields_of(kind: type) -> dict[str, str]:
    """By attribute."""
    names = (name for name in columns(kind) if name not in IDENTITY)
    return {name: FIELDS.get(name, name.removeprefix("is_").removesuffix("_id")) for name in names}


def keep_unstated(entry: Entry | Entrant, before: Entry | Entrant, stated: Collection[str]) -> None:
    kind: type = type(entry)
    for name, field in fields_of(kind).items():
        if field not in stated:
            setattr(entry, name, getattr(before, name))


def keep_for_entrants(entry: Entry, before: Entry, stated: Collection[str]) -> None:
    for entrant, earlier in staying(entrants_of(entry), entrants_of(before)):
        keep_unstated(entrant, earlier, stated)


def staying(entrants: Sequence[E], before: Sequence[E]) -> list[tuple[E, E]]:
    """Each entrant who is in both, as they are to be and as they were."""
    earlier = dict(by_who(before))
    return [(entrant, earlier[key]) for key, entrant in by_who(entrants) if key in earlier]


def who(entrant: Entrant) -> int | str:
    return entrant.player_id or text.name_key(getattr(entrant, "guest_name", ""))


def by_who(entrants: Sequence[E]) -> Iterator[tuple[object, E]]:
    """Guests may share a name, so those are counted."""
    seen: Counter[int | str] = Counter()
    for entrant in entrants:
        seen[key := who(entrant)] += 1
        yield (key, seen[key]), entrant
