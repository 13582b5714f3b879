"""Placings from games, byes and teams, on the desk, the public pages and the API."""

import pytest

from laurels.handover.links import make_link
from laurels.models import Token
from leagues.services.editing import actor_for
from leagues.services.league import change_settings
from tests.factories import hold_event, make_user, play
from tests.laurels.api.conftest import Caller, event, game
from tests.laurels.desk.filling import fill, send, signed_in
from tests.laurels.importer.files import run
from tests.leagues.history.helpers import desk, do, latest, words
from tests.leagues.placings.helpers import ROUNDS, open_with, order, place

PAGE = "/leagues/club/events/open-2025/"


@pytest.fixture
def bot(league):
    return Caller(league, Token.issue(league, "Bot", "staff"))


@pytest.fixture
def held(league):
    run(league, ROUNDS)
    return league.events.get()


def test_the_desk_offers_previews_and_saves_them(league, staff, held):
    listed, address = staff.get(desk("events")), desk("event_standings", held.pk)
    assert "No results" not in listed.text and address in listed.text
    preview = fill(staff, address, bye_points="2", tie_0="sos", tie_1="score-for", preview="")
    assert "2 Bob 1–0–1 · SoS 2 · For 25 3" in words(preview) and order(league) == {}
    send(staff, preview, confirm="")
    assert order(league) == {"Ann": 1, "Bob": 2, "Di": 3, "Cy": 4, "Ed": 5}
    assert "Points from games" in words(staff.get(desk("change", latest(league).pk)))
    fill(staff, address, stop="")
    assert (league.events.get().game_points, len(order(league))) == ("", 5)


def test_only_what_was_previewed_is_saved(league, staff, held):
    preview = staff.get(desk("event_standings", held.pk))
    assert "The points and tie-breaks: changed" in words(send(staff, preview, win="2", confirm=""))
    play(league, "Ed", "Ann", on="2025-03-01", event_id=held.pk, round=3)
    assert "The standings: changed" in words(send(staff, preview, confirm=""))
    assert "no less than a draw" in words(send(staff, preview, win="0", confirm=""))
    assert order(league) == {}


def test_another_organisers_event_is_not_offered(league, held):
    other = signed_in("mo", league)
    assert desk("event_standings", held.pk) not in other.get(desk("events")).text
    assert other.post(desk("event_standings", held.pk), {"stop": ""}).status_code == 403


def test_the_event_form_stops_the_following_only_when_a_result_is_typed_over(league, staff, held):
    place(league, "--ties", "score-for")
    address = desk("event_edit", held.pk)
    opened = staff.get(address)
    play(league, "Ed", "Ann", on="2025-03-01", event_id=held.pk, round=3)
    standings = order(league)
    again = send(staff, opened, venue="Hall")
    assert "or its games changed" in words(again)
    send(staff, again, award_0="Best painted", show=["score", "wins", "second_score", "award"])
    stored = league.events.get()
    assert (stored.venue, stored.game_points, order(league)) == ("Hall", "3,1,0", standings)
    assert "no longer follow" in words(staff.get(fill(staff, address, place_4="1").url))
    assert league.events.get().game_points == ""


@pytest.mark.parametrize(("opponent", "chosen", "kept"), [("BYE", "", "bye"), ("", "walkover", "walkover")])
def test_a_bye_is_typed_on_the_desk_and_is_in_no_list_of_games(league, staff, client, opponent, chosen, kept):
    open_with(league, ["Ann", "Bob"])
    place(league)
    fill(staff, desk("game_add"), "Cy", opponent, date="2025-03-01", event="Open", round="1", bye=chosen)
    assert "moves no rating" in staff.get(desk("games")).text
    bye = league.games.get(bye=kept)
    assert order(league) == {"Ann": 1, "Cy": 1, "Bob": 3}
    for address in "/leagues/club/games/", "/api/leagues/club/games", desk("games"):
        assert "Cy" not in staff.get(address).text
    assert client.get(f"/leagues/club/games/{bye.pk}/").status_code == 404
    assert f"{kept.title()} Cy" in words(client.get(PAGE))
    assert desk("game_edit", bye.pk) in staff.get(desk("games", event="Open")).text
    assert "Nothing was changed" in words(staff.get(fill(staff, desk("game_edit", bye.pk)).url))


def test_a_bye_needs_an_event_and_one_side(league, staff):
    hold_event(league)
    assert "needs its event" in words(fill(staff, desk("game_add"), "Cy", bye="bye"))
    assert "Leave the other side out" in words(fill(staff, desk("game_add"), "Cy", "Di", bye="bye", event="Open"))
    assert not league.games.exists()


def test_the_page_explains_every_tie_break(league, client, held):
    place(league, "--bye", "2", "--ties", "sos,score-for")
    page = client.get(PAGE)
    assert "<mark>For 25</mark>" in page.text and "<mark>SoS" not in page.text
    assert "Ed 0–0–1, 1 bye" in words(page)
    assert "Round 2" in words(page) and "A bye or a walkover earns 2" in words(page)
    working = words(client.get(f"{PAGE}standings/bob/"))
    assert "(6/2 + 2/2) ÷ 2 = 2" in working and "5 + 20 = 25" in working
    assert "Bye Cy" in words(client.get(f"{PAGE}games/?round=2"))


