import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from laurels.models import Token
from leagues.errors import Refused
from leagues.models import Board, League, Player
from leagues.names import matching
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import entrants, make_league, play, values
from tests.laurels.api.conftest import event, game


def test_a_game_is_posted_corrected_and_withdrawn(bot, league):
    posted = bot.send("post", "games", game("Ann", "Bob", board="Delta"))
    assert posted.status_code == 201 and values(league, "score") == {"Ann": 1020, "Bob": 980}
    path = f"games/{posted.json()['id']}"
    assert bot.send("put", path, game("bob", "ANN")).status_code == 200
    assert values(league, "score") == {"Bob": 1020, "Ann": 980}
    assert bot.send("delete", path).status_code == 204
    assert values(league, "score") == {}
    assert bot.send("delete", path).status_code == 404
    history = league.changes.order_by("id").values_list("who", "action")
    assert list(history)[1:] == [("Bot (API)", "add"), ("Bot (API)", "edit"), ("Bot (API)", "delete")]


def test_an_event_is_posted_corrected_and_withdrawn(bot, league):
    path = f"events/{bot.send('post', 'events', event('Ann', 'Bob')).json()['id']}"
    bot.send("put", path, event("Bob", "Ann", weight=1.1))
    read = bot.read(path)
    assert [each["player"]["name"] for each in read["placings"]] == ["Bob", "Ann"]
    assert (read["weight"], read["version"], read["season"]) == (1.1, 2, "2024-25")
    assert bot.send("delete", path).status_code == 204 and not league.events.exists()


def test_players_go_by_name_or_id_and_namesakes_are_never_guessed(bot, league):
    with editing(league, COMMAND_LINE) as edit:
        first, second = matching.add_all(edit, [Player(name="Sam"), Player(name="Sam")])
    assert "More than one is called “Sam”" in bot.send("post", "games", game("Sam", "Ann")).json()["detail"]
    seats = bot.send("post", "games", game(second.pk, {"id": first.pk, "name": "Sam"})).json()["seats"]
    assert [seat["player"]["id"] for seat in seats] == [second.pk, first.pk]


def test_without_places_winners_and_then_scores_decide(bot, league):
    with editing(league, COMMAND_LINE) as edit:
        matching.add_all(edit, [Board(name="Golf", lowest_wins=True)])
    seats = [{"player": "Ann", "score": 9}, {"guest": "Bob", "score": 3}, {"player": "Cy", "score": 20, "winner": True}]
    posted = bot.send("post", "games", game(seats=seats, board="Golf")).json()
    assert [seat["place"] for seat in posted["seats"]] == [3, 2, 1]


def test_a_time_without_an_offset_is_in_the_leagues_zone(bot):
    League.objects.update(time_zone="Asia/Tokyo")
    sent = ["2025-03-01", "2025-03-01T19:30", "2025-03-01T19:30:00Z"]
    kept = [bot.send("post", "games", game("Ann", "Bob", date=date)).json()["date"] for date in sent]
    assert kept == ["2025-03-01", "2025-03-01T19:30:00+09:00", "2025-03-02T04:30:00+09:00"]


@pytest.mark.parametrize(("path", "result"), [("games", game), ("events", event)])
def test_the_same_reference_twice_makes_one_result(bot, league, path, result):
    first, again = (bot.send("post", path, result("Ann", "Bob", reference="7")) for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200) and first.json() == again.json()
    other = bot.send("post", path, result("Cy", "Ann", reference="7"))
    assert other.status_code == 409 and f"{path}/{first.json()['id']}" in other.json()["detail"]
    assert [each["id"] for each in bot.read_all(path, reference="7")] == [first.json()["id"]]
    assert getattr(league, path).count() == 1 and league.players.count() == 2 and league.changes.count() == 2


def test_without_a_reference_games_repeat_but_an_event_is_known_by_name_and_date(bot):
    assert [bot.send("post", "games", game("Ann", "Bob")).status_code for _ in range(2)] == [201, 201]
    assert [bot.send("post", "events", event("Ann", "Bob")).status_code for _ in range(2)] == [201, 200]


