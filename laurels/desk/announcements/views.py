from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.announcements import webhooks
from laurels.announcements.models import Delivery, Topic, Webhook
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.announcements.forms import WebhookForm
from laurels.web.forms import posted
from leagues import text
from leagues.models import League, Role

MOST_LISTED = 25
SECONDS_TO_WATCH = 30
State = Delivery.State
PAGES = {Topic.GAME: "game_edit", Topic.EVENT: "event_edit", Topic.RESULTS: "change", Topic.LEADER: "change"}


def with_health(league: League) -> QuerySet[Webhook]:
    """For desk/announcements/list.html."""
    deliveries = Delivery.objects.filter(webhook=OuterRef("pk"))
    failing = Q(Exists(deliveries.filter(state=State.FAILED)))
    failing |= Q(Exists(deliveries.filter(state=State.WAITING, failures__gt=0)))
    return league.webhooks.annotate(is_failing=failing).order_by("pk")


@desk_view(Role.STAFF)
def announcements(request: DeskRequest, league: League) -> HttpResponse:
    form = WebhookForm(Webhook(league=league), posted(request))
    if form.is_valid():
        added = webhooks.add(form.instance)
        messages.success(request, _("Added. Send a test to see that it works."))
        return redirect("desk:webhook", league.slug, added.pk)
    return render(request, "desk/announcements/index.html", {"form": form, "webhooks": with_health(league)})


@desk_view(Role.STAFF)
def webhook_edit(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    webhook = get_object_or_404(league.webhooks, pk=pk)
    if "remove" in request.POST:
        webhook.delete()
        messages.success(request, _("Removed. The messages that were sent stay."))
        return redirect("desk:announcements", league.slug)
    form = WebhookForm(webhook, posted(request))
    if form.is_valid():
        webhooks.change(webhook, form.changed_data)
        messages.success(request, _("Saved."))
        return redirect("desk:webhook", league.slug, pk)
    return render(request, "desk/announcements/edit.html", {"form": form, "webhook": webhook})


@desk_view(Role.STAFF)
def webhook(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    webhook = get_object_or_404(with_health(league), pk=pk)
    if request.method == "POST":
        act(request, webhook)
        return redirect(request.path)
    latest = webhook.deliveries.order_by("-pk")
    failed = latest.filter(state=State.FAILED)
    if before := text.whole_number(request.GET.get("before", "")):
        failed = failed.filter(pk__lt=before)
    failures, head = list(failed[: MOST_LISTED + 1]), latest.filter(state=State.WAITING).last()
    context = {
        "webhook": webhook,
        "needs_new_address": webhooks.needs_new_address(webhook),
        "stuck": head if head and head.failures and not webhook.why_off else None,
        "events": () if webhook.why_off else webhooks.unannounced_events(webhook)[:MOST_LISTED],
        "failures": linked(league, failures[:MOST_LISTED]),
        "older": failures[MOST_LISTED:] and failures[MOST_LISTED - 1].pk,
        "latest": linked(league, list(latest.exclude(state=State.FAILED)[:MOST_LISTED])),
    }
    response = render(request, "desk/announcements/webhook.html", context)
    is_fresh = head and not head.failures and (timezone.now() - head.queued_at).total_seconds() < SECONDS_TO_WATCH
    if is_fresh and not webhook.why_off:
        response["Refresh"] = "1"
    return response


def act(request: DeskRequest, webhook: Webhook) -> None:
    if "test" in request.POST:
        webhooks.send_test(webhook)
    elif "on" in request.POST:
        webhooks.switch_on(webhook)
    elif "off" in request.POST:
        webhooks.switch_off(webhook)
    elif "resend_all" in request.POST:
        webhooks.resend(webhook, webhook.deliveries.all())
    elif "dismiss" in request.POST:
        webhook.deliveries.filter(state=State.FAILED, pk__lte=text.whole_number(request.POST["dismiss"]) or 0).delete()
    elif pk := text.whole_number(request.POST.get("podium", "")):
        webhooks.send_podium(webhook, pk)
    elif pk := text.whole_number(request.POST.get("resend", "")):
        webhooks.resend(webhook, webhook.deliveries.filter(pk=pk))


def linked(league: League, deliveries: Sequence[Delivery]) -> list[tuple[Delivery, str]]:
    """Each with the desk's page for what it is about, if that is still there."""
    there = {
        (topic, pk)
        for topic, rows in ((Topic.GAME, league.games), (Topic.EVENT, league.events))
        for pk in rows.filter(id__among=[each.subject for each in deliveries]).values_list("pk", flat=True)
    }

    def page(topic: Topic, pk: int) -> str:
        is_there = PAGES.get(topic) == "change" or (topic, pk) in there
        return reverse(f"desk:{PAGES[topic]}", args=[league.slug, pk]) if is_there else ""

    return [(each, page(Topic(each.topic), each.subject)) for each in deliveries]
