"""Telling apart players who share a name, by how much each has played and when."""

import datetime as dt
from collections.abc import Collection, Mapping

from django.db.models import Count, Max, QuerySet

from laurels.web.wording import day
from leagues.models import League, Placing, Seat
from leagues.words import ngettext


def results_of(
    ids: Collection[int], games: Mapping[int, tuple[int, dt.date]], placings: QuerySet[Placing]
) -> dict[int, list[str]]:
    """By player, a phrase for their games and one for their events. `games` has their number and last day."""
    phrases: dict[int, list[str]] = {pk: [] for pk in ids}
    for pk, (count, last) in games.items():
        words = ngettext("%(num)s game, on %(day)s", "%(num)s games, the last on %(day)s", count)
        phrases[pk].append(words % {"num": count, "day": day(last)})
    own = placings.filter(player__id__among=ids).values_list("player")
    for pk, count, last in own.annotate(Count("id"), Max("event__date")):
        words = ngettext("%(num)s event, on %(day)s", "%(num)s events, the last on %(day)s", count)
        phrases[pk].append(words % {"num": count, "day": day(last)})
    return phrases


def all_results_of(league: League, ids: Collection[int]) -> dict[int, list[str]]:
    """With drafts and private games, so for organisers only."""
    seats = Seat.objects.filter(player__id__among=ids).values_list("player")
    games = {
        pk: (count, league.day_of(last)) for pk, count, last in seats.annotate(Count("id"), Max("game__played_at"))
    }
    return results_of(ids, games, Placing.objects.all())
