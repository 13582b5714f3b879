"""A league's front page."""

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from laurels.announcements.models import Webhook
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.announcements.views import with_health
from laurels.desk.handover.staff import on_the_front_page
from laurels.desk.history.headlines import headlines
from laurels.desk.reports.cards import front_page_queue
from laurels.desk.results.lines import Line, lines_of
from leagues.db import snapshot
from leagues.models import Event, Game, League, PendingWork, Role
from leagues.results.checks import DateCheck
from leagues.seasons.next_season import overdue_seasons

MOST_LISTED = 6


def with_progress(leagues: QuerySet[League]) -> QuerySet[League]:
    """For desk/progress.html: how each league's tables stand."""
    return leagues.select_related("tables").annotate(
        is_pending=Exists(PendingWork.objects.filter(league=OuterRef("pk")))
    )


def first_lines(league: League, games: QuerySet[Game], events: QuerySet[Event]) -> dict[str, list[Line]]:
    """The latest few of each kind that has any."""
    latest = {"game": games.order_by("-played_at", "-round", "-id"), "event": events.order_by("-date")}
    with snapshot():
        ids = {kind: list(each.values_list("pk", flat=True)[:MOST_LISTED]) for kind, each in latest.items()}
        return {kind: lines_of(league, kind, each) for kind, each in ids.items() if each}


@desk_view(Role.ORGANISER)
def home(request: DeskRequest, league: League) -> HttpResponse:
    dates, announces = DateCheck(league), Exists(Webhook.objects.filter(league=OuterRef("pk")))
    found = with_progress(League.objects.filter(pk=league.pk)).annotate(announces=announces).get()
    context = {
        "league": found,
        "webhooks": with_health(league) if request.actor.is_staff and found.announces else (),
        "is_empty": not league.games.exists() and not league.events.exists(),
        "drafts": first_lines(league, league.games.filter(is_draft=True), league.events.filter(is_draft=True)),
        "future": first_lines(league, dates.future_games(), dates.future_events()),
        "changes": headlines(league, list(league.changes.order_by("-pk")[:MOST_LISTED])),
        "handover": on_the_front_page(league, request.actor),
        "queue": front_page_queue(league, request.actor),
        "overdue_seasons": overdue_seasons(league) if request.actor.is_staff else (),
    }
    return render(request, "desk/home.html", context)
