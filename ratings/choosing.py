"""From the words in an address or a command to a table's board, season, faction and date."""

import datetime as dt
from collections.abc import Iterator
from typing import TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues import limits, text
from leagues.db.planning import is_in_any
from leagues.db.prepared import prepared
from leagues.errors import Fault, Refused
from leagues.history import log
from leagues.lasting import lasting
from leagues.models import Board, Club, Faction, League, Named, Player, Region, Season
from leagues.names import matching, search
from ratings.engine.seasons import seasons_of
from ratings.models import SeasonStanding
from ratings.systems.base import System
from ratings.tables import Choice

N = TypeVar("N", Board, Faction, Region)
MOST_ALIKE = 10


def choose(
    league: League,
    table: System,
    board: str = "",
    season: str = "",
    faction: str = "",
    as_of: dt.date | None = None,
    region: str = "",
) -> Choice:
    """Boards, factions and regions go by name, alias or slug. No season means the one current at `as_of`."""
    for field, given, fits in (
        ("board", board, table.by_board),
        ("season", season, table.has_seasons_in(league)),
        ("faction", faction, table.by_faction),
        ("region", region, table.by_faction),
    ):
        if given and not fits:
            message = _("The %(table)s table is not kept by %(field)s.") % {"table": table.name, "field": field}
            raise Refused(Fault(message, field))
    if board and season:
        raise Refused(Fault(_("A season's table is for all boards. Choose a board or a season, not both."), "season"))
    return Choice(
        board=named(league, Board, board) if board else None,
        season=season_named(league, season, as_of, table) if season or table.by_season else None,
        faction=named(league, Faction, faction) if faction else None,
        region=named(league, Region, region) if region else None,
    )


@prepared
def public_at(league_id: int, slug: str, *, model: type[Player | Board | Faction | Club | Region]) -> QuerySet[Named]:
    return model.objects.public().filter(league=league_id, slug=slug)


def named(league: League, model: type[N], name: str) -> N:
    kind, name = str(model._meta.model_name), text.tidy(name)
    at_slug: list[N] = public_at.records(league.pk, name, model=model)
    if at_slug:
        return at_slug[0]
    public = model.objects.public().filter(league=league)
    found = (
        public.filter(id__among=matching.find(league, model, [name])[name]).first()
        or public.filter(aliases__slug=name or None).exclude(aliases=None).first()
    )
    if found:
        return found
    alike = search.same_as(name, search.matches(league, kind, name, MOST_ALIKE))
    if len(alike) == 1:
        return public.get(pk=alike[0].id)
    message = (
        _("The %(kind)s “%(name)s” could be any of: %(alike)s.") if alike else _("There is no %(kind)s “%(name)s”.")
    )
    facts = {"kind": model._meta.verbose_name, "name": name, "alike": ", ".join(match.name for match in alike)}
    raise Refused(Fault(message % facts, kind))


@lasting
def seasons_in(league: League) -> list[Season]:
    """Earliest first."""
    return seasons_of.records(league.pk)


def season_named(league: League, name: str = "", as_of: dt.date | None = None, table: System | None = None) -> Season:
    """A name that a season once had still finds it, so links and embeds outlast a renaming."""
    if not name:
        if current := current_season(league, as_of, table):
            return current
        reason = _("No season has begun yet.") if league.seasons.exists() else _("There are no seasons yet.")
        raise Refused(Fault(reason, "season"))
    seasons = seasons_in(league)
    for known_as, season in names_of(seasons):
        if text.name_key(known_as) == text.name_key(name):
            return season
    known = ", ".join(season.name for season in seasons) or _("none yet")
    message = _("There is no season “%(name)s”. Seasons: %(known)s.")
    raise Refused(Fault(message % {"name": name, "known": known}, "season"))


def names_of(seasons: list[Season]) -> Iterator[tuple[str, Season]]:
    """Today's names and then, only if more are wanted, those in the history, latest first."""
    yield from ((season.name, season) for season in seasons)
    by_id = {season.pk: season for season in seasons}
    edits = log.items_about("season", by_id).exclude(before="").order_by("-id")
    for pk, before in edits.values_list("object_id", "before"):
        yield log.read("season", before)["name"], by_id[pk]


def current_season(league: League, as_of: dt.date | None = None, table: System | None = None) -> Season | None:
    """Of those that have begun: the latest that has a table or, on a past day, the latest that had begun by then."""
    today = league.today()
    begun = [season for season in seasons_in(league) if season.first_day <= today]
    if not begun:
        return None
    if as_of:
        return next((season for season in reversed(begun) if season.first_day <= as_of), begun[0])
    if table and table.is_played:
        games = league.games.counted().between(league, None, begun[-1].last_day)
        latest = games.newest_first().values_list("played_at", flat=True).first()
        return next((season for season in begun if latest and season.holds(league.day_of(latest))), begun[-1])
    with_tables = {pk for (pk,) in seasons_with_tables(league.pk)}
    return next((season for season in reversed(begun) if season.pk in with_tables), begun[-1])


def season_after(league: League, season: Season) -> Season | None:
    """Where play goes on once this one is over: the latest later season that has begun, else the next to begin."""
    today = league.today()
    later = [each for each in seasons_in(league) if each.first_day > season.first_day]
    begun = [each for each in later if each.first_day <= today]
    if begun:
        return begun[-1]
    return later[0] if later and season.is_closed else None


@lasting
@prepared
def seasons_with_tables(league_id: int) -> QuerySet[Season, tuple[int]]:
    has_table = is_in_any(SeasonStanding.objects.all(), "season")
    return Season.objects.filter(has_table, league=league_id).values_list("id")


def past_day(day: str) -> dt.date | None:
    try:
        found = dt.date.fromisoformat(day) if day else None
    except ValueError:
        found = dt.date.min
    if found and not limits.FIRST_YEAR <= found.year <= limits.LAST_YEAR:
        raise Refused(Fault(_("“%(day)s” is not a date. Write it like 2025-03-31.") % {"day": day}, "as_of"))
    return found
