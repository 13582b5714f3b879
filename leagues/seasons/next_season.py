"""Planning a rollover: when the season ends, and which season follows it."""

import datetime as dt
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass

from dateutil.relativedelta import relativedelta
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from leagues.errors import Fault, Refused
from leagues.history.log import items_about, read
from leagues.models import Event, League, Placing, Season
from leagues.seasons.dates import DAY, after, before, free_name, require_open, season_between, year_start
from leagues.seasons.plans import Plan, assign

YEAR = relativedelta(years=1)
# Seasons of these many months fill a year evenly, so the next is offered at the same length.
REPEATING_MONTHS = (1, 2, 3, 4, 6, 12)
# What a season that ends early gives up goes to the next, up to this much. More is a season in itself.
MOST_TAKEN_OVER = relativedelta(months=3)


@dataclass
class Rollover:
    plan: Plan
    closing: Season
    following: Season

    def unfinished(self) -> QuerySet[Event]:
        """Drafts, and events with no placings: closing the season would lock them as they are."""
        events = Event.objects.filter(id__among=self.plan.event_ids(self.closing))
        empty = ~Exists(Placing.objects.filter(event=OuterRef("pk")))
        return events.filter(Q(is_draft=True) | empty).order_by("date", "id")


def plan_rollover(
    league: League, season_id: int, last_day: dt.date | None = None, following: Mapping[str, object] | None = None
) -> Rollover:
    """`following` holds whatever should differ from the next season as offered. Its faults' fields start `next-`."""
    plan = Plan(league)
    closing = plan.season(season_id)
    require_open(closing)
    successor = end_on(plan, closing, last_day or closing.last_day)
    if following:
        try:
            require_open(successor)
            assign(successor, following)
            if successor.first_day <= closing.last_day:
                message = _("The next season must start after %(day)s, when this one ends.")
                raise Refused(Fault(message % {"day": closing.last_day}, "first_day"))
        except Refused as refusal:
            raise type(refusal)(*(each._replace(field=f"next-{each.field}") for each in refusal.faults)) from None
    plan.settle()
    return Rollover(plan, closing, successor)


def end_on(plan: Plan, closing: Season, last_day: dt.date) -> Season:
    """Gives the season that then follows."""
    assign(ended := copy(closing), {"last_day": last_day})
    league, start = plan.league, last_day + DAY
    usual = after(plan.seasons, closing.first_day)
    # A break between seasons is kept, unless there is room in it for a whole year's season.
    if not usual or usual.first_day >= closing.last_day + DAY + YEAR:
        usual = new_successor(league, plan.seasons, closing)
    gives_up_much = start + MOST_TAKEN_OVER <= closing.last_day or start <= year_start(league, closing.last_day)
    takes_its_place = usual.pk is None and usual.last_day <= last_day < closing.last_day + YEAR
    as_ended = [ended if each is closing else each for each in plan.seasons]
    successor = season_between(league, as_ended, start) if gives_up_much or takes_its_place else usual
    if successor.pk is None:
        plan.add(successor)
    plan.change(closing, last_day=last_day)
    return successor


def new_successor(league: League, seasons: Sequence[Season], season: Season) -> Season:
    """With this one's rules, up to the league's next season start, or for this one's length if that repeats."""
    successor = season_between(league, seasons, season.last_day + DAY)
    if months := repeating_months(league, seasons, season):
        end = successor.first_day + relativedelta(months=months) - DAY
        if end <= successor.last_day or not has_chosen_its_start(league):
            successor.last_day = end
            if months == 12:
                successor.name = free_name(seasons, successor.first_day)
    return successor


def has_chosen_its_start(league: League) -> bool:
    """One that has only ever dated its seasons by hand is not pulled back to November."""
    logged = items_about("league", [league.pk]).values_list("after", flat=True)
    starts = {league.season_start, *(read("league", state)["season_start"] for state in logged if state)}
    return starts != {League().season_start}


def repeating_months(league: League, seasons: Sequence[Season], season: Season) -> int | None:
    """A lone short season that ends at the season start only bridged the way to it."""
    months, earlier, start = months_of(season), before(seasons, season.first_day), season.last_day + DAY
    is_bridge = year_start(league, start) == start and not (earlier and months_of(earlier) == months)
    return None if is_bridge else months


def months_of(season: Season) -> int | None:
    end = season.last_day + DAY
    return next((each for each in REPEATING_MONTHS if season.first_day + relativedelta(months=each) == end), None)


def overdue_seasons(league: League) -> QuerySet[Season]:
    """Past their end and not yet closed, earliest first. A league with no season tables has no need to close any."""
    overdue = league.seasons.filter(closed_at=None, last_day__lt=league.today())
    return overdue if league.uses_season or league.has_game_seasons else overdue.none()
