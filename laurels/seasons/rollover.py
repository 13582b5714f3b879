"""A rollover as the desk and the command preview it, and what that preview is based on."""

import datetime as dt
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.seasons.previews import MOST_LISTED, SEASON_FIELDS, Comparison, PlannedTables, figures_of, listed, names_of
from laurels.web.wording import day, figure
from leagues.models import Belonging, Club, Event, Faction, League, Player, Region, Season
from leagues.seasons.dates import games_in
from leagues.seasons.next_season import Rollover
from leagues.services.basis import Basis
from leagues.services.editing import Actor
from ratings.engine.recompute import catch_up
from ratings.previews import Differences, planned_outcome, ranked
from ratings.ranking import Ranking
from ratings.seasons.clubs import belongings_in
from ratings.seasons.honours import Position
from ratings.seasons.ladders import FinalTables, as_last_closed
from ratings.seasons.rollover import roll_over
from ratings.systems import season_tables
from ratings.systems.base import System
from ratings.tables import Choice

FEWEST_IN_THE_TABLE = 20
IN_A_GAME_TABLE = 10


class Row(NamedTuple):
    rank: int | None
    player: str
    total: str
    qualifies_by: str  # "rank", "faction" or nothing.
    faction: str


class GameTable(NamedTuple):
    system: System
    rows: list[Row]
    players: int
    champions: str


def game_table(system: System, ranking: Ranking) -> GameTable:
    lines = ranking.lines(0, MOST_LISTED + 1)
    rows = [Row(line.rank, line.name, f"{system.columns[0].shown(line)}{system.unit}", "", "") for line in lines]
    first = [line.name for line in lines if line.rank == 1]
    if len(first) > MOST_LISTED:
        first = [line.name for line in ranking.lines() if line.rank == 1]
    return GameTable(system, rows[:IN_A_GAME_TABLE], len(ranking), listed(first))


def champions_among(belongings: list[Belonging]) -> list[tuple[str, str]]:
    """Each title and who takes it: the champion club, then each region's champion."""
    clubs = names_of(Club, (each.club_id for each in belongings if each.is_club_champion))
    won = [each for each in belongings if each.is_region_champion]
    regions = names_of(Region, (each.region_id for each in won))
    players = names_of(Player, (each.player_id for each in won))
    title = _("Champion of %(region)s")
    regional = sorted((title % {"region": regions[each.region_id]}, players[each.player_id]) for each in won)
    return [*((_("Champion club"), name) for name in sorted(clubs.values())), *regional]


