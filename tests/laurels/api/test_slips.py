import csv
import datetime as dt

import pytest
from django.core.management import call_command

from leagues.models import League, Placing
from tests.clock import clock_at
from tests.factories import hold_event, make_league, values
from tests.laurels.api.conftest import event, game


def faults(response):
    assert response.status_code == 422, response.content
    return [(fault["field"], fault["row"]) for fault in response.json()["faults"]]


def places(response):
    return [seat["place"] for seat in response.json()["seats"]]


@pytest.mark.parametrize(("path", "result"), [("games", game), ("events", event)])
def test_a_result_after_tomorrow_is_refused(bot, league, path, result):
    tomorrow, later = (str(league.today() + dt.timedelta(days=days)) for days in (1, 2))
    assert faults(bot.send("post", path, result("Ann", "Bob", date=later))) == [("date", None)]
    assert not league.players.exists() and not league.seasons.exists()
    address = f"{path}/{bot.send('post', path, result('Ann', 'Bob', date=tomorrow)).json()['id']}"
    assert faults(bot.send("put", address, result("Ann", "Bob", date=later))) == [("date", None)]


def test_an_upcoming_event_is_welcome(bot):
    assert bot.send("post", "events", event(date="2990-01-01")).status_code == 201


@pytest.mark.parametrize(("path", "result"), [("games", game), ("events", event)])
def test_a_stored_future_result_can_be_retried_corrected_and_withdrawn(bot, path, result):
    sent = result("Ann", "Bob", date="2990-01-01", reference="7")
    with clock_at("2990-01-01 12:00"):
        address = f"{path}/{bot.send('post', path, sent).json()['id']}"
    assert bot.send("post", path, sent).status_code == 200
    assert bot.send("put", address, sent | {"note": "Hm"}).status_code == 200
    assert bot.send("put", address, sent | {"date": "2025-01-01"}).status_code == 200
    assert bot.send("delete", address).status_code == 204


@pytest.mark.parametrize(
    ("path", "body", "fault"),
    [
        ("games", game("Ann", "Bob", reference="a\rb"), ("reference", None)),
        ("games", game(seats=[{"player": "Ann"}, {"guest": "a\rb"}]), ("guest", 1)),
        ("games", game(seats=[{"player": "Ann"}, {"guest": "Gus\r"}]), ("guest", 1)),
        ("events", event("Ann", venue="a\rb"), ("venue", None)),
        ("events", event(placings=[{"player": "Ann", "award": "a\rb"}]), ("award", 0)),
        ("games", game("Ann", "Bob", date="2999-12-31T23:59-12:00"), ("date", None)),
        ("games", game("Ann", "Bob", date="1000-01-01T00:00+14:00"), ("date", None)),
        ("games", game("Ann", "Bob", date="1000-01-01T00:00+14:00", draft=True), ("date", None)),
        ("events", event(date="2999-12-31T23:59-12:00"), ("date", None)),
        ("events", event(date="1000-01-01T00:00+14:00"), ("date", None)),
    ],
)
def test_what_would_spoil_an_export_is_refused(bot, path, body, fault):
    assert faults(bot.send("post", path, body)) == [fault]


@pytest.mark.parametrize("zone", ["UTC", "Pacific/Auckland", "America/Los_Angeles"])
def test_the_oddest_that_is_accepted_comes_back_from_an_export(bot, league, tmp_path, zone):
    League.objects.update(time_zone=zone)
    for date in "1000-01-01", "1000-01-01T00:00", "1840-06-01T12:00Z":
        assert bot.send("post", "games", game("Ann", "Bob", date=date)).status_code == 201
    for odd in "a\r\nb", "a\nb", "\t", " ", "\x1c", "\x85", "\u2028", "\x1a", '"', "=1", "#N/A", "bye":
        seats = [{"player": "Ann", "place": 1}, {"guest": odd, "place": 2, "team": odd}]
        assert bot.send("post", "games", game(seats=seats, reference=odd, note="a\rb")).status_code == 201
    call_command("export_results", "club", str(tmp_path))
    with (tmp_path / "games.csv").open(newline="", encoding="utf-8-sig") as file:
        assert len(list(csv.reader(file))) == 1 + 2 * 15
    copy = make_league("copy", time_zone=zone)
    call_command("import_results", "copy", str(tmp_path / "games.csv"))
    league.refresh_from_db()
    assert copy.games.count() == 15 and values(copy, "elo") == values(league, "elo")


