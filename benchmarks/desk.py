"""The admin's pages, timed as the public ones are."""

import random
from collections.abc import Iterable, Iterator

import numpy as np
from django.contrib.auth.models import User
from django.utils.http import urlencode

from benchmarks.pages import Visitor
from benchmarks.timing import Bench, Figure, median_time
from laurels.desk.history.views import PER_PAGE
from leagues.history.undo import undo
from leagues.models import Action, League, Player
from leagues.names import matching
from leagues.results.entries import EventEntry, PlacingEntry
from leagues.services import events
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.seasons.rollover import relabel_closed

TARGET = 10


def figures(bench: Bench, league: League, visitor: Visitor) -> Iterator[Figure]:
    visitor.force_login(User.objects.get_or_create(username="owner", is_superuser=True, is_staff=True)[0])
    standings = Ratings(league).overall
    busiest = Player.objects.get(pk=standings["player"][np.argmax(standings["games"])])
    for work, pages in (
        ("Admin list or form", lists_and_forms(league, busiest)),
        ("Admin list, filtered or far down", filtered_lists(league, busiest)),
        ("Admin history, with the largest import", history(league)),
        ("Previews of a merge, a deletion and a rollover", previews(league, busiest)),
    ):
        yield bench.pages(work, visitor.slowest(addresses(league, pages), 3), huge=TARGET)
    slow = addresses(league, ["players/duplicates/", "boards/duplicates/", f"players/{busiest.pk}/anonymise/"])
    yield bench.pages("Duplicates and the anonymise preview", visitor.slowest_from_nothing(slow, 3), huge=TARGET)
    yield from import_preview(bench, league, visitor)
    yield from large_event(bench, league, visitor)


def addresses(league: League, pages: Iterable[str]) -> list[str]:
    return [f"/admin/leagues/{league.slug}/{each}" for each in pages]


def lists_and_forms(league: League, busiest: Player) -> list[str]:
    game, event, board = league.games.in_order()[0], league.events.earliest("id"), league.boards.earliest("id")
    pages = ["", "games/", "games/add/", f"games/{game.pk}/", "events/", "events/add/", f"events/{event.pk}/"]
    pages += [f"events/{event.pk}/standings/", f"events/{event.pk}/hand-over/", f"games/selected/?selected={game.pk}"]
    pages += ["players/", f"players/{busiest.pk}/", "players/accounts/", "names/player/?q=an", "names/event/?q=op"]
    pages += ["boards/", f"boards/{board.pk}/", "factions/", f"factions/{league.factions.earliest('id').pk}/"]
    pages += ["clubs/", "clubs/add/", "regions/", "reports/", "import/", "export/", "organisers/", "tokens/"]
    pages += ["seasons/", "seasons/add/", f"seasons/{event.season_id}/", f"seasons/{event.season_id}/invitations/"]
    return [*pages, "settings/", "settings/announcements/"]


def filtered_lists(league: League, busiest: Player) -> list[str]:
    player, board = urlencode({"player": busiest.name}), urlencode({"board": league.boards.earliest("id").name})
    games = [player, "player=an", board, "board=board", f"{player}&{board}", "event=open", "until=2020-01-01"]
    games += [*(f"show={each}" for each in ("draft", "private", "bye", "future")), "sort=day", "page=2000"]
    pages = [f"games/?{each}" for each in games]
    pages += [f"events/?{each}" for each in (player, "q=open", "q=zzzz", "show=draft", "page=400")]
    return [*pages, "players/?q=an", "players/?q=zzzz", "players/?page=1000"]


def history(league: League) -> list[str]:
    """The whole league came in one import. A change's page is also the preview of its undo."""
    whole, game = league.changes.order_by("id")[1], league.games.in_order()[0]
    pages = ["", "?who=zzzz", "?action=import", f"?kind=game&record={game.pk}", f"{league.changes.latest('id').pk}/"]
    pages += [f"{whole.pk}/?{each}" for each in ("", "kind=event", "kind=game&page=99999999")]
    pages += [f"{whole.pk}/?kind=game&page={whole.tally['game'][0] // PER_PAGE // 2}"]  # Furthest from either end.
    return [f"history/{each}" for each in pages]


def previews(league: League, busiest: Player) -> list[str]:
    with editing(league, COMMAND_LINE) as edit:
        matching.find_or_add(edit, Player, ["Never Played"])
    pages = [f"players/{busiest.pk}/merge/?into=Never+Played", f"players/{busiest.pk}/delete/", "delete/"]
    for kind, records in (("boards", league.boards), ("factions", league.factions)):
        first, second = records.order_by("id")[:2]
        pages += [f"{kind}/{first.pk}/merge/?{urlencode({'into': second.name})}", f"{kind}/{first.pk}/delete/"]
    return [*pages, f"seasons/{league.events.earliest('id').season_id}/rollover/"]


def import_preview(bench: Bench, league: League, visitor: Visitor) -> Iterator[Figure]:
    def preview() -> None:
        response = visitor.post(address, {"pasted": sheet}, follow=True)
        assert b"did you mean" in response.content.lower()

    sheet, (address,) = event_sheet(league), addresses(league, ["import/"])
    yield bench.pages("Preview of 500 entrants", median_time(preview, 3), huge=40)


def event_sheet(league: League) -> str:
    """One name in ten is misspelt, and a small league is topped up with newcomers."""
    known = list(league.players.values_list("name", flat=True))
    entrants = random.Random(1).sample(known, min(500, len(known)))
    entrants = [name + "x" * (number % 10 == 0) for number, name in enumerate(entrants)]
    entrants += [f"Newcomer {number}" for number in range(500 - len(entrants))]
    rows = (f"Grand Open\t2026-10-01\t{place}\t{name}" for place, name in enumerate(entrants, 1))
    return "\n".join(["Event\tDate\tRank\tPlayer", *rows])


def large_event(bench: Bench, league: League, visitor: Visitor) -> Iterator[Figure]:
    placings = [PlacingEntry(pk, at) for at, pk in enumerate(league.players.values_list("id", flat=True)[:5000], 1)]
    with editing(league, COMMAND_LINE, Action.ADD) as edit:
        event = events.add_event(edit, EventEntry("Worlds", league.events.earliest("id").date, placings))
    public = [f"/leagues/{league.slug}/events/{event.slug}/"]
    yield bench.pages("Event of 5,000", visitor.slowest(public, 3), site=2, huge=2)
    pages = addresses(league, [f"events/{event.pk}/", "events/add/", f"history/{edit.change.pk}/", "history/"])
    yield bench.pages("Event of 5,000, its form and history", visitor.slowest(pages, 3), site=TARGET, huge=TARGET)
    with editing(league, COMMAND_LINE, Action.UNDO) as undoing:
        undo(undoing, edit.change.pk, relabel_closed)
    catch_up(league)
