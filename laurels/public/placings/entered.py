"""The events that a player has entered."""

import datetime as dt
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from leagues.db.prepared import prepared
from leagues.models import Event, Placing, Player

# A player with so many placings is sooner met among the nearest events than all of those placings are read.
MANY_PLACINGS, EVENTS_TRIED = 500, 1000


class Entered(NamedTuple):
    event: str
    slug: str
    date: dt.date
    place: int | None


class Wanted(NamedTuple):
    most: int
    latest_first: bool
    only_wins: bool = False

    @property
    def sign(self) -> str:
        return "-" if self.latest_first else ""

    def placings_of(self, player_id: int) -> QuerySet[Placing]:
        placings = Placing.objects.filter(player=player_id)
        return placings.filter(place=1) if self.only_wins else placings


@prepared
def one_beyond(player_id: int, *, count: int) -> QuerySet[Placing, tuple[int]]:
    return Placing.objects.filter(player=player_id).values_list("player_id")[count : count + 1]


@prepared
def among_all(player_id: int, *, wanted: Wanted) -> QuerySet[Placing, object]:
    placings = wanted.placings_of(player_id).filter(event__is_draft=False)
    in_order = placings.order_by(f"{wanted.sign}event__date", f"{wanted.sign}event_id")
    return in_order.values_list("event__name", "event__slug", "event__date", "place")[: wanted.most]


@prepared
def among_nearest(league_id: int, player_id: int, *, wanted: Wanted, tried: int) -> QuerySet[Event, object]:
    """Finds none in a league with fewer events than are to be tried."""
    events, own = Event.objects.filter(league=league_id), wanted.placings_of(player_id).filter(event=OuterRef("pk"))
    furthest = Subquery(events.order_by(f"{wanted.sign}date").values("date")[tried : tried + 1])
    nearest = events.public().filter(**{"date__gte" if wanted.latest_first else "date__lte": furthest})
    # Asked event by event. As EXISTS, PostgreSQL would start from the placings.
    entered = nearest.alias(own=Subquery(own.values("event_id"))).filter(own__isnull=False)
    in_order = entered.order_by(f"{wanted.sign}date", f"{wanted.sign}id")
    return in_order.values_list("name", "slug", "date", Subquery(own.values("place")))[: wanted.most]


def entries_of(player: Player, wanted: Wanted) -> list[Entered]:
    """In public events."""
    has_many = one_beyond(player.pk, count=MANY_PLACINGS)
    rows = among_nearest(player.league_id, player.pk, wanted=wanted, tried=EVENTS_TRIED) if has_many else []
    return list(map(Entered._make, rows if len(rows) == wanted.most else among_all(player.pk, wanted=wanted)))
