"""What an undo would do besides turning its change round, which depends on what has happened since."""

from functools import partial

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from leagues import text
from leagues.history.kinds import UNDOABLE
from leagues.history.log import Step, Steps, items_about, names_of
from leagues.history.undo.records import REMOVED
from leagues.models import Board, Change, Event
from leagues.services.basis import Basis
from leagues.services.league import games_placed_by_scores

# A larger change is not read for every view of its page. The undo itself refuses what a later change has touched.
MOST_READ = 5_000
listed = partial(text.first_few, most=10)


def undo_basis(change: Change) -> Basis:
    """Its facts that have words are for the page to list."""
    basis = Basis()
    sizes = {kind: count for kind, (count, _last) in change.tally.items() if kind in UNDOABLE}
    steps = {kind: Steps(change, kind) for kind in UNDOABLE if sizes.get(kind, 0) <= MOST_READ}
    later = (items_about(kind, each.ids).filter(change__gt=change) for kind, each in steps.items() if each.ids)
    ids = sorted({pk for items in later for pk in items.values_list("change", flat=True).distinct()})
    basis.add("later", _("Later changes to the same records"), ids, listed(ids[::-1]))
    if steps.keys() >= UNDOABLE.keys():
        names = staying(steps)
        basis.add("staying", _("Staying, because other results use them"), list(names), listed(list(names.values())))
    for step in turned_boards(steps["board"]) if "board" in steps else ():
        games = games_placed_by_scores(Board(pk=step.pk)).aggregate(count=Count("id"), last=Max("id"))
        label = _("Games on %(board)s that are placed again by their scores") % {"board": step.after["name"]}
        basis.add(f"board {step.pk}", label, games, games["count"] or "")
    if (seasons := steps.get("season")) and seasons.edited:  # Its old dates and rules apply to all that it now holds.
        events = Event.objects.filter(season__id__among=seasons.ids).order_by("-date", "id")
        held = list(events.values_list("id", "version", "name"))
        label = _("Events that go by the season's earlier dates and rules")
        basis.add("events", label, held, listed([name for *_ids, name in held]))
    return basis


def staying(steps: dict[str, Steps]) -> dict[tuple[str, int], str]:
    names: dict[tuple[str, int], str] = {}
    for kind in (each.name for each in REMOVED):
        used: set[int] = set()
        for reference in UNDOABLE[kind].referrers:
            if steps[kind].added and reference.source.entrants:
                others = reference.users(steps[kind].added).exclude(id__among=steps[reference.source.name].ids)
                used.update(others.values_list(reference.path, flat=True).distinct())
        names |= {(kind, pk): name for pk, name in names_of(kind, sorted(used)).items()} if used else {}
    return names


def turned_boards(boards: Steps) -> list[Step]:
    """Turning a board's direction back reaches the games entered since, too."""
    return [step for step in boards.of(boards.edited) if "lowest_wins" in step.altered] if boards.edited else []