def test_the_same_reference_at_the_same_moment_makes_one_game(served):
    league = make_league()
    headers = {"Authorization": f"Bearer {Token.issue(league, 'Bot', 'staff')}"}

    def post(number):
        body = json.dumps(game("Ann", "Bob", reference=str(number // 8))).encode()
        with urllib.request.urlopen(urllib.request.Request(f"{served}/api/leagues/club/games", body, headers)) as reply:
            return reply.status

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(post, range(24)))
    assert (statuses.count(201), statuses.count(200)) == (3, 21)
    assert (league.games.count(), league.players.count()) == (3, 2)


def test_the_errors_are_the_services_own_and_nothing_is_saved(bot, league):
    with pytest.raises(Refused) as refusal:
        play(league, "Ann", "Ann")
    response = bot.send("post", "games", game("Ann", "ann"))
    assert response.status_code == 422
    assert response.json()["faults"] == [{"message": str(refusal.value), "field": "player", "row": 1}]
    assert not league.players.exists()


def test_a_correction_of_an_old_version_is_refused(bot):
    path = f"games/{bot.send('post', 'games', game('Ann', 'Bob')).json()['id']}"
    assert [bot.send("put", path, game(name, "Bob", version=1)).status_code for name in ("Cy", "Di")] == [200, 409]


def test_a_closed_season_is_refused_with_how_to_reopen_it(bot, league):
    path = f"events/{bot.send('post', 'events', event('Ann', 'Bob')).json()['id']}"
    league.seasons.update(closed_at=timezone.now())
    for method, address in (("post", "events"), ("put", path), ("delete", path)):
        response = bot.send(method, address, event("Bob", name="Other"))
        assert response.status_code == 409 and "reopen" in response.json()["detail"]


def test_another_leagues_ids_are_refused(bot):
    theirs = play(make_league("other"), "Ann", "Bob")
    assert bot.send("post", "games", game(theirs.seats.first().player_id, "Cy")).status_code == 422
    assert bot.send("put", f"games/{theirs.pk}", game("Ann", "Bob")).status_code == 404
    assert bot.send("delete", f"games/{theirs.pk}").status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "field", "row"),
    [
        ("games", game("Ann", bord="Delta"), "bord", None),
        ("games", game(seats=[{"player": "Ann"}, {"player": "Bob", "place": "first"}]), "place", 1),
        ("games", game("Ann", date="1 March"), "date", None),
        ("games", game("Ann", date="0001-01-01T00:00+14:00"), "date", None),
        ("games", game("Ann", round=10**400), "round", None),
        ("games", game("Ann", note="\0"), "note", None),
        ("games", game("Ann", " "), "player", 1),
        ("games", game(*entrants(101)), "seats", None),
        ("events", event("Ann", reference="\0"), "reference", None),
        ("events", event("Ann", link="javascript:alert(1)"), "link", None),
        ("events", event(*entrants(5001)), "placings", None),
    ],
)
def test_a_fault_names_its_field_and_row(bot, path, body, field, row):
    response = bot.send("post", path, body)
    assert response.status_code == 422
    assert {(fault["field"], fault["row"]) for fault in response.json()["faults"]} == {(field, row)}


@pytest.mark.parametrize("body", ["{", '{"date": NaN}', "[" * 100_000, '"\\ud800"', b"\xff"], ids=range(5))
def test_what_is_not_json_is_a_400(bot, body):
    response = bot.send("post", "games", body)
    assert response.status_code == 400 and "not JSON" in response.json()["detail"]


def test_the_largest_event_fits_and_a_larger_body_is_refused_unread(bot):
    assert len(bot.send("post", "events", event(*entrants(5000))).json()["placings"]) == 5000
    response = bot.send("post", "events", " " * 5 * 2**20)
    assert response.status_code == 413 and "4 MB" in response.json()["detail"]


def test_an_events_day_is_read_in_the_leagues_zone(bot, league):
    League.objects.update(time_zone="Pacific/Auckland")
    posted = bot.send("post", "events", event("Ann", "Bob", date="2025-10-31T20:00Z")).json()
    assert (posted["date"], posted["season"]) == ("2025-11-01", "2025-26")
    assert bot.send("post", "events", event("Ann", date="0001-01-01T00:00+14:00")).status_code == 422


def test_a_team_is_one_whatever_its_case_and_spacing(bot, league):
    seats = [{"player": "Ann", "team": "Red", "winner": True}, {"player": "Bob", "team": " red"}, {"player": "Cy"}]
    posted = bot.send("post", "games", game(seats=seats)).json()
    assert [(seat["team"], seat["place"]) for seat in posted["seats"]] == [("Red", 1), ("Red", 1), ("", 3)]
