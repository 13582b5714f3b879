"""What a profile shows beside a player's ratings: achievements, and co-operative and solo games."""

import datetime as dt
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from laurels.public.placings.entered import Wanted, entries_of
from laurels.public.results import GameLine, game_lines
from laurels.public.seasons.profile import ProfileSeasons
from laurels.web.links import url
from leagues.db.prepared import prepared
from leagues.models import Cooperative, Game, League, Player, Seat
from ratings.engine.reading import Ratings
from ratings.moments import day_at
from ratings.stats.achievements import achievements_in
from ratings.stats.career import Career
from ratings.systems.base import System

SHOWN_TOGETHER = 8


class Badge(NamedTuple):
    title: str | Promise
    meaning: str | Promise
    when: dt.date | str  # A day, or a season's name.
    address: str


def game_badges(ratings: Ratings, player: Player, career: Career) -> list[Badge]:
    """Latest first."""
    league, earned = ratings.league, achievements_in(ratings, career, player.pk) if career else ()
    return [
        Badge(each.title, each.meaning, day_at(league, moment), url("game", league.slug, game))
        for each, moment, game in sorted(earned, key=lambda earned: (earned.moment, earned.game), reverse=True)
    ]


def event_badges(league: League, player: Player) -> list[Badge]:
    return [
        Badge(_("Event winner"), _("Won %(event)s.") % {"event": name}, day, url("event", league.slug, slug))
        for name, slug, day, _place in entries_of(player, Wanted(1, latest_first=False, only_wins=True))
    ]


def title_badges(league: League, seasons: ProfileSeasons | None, crowns: list[tuple[System, str]]) -> list[Badge]:
    """The first title, in any table of a whole season."""
    titles = [(system.name, season) for system, season in crowns]
    titles += [("season", each.season.name) for each in seasons.titles if not each.faction] if seasons else []
    if not titles:
        return []
    first = league.seasons.filter(name__in=[season for _table, season in titles]).earliest("first_day").name
    table = next(table for table, season in titles if season == first)
    return [Badge(_("Champion"), _("Won a season."), first, url("ranking", league.slug, table, season=first))]


class Together(NamedTuple):
    won: int
    lost: int
    latest: list[GameLine]


def shared_seats(player_id: int) -> QuerySet[Seat]:
    """By the index of seats that have no place."""
    public = {"game__is_draft": False, "game__is_private": False}
    return Seat.objects.filter(player=player_id, place__isnull=True, game__cooperative__gt="", **public)


@prepared
def shared_results(player_id: int) -> QuerySet[Seat, tuple[str, int]]:
    return shared_seats(player_id).values_list("game__cooperative").annotate(games=Count("*"))


def played_together(league: League, player: Player) -> Together | None:
    if not (games := dict(shared_results(player.pk))):
        return None
    order = ("-game__played_at", "-game__round", "-game_id")
    ids = list(shared_seats(player.pk).order_by(*order).values_list("game_id", flat=True)[:SHOWN_TOGETHER])
    latest = game_lines(league, Game.objects.filter(id__among=ids).newest_first())
    return Together(games.get(Cooperative.WON, 0), games.get(Cooperative.LOST, 0), latest)
