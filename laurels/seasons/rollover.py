"""A rollover as the desk and the command preview it, and what that preview is based on."""

import datetime as dt
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from laurels.seasons.previews import MOST_LISTED, SEASON_FIELDS, PlannedTables, figures_of, listed, names_of
from laurels.web.wording import day, figure
from leagues.models import Event, Faction, Player, Season
from leagues.seasons.next_season import Rollover
from leagues.services.basis import Basis
from leagues.services.editing import Actor
from ratings.previews import planned_outcome
from ratings.seasons.honours import Position
from ratings.seasons.rollover import roll_over

FEWEST_IN_THE_TABLE = 20


class Row(NamedTuple):
    rank: int
    player: str
    total: str
    qualifies_by: str  # "rank", "faction" or nothing.
    faction: str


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
        qualified = set(outcome.qualified)

        def row(each: Position) -> Row:
            name, faction = players[each.player_id], factions.get(each.faction_id, "")
            way = "" if each.player_id not in qualified else "rank" if each.qualifies(season) else "faction"
            return Row(each.rank, name, figure(each.total / 100), "" if faction else way, faction)

        self.rows = sorted(map(row, top))
        self.champions = listed(sorted(players[each.player_id] for each in outcome.champions))
        self.faction_winners = sorted(map(row, outcome.faction_leaders), key=lambda each: (each.faction, each.player))
        self.qualifiers = listed(players[pk] for pk in outcome.qualified)

    @property
    def basis(self) -> Basis:
        """Games are no part of it, nor are other seasons' results unless the rollover alters those seasons' tables."""
        rollover, outcome, basis = self.rollover, self.outcome, Basis()
        latest = Event.objects.filter(id__among=rollover.plan.event_ids(rollover.closing)).order_by("id").last()
        unfinished = dict(rollover.unfinished().values_list("id", "name"))
        champions = sorted(each.player_id for each in outcome.champions)
        basis.add("champion", _("Champion"), champions, self.champions or _("nobody"))
        basis.add("qualifiers", _("Qualifiers"), sorted(outcome.qualified), len(outcome.qualified))
        basis.add("final", _("The final tables"), figures_of(outcome))
        basis.add("latest", _("The last event entered"), latest and latest.pk, latest or _("none"))
        basis.add("unfinished", _("Unfinished events"), list(unfinished), listed(unfinished.values()) or _("none"))
        basis.add_fields(rollover.closing, SEASON_FIELDS, "closing-", _("This season"))
        basis.add_fields(rollover.following, SEASON_FIELDS, "next-", _("The next season"))
        return self.others.add_to(basis)

    def warnings(self) -> Iterator[str]:
        """Whatever is unfinished. None of it stops a rollover."""
        season, plan = self.rollover.closing, self.rollover.plan
        if season.last_day > plan.league.today():
            message = _("The season runs until %(day)s. Once it is closed, no event up to that day can be entered.")
            yield message % {"day": day(season.last_day)}
        if earlier := [each.name for each in plan.seasons if each.last_day < season.first_day and not each.is_closed]:
            yield _("Earlier seasons are still open: %(names)s.") % {"names": listed(earlier)}

    def how_the_next_starts(self) -> str:
        following = self.rollover.following
        gains_events = self.rollover.plan.moves_events_of(following)
        if following.is_closed:
            return _("It is already closed, and stays as it is.")
        if following.pk:
            return _("It already exists.") if gains_events else _("It already exists, and keeps its events.")
        if gains_events:
            return _("It is new, and starts with the events that move into it.")
        return _("It is new, and everyone starts it on no points.")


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
    done = roll_over(season.league, actor, season.pk, last_day, following, lambda it: Preview(it).basis.require(basis))
    return what_happened(season, done)
