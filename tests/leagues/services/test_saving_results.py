import datetime as dt
from dataclasses import replace

import pytest
from django.db import IntegrityError, transaction

from leagues.errors import NotAllowed, Refused, Stale
from leagues.models import Board, Seat
from leagues.results.entries import GameEntry, SeatEntry, game_entries
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from leagues.services.league import change_board, change_settings
from tests.factories import entrants, hold_event, make_league, make_user, play, values


def entry_of(game):
    return game_entries(game.league.games.all())[game.pk]


def test_every_fault_is_reported_and_nothing_is_saved(league):
    with pytest.raises(Refused) as refusal:
        play(league, ("Ann", 1), ("Ann", -2, {"turns_submitted": 30}), turns=20)
    faults = {(fault.field, fault.row) for fault in refusal.value.faults}
    assert faults == {("player", 1), ("place", 1), ("turns_submitted", 1)}
    assert not (league.players.exists() or league.games.exists() or league.pending.exists())


def test_a_game_has_at_most_100_seats(league):
    with pytest.raises(Refused, match="this one has 101"):
        play(league, *entrants(101))


def test_another_leagues_player_cannot_take_a_seat(league):
    game = play(make_league("other"), "Ann", "Bob")
    with pytest.raises(Refused, match="no longer in the league"), editing(league, COMMAND_LINE) as edit:
        games.add_game(edit, GameEntry(game.played_at, [SeatEntry(game.seats.first().player_id, 1)]))


def test_the_second_of_two_editors_is_told(league):
    game = play(league, "Ann", "Bob")
    with editing(league, COMMAND_LINE) as edit:
        games.change_game(edit, game.pk, replace(entry_of(game), note="first"), game.version)
    with pytest.raises(Stale, match="command line changed"), editing(league, COMMAND_LINE) as edit:
        games.change_game(edit, game.pk, replace(entry_of(game), note="second"), game.version)
    assert entry_of(game).note == "first"


def test_an_organiser_changes_only_their_own_results(league):
    olive, omar = (actor_for(make_user(name, league), league) for name in ("olive", "omar"))
    game = play(league, "Ann", "Bob", actor=olive)
    with pytest.raises(NotAllowed), editing(league, omar) as edit:
        games.delete_games(edit, [game.pk])
    with editing(league, olive) as edit:
        games.delete_games(edit, [game.pk])
    assert not league.games.exists()


def test_deleting_an_event_keeps_its_games(league):
    event = hold_event(league, *entrants(10))
    play(league, "Ann", "Bob", event_id=event.pk)
    with editing(league, COMMAND_LINE) as edit:
        events.delete_events(edit, [event.pk])
    assert league.games.get().event is None


def test_a_new_time_zone_keeps_each_games_date(league):
    play(league, "Ann", "Bob", on="2025-03-01")
    with editing(league, COMMAND_LINE) as edit:
        change_settings(edit, time_zone="America/Los_Angeles")
    assert edit.league.day_of(league.games.get().played_at) == dt.date(2025, 3, 1)


def test_turning_a_board_round_puts_right_only_the_places_that_came_from_scores(league):
    play(league, ("Ann", 1, {"score": 9}), ("Bob", 2, {"score": 4}), board="Golf", places_from="scores")
    play(league, ("Cleo", 1, {"score": 9}), ("Dov", 2, {"score": 4}), board="Golf")
    board = Board.objects.get()
    board.lowest_wins = True
    with editing(league, COMMAND_LINE) as edit:
        change_board(edit, board)
    assert values(league, "score") == {"Bob": 1020, "Cleo": 1020, "Ann": 980, "Dov": 980}


@pytest.mark.parametrize("wrong", [{"place": 0}, {"status": "asleep"}])
def test_the_database_itself_refuses_an_impossible_seat(league, wrong):
    play(league, "Ann", "Bob")
    with pytest.raises(IntegrityError), transaction.atomic():
        Seat.objects.update(**wrong)
