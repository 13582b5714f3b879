"""What an undo would do besides turning its change round, which depends on what has happened since."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from leagues import text
from leagues.history.kinds import UNDOABLE
from leagues.history.log import Steps, items_about, names_of
from leagues.history.undo.records import REMOVED
from leagues.models import Board, Change, Event
from leagues.services.basis import Basis
from leagues.services.league import games_placed_by_scores

# A larger change is not read for every view of its page. The undo itself refuses what a later change has touched.
MOST_READ = 5_000
MOST_NAMED = 10


class Effect(NamedTuple):
    key: str
    label: str
    value: object
    words: str  # Blank where there is nothing to tell.


def undo_basis(change: Change) -> Basis:
    """Its facts that have words are for the page to list."""
    basis = Basis()
    sizes = {kind: count for kind, (count, _last) in change.tally.items() if kind in UNDOABLE}
    steps = {kind: Steps(change, kind) for kind in UNDOABLE if sizes.get(kind, 0) <= MOST_READ}
    for effect in (*later_changes(change, steps), *staying(steps), *replaced(steps), *rescored(steps)):
        basis.add(*effect)
    return basis


def later_changes(change: Change, steps: dict[str, Steps]) -> Iterator[Effect]:
    found: set[int] = set()
    for kind, each in steps.items():
        if each.first:
            later = items_about(kind, each.first).filter(change__gt=change)
            found.update(later.values_list("change", flat=True).distinct())
    yield Effect("later", _("Later changes to the same records"), sorted(found), listed(sorted(found, reverse=True)))


def staying(steps: dict[str, Steps]) -> Iterator[Effect]:
    if not steps.keys() >= UNDOABLE.keys():
        return
    names: dict[tuple[str, int], str] = {}
    for kind in (each.name for each in REMOVED):
        used: set[int] = set()
        for reference in UNDOABLE[kind].referrers:
            if steps[kind].added and reference.source.entrants:
                others = reference.users(steps[kind].added).exclude(id__among=steps[reference.source.name].first)
                used.update(others.values_list(reference.path, flat=True).distinct())
        names |= {(kind, pk): name for pk, name in names_of(kind, sorted(used)).items()} if used else {}
    yield Effect("staying", _("Staying, because other results use them"), list(names), listed(list(names.values())))


def replaced(steps: dict[str, Steps]) -> Iterator[Effect]:
    """Turning a board's direction back reaches the games entered since, too."""
    boards = steps.get("board")
    for step in boards.of(boards.edited) if boards and boards.edited else ():
        if "lowest_wins" in step.altered:
            games = games_placed_by_scores(Board(pk=step.pk)).aggregate(count=Count("id"), last=Max("id"))
            label = _("Games on %(board)s that are placed again by their scores") % {"board": step.after["name"]}
            yield Effect(f"board {step.pk}", label, games, str(games["count"] or ""))


def rescored(steps: dict[str, Steps]) -> Iterator[Effect]:
    """A season's old dates and rules apply to all that it holds by now."""
    if (seasons := steps.get("season")) and seasons.edited:
        events = Event.objects.filter(season__id__among=seasons.first).order_by("-date", "id")
        held = list(events.values_list("id", "version", "name"))
        label = _("Events that go by the season's earlier dates and rules")
        yield Effect("events", label, held, listed([name for *_ids, name in held]))


def listed(items: list[int] | list[str]) -> str:
    return text.first_few(items, MOST_NAMED)
