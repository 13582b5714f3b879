"""Closing a season, which makes its lines a record; reopening it; and carrying that record through a merge."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic_core import from_json

from leagues import limits
from leagues.errors import Fault, Refused, SeasonClosed
from leagues.models import Action, League, Reopening, Season
from leagues.names.reassigning import Reassigned
from leagues.placings.following import follow_again
from leagues.results.checks import text_faults
from leagues.seasons.next_season import Rollover, plan_rollover
from leagues.seasons.plans import Plan
from leagues.services.editing import Actor, editing
from ratings.engine.recompute import league_lock
from ratings.models import SeasonStanding
from ratings.seasons.clubs import record_belongings
from ratings.seasons.honours import Outcome
from ratings.seasons.ladders import put_on_record, take_off_record
from ratings.seasons.totals import season_updates


def roll_over(
    league: League,
    actor: Actor,
    season_id: int,
    last_day: dt.date | None = None,
    following: Mapping[str, object] | None = None,
    check: Callable[[Rollover], None] | None = None,
) -> Rollover | None:
    """All or nothing. Gives None, having changed nothing, if the season is already closed.

    `check` sees the plan once no other writer can alter it, and may refuse.
    """
    # The lock keeps out a recompute that read the season while it was open, and would write over the record.
    with league_lock(league.pk), editing(league, actor, Action.ROLLOVER) as edit:
        edit.require_staff()
        if edit.league.seasons.filter(pk=season_id).exclude(closed_at=None).exists():
            return None
        rollover = plan_rollover(edit.league, season_id, last_day, following)
        if check:
            check(rollover)
        put_on_record(rollover.plan, rollover.closing)
        rollover.plan.carry_out(edit)
        for update in season_updates(edit.league.seasons.filter(id__among={season_id, *edit.seasons})):
            update.save()
        record_belongings(edit, rollover.closing)
        rollover.closing.closed_at = timezone.now()
        edit.save(rollover.closing)
        Reopening.objects.filter(season=season_id).delete()
        return rollover


def reopen(
    league: League, actor: Actor, season_id: int, reason: str, check: Callable[[Season], None] | None = None
) -> Season:
    """The record is put aside, to compare with when the season is closed again."""
    reason = reason.strip()
    if not reason:
        raise Refused(Fault(_("Say why the season is being reopened."), "reason"))
    if faults := text_faults("reason", reason, limits.NOTE_LENGTH):
        raise Refused(*faults)
    with editing(league, actor, Action.REOPEN, reason) as edit:
        edit.require_staff()
        season = Plan(edit.league).season(season_id)
        if season.is_closed:
            if check:
                check(season)
            season.closed_at = None
            edit.save(season)
            edit.seasons.add(season.pk)
            follow_again(edit, season.events.all())
            take_off_record(edit, season)
            outcome = Outcome.stored(season)
            record = {name: getattr(outcome, name) for name in ("table", "faction_leaders", "qualified")}
            Reopening.objects.update_or_create(season=season, defaults={"change": edit.change, "record": record})
        return season


def relabel_closed(season: Season, events: Reassigned) -> None:
    """Refuses unless every player and faction in the tables becomes exactly one, and no two become the same."""
    # Where each event's placing of a player goes: to which player, with which faction.
    destinations = {
        (pk, old.player_id): (new.player_id, new.faction_id)
        for pk, (before, after) in events.items()
        for old, new in zip(before.placings, after.placings, strict=True)
    }
    players, factions = defaultdict(set), defaultdict(set)
    for line in season.standings.all():
        for event, _place, _points in from_json(line.scores_json):
            player, faction = destinations.get((event, line.player_id), (line.player_id, line.faction_id))
            players[line.player_id].add(player)
            if line.faction_id:
                factions[line.faction_id].add(faction)
    relabel(season, "player", players)
    relabel(season, "faction", factions)


def relabel(season: Season, field: str, becomes: dict[int, set[int]] | dict[int, set[int | None]]) -> None:
    targets = [target for each in becomes.values() for target in each]
    if not len(becomes) == len(targets) == len(set(targets)):
        message = _("That would change the totals of season %(name)s, which is closed. Reopen it under Seasons first.")
        raise SeasonClosed(message % {"name": season.name})
    for old, (new,) in becomes.items():
        if new != old:
            SeasonStanding.objects.filter(season=season, **{field: old}).update(**{field: new})
