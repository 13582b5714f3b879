"""Events whose placings follow their games. Those move with no entry in the history, and nobody says when they end."""

import re

from django.db.models import Max, QuerySet

from leagues.models import Change, Event, League, Seat
from leagues.placings.following import games_that_place

EVENT_ID = re.compile('"event_id":([0-9]+)')


def followers(league: League) -> QuerySet[Event]:
    return league.events.following().filter(is_draft=False)


def moved_by(league: League, change: Change) -> list[Event]:
    """Those that have, or had, one of the change's games."""
    if "game" not in change.tally or not followers(league).exists():
        return []
    states = change.items.filter(kind="game").values_list("before", "after").iterator()
    ids = {int(pk) for before, after in states for pk in EVENT_ID.findall(before + after)}
    return list(followers(league).filter(id__among=ids).order_by("pk"))


def has_rounds_to_come(event: Event) -> bool:
    latest = games_that_place(event.pk).aggregate(latest=Max("round"))["latest"]
    return bool(latest and event.rounds and latest < event.rounds)


def is_played_out(event: Event) -> bool:
    """Everyone in the round before the last has a result in the last."""
    if not event.rounds:
        return False
    seats = Seat.objects.filter(game__in=games_that_place(event.pk).values("id")).exclude(player=None)
    before, last = (
        set(seats.filter(game__round=number).values_list("player", flat=True))
        for number in (event.rounds - 1, event.rounds)
    )
    return bool(before) and before <= last