class Preview:
    """What a rollover would put on record."""

    def __init__(self, rollover: Rollover) -> None:
        self.rollover, season = rollover, rollover.closing
        self.others = PlannedTables(rollover.plan, apart_from=season)
        self.outcome = outcome = planned_outcome(rollover.plan, season)
        top = outcome.table[: min(max(FEWEST_IN_THE_TABLE, season.qualifiers + 1), 2 * MOST_LISTED)]
        shown = [*top, *outcome.champions, *outcome.faction_leaders]
        players = names_of(Player, [*outcome.qualified, *(position.player_id for position in shown)])
        factions = names_of(Faction, (position.faction_id for position in outcome.faction_leaders))

        def row(each: Position) -> Row:
            name, faction = players[each.player_id], factions.get(each.faction_id, "")
            way = outcome.routes.get(each.player_id, "")
            return Row(each.rank, name, figure(each.total / 100), "" if faction else way, faction)

        self.rows = sorted(map(row, top))
        self.champions = listed(sorted(players[each.player_id] for each in outcome.champions))
        self.faction_winners = sorted(map(row, outcome.faction_leaders), key=lambda each: (each.faction, each.player))
        self.qualifiers = listed(players[pk] for pk in outcome.qualified)
        self.belongings = belongings_in(season, outcome.table)
        self.clubs_and_regions = champions_among(self.belongings)
        league = rollover.plan.league
        self.games = FinalTables(rollover.plan, season) if season_tables(league) else None
        self.game_tables = [game_table(*each) for each in self.games.rankings.items()] if self.games else []
        # A season of games alone is not told that nobody scored at its events.
        self.has_points = bool(outcome.table) or not (self.games or games_in(league, season).exists())

    def since_reopening(self) -> list[tuple[System, Comparison]]:
        """How each game table differs from the record that it had."""
        season = self.rollover.closing
        if not (self.games and (then := as_last_closed(self.rollover.plan.league, season))):
            return []
        now, choice = self.games.ratings, Choice(season=season)
        return [
            (system, Comparison(Differences.between(ranked(then, system, choice), ranked(now, system, choice))))
            for system in self.games.rankings
            if then.seasons.record_of(season.pk, system)
        ]

    @property
    def basis(self) -> Basis:
        """Other seasons' results are no part of it, unless the rollover alters those seasons' points."""
        rollover, outcome, basis = self.rollover, self.outcome, Basis()
        latest = Event.objects.filter(id__among=rollover.plan.event_ids(rollover.closing)).order_by("id").last()
        unfinished = dict(rollover.unfinished().values_list("id", "name"))
        champions = sorted(each.player_id for each in outcome.champions)
        basis.add("champion", _("Champion"), champions, self.champions or _("nobody"))
        basis.add("qualifiers", _("Qualifiers"), sorted(outcome.qualified), len(outcome.qualified))
        basis.add("final", _("The final tables"), figures_of(outcome))
        basis.add("latest", _("The last event entered"), latest and latest.pk, latest or _("none"))
        basis.add("unfinished", _("Unfinished events"), list(unfinished), listed(unfinished.values()) or _("none"))
        for table in self.game_tables:
            label = _("%(system)s champion") % {"system": table.system.label}
            basis.add(f"champion-{table.system.name}", label, table.champions, table.champions or _("nobody"))
        if self.games:
            basis.add("games", _("The final tables of the games"), self.games.digest)
        if self.belongings:
            places = [(each.player_id, each.club_id, each.region_id) for each in self.belongings]
            basis.add("belongings", _("Who belongs to which club and region"), places)
        basis.add_fields(rollover.closing, SEASON_FIELDS, "closing-", _("This season"))
        basis.add_fields(rollover.following, SEASON_FIELDS, "next-", _("The next season"))
        return self.others.add_to(basis)

    def warnings(self) -> Iterator[str]:
        """Whatever is unfinished. None of it stops a rollover."""
        season, plan = self.rollover.closing, self.rollover.plan
        if season.last_day > plan.league.today():
            message = _("The season runs until %(day)s. Once it is closed, no event up to that day can be entered.")
            if self.games:
                message = _(
                    "The season runs until %(day)s. Once it is closed, no result up to that day can be entered."
                )
            yield message % {"day": day(season.last_day)}
        if self.games and (drafts := games_in(plan.league, season).filter(is_draft=True).count()):
            yield ngettext(
                "%(count)s game is still a draft. Once the season is closed it cannot be published.",
                "%(count)s games are still drafts. Once the season is closed they cannot be published.",
                drafts,
            ) % {"count": drafts}
        if waiting := plan.league.sent_sheets.filter(event__season=season).values_list("event__name", flat=True):
            message = _("Results wait for approval, and cannot be approved once the season is closed: %(names)s.")
            yield message % {"names": listed(sorted(set(waiting)))}
        if not (self.games or self.has_points):
            yield _(
                "Games have no season tables in this league. To crown champions, switch on season ladders in Settings."
            )
        if earlier := [each.name for each in plan.seasons if each.last_day < season.first_day and not each.is_closed]:
            yield _("Earlier seasons are still open: %(names)s.") % {"names": listed(earlier)}

    def how_the_next_starts(self) -> str:
        following = self.rollover.following
        gains_events = self.rollover.plan.moves_events_of(following)
        if following.is_closed:
            return _("It is already closed, and stays as it is.")
        if self.games and not following.pk and not gains_events:
            return opening_words(self.rollover.plan.league)
        if self.games and not gains_events:
            return _("It already exists, and keeps its results.")
        if following.pk:
            return _("It already exists.") if gains_events else _("It already exists, and keeps its events.")
        if gains_events:
            return _("It is new, and starts with the events that move into it.")
        return _("It is new, and everyone starts it on no points.")


def opening_words(league: League) -> str:
    if league.season_ladders and league.carry_over:
        return _("It is new. Ratings open with %(percent)s%% carried over.") % {"percent": league.carry_over}
    return _("It is new, and everyone starts it level.")


def what_happened(season: Season, done: Rollover | None = None) -> str:
    if not done:
        return _("Season %(name)s is already closed.") % {"name": season.name}
    if done.following.is_closed:
        return _("Season %(name)s is closed.") % {"name": season.name}
    return _("Season %(name)s is closed, and %(next)s is open.") % {"name": season.name, "next": done.following.name}


def close(
    season: Season, actor: Actor, last_day: dt.date | None, following: Mapping[str, object] | None, basis: str | None
) -> str:
    """Only if the preview that had this basis still holds."""
    catch_up(season.league)  # So that saves do not wait while the season's games are replayed for the record.
    done = roll_over(season.league, actor, season.pk, last_day, following, lambda it: Preview(it).basis.require(basis))
    return what_happened(season, done)
