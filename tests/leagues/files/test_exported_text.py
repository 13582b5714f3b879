"""Whatever the API accepts comes back from an export."""

import io
import random

import pytest
from django.core.management import call_command

from leagues.models import Seat
from leagues.results.entries import event_entries, game_entries
from tests.factories import make_league, play
from tests.laurels.importer.files import games, run, standings, stored
from tests.leagues.files.test_exports import export

PIECES = [
    *"\r\n\t \"',;|=-+@#\\\ufeff\u200b\xa0\u2028é1",
    "#N/A",
    "bye",
    "BYE",
    "guest",
    "1.0",
    "total",
    "DNF",
    "Ann",
    "﷽",
]
TIMES = [
    *("2999-12-31T23:59-12:00", "1000-01-01T00:00+14:00", "1000-01-01T00:00", "1000-01-02", "1840-06-01T12:00"),
    *("1840-06-01", "2025-03-30T01:30", "2025-10-26T01:30+00:00", "2025-03-01T00:00", "2025-03-01T19:30:15.999"),
]


@pytest.fixture
def league(db):
    return make_league(time_zone="Europe/London")


@pytest.fixture
def post(league, client):
    token = io.StringIO()
    call_command("create_token", league.slug, "bot", stdout=token, stderr=io.StringIO())
    headers = {"Authorization": f"Bearer {token.getvalue().strip()}"}

    def send(kind, **body):
        response = client.post(f"/api/leagues/{league.slug}/{kind}", body, "application/json", headers=headers)
        assert response.status_code in (200, 201, 400, 409, 422), response.content

    return send


def assert_comes_back(league, folder):
    before, fresh = (stored(), game_entries(league.games.all())), make_league("fresh", time_zone=league.time_zone)
    for name in export(league, folder):
        assert "0 new, 0 changed" in run(league, folder / name, "--update")
    assert game_entries(league.games.all()) == before[1]
    for name in "games.csv", "events.csv":
        run(fresh, folder / name)
    assert [sorted(each.values()) for each in games(fresh)] == [sorted(each.values()) for each in games(league)]
    assert standings(fresh, "elo") == standings(league, "elo")
    sizes = [[len(event.placings) for event in event_entries(each.events.all()).values()] for each in (fresh, league)]
    assert sorted(sizes[0]) == sorted(sizes[1])


def test_any_time_comes_back(league, post, tmp_path):
    for time in TIMES:
        post("games", date=time, seats=[{"player": "Ann", "place": 1}, {"player": "Bob", "place": 2}])
        post("events", date=time, name=f"Open {time}")
    assert league.games.count() >= len(TIMES) - 2
    assert_comes_back(league, tmp_path)
    times = [list(each.games.in_order().values_list("played_at", "has_time")) for each in type(league).objects.all()]
    assert times[0] == times[1]


@pytest.mark.parametrize("seed", range(3))
def test_any_text_comes_back(league, post, tmp_path, seed):
    dice = random.Random(seed)

    def odd(*fields):
        return {dice.choice(fields): "".join(dice.choices(PIECES, k=dice.randint(1, 3)))}

    for _ in range(40):
        seats = [
            {"player": "Zoe", "place": 1} | odd("player", "faction") | odd("team"),
            {"place": 2} | odd("guest") | odd("team"),
        ]
        post("games", date="2025-03-01", seats=seats, **odd("reference", "note", "board"))
    for day in range(10, 28):
        placings = [{"player": "Zoe", "place": 1} | odd("player", "faction", "award")]
        post(
            "events", **{"date": f"2025-03-{day}", "name": "Open", "placings": placings} | odd("name", "venue", "note")
        )
    assert league.games.count() > 10 and league.events.count() > 5
    assert_comes_back(league, tmp_path)


def test_a_carriage_return_that_an_earlier_release_stored_comes_back(league, tmp_path):
    play(league, "Ann", (None, 2))
    league.games.update(reference="a\rb")
    Seat.objects.filter(player=None).update(guest_name="Big\rJim")
    assert_comes_back(league, tmp_path)


def test_files_start_with_a_byte_order_mark_and_standard_output_does_not(league, tmp_path):
    play(league, "Søren", "Bob")
    for name in export(league, tmp_path):
        assert (tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbf")
    assert next(iter(standings(league, "score")[0])) == "rank"
