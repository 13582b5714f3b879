"""Assigning an event to an organiser, and making, finding and revoking its links."""

import datetime as dt
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.accounts.models import digest_of, maker_is_staff
from laurels.models import EventLink
from leagues.errors import Refused
from leagues.models import Event
from leagues.services import events
from leagues.services.editing import Actor, Edit

DAYS_TO_SEND = 14


def assign(edit: Edit, event_id: int, organiser: User | None) -> None:
    edit.require_staff()
    if organiser and not edit.league.memberships.filter(user=organiser).exists():
        raise Refused(_("%(name)s is no longer an organiser of this league.") % {"name": organiser})
    event = events.load_own(edit, [event_id])[event_id]
    events.change_event(edit, event_id, replace(event, organiser_id=organiser.pk if organiser else None))


def usual_last_day(event: Event) -> dt.date:
    over = event.date + dt.timedelta(days=event.days - 1)
    return max(over, event.league.today()) + dt.timedelta(days=DAYS_TO_SEND)


def make_link(edit: Edit, event: Event, secret: str, last_day: dt.date, note: str = "") -> None:
    """It works to the end of that day. The same secret again makes nothing."""
    edit.require_staff()
    if not EventLink.objects.filter(digest=digest_of(secret)).exists():
        ends = edit.league.start_of(last_day + dt.timedelta(days=1)) - dt.timedelta(seconds=1)
        link = EventLink(league=edit.league, event=event, digest=digest_of(secret), note=note, expires_at=ends)
        link.made_by_id = edit.actor.user_id or 0
        edit.save(link)


def revoke(edit: Edit, link_id: int) -> None:
    """What was sent through it still waits for staff."""
    edit.require_staff()
    for link in edit.league.event_links.filter(pk=link_id):
        edit.delete(link)


def working() -> QuerySet[EventLink]:
    """A link ends with its maker's place on the staff."""
    return EventLink.objects.filter(maker_is_staff(), expires_at__gt=timezone.now())


def link_with(secret: str) -> EventLink | None:
    """The join leaves out one whose event has been deleted."""
    return working().select_related("league", "event__season").filter(digest=digest_of(secret)).first()


def actor_of(link: EventLink) -> Actor:
    return Actor(_("event link %(id)s") % {"id": link.pk}, events=frozenset([link.event_id]))