def test_scores_place_those_who_finished_above_those_who_did_not(bot):
    seats = [
        {"player": "Ann", "score": 30, "status": "eliminated"},
        {"player": "Bob", "score": 10},
        {"player": "Cy", "score": 40, "status": "left"},
        {"player": "Di", "score": 20},
    ]
    assert places(bot.send("post", "games", game(seats=seats))) == [4, 2, 3, 1]


def test_a_first_place_without_finishing_must_be_meant(bot):
    ann, bob = {"player": "Ann", "place": 1, "status": "eliminated"}, {"player": "Bob", "place": 2}
    assert faults(bot.send("post", "games", game(seats=[bob, ann]))) == [("place", 1)]
    posted = bot.send("post", "games", game(seats=[ann | {"winner": True}, bob]))
    assert places(posted) == [1, 2]
    assert bot.send("put", f"games/{posted.json()['id']}", game(seats=[ann, bob], note="As read")).status_code == 200
    assert bot.send("post", "games", game(seats=[ann, bob | {"status": "left"}])).status_code == 201


def test_season_points_that_the_season_would_not_use_are_refused(bot, league):
    sent = event(placings=[{"player": "Ann", "place": 1}, {"player": "Bob", "place": 2, "season_points": 0}])
    refused = bot.send("post", "events", sent)
    assert faults(refused) == [("season_points", 1)] and "would go unused: season 2024-25" in refused.json()["detail"]
    assert not league.events.exists() and not league.seasons.exists()
    address = f"events/{bot.send('post', 'events', event('Ann', 'Bob')).json()['id']}"
    assert faults(bot.send("put", address, sent)) == [("season_points", 1)]
    Placing.objects.filter(player__name="Bob").update(season_points=0)
    assert bot.send("put", address, sent | {"venue": "Leeds"}).status_code == 200


def test_season_points_count_in_a_season_that_uses_them(bot, league):
    League.objects.update(scheme="published")
    bot.send("post", "events", event(placings=[{"player": "Ann", "place": 1, "season_points": 12.5}]))
    assert values(league, "season", season="2024-25") == {"Ann": 12.5}


@pytest.mark.parametrize(
    ("date", "references", "is_linked", "is_reported"),
    [
        ("2025-03-01T19:30:05", ("1", "2"), False, False),
        ("2025-03-01", ("", ""), True, False),
        ("2025-03-01T19:30:05", ("", ""), True, True),
    ],
)
def test_two_identical_games_are_two_and_a_likely_retry_is_pointed_out(
    bot, league, date, references, is_linked, is_reported
):
    first, second = (bot.send("post", "games", game("Ann", "Bob", date=date, reference=each)) for each in references)
    assert (first.status_code, second.status_code, league.games.count()) == (201, 201, 2)
    link = f'</api/leagues/club/games/{first.json()["id"]}>; rel="duplicate"'
    assert (first.get("Link"), second.get("Link")) == (None, link if is_linked else None)
    assert [report.game_id for report in league.reports.waiting()] == [second.json()["id"]] * is_reported


def test_a_reference_does_not_double_an_event_that_an_organiser_entered(bot, league):
    entered = hold_event(league, "Ann", "Bob", on="2025-03-01")
    refused = bot.send("post", "events", event("Bob", "Ann", reference="7"))
    assert refused.status_code == 409 and f"events/{entered.pk}" in refused.json()["detail"]
    assert league.events.count() == 1


def test_two_references_are_two_events_and_a_near_copy_without_one_is_reported(bot, league):
    assert [bot.send("post", "events", event("Ann", "Bob", reference=each)).status_code for each in "12"] == [201, 201]
    assert not league.reports.exists()
    copy = bot.send("post", "events", event("Ann", "Bob", name="Open 2025"))
    assert copy.status_code == 201 and 'rel="duplicate"' in copy["Link"]
    assert league.reports.waiting().get().event_id == copy.json()["id"]
