from dataclasses import replace

import pytest

from leagues.errors import SeasonClosed
from leagues.history.anonymising import forget
from leagues.results.entries import event_entries, game_entries
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE
from ratings.seasons.rollover import reopen
from tests.factories import hold_event, play
from tests.laurels.importer.files import run
from tests.leagues.history.helpers import (
    close_seasons,
    correct,
    correct_event,
    do,
    dump,
    latest,
    merge,
    named,
    undo,
)
from tests.leagues.placings.helpers import ROUNDS, open_with, order, place

FIRST = {"Ann": 1, "Bob": 2, "Cy": 3}


@pytest.fixture
def held(league):
    """Ann won twice, and Bob once."""
    event, played = open_with(league, ["Ann", "Bob"], ["Ann", "Cy"], ["Bob", "Cy"])
    place(league)
    return event, played


def turn_round(league, game):
    seats = game_entries(league.games.filter(pk=game.pk))[game.pk].seats
    return correct(league, game, seats=[replace(seat, place=3 - seat.place) for seat in seats])


def retype(league, event, name, **fields):
    placings, pk = event_entries(league.events.all())[event.pk].placings, named(league, name).pk
    return correct_event(league, event, placings=[replace(p, **fields) if p.player_id == pk else p for p in placings])


def add_a_game(league, event, _played):
    play(league, "Di", "Ann", on="2025-03-01", event_id=event.pk, round=4)


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (lambda league, _, played: turn_round(league, played[0]), {"Bob": 1, "Ann": 2, "Cy": 3}),
        (add_a_game, {"Ann": 1, "Bob": 2, "Di": 2, "Cy": 4}),
        (lambda league, _, played: correct(league, played[2], is_private=True), {"Ann": 1, "Bob": 2, "Cy": 2}),
        (lambda league, _, played: correct(league, played[2], is_draft=True), {"Ann": 1, "Bob": 2, "Cy": 2}),
        (lambda league, _, played: correct(league, played[0], event_id=None), {"Ann": 1, "Bob": 1, "Cy": 3}),
        (lambda league, _, played: do(league, games.delete_games, [each.pk for each in played]), {}),
    ],
)
def test_they_follow_a_change_and_its_undo(league, held, change, after):
    change(league, *held)
    assert order(league) == after
    undo(league, latest(league))
    assert (order(league), league.players.count()) == (FIRST, 3)


def test_later_games_stand_in_the_way_of_no_undo(league, held):
    event, played = held
    placing = latest(league)
    add_a_game(league, *held)
    adding = latest(league)
    venue = correct_event(league, event, venue="Hall")
    turn_round(league, played[0])
    undo(league, adding)
    undo(league, venue)
    assert (order(league), league.events.get().venue) == ({"Bob": 1, "Ann": 2, "Cy": 3}, "")
    undo(league, placing)
    turn_round(league, played[0])
    assert order(league) == {}


def test_a_deleted_event_comes_back_following(league, held):
    undo(league, do(league, events.delete_events, [held[0].pk]))
    assert all(order(league, "working").values())
    turn_round(league, held[1][0])
    assert order(league)["Bob"] == 1


def test_typing_over_them_stops_it_until_that_is_undone(league, held):
    typing = retype(league, held[0], "Cy", place=2)
    turn_round(league, held[1][0])
    assert order(league) == {"Ann": 1, "Bob": 2, "Cy": 2}
    undo(league, typing)
    assert order(league) == {"Bob": 1, "Ann": 2, "Cy": 3}


def test_an_award_is_no_typing_over_and_is_never_lost(league, held):
    event, played = held
    retype(league, event, "Cy", award="Best painted")
    turn_round(league, played[0])
    assert order(league, "place", "award") == {"Bob": (1, ""), "Ann": (2, ""), "Cy": (3, "Best painted")}
    deletion = do(league, games.delete_games, [played[1].pk, played[2].pk])
    assert "Cy" not in order(league)
    undo(league, deletion)
    assert order(league, "award")["Cy"] == "Best painted"


def test_a_name_misspelt_in_one_round_is_merged_and_parted_again(league, held):
    play(league, "Cyy", "Ann", on="2025-03-01", event_id=held[0].pk, round=4)
    merging = merge(league, "Cyy", "Cy")
    assert order(league) == {"Ann": 1, "Bob": 2, "Cy": 2}
    play(league, "Di", "Ed", on="2025-03-01", event_id=held[0].pk, round=4)
    undo(league, merging)
    assert order(league) == {"Ann": 1, "Bob": 2, "Cyy": 2, "Di": 2, "Cy": 5, "Ed": 5}


def test_a_closed_season_keeps_them_and_reopening_catches_up(league, held, client):
    play(league, "Cyy", "Ann", on="2025-03-01", event_id=held[0].pk, round=4)
    merging = merge(league, "Cyy", "Cy")
    close_seasons(league)
    turn_round(league, held[1][0])
    assert order(league) == {"Ann": 1, "Bob": 2, "Cy": 2}
    assert "working is not shown" in client.get("/leagues/club/events/open-2025/standings/ann/").text
    with pytest.raises(SeasonClosed):
        undo(league, merging)
    reopen(league, COMMAND_LINE, league.seasons.get().pk, "A slip")
    assert order(league) == {"Bob": 1, "Ann": 2, "Cy": 2}


def test_they_follow_a_corrected_sheet(league):
    run(league, ROUNDS)
    place(league)
    run(league, ROUNDS.replace("Ann,11,700,Di,9", "Ann,9,700,Di,11"), "--update")
    assert order(league)["Di"] == 1


def test_anonymising_takes_a_players_own_list_and_their_name_in_a_team(league):
    own = {"team": "Zanzibar Quill's lot", "list_link": "https://lists.example/a1b2c3"}
    other = {"team": own["team"], "list_link": "https://lists.example/bob"}
    correct_event(league, hold_event(league, ("Zanzibar Quill", 1, own), ("Bob", 1, other)), venue="Hall")
    hold_event(league, ("Zanzibar Quill", 1, {"list_link": "https://lists.example/d4e5f6"}), name="Cup")
    forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    stored = dump()
    assert [word in stored for word in ("zanzibar", "example/a1b2c3", "example/d4e5f6")] == [False] * 3
    assert (league.events.get(name="Open").teams, named(league, "Bob").placings.get().list_link) == (
        1,
        other["list_link"],
    )
