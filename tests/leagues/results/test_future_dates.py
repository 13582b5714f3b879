"""A game or placings dated after tomorrow are refused. Those stored before that rule can still be put right."""

import datetime as dt

import pytest

from leagues.errors import Refused
from leagues.history.anonymising import anonymise
from leagues.models import Action
from leagues.results.entries import GameEntry, PlacingEntry, SeatEntry
from leagues.seasons.next_season import overdue_seasons
from leagues.seasons.plans import save_season
from leagues.services import events, games
from leagues.services.league import change_settings
from tests.clock import clock_at
from tests.factories import hold_event, make_league, play, values
from tests.leagues.history.helpers import correct, correct_event, do, everything, latest, merge, named, undo

LATER = "2990-06-01"


def seasons(league):
    return list(league.seasons.values_list("name", flat=True))


@pytest.fixture
def stored(league):
    with clock_at(f"{LATER} 12:00"):
        return play(league, "Ann", "Bob", on=LATER), hold_event(league, "Ann", "Bob", on=LATER)


@pytest.mark.parametrize(("zone", "tomorrow"), [("Pacific/Auckland", 12), ("UTC", 11), ("America/Los_Angeles", 11)])
def test_tomorrow_in_the_leagues_zone_is_the_last_day(db, zone, tomorrow):
    league = make_league(time_zone=zone)
    with clock_at("2025-03-10 12:00"):
        play(league, "Ann", "Bob", on=f"2025-03-{tomorrow} 23:59")
        hold_event(league, "Ann", "Bob", on=f"2025-03-{tomorrow}")
        for enter in play, hold_event:
            for fields in {}, {"is_draft": True}:
                with pytest.raises(Refused, match=f"{tomorrow + 1} March 2025 has not come yet"):
                    enter(league, "Ann", "Cy", on=f"2025-03-{tomorrow + 1}", **fields)
    assert (league.games.count(), league.events.count(), league.players.count()) == (1, 1, 2)


def test_an_upcoming_event_gets_its_placings_only_when_it_is_due(league):
    event, ann = hold_event(league, on=LATER), play(league, "Ann", "Bob").seats.first().player_id
    with pytest.raises(Refused, match="has not come yet"):
        correct_event(league, event, placings=[PlacingEntry(ann, 1)])
    with clock_at(f"{LATER} 20:00"):
        correct_event(league, event, placings=[PlacingEntry(ann, 1)])
    assert event.placings.count() == 1


def test_a_correction_cannot_move_a_result_into_the_future_or_within_it(league, stored):
    day = dt.date(2980, 1, 1)
    for game, event in stored, (play(league, "Cy", "Di"), hold_event(league, "Cy", "Di")):
        with pytest.raises(Refused, match="has not come yet"):
            correct(league, game, played_at=league.start_of(day))
        with pytest.raises(Refused, match="has not come yet"):
            correct_event(league, event, date=day)


def test_every_change_to_a_stored_future_result_works_and_can_be_undone(league, stored):
    game, event = stored
    play(league, "Anne", "Cy")
    for change in (
        lambda: correct(league, game, note="Close"),
        lambda: correct(league, game, is_draft=True),
        lambda: correct(league, game, played_at=league.start_of(dt.date(2025, 1, 2))),
        lambda: correct_event(league, event, venue="Leeds"),
        lambda: correct_event(league, event, date=dt.date(2025, 1, 2)),
        lambda: do(league, games.delete_games, [game.pk], action=Action.DELETE),
        lambda: do(league, events.delete_events, [event.pk], action=Action.DELETE),
        lambda: merge(league, "Ann", "Anne"),
        lambda: do(league, change_settings, time_zone="Pacific/Auckland"),
    ):
        before, done = everything(league), change()
        assert everything(league) != before
        undo(league, done)
        assert everything(league) == before
    do(league, anonymise, named(league, "Bob"), action=Action.ANONYMISE)
    assert "Bob" not in values(league, "score")


def test_what_an_earlier_release_let_in_can_be_merged_deleted_and_brought_back(league):
    game = play(league, "Ann", (None, 2))
    play(league, "Anne", "Cy")
    league.games.filter(pk=game.pk).update(
        reference="1\r2", has_time=True, played_at=dt.datetime(3000, 1, 1, 11, 59, tzinfo=dt.UTC)
    )
    undo(league, do(league, games.delete_games, [game.pk], action=Action.DELETE))
    merge(league, "Ann", "Anne")
    undo(league, correct(league, game, played_at=league.start_of(dt.date(2025, 1, 2)), reference="12"))
    assert league.games.get(seats__player__name="Anne", played_at__year=3000).reference == "1\r2"


def test_correcting_a_date_leaves_no_empty_season(league, stored):
    with clock_at("2025-02-01 12:00"):
        correct_event(league, stored[1], date=dt.date(2015, 1, 5))
        assert seasons(league) == ["2014-15"]
        correct_event(league, stored[1], date=dt.date(2025, 1, 5))
        assert seasons(league) == ["2024-25"] and not overdue_seasons(league)


def test_deleting_a_wrongly_dated_event_takes_its_season_too(league, stored):
    do(league, events.delete_events, [stored[1].pk], action=Action.DELETE)
    assert seasons(league) == []
    undo(league, latest(league))
    assert seasons(league) == ["2989-90"]


def test_a_season_stays_if_someone_made_or_changed_it_or_it_is_in_use(league):
    do(league, save_season, None, name="Own", first_day=dt.date(2020, 1, 1), last_day=dt.date(2020, 6, 1))
    moved = [hold_event(league, "Ann", on=on) for on in ("2020-02-01", "2022-02-01", "2023-02-01", "2025-02-01")]
    do(league, save_season, moved[1].season_id, best_overall=2)
    hold_event(league, "Bob", on="2023-03-01")
    with clock_at("2025-03-01 12:00"):
        for event in moved:
            correct_event(league, event, date=dt.date(2024, 2, 1))
    assert seasons(league) == ["Own", "2021-22", "2022-23", "2023-24", "2024-25"]


@pytest.mark.parametrize(
    ("day", "fields", "time"),
    [
        (10, {}, "21:15"),
        (9, {}, "00:00"),
        (11, {}, "00:00"),
        (10, {"round": 2}, "00:00"),
        (10, {"has_time": True}, "00:00"),
    ],
)
def test_a_game_typed_for_today_gets_the_time_at_which_it_is_saved(db, day, fields, time):
    league = make_league(time_zone="Asia/Tokyo")
    game = GameEntry(league.start_of(dt.date(2025, 3, day)), [SeatEntry(None, 1)], **fields)
    with clock_at("2025-03-10 12:15"):
        games.time_if_today(league, game)
        do(league, games.add_games, [game])
    assert f"{league.games.get().played_at.astimezone(league.zone):%d %H:%M}" == f"{day:02} {time}"