@pytest.mark.parametrize(
    "typed",
    [
        {"pasted": "Ann & Bob\r\nCy / Di"},
        {"pasted": "1. Owls: Ann, Bob\r\n2. Bats: Cy and Di"},
        {
            f"{name}_{at}": cell
            for at, row in enumerate(["Ann A", "Bob a", "Cy B", "Di B"])
            for name, cell in zip(("player", "team"), row.split(), strict=True)
        },
    ],
)
def test_teams_are_pasted_or_typed(league, staff, typed):
    fill(staff, desk("event_add"), name="Open", date="2025-03-01", **typed)
    assert (order(league), league.events.get().teams) == ({"Ann": 1, "Bob": 1, "Cy": 2, "Di": 2}, 2)
    assert "2 teams" in words(staff.get(desk("events")))


def test_further_figures_are_typed_and_shown(league, staff, client):
    typed = {"wins_0": "3", "losses_0": "1", "second_score_0": "2100", "list_link_0": "lists.example/1"}
    fill(staff, desk("event_add"), "Ann", name="Open", date="2025-03-01", **typed)
    page = client.get(PAGE)
    assert "Ann List 3–0–1 2nd score 2100" in words(page) and 'href="https://lists.example/1"' in page.text
    refused = fill(staff, desk("event_edit", league.events.get().pk), list_link_0="ftp://lists.example/1")
    assert "must be a web address" in words(refused)


def test_a_program_posts_an_event_its_rounds_and_a_bye(league, bot):
    announced = event(game_points="3, 1, 0", tie_breaks="second-score", reference="e1")
    pk = bot.send("post", "events", announced).json()["id"]
    played = game("Ann", "Bob", event=pk, round=1)
    played["seats"][0]["second_score"] = 12.5
    posted = bot.send("post", "games", played).json()
    bye = game("Cy", event=pk, round=1, bye="bye", reference="b1")
    assert [bot.send("post", "games", bye).status_code for _ in "ab"] == [201, 200]
    assert bot.send("post", "events", announced).status_code == 200
    read = bot.read(f"events/{pk}")
    assert [(each["player"]["name"], each["place"], each["second_score"]) for each in read["placings"]] == [
        ("Ann", 1, 12.5),
        ("Cy", 2, None),
        ("Bob", 3, None),
    ]
    assert [len(bot.read("games", event=pk, **more)["items"]) for more in ({}, {"byes": True})] == [1, 2]

    places = [{"player": each["player"], "place": each["place"]} for each in read["placings"]]
    assert bot.send("put", f"events/{pk}", event(venue="Hall") | {"placings": places}).json()["game_points"] == "3,1,0"
    bot.send("put", f"games/{posted['id']}", game("Bob", "Ann", event=pk, round=1))
    assert order(league) == {"Bob": 1, "Cy": 1, "Ann": 3}
    assert bot.send("put", f"events/{pk}", event("Ann", "Bob", "Cy")).json()["game_points"] == ""


def test_a_program_posts_teams_and_figures(league, bot):
    own = {"team": "Owls", "wins": 2, "draws": 1, "losses": 0, "second_score": 9.5, "list_link": "https://l.example/1"}
    placings = [{"player": name, "place": 1, **own} for name in ("Ann", "Bob")]
    saved = bot.send("post", "events", event() | {"placings": placings}).json()
    assert {name: saved["placings"][1][name] for name in own} == own
    for field, value in ("list_link", "javascript:alert(1)"), ("wins", -1), ("place", 2):
        sent = event(name="Cup") | {"placings": [placings[0], placings[1] | {field: value}]}
        assert [(each["field"], each["row"]) for each in bot.send("post", "events", sent).json()["faults"]] == [
            (field, 1)
        ]


def test_the_front_page_offers_it_for_an_event_that_was_handed_over(league, held):
    organiser = signed_in("mo", league)
    league.events.update(organiser=organiser.user)
    assert desk("event_standings", held.pk) in organiser.get(desk("home")).text
    fill(organiser, desk("event_standings", held.pk), confirm="")
    assert order(league)["Ann"] == 1


def test_an_events_link_places_it_too(league, client, held):
    do(league, change_settings, approves_links=False)
    secret, staff = "a-long-secret-for-this-one-event", actor_for(make_user("sam", league, "staff"), league)
    do(league, make_link, held, secret, league.today(), actor=staff)
    address = f"/admin/event/{secret}/standings/"
    assert address in client.get(f"/admin/event/{secret}/").text
    chosen = fill(client, address, bye_points="2", tie_1="score-for", preview="")
    send(client, client.get(send(client, chosen, confirm="").url), action="publish")
    assert order(league) == {"Ann": 1, "Bob": 2, "Di": 3, "Cy": 4, "Ed": 5}
    play(league, "Ed", "Ann", on="2025-03-01", event_id=held.pk, round=3)
    assert order(league)["Ed"] == 2
