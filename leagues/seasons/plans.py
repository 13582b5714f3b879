"""Changing seasons' names, dates and rules. A plan is worked out without saving, so the preview is what gets done."""

import datetime as dt
from collections.abc import Mapping
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from leagues import limits, text
from leagues.errors import Fault, Refused, Stale
from leagues.history.kinds import values_of
from leagues.models import Event, League, Season
from leagues.models.overlap import overlap_message
from leagues.seasons.dates import DAY, after, before, final_or_invitation, holds_games, require_open, season_between
from leagues.seasons.games import missing_seasons
from leagues.services.editing import Edit, check_fields

# A season that holds the first or last day allowed for an event runs a little beyond it.
EARLIEST, LATEST = dt.date(limits.FIRST_YEAR - 1, 1, 1), dt.date(limits.LAST_YEAR + 2, 12, 31)


class Move(NamedTuple):
    event: Event
    source: Season
    target: Season


class Plan:
    """A league's seasons as they would be."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.stored = {season.pk: season for season in league.seasons.all()}
        self.seasons = [copy(season) for season in self.stored.values()]
        self.moves: list[Move] = []

    def season(self, season_id: int) -> Season:
        for season in self.seasons:
            if season.pk == season_id:
                return season
        raise Stale(_("That season has been deleted."))

    def add(self, season: Season) -> Season:
        self.seasons.append(season)
        return season

    def change(self, season: Season, **values: object) -> None:
        """An open neighbour gives way to new dates, and one that touched this season goes on touching it."""
        require_open(season)
        earlier, later = before(self.seasons, season.first_day), after(self.seasons, season.first_day)
        first_day, last_day = season.first_day, season.last_day
        assign(season, values)
        if earlier and not earlier.is_closed and earlier.first_day < season.first_day:
            touched = earlier.last_day + DAY == first_day
            if touched or earlier.last_day >= season.first_day:
                earlier.last_day = season.first_day - DAY
        if later and not later.is_closed and later.last_day > season.last_day:
            touched = later.first_day - DAY == last_day
            if touched or later.first_day <= season.last_day:
                later.first_day = season.last_day + DAY

    @property
    def changed(self) -> list[Season]:
        """New ones too."""
        return [each for each in self.seasons if not each.pk or values_of(each) != values_of(self.stored[each.pk])]

    def settle(self) -> None:
        """Refuse what cannot be, and find a season for each result that the new dates leave out."""
        self.seasons.sort(key=lambda season: season.first_day)
        self.check()
        for season in self.changed:
            if season.pk:
                outside = season.events.exclude(date__range=(season.first_day, season.last_day)).order_by("date", "id")
                self.moves += [Move(event, season, self.home_for(event.date)) for event in outside]
        if self.redated_from:
            self.seasons += missing_seasons(self.league, self.seasons)

    @property
    def redated_from(self) -> dt.date | None:
        """The first day whose games may go to another season. A season that is new takes none that had one."""
        days = []
        for season in self.seasons if self.league.has_game_seasons else ():
            if (stored := self.stored.get(season.pk)) and stored.pk:
                edges = (stored.first_day, season.first_day), (stored.last_day + DAY, season.last_day + DAY)
                days += [min(old, new) for old, new in edges if old != new]
        return min(days, default=None)

    def check(self) -> None:
        changed = self.changed
        for first, second in pairwise(self.seasons):
            if first.last_day >= second.first_day:
                raise Refused(overlap_message(first if any(each is second for each in changed) else second))
        keys = [text.name_key(season.name) for season in self.seasons]
        for season in changed:
            if keys.count(text.name_key(season.name)) > 1:
                raise Refused(Fault(_("There is already a season called “%(name)s”.") % {"name": season.name}, "name"))

    def home_for(self, day: dt.date) -> Season:
        held = next((season for season in self.seasons if season.holds(day)), None)
        return held or self.add(season_between(self.league, self.seasons, day))

    def event_ids(self, season: Season) -> list[int]:
        """The events that the season would hold."""
        own = set(season.events.values_list("id", flat=True)) if season.pk else set()
        own -= {move.event.pk for move in self.moves}
        return [*own, *(move.event.pk for move in self.moves if move.target is season)]

    def moves_events_of(self, season: Season) -> bool:
        return any(season is move.source or season is move.target for move in self.moves)

    def alters_table(self, season: Season) -> bool:
        stored = self.stored.get(season.pk, season)
        return self.moves_events_of(season) or stored.rule_values() != season.rule_values()

    def carry_out(self, edit: Edit) -> None:
        edit.require_staff()
        if day := self.redated_from:
            edit.replay(self.league.start_of(day))
        waiting = self.changed
        while waiting:
            # One at a time, so each must wait for whichever is still in its way.
            season = next((each for each in waiting if is_clear(each)), waiting[0])
            edit.save(season)
            edit.seasons.add(season.pk)
            waiting = [each for each in waiting if each is not season]
        for target in {move.target for move in self.moves}:
            moving = [move.event.pk for move in self.moves if move.target is target]
            Event.objects.filter(id__among=moving).update(season=target)
            edit.seasons.add(target.pk)


def is_clear(season: Season) -> bool:
    others = Season.objects.filter(league=season.league_id).exclude(pk=season.pk)
    in_the_way = others.filter(first_day__lte=season.last_day, last_day__gte=season.first_day)
    return not (in_the_way | others.filter(name=season.name)).exists()


def assign(season: Season, values: Mapping[str, object]) -> None:
    """Set fields, and refuse any that are wrong in themselves."""
    for name, value in values.items():
        setattr(season, name, text.tidy(str(value)) if name == "name" else value)
    check_fields(season, against_others=False)
    if season.last_day < season.first_day:
        message = _("Season %(name)s would end on %(last)s, before it starts on %(first)s.")
        facts = {"name": season.name, "first": season.first_day, "last": season.last_day}
        raise Refused(Fault(message % facts, "last_day"))
    if season.first_day < EARLIEST or season.last_day > LATEST:
        message = _("The year must be between %(first)s and %(last)s.")
        field = "first_day" if season.first_day < EARLIEST else "last_day"
        raise Refused(Fault(message % {"first": limits.FIRST_YEAR, "last": limits.LAST_YEAR}, field))


def plan_season(league: League, season_id: int | None, **values: object) -> tuple[Plan, Season]:
    """Change one season; with no id, add one."""
    plan = Plan(league)
    if season_id:
        plan.change(season := plan.season(season_id), **values)
    else:
        assign(season := plan.add(Season(league=league)), values)
    plan.settle()
    return plan, season


def save_season(edit: Edit, season_id: int | None, **values: object) -> Season:
    plan, season = plan_season(edit.league, season_id, **values)
    plan.carry_out(edit)
    return season


def delete_season(edit: Edit, season_id: int) -> None:
    edit.require_staff()
    season = Plan(edit.league).season(season_id)
    require_open(season)
    if season.events.exists():
        raise Refused(_("Season %(name)s has events. Only an empty season can be deleted.") % {"name": season.name})
    if holds_games(edit.league, season):
        raise Refused(_("Season %(name)s has games. Only an empty season can be deleted.") % {"name": season.name})
    if final_or_invitation(season):
        raise Refused(_("Season %(name)s has a final or invitations. Remove those first.") % {"name": season.name})
    edit.delete(season)
