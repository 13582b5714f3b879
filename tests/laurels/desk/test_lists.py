"""The front page, the lists of results, and name suggestions."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from leagues.models import Alias, Player
from leagues.names import matching
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from ratings.engine.recompute import catch_up
from ratings.models import TableStatus
from tests.factories import entrants, hold_event, make_league, play, values
from tests.laurels.desk.filling import signed_in

HOME = "/admin/leagues/club/"
GAMES, EVENTS = f"{HOME}games/", f"{HOME}events/"


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def listed(client, url):
    return [row.record["id"] for row in client.get(url).context["table"].paginated_rows]


def act_on(client, results, button, url=GAMES):
    return client.post(f"{url}selected/", {"selected": [each.pk for each in results], button: ""})


def suggested(client, typed):
    return [each["value"] for each in client.get(f"{HOME}names/player/", {"q": typed}).json()["names"]]


def test_deleting_two_of_nine_selected_leaves_seven_counted_and_then_none(league, staff):
    games = [play(league, f"Winner {number}", "Bob") for number in range(9)]
    assert "Delete these 2 games?" in act_on(staff, games[:2], "ask").text
    assert staff.get(f"{GAMES}selected/?selected={games[0].pk}&confirmed=&publish=").status_code == 200
    assert len(values(league, "score")) == 1 + 9
    act_on(staff, games[:2], "confirmed")
    assert set(values(league, "score")) == {"Bob", *(f"Winner {number}" for number in range(2, 9))}
    act_on(staff, games[2:], "confirmed")
    assert values(league, "score") == values(league, "elo") == values(league, "pgp") == {}


def test_selected_drafts_are_published(league, staff):
    act_on(staff, [play(league, "Ann", "Bob", is_draft=True)], "publish")
    act_on(staff, [hold_event(league, *entrants(10), is_draft=True)], "publish", EVENTS)
    assert (len(values(league, "score")), len(values(league, "season", season="2024-25"))) == (2, 10)


def test_a_game_that_a_player_sent_in_is_left_to_the_queue(league, staff):
    game = play(league, "Ann", "Bob", is_draft=True)
    league.reports.create(is_submission=True, game=game)
    assert "Accept it under Reports" in act_on(staff, [game], "publish").text
    assert league.games.get().is_draft


@pytest.mark.parametrize("button", ["confirmed", "publish"])
def test_an_organiser_cannot_act_on_a_selection_that_holds_anothers_result(league, button):
    organiser = signed_in("olly", league)
    own = play(league, "Ann", "Bob", actor=actor_for(organiser.user, league), is_draft=True)
    assert act_on(organiser, [own, play(league, "Ann", "Bob", is_draft=True)], button).status_code == 403
    assert league.games.filter(is_draft=True).count() == 2


@pytest.mark.parametrize("button", ["ask", "confirmed", "publish"])
def test_another_leagues_results_cannot_be_selected(staff, button):
    other = make_league("other")
    assert act_on(staff, [play(other, "Ann", "Bob", is_draft=True)], button).url == GAMES
    assert act_on(staff, [hold_event(other, "Ann", is_draft=True)], button, EVENTS).url == EVENTS
    assert other.games.get().is_draft
    assert other.events.get().is_draft


def test_games_are_filtered_and_listed_newest_first(league, staff):
    event = hold_event(league)
    a = play(league, "Jérôme", "Bob", on="2025-01-01 23:59", board="Delta", is_draft=True).pk
    b = play(league, "Ann", "Bob", on="2025-01-03", is_private=True).pk
    c = play(league, "Annabel", "Cy", on="2025-01-02", event_id=event.pk).pk
    expected = {
        "": [b, c, a],
        "sort=day": [a, c, b],
        "show=draft": [a],
        "show=private": [b],
        "player=jerome": [a],
        "player=ann": [b],
        "player=an": [b, c],
        "player=nobody": [],
        "board=del": [a],
        "event=open": [c],
        "since=2025-01-02": [b, c],
        "until=2025-01-01": [a],
    }
    assert {query: listed(staff, f"{GAMES}?{query}") for query in expected} == expected


def test_events_are_filtered(league, staff):
    a = hold_event(league, "Ann", name="Spring Open", is_draft=True).pk
    b = hold_event(league, name="Clash", on="2999-01-01").pk
    expected = {"": [b, a], "q=open": [a], "show=draft": [a], "show=upcoming": [b], "player=ann": [a]}
    assert {query: listed(staff, f"{EVENTS}?{query}") for query in expected} == expected


@pytest.mark.parametrize("url", [GAMES, EVENTS, f"{HOME}names/player/", f"{HOME}games/add/", f"{GAMES}selected/"])
def test_nonsense_in_a_query_string_gives_a_page(league, staff, url):
    play(league, "Ann", "Bob")
    for name in ("page", "sort", "show", "player", "q", "since", "until", "date", "event", "selected"):
        for value in ("-1", "0", "9" * 30, "\0", "²", "9999-12-31", "id"):
            assert staff.get(url, {name: value}).status_code in (200, 302)


def test_pages_hold_fifty_and_their_queries_do_not_grow(league, staff):
    def add(count):
        for number in range(count):
            play(league, f"Player {number}", "Bob", board=f"Board {number}", is_draft=True)
            hold_event(league, f"Player {number}", is_draft=True)

    def counts():
        for url in (HOME, GAMES, EVENTS, f"{GAMES}add/", f"{HOME}names/player/?q=play", "/admin/leagues/"):
            with CaptureQueriesContext(connection) as queries:
                staff.get(url)
            yield len(queries)

    add(7)
    few = list(counts())
    add(45)
    assert list(counts()) == few
    assert [len(listed(staff, f"{GAMES}?{query}")) for query in ("per_page=1000", "page=2")] == [50, 2]


def test_suggestions_forgive_accents_know_aliases_and_stay_in_the_league(league, staff):
    play(league, "Łukasz Nowak", "Paul Lukas", "Bob")
    play(make_league("other"), "Lukas Secret", "Bob")
    alias = Alias(league=league, player=league.players.get(name="Bob"))
    alias.spell("The Baron")
    alias.save()
    assert suggested(staff, "lukas") == ["Łukasz Nowak", "Paul Lukas"]
    assert suggested(staff, "baron") == ["Bob"]


def test_suggestions_tell_namesakes_apart(league, staff):
    play(league, "Jo Smith", "Bob", on="2025-03-01")
    with editing(league, COMMAND_LINE) as edit:
        matching.add_all(edit, [Player(name="Jo Smith")])
    first, second = league.players.filter(name="Jo Smith").order_by("pk")
    assert staff.get(f"{HOME}names/player/?q=jo").json()["names"] == [
        {"value": f"Jo Smith #{first.pk}", "hint": "1 game, on 1 Mar 2025"},
        {"value": f"Jo Smith #{second.pk}", "hint": "no results yet"},
    ]


def test_the_front_page_leads_with_the_jobs_then_drafts_and_changes(league, staff):
    play(league, "Ann", "Bob", is_draft=True)
    page = staff.get("/admin/", follow=True).text
    found = [page.index(words) for words in ("Enter a game", "Enter an event", "Import a file", "Ann, Bob", "Recent")]
    assert found == sorted(found)


@pytest.mark.parametrize("url", [HOME, "/admin/leagues/"])
def test_the_desk_shows_how_the_tables_stand_and_any_failure(league, staff, url):
    play(league, "Ann", "Bob")
    assert "Updating" in staff.get(url).text
    catch_up(league)
    assert "Last updated" in staff.get(url).text
    TableStatus.objects.update(failures=2, error="Disk full", retry_at=timezone.now())
    assert "Disk full" in staff.get(url).text
