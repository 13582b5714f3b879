"""Reports as the queue shows them, in the same few queries however many there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.urls import reverse

from laurels.desk import typed_names
from laurels.desk.player_accounts import waiting_claims
from laurels.desk.results.lines import LINES, Line, basis_of
from laurels.desk.results.rows import cell_of, finishing_order
from laurels.handover.calendar import proposed
from laurels.models import Report
from laurels.reports.submissions import unknown_names
from leagues import text
from leagues.history.log import names_of
from leagues.models import Dispute, League, Placing, Player, Seat
from leagues.results.entries import EventEntry, GameEntry, game_entries
from leagues.services.basis import Basis
from leagues.services.editing import Actor
from leagues.words import gettext as _

ON_THE_FRONT_PAGE = 5
MOST_SHOWN = 12


class Link(NamedTuple):
    url: str
    label: str


class Details(NamedTuple):
    """Of a submitted game."""

    scores: str
    contradicts_scores: bool
    unknown: list[str]


@dataclass
class Card:
    report: Report
    title: str
    url: str = ""
    line: Line | None = None
    links: Sequence[Link] = ()
    left_for: str = ""  # Why whoever is looking cannot answer it.
    details: Details | None = None
    logger: Player | None = None
    disputes: Sequence[Dispute] = ()
    event: EventEntry | None = None  # As it is proposed.

    def basis(self) -> Basis:
        return basis_of([self.line] if self.line else [])


def cards_of(league: League, actor: Actor, reports: list[Report]) -> list[Card]:
    ids = {kind: [pk for each in reports if (pk := getattr(each, f"{kind}_id"))] for kind in (*LINES, "player")}
    lines = {kind: LINES[kind](league, ids[kind]) for kind in LINES if ids[kind]}
    players = profiles(league, actor, ids["player"]) if ids["player"] else {}
    details = details_of(league, reports)
    senders, disputes = from_players(league, reports)
    for_staff = "" if actor.is_staff else _("This report waits for the league's staff, who can change anything.")

    def card(report: Report) -> Card:
        if report.proposal:
            event = proposed(report)
            return Card(report, event.name, event=event)
        for kind in lines:
            if line := lines[kind].get(getattr(report, f"{kind}_id")):
                return Card(
                    report,
                    line.title,
                    reverse(f"desk:{kind}_edit", args=[league.slug, line.id]),
                    line,
                    left_for="" if report.is_submission else locked(actor, line),
                    details=details.get(report.pk),
                    logger=senders.get(report.claim_id),
                    disputes=[each for each in disputes if each.game == report.game_id],
                )
        if not report.is_submission and (asker := senders.get(report.claim_id)):
            url = reverse("desk:player_anonymise", args=[league.slug, asker.pk])
            return Card(report, asker.name, "" if for_staff or asker.is_anonymised else url, left_for=for_staff)
        if report.player_id:
            name, links = players[report.player_id]
            return Card(report, name, links[0].url if links else "", links=links, left_for=for_staff)
        if report.game_id or report.event_id or report.claim_id:
            return Card(report, _("Something that has since been deleted"))
        return Card(report, league.name, left_for=for_staff)

    return [card(report) for report in reports]


def from_players(league: League, reports: Sequence[Report]) -> tuple[dict[int | None, Player], list[Dispute]]:
    """The players who sent any of these, by their claims' ids, and the disputes of the games that they logged."""
    if not (sent := [report for report in reports if report.claim_id]):
        return {}, []
    claims = league.claims.filter(id__among=[report.claim_id for report in sent]).select_related("player")
    disputes = league.disputes.filter(game__in=[report.game_id or 0 for report in sent]).select_related("player")
    return {claim.pk: claim.player for claim in claims}, list(disputes)


def details_of(league: League, reports: Sequence[Report]) -> dict[int, Details]:
    """By the id of each report whose game is waiting."""
    submitted = {report.game_id or 0: report for report in reports if report.is_submission}
    if not submitted or not (drafts := game_entries(league.games.filter(id__among=submitted, is_draft=True))):
        return {}
    unknown = unknown_names(list(submitted.values()), drafts)
    players = names_of("player", {seat.player_id for game in drafts.values() for seat in game.seats if seat.player_id})
    lowest = set(league.boards.filter(lowest_wins=True).values_list("pk", flat=True))
    return {
        submitted[pk].pk: Details(
            scores(game, players), game.contradicts_scores(game.board_id in lowest), unknown[pk].listed()
        )
        for pk, game in drafts.items()
    }


def scores(game: GameEntry, players: dict[int, str]) -> str:
    """“Ann 10, Bob 8”."""
    seats = [game.seats[row] for row in finishing_order(game.seats) if game.seats[row].score is not None]
    names = [players.get(seat.player_id or 0) or seat.guest_name or _("Guest") for seat in seats]
    pairs = [f"{name} {cell_of(seat, 'score')}" for name, seat in zip(names, seats, strict=True)]
    return text.first_few(pairs, MOST_SHOWN)


def locked(actor: Actor, line: Line) -> str:
    if line.is_closed and not actor.is_staff:
        return _("This report waits for the league's staff, because the result's season is closed.")
    if not actor.may_change(*line.owners):
        return _("This report waits for whoever entered the result, or the league's staff.")
    return ""


def profiles(league: League, actor: Actor, ids: list[int]) -> dict[int, tuple[str, list[Link]]]:
    """Each player's name, and where their results are. One who was merged away is found by the name they had."""
    names = names_of("player", ids)
    known = typed_names.labels(league, Player, ids)
    heirs = typed_names.look_up(league, Player, {names[pk] for pk in ids if pk not in known})
    meant = {pk: [pk] if pk in known else heirs[names[pk]] for pk in ids}
    links = links_to(league, actor, [pk for each in meant.values() for pk in each])
    return {pk: (known.get(pk, names[pk]), [link for each in meant[pk] for link in links[each]]) for pk in ids}


def links_to(league: League, actor: Actor, ids: list[int]) -> dict[int, list[Link]]:
    labels, links = typed_names.labels(league, Player, ids), {}
    has_rows = (Exists(model.objects.filter(player=OuterRef("pk"))) for model in (Seat, Placing))
    for pk, has_games, has_events in league.players.filter(id__among=ids).values_list("pk", *has_rows):
        theirs = {"player": labels[pk]}
        pages = [
            (has_games, reverse("desk:games", args=[league.slug], query=theirs), _("Their games")),
            (has_events, reverse("desk:events", args=[league.slug], query=theirs), _("Their events")),
            (actor.is_staff, reverse("desk:player_edit", args=[league.slug, pk]), _("Their name")),
        ]
        links[pk] = [Link(url, label) for applies, url, label in pages if applies]
    return links


def front_page_queue(league: League, actor: Actor) -> dict[str, object]:
    """For desk/queue/front.html. The oldest come first."""
    waiting = league.reports.for_organisers(league).order_by("id")
    cards = cards_of(league, actor, list(waiting[:ON_THE_FRONT_PAGE]))
    return {"cards": cards, "count": cards and waiting.count(), "claims": waiting_claims(league)}
