"""The page of likely duplicates."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

from django.core.cache import caches
from django.core.paginator import Paginator
from django.http import HttpResponse
from pydantic_core import to_json

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.names.kinds import activity, page
from leagues.db import raw_rows, snapshot
from leagues.history.kinds import KINDS
from leagues.models import League, Placing, Role, Seat
from leagues.names.duplicates import Pair, likely_duplicates
from leagues.progress import collector_paused

PER_PAGE = 25
MOST_PAIRS = 2_000


@desk_view(Role.STAFF)
def duplicates(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    with snapshot():
        shown = Paginator(pairs_in(league, kind), PER_PAGE).get_page(request.GET.get("page"))
        ids = {pk for pair in shown for pk in (pair.one, pair.other)}
        records = KINDS[kind].rows(ids).in_bulk()
        results, met = activity(kind, ids), have_met(list(shown)) if kind == "player" else set()
    rows = []
    for pair in shown:
        # The one with fewer results is the likelier slip.
        sides = sorted((pair.one, pair.other), key=lambda pk: (-results[pk].size, pk))
        rows.append({"sides": [(records[pk], results[pk]) for pk in sides], "met": pair in met})
    return page(request, "duplicates", kind, rows=rows, page=shown)


def pairs_in(league: League, kind: str) -> list[Pair]:
    """Kept for as long as the names stay the same, however many games are played."""
    every = KINDS[kind].of(league)
    records = league.players.filter(is_anonymised=False) if kind == "player" else every
    names = raw_rows(records.values_list("id", "plain_name"))
    key = f"duplicates-{blake2b(to_json(names)).hexdigest()}"
    with collector_paused():
        return list(caches["pages"].get_or_set(key, lambda: likely_duplicates(dict(names))[:MOST_PAIRS], None) or [])


def have_met(pairs: Sequence[Pair]) -> set[Pair]:
    """They are two people, whatever their names."""
    ids, results = {pk for pair in pairs for pk in (pair.one, pair.other)}, defaultdict(set)
    for model, kind in ((Seat, "game"), (Placing, "event")):
        for player, result in raw_rows(model.objects.filter(player__id__among=ids).values_list("player", kind)):
            results[player].add((kind, result))
    return {pair for pair in pairs if not results[pair.one].isdisjoint(results[pair.other])}
