"""What staff do with a webhook. None of it is in the history, which must never hold an address."""

import datetime as dt
from functools import partial

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.announcements.models import Delivery, Topic, Verb, Webhook
from laurels.announcements.planning import leaders_of
from laurels.announcements.podiums import followers
from laurels.announcements.tasks import announce
from leagues.db import snapshot
from leagues.db.planning import is_in_any
from leagues.errors import Refused
from leagues.models import Event, Placing
from ratings.tasks import wake

TOPICS = ("announces_games", "announces_leaders", "announces_events", "announces_seasons")


def catch_up_quietly(webhook: Webhook) -> None:
    """What has happened so far, and who leads now, is not news."""
    with snapshot():
        webhook.quiet_to = webhook.league.changes.aggregate(last=Max("pk"))["last"] or 0
        webhook.table, webhook.leaders = leaders_of(webhook.league)


def add(webhook: Webhook) -> Webhook:
    catch_up_quietly(webhook)
    webhook.read_to = webhook.quiet_to
    webhook.save()
    return webhook


def change(webhook: Webhook, fields: list[str]) -> None:
    """Saves only these fields, since the worker writes the others."""
    if "announces_leaders" in fields:
        webhook.table, webhook.leaders = leaders_of(webhook.league)
        fields = [*fields, "table", "leaders"]
    webhook.save(update_fields=fields)
    if "address" in fields and webhook.why_off == Webhook.Off.GONE:
        resume(webhook)
    elif "address" in fields:
        hurry(webhook)


def switch_off(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk, why_off="").update(why_off=Webhook.Off.BY_STAFF)


def needs_new_address(webhook: Webhook) -> bool:
    """Discord bans sites that go on calling a deleted webhook. A Slack channel or a program can come back."""
    return webhook.why_off == Webhook.Off.GONE and webhook.service == Webhook.Service.DISCORD


def switch_on(webhook: Webhook) -> None:
    if needs_new_address(webhook):
        raise Refused(_("Discord has deleted this webhook. Make another there, and give its address here."))
    if webhook.why_off:
        resume(webhook)


def resume(webhook: Webhook) -> None:
    catch_up_quietly(webhook)
    webhook.why_off = ""
    webhook.save(update_fields=["why_off", "quiet_to", "table", "leaders"])
    hurry(webhook)


def hurry(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(retry_at=None)
    transaction.on_commit(partial(wake, announce, webhook.pk))


def require_on(webhook: Webhook) -> None:
    if webhook.why_off:
        raise Refused(_("This is switched off, so nothing can be sent. Switch it on first."))


def send_test(webhook: Webhook) -> None:
    require_on(webhook)
    if not webhook.deliveries.filter(state=Delivery.State.WAITING, topic=Topic.TEST).exists():
        last = webhook.deliveries.filter(topic=Topic.TEST).aggregate(last=Max("subject"))["last"] or 0
        webhook.deliveries.create(topic=Topic.TEST, subject=last + 1)
    hurry(webhook)


def unannounced_events(webhook: Webhook) -> QuerySet[Event]:
    """Lately held, and placed by their games. If someone dropped out, only staff know that the last game is in."""
    since = webhook.league.today() - dt.timedelta(days=14)
    announced = webhook.deliveries.filter(topic=Topic.EVENT, verb=Verb.NEW).values("subject")
    events = followers(webhook.league).filter(is_in_any(Placing.objects.all(), "event"), date__gte=since)
    return events.exclude(pk__in=announced).order_by("-date") if webhook.announces_events else events.none()


def send_podium(webhook: Webhook, event_id: int) -> None:
    require_on(webhook)
    if unannounced_events(webhook).filter(pk=event_id).exists():
        webhook.deliveries.create(topic=Topic.EVENT, subject=event_id)
    hurry(webhook)


def resend(webhook: Webhook, deliveries: QuerySet[Delivery]) -> None:
    """Those that failed take their old places in the queue, and whatever is waiting is tried at once."""
    require_on(webhook)
    failed = deliveries.filter(state=Delivery.State.FAILED)
    failed.update(state=Delivery.State.WAITING, failures=0, error="", queued_at=timezone.now())
    hurry(webhook)
