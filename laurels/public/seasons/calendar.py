"""The league's events as an iCalendar feed."""

import datetime as dt

import icalendar
from django.http import HttpRequest, HttpResponse

from laurels.public.feed import last_changed
from laurels.public.rendering import league_page
from laurels.web.links import in_full, url
from leagues import text
from leagues.models import Event, League
from ratings.moments import EPOCH

# A calendar drops whatever leaves the feed, so the latest past events stay in it.
MOST_AHEAD, MOST_PAST = 300, 50


@league_page
def calendar(request: HttpRequest, league: League) -> HttpResponse:
    feed = icalendar.Calendar()
    feed.add("prodid", "-//Laurels//Events//EN")
    feed.add("version", "2.0")
    feed.add("name", text.tidy(league.name))
    feed.add("x-wr-calname", icalendar.vText(text.tidy(league.name)))
    events, today = league.events.public().order_by("date", "id"), league.today()
    past = list(events.filter(date__lt=today).reverse()[:MOST_PAST])
    listed = [*reversed(past), *events.filter(date__gte=today)[:MOST_AHEAD]]
    changed = last_changed(("event", event.pk) for event in listed)
    for event in listed:
        feed.add_component(entry(request, league, event, changed.get(("event", event.pk), EPOCH)))
    if not listed:
        feed.add_component(icalendar.Timezone.from_tzid("UTC"))  # A calendar must hold at least one component.
    return HttpResponse(feed.to_ical(), content_type="text/calendar; charset=utf-8")


def entry(request: HttpRequest, league: League, event: Event, changed: dt.datetime) -> icalendar.Event:
    page = in_full(request, url("event", league.slug, event.slug))
    entry = icalendar.Event()
    entry.add("uid", f"{league.slug}-event-{event.uid}")
    entry.add("dtstamp", changed)
    entry.add("last-modified", changed)
    entry.add("sequence", event.version)
    entry.add("summary", event.name)
    entry.add("dtstart", event.date)
    entry.add("dtend", event.date + dt.timedelta(days=event.days))  # The day after the last.
    entry.add("url", page)
    entry.add("description", f"{event.link}\n{page}".strip())
    if event.venue:
        entry.add("location", text.tidy(event.venue))
    return entry
