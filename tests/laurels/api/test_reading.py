import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.models import League
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.api.conftest import Caller

LISTS = ["games", "events", "players", "boards", "factions", "tables/elo", "tables/season", "players/ann/history"]


def test_the_root_leads_a_program_to_the_leagues_and_a_browser_to_the_docs(client, league):
    links = client.get("/api/").json()
    assert [each["slug"] for each in client.get(links["leagues"]).json()["items"]] == ["club"]
    paths = client.get(links["openapi"]).json()["paths"]
    page = client.get("/api/", headers={"Accept": "text/html"}).text
    assert page == client.get(links["docs"]).text
    assert len(paths) > 10 and all(path in page for path in paths)


def test_a_table_has_true_ranks_on_every_page(anyone, league):
    play(league, "Ann", "Bob")
    play(league, "Cy", "Di")
    catch_up(league)
    lines = anyone.read_all("tables/score", limit=3)
    assert [(line["rank"], line["player"]["name"], line["value"]) for line in lines] == [
        (1, "Ann", 1020),
        (1, "Cy", 1020),
        (3, "Bob", 980),
        (3, "Di", 980),
    ]


def test_a_table_can_be_for_a_board_or_a_past_day(anyone, league):
    play(league, "Ann", "Bob", on="2025-01-01", board="Delta")
    play(league, "Cy", "Di", on="2025-01-02", board="Ridge")
    catch_up(league)
    assert [line["player"]["name"] for line in anyone.read_all("tables/elo", board="ridge")] == ["Cy", "Di"]
    assert [line["player"]["name"] for line in anyone.read_all("tables/elo", as_of="2025-01-01")] == ["Ann", "Bob"]


def test_a_season_table_can_be_for_a_faction(db):
    league = make_league(scheme="table", points_table="9,6", minimum_players=1, minimum_rounds=1)
    hold_event(league, "Ann", ("Bob", 2, {"faction": "Elves"}), rounds=3)
    catch_up(league)
    table = Caller(league).read("tables/season", season="2024-25", faction="Elves")
    assert [(line["player"]["name"], line["value"]) for line in table["items"]] == [("Bob", 6)]


def test_a_system_that_the_league_hides_is_not_given(anyone, league):
    play(league, "Ann", "Bob")
    catch_up(league)
    League.objects.update(uses_elo=False)
    assert anyone.send("get", "tables/elo").status_code == 404
    assert "elo" not in anyone.read("players/ann")["standings"]
    assert "elo" not in anyone.read("players/ann/history")["items"][0]["changes"]


def test_a_player_has_standings_and_a_history(anyone, league):
    first = play(league, "Ann", "Bob", on="2025-01-01")
    second = play(league, "Cy", "Ann", on="2025-01-02")
    catch_up(league)
    history = anyone.read_all("players/ann/history", limit=1)
    assert [each["game"]["id"] for each in history] == [second.pk, first.pk]
    assert history[1]["changes"]["score"] == {"before": 1000, "after": 1020}
    assert anyone.read("players/bob")["standings"]["score"]["value"] == 980
    assert [each["slug"] for each in anyone.read_all("players", name=" ANN ")] == ["ann"]


def test_pages_of_games_miss_none_and_repeat_none(anyone, league):
    days = [("1066-10-14", 0), ("2025-01-01", 0), ("2025-01-01", 0), ("2025-01-01", 2), ("2025-01-01 19:30", 0)]
    ids = [play(league, "Ann", "Bob", on=day, round=round).pk for day, round in [days[0], *days]]
    assert [game["id"] for game in anyone.read_all("games", limit=1)] == ids[::-1]


def test_pages_of_events_miss_none_and_repeat_none(anyone, league):
    days = ["1950-05-13", "2025-01-01", "2025-01-01", "2025-02-01"]
    ids = [hold_event(league, "Ann", name=f"Open {number}", on=day).pk for number, day in enumerate(days)]
    assert [event["id"] for event in anyone.read_all("events", limit=1, player="ann")] == ids[::-1]


def test_nothing_private_or_draft_is_given(anyone, league):
    draft = hold_event(league, "Hidden A", name="Hidden Cup", is_draft=True)
    shown = play(league, "Ann", "Bob", event_id=draft.pk)
    hold_event(league, "Ann")
    private = play(league, "Ann", ("Hidden B", 2, {"faction": "Hidden C"}), board="Hidden D", is_private=True)
    unpublished = play(league, "Ann", "Hidden E", is_draft=True)
    catch_up(league)
    assert "hidden" not in str([anyone.read(path) for path in [*LISTS, f"games/{shown.pk}"]]).lower()
    for path in (f"games/{private.pk}", f"games/{unpublished.pk}", f"events/{draft.pk}", f"games?event={draft.pk}"):
        assert anyone.send("get", path).status_code == 404
    assert anyone.send("get", "players/hidden-b").status_code == 404


def test_a_game_made_private_is_gone_before_any_recompute(anyone, league):
    play(league, "Ann", "Bob")
    game = play(league, "Ann", "Hidden")
    catch_up(league)
    entry = game_entries(league.games.all())[game.pk]
    entry.is_private = True
    with editing(league, COMMAND_LINE) as edit:
        games.change_game(edit, game.pk, entry)
    assert "Hidden" not in str([anyone.read("players/ann/history"), anyone.read("tables/elo")])


@pytest.mark.parametrize(
    "path",
    [
        "games?limit=101",
        "games?before=-99999999999999_1",
        "games?board=%00",
        "tables/elo?as_of=soon",
        "tables/elo?offset=-1",
        "tables/pgp?board=delta",
    ],
)
def test_nonsense_in_a_query_names_its_field(anyone, path):
    response = anyone.send("get", path)
    assert response.status_code == 422
    assert [fault["field"] for fault in response.json()["faults"]] == [path.split("?")[1].split("=")[0]]


def test_an_unknown_address_is_answered_in_json(anyone):
    for path in ("nothing", f"games/{10**30}"):
        response = anyone.send("get", path)
        assert response.status_code == 404 and "/api/docs" in response.json()["detail"]


def test_query_counts_do_not_grow_with_the_data(anyone, league):
    def counts_after(count):
        for name in entrants(count):
            play(league, "Ann", (name, 2, {"faction": name}), board=name)
            hold_event(league, "Ann", name, name=name)
        catch_up(league)
        with CaptureQueriesContext(connection) as queries:
            for path in [*LISTS, "players/ann", ""]:
                anyone.read(path)
        return len(queries)

    assert counts_after(1) == counts_after(8)
