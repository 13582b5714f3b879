"""An edit leaves alone the columns that it does not know, and entrants stay in the order given."""

import random
from dataclasses import replace

import pytest
from django.apps import apps
from django.db import IntegrityError, connection, models, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from leagues.errors import Refused
from leagues.history.anonymising import forget
from leagues.models import Board, Event, Faction, Game, Placing, Player, Seat
from leagues.names import changing
from leagues.results.entries import SeatEntry, event_entries, game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, change_committed, editing
from leagues.services.league import change_settings
from tests.factories import entrants, hold_event, play
from tests.leagues.history.helpers import correct, correct_event, do, latest, merge, named, undo


@pytest.fixture
def new_field(db, monkeypatch):
    """A column that a later release might add, and that no entry holds. The test's transaction takes it away."""
    for model in (Game, Seat, Event, Placing):
        with connection.cursor() as cursor:
            cursor.execute(f"ALTER TABLE {model._meta.db_table} ADD COLUMN extra integer CHECK (extra IS NOT NULL)")
        monkeypatch.setattr(model._meta, "local_fields", list(model._meta.local_fields))
        models.IntegerField(default=-1).contribute_to_class(model, "extra")
    yield
    monkeypatch.undo()
    for model in (Game, Seat, Event, Placing):
        del model.extra
    apps.clear_cache()


def turn_round(league):
    game, event = league.games.get(), league.events.get()
    correct(league, game, seats=game_entries(league.games.all())[game.pk].seats[::-1])
    correct_event(league, event, placings=event_entries(league.events.all())[event.pk].placings[::-1])


EDITS = {
    "notes": lambda league: (
        correct(league, league.games.get(), note="Close"),
        correct_event(league, league.events.get(), note="Wet"),
    ),
    "another order": turn_round,
    "an undo": lambda league: (turn_round(league), undo(league, latest(league))),
    "a merge": lambda league: (do(league, changing.add, Player(name="Di")), merge(league, "Ann", "Di")),
    "a deleted faction": lambda league: do(league, changing.delete, named(league, "Orcs", Faction)),
    "a deleted board": lambda league: do(league, changing.delete, named(league, "Delta", Board)),
    "a time zone": lambda league: do(league, change_settings, time_zone="Asia/Tokyo"),
    "anonymising": lambda league: forget(league, COMMAND_LINE, named(league, "Ann")),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_new_field_survives(new_field, league, edit):
    ann = ("Ann", 1, {"faction": "Orcs"})
    play(league, ann, (None, 2, {"guest_name": "Ann"}), "Cy", board="Delta", note="Ann won")
    hold_event(league, ann, ("Bob", 2, {"award": "Ann cup"}), "Cy")
    assert {model.objects.values_list("extra").distinct().get() for model in (Game, Seat, Event, Placing)} == {(-1,)}
    Game.objects.update(extra=7), Event.objects.update(extra=8)
    Seat.objects.update(extra=F("place")), Placing.objects.update(extra=F("place"))
    EDITS[edit](league)
    assert league.games.get().version + league.events.get().version > 2
    assert (league.games.get().extra, league.events.get().extra) == (7, 8)
    for model in (Seat, Placing):
        assert sorted(model.objects.values_list("place", "extra")) == [(1, 1), (2, 2), (3, 3)]


def test_any_edit_of_the_seats_is_stored_as_given_and_a_players_new_field_stays_theirs(new_field, league):
    chance, game = random.Random(4), play(league, *entrants(6))
    players = list(league.players.values_list("id", flat=True))
    for _round in range(40):
        Seat.objects.exclude(player=None).update(extra=F("player"))
        seated = set(game.seats.exclude(player=None).values_list("player", flat=True))
        chosen = chance.sample([*players, None, None], chance.randint(1, 7))
        seats = [SeatEntry(pk, row, score=chance.choice([None, 1.5])) for row, pk in enumerate(chosen, 1)]
        correct(league, game, seats=[replace(seat) for seat in seats])
        assert game_entries(league.games.all())[game.pk].seats == seats
        assert not game.seats.filter(player__in=seated).exclude(extra=F("player")).exists()


def test_seats_that_keep_their_order_keep_their_rows(league):
    game = play(league, "Ann", "Bob", "Cy")
    ids, seats = list(game.seats.order_by("id")), game_entries(league.games.all())[game.pk].seats
    correct(league, game, seats=[replace(seat, place=4 - seat.place) for seat in seats[1:]])
    assert list(game.seats.order_by("id")) == ids[1:]


def test_many_games_are_edited_in_as_few_queries_as_two(league):
    def queries(count):
        stored = dict(list(game_entries(league.games.all()).items())[:count])
        for pk, game in stored.items():
            game.note, game.seats[0].score = f"{count} {pk}", count * pk
        with CaptureQueriesContext(connection) as captured:
            do(league, games.correct_games, stored)
        assert game_entries(league.games.filter(pk__in=stored)) == stored
        return len(captured)

    for _game in range(12):
        play(league, "Ann", "Bob")
    assert queries(12) == queries(2)


def test_the_database_refuses_a_seat_without_its_game(league):
    play(league, "Ann", "Bob")
    with pytest.raises(IntegrityError), transaction.atomic():
        Seat.objects.update(game=F("game") + 1)
        connection.check_constraints()


def test_each_committed_change_is_announced_once_and_nothing_else_is(league, django_capture_on_commit_callbacks):
    def listen(league_id, change, outdates_tables, **signal):
        heard.append((league_id, change.pk, outdates_tables))

    heard = []
    change_committed.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        game, added = play(league, "Ann", "Bob"), latest(league)
        noted = correct(league, game, note="Close")
        correct(league, game, note="Close")
        with pytest.raises(Refused), editing(league, COMMAND_LINE) as edit:
            games.delete_games(edit, [game.pk])
            raise Refused("No")
        assert heard == []
    change_committed.disconnect(listen)
    assert heard == [(league.pk, added.pk, True), (league.pk, noted.pk, False)]
