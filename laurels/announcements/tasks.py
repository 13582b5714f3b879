"""Sending a webhook's deliveries, oldest first. A row changes only after its answer, so a killed worker loses none."""

import datetime as dt
import logging
import time
from collections.abc import Iterator
from contextlib import suppress

from celery import shared_task
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.announcements import services
from laurels.announcements.calling import Failure, Gone, Rejected
from laurels.announcements.messages import Message, TablesBehind, message_for
from laurels.announcements.models import Delivery, Verb, Webhook
from laurels.announcements.planning import plan
from leagues.db import is_outage, snapshot
from leagues.db.locks import exclusive
from leagues.models import Change, PendingWork

log = logging.getLogger(__name__)

State = Delivery.State
# Seconds after each failure. The last repeats.
GAPS = (2, 10, 60, 300, 1800, 3600, 7200, 14_400, 28_800)
GIVEN_UP_AFTER = dt.timedelta(days=3)
KEPT_FOR = dt.timedelta(days=30)
# Then the thread is given back, so that one webhook's backlog cannot keep the others waiting.
SECONDS_IN_A_TURN = 10


def watched() -> Iterator[tuple[int, int, object]]:
    """For the sweep: each webhook that is on, its league, and how its work stands if it has any."""

    def first(rows: QuerySet[Change | PendingWork | Delivery], order: str) -> Subquery:
        return Subquery(rows.order_by(order).values("pk")[:1])

    rows = Webhook.objects.filter(why_off="").values_list(
        *("pk", "league", "read_to", "retry_at"),
        first(Change.objects.filter(league=OuterRef("league")), "-pk"),
        first(PendingWork.objects.filter(league=OuterRef("league")), "pk"),
        first(Delivery.objects.filter(webhook=OuterRef("pk"), state=State.WAITING), "pk"),
    )
    for pk, league, read_to, retry_at, latest, pending, waiting in rows:
        has_work = (latest or 0) > read_to or (waiting and is_due(retry_at))
        yield pk, league, (read_to, latest, pending, waiting, retry_at) if has_work else None


def is_due(retry_at: dt.datetime | None) -> bool:
    return retry_at is None or retry_at <= timezone.now()


@shared_task(name="laurels.announcements.announce")  # type: ignore[untyped-decorator]
def announce(webhook_id: int) -> None:
    end = time.monotonic() + SECONDS_IN_A_TURN
    with suppress(TablesBehind):
        while time.monotonic() < end and send_next(webhook_id):
            pass


def send_next(webhook_id: int) -> bool:
    """Returns whether there may be more. No transaction is open, and no lock of the league's held, during a call."""
    with exclusive(f"webhook-{webhook_id}", wait=False) as held:
        if not held or not (webhook := Webhook.objects.filter(pk=webhook_id, why_off="").first()):
            return False
        plan(webhook)
        delivery = webhook.deliveries.filter(state=State.WAITING).order_by("pk").first()
        if not delivery or not is_due(webhook.retry_at):
            return False
        try:
            deliver(webhook, delivery)
        except Failure as failure:
            note_failure(webhook, delivery, failure)
        except Exception as error:
            if isinstance(error, TablesBehind) or is_outage(error):
                raise
            log.exception("Delivery %s could not be written", delivery.pk)
            note_failure(webhook, delivery, Rejected(_("Something went wrong. The site's log has the details.")))
        return True


def deliver(webhook: Webhook, delivery: Delivery) -> None:
    """`post` is the delivery whose message about the same subject stands in the channel."""
    same = webhook.deliveries.filter(topic=delivery.topic, subject=delivery.subject)
    post = same.exclude(digest="").first()
    with snapshot():
        message = None if delivery.verb == Verb.WITHDRAWN else message_for(webhook.league, post or delivery)
    digest = webhook.league.hidden_key(repr((message.title, message.lines))) if message else ""
    sent = send(webhook, delivery, message, post, digest)
    with transaction.atomic():
        row = Delivery.objects.filter(pk=delivery.pk)
        if sent is None:
            row.delete()
            return
        retry_at = timezone.now() + dt.timedelta(seconds=min(sent.rest, GAPS[-1])) if sent.rest else None
        Webhook.objects.filter(pk=webhook.pk).update(retry_at=retry_at)
        row.update(state=State.SENT, tried_at=timezone.now(), error="")
        if webhook.service != Webhook.Service.DISCORD:  # Whose messages can be corrected at any age.
            forget_old(webhook)
        if webhook.is_chat:
            stands = message and (sent.message_id or webhook.service == Webhook.Service.SLACK)
            standing = {"digest": digest, "players": message.players} if message and stands else {}
            values = {"digest": "", "players": [], "message_id": sent.message_id} | standing
            Delivery.objects.filter(pk=(post or delivery).pk).update(**values)


def forget_old(webhook: Webhook) -> None:
    oldest = webhook.deliveries.filter(state=State.SENT).order_by("pk").values("pk")[:10]
    Delivery.objects.filter(pk__in=oldest, tried_at__lt=timezone.now() - KEPT_FOR).delete()


def send(
    webhook: Webhook, delivery: Delivery, message: Message | None, post: Delivery | None, digest: str
) -> services.Sent | None:
    """None if there turns out to be nothing to say."""
    if not webhook.is_chat:
        if message:
            return services.to_program(webhook, delivery, message.data | {"url": message.link or None})
        is_withdrawal = delivery.verb == Verb.WITHDRAWN
        return services.to_program(webhook, delivery, {"id": delivery.subject}) if is_withdrawal else None
    if (post.digest == digest) if post else (not message or delivery.verb != Verb.NEW):
        return None
    if webhook.service == Webhook.Service.DISCORD:
        return services.to_discord(webhook, message, post.message_id if post else "")
    return services.to_slack(webhook, message, Verb.CORRECTED if post else Verb.NEW) if message else None


@transaction.atomic
def note_failure(webhook: Webhook, delivery: Delivery, failure: Failure) -> None:
    now = timezone.now()
    is_final = isinstance(failure, Rejected) or now - delivery.queued_at > GIVEN_UP_AFTER
    wait = min(failure.wait, GAPS[-1]) or GAPS[min(delivery.failures, len(GAPS) - 1)]
    # Unless staff have given it another address meanwhile.
    row = Webhook.objects.filter(pk=webhook.pk, address=webhook.address)
    row.update(retry_at=None if is_final and not failure.wait else now + dt.timedelta(seconds=wait))
    if isinstance(failure, Gone):
        row.update(why_off=Webhook.Off.GONE)
    Delivery.objects.filter(pk=delivery.pk).update(
        state=State.FAILED if is_final else State.WAITING,
        failures=min(delivery.failures + 1, 9999),
        tried_at=now,
        error=str(failure),
    )
