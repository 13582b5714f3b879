"""The two ends of the calendar: events that visitors propose, and finished ones that still have no results."""

import datetime as dt
from hashlib import sha256

from django.db.models import Q
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from laurels.models import Report, Verdict
from laurels.reports.submissions import decide
from leagues.db.planning import is_in_any
from leagues.errors import Refused, Stale
from leagues.lasting import lasting
from leagues.models import Event, Game, League, Placing
from leagues.results.entries import EventEntry
from leagues.results.repeats import similar_events
from leagues.services import events
from leagues.services.editing import Edit

ENTRY = TypeAdapter(EventEntry)
PROPOSED = {"name", "date", "days", "rounds", "venue", "link"}
LOOKS_BACK = dt.timedelta(days=365)
MOST_MISSING = 50


def as_proposal(event: EventEntry) -> dict[str, object]:
    return dict(ENTRY.dump_python(event, mode="json", include=PROPOSED))


def proposed(report: Report) -> EventEntry:
    return ENTRY.validate_python(report.proposal)


def accept_proposal(edit: Edit, report: Report) -> Event:
    if not edit.league.reports.waiting().filter(pk=report.pk).exists():
        raise Stale(_("Someone has already dealt with that report."))
    event = proposed(report)
    event.uid = sha256(f"proposal {report.pk} {report.at}".encode()).hexdigest()[:32]
    if edit.league.events.filter(uid=event.uid).exists() or similar_events(edit.league, [event])[0]:
        raise Refused(_("The calendar has that event already, so dismiss this proposal."))
    decide(report, edit.actor, Verdict.ACCEPTED)
    return events.add_event(edit, event)


def missing_results(league: League) -> list[Event]:
    """Latest first, from the past year's open seasons.

    Games are results enough where there are no season points, and for an event that a file made only to group them.
    """
    if not (unplaced := over_without_placings(league, league.today())):
        return []
    has_games = is_in_any(Game.objects.public(), "event")
    is_done = has_games & Q(import_key__gt="") if league.uses_season else has_games
    return list(Event.objects.filter(~is_done, id__among=unplaced).order_by("-date", "-id")[:MOST_MISSING])


@lasting
def over_without_placings(league: League, today: dt.date) -> list[int]:
    lacking = league.events.public().filter(~is_in_any(Placing.objects.all(), "event"))
    begun = lacking.filter(date__gte=today - LOOKS_BACK, date__lt=today, season__closed_at=None)
    return [pk for pk, date, days in begun.values_list("id", "date", "days") if (today - date).days >= days]
