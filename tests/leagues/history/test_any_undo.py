"""Random changes, and undos of them in any order."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from leagues.errors import Refused
from leagues.models import Board, Faction, Player
from leagues.names import changing
from leagues.names.matching import find
from leagues.results.entries import event_entries
from leagues.seasons.plans import save_season
from leagues.services import events, games
from leagues.services.league import change_settings
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, play
from tests.leagues.history.helpers import correct, do, everything, latest, merge, undo

DAYS = ["2025-10-30", "2025-10-31 23:30", "2025-11-01", "2025-11-01"]


def some(records, random):
    if found := list(records.order_by("id")):
        return random.choice(found)
    raise Refused("There is none yet.")


def entrants(random):
    names = random.sample("ABCDEFGH", random.randint(2, 3))
    extras = ({"score": random.randint(0, 3), "faction": random.choice([None, "Elves", "Orcs"])} for _ in names)
    return [(name, random.randint(1, 2), extra) for name, extra in zip(names, extras, strict=False)]


def add_game(league, random):
    event = random.choice([None, *league.events.order_by("id").values_list("id", flat=True)])
    board, seats, places_from = random.choice([None, "X", "Y"]), entrants(random), random.choice(["", "scores"])
    if places_from:
        lowest_wins = Board.objects.filter(pk__in=find(league, Board, [board or ""])[board or ""], lowest_wins=True)
        seats = [(name, 1 + each["score"] if lowest_wins else 9 - each["score"], each) for name, _, each in seats]
    play(league, *seats, on=random.choice(DAYS), event_id=event, board=board, places_from=places_from)


def add_event(league, random):
    hold_event(league, *entrants(random), on=random.choice(DAYS)[:10])


def edit_game(league, random):
    game = some(league.games, random)
    correct(league, game, played_at=game.played_at + dt.timedelta(random.randint(-2, 2)), round=random.randint(0, 1))


def edit_event(league, random):
    pk = some(league.events, random).pk
    entry = event_entries(league.events.all())[pk]
    do(league, events.change_event, pk, replace(entry, date=entry.date + dt.timedelta(random.choice([-3, 3]))))


def delete_game(league, random):
    do(league, games.delete_games, [some(league.games, random).pk])


def delete_event(league, random):
    do(league, events.delete_events, [some(league.events, random).pk])


def any_name(league, random):
    return some(random.choice([Player, Board, Faction]).objects.filter(league=league), random)


def merge_two(league, random):
    one = any_name(league, random)
    merge(league, one.name, some(type(one).objects.exclude(pk=one.pk), random).name, type(one))


def rename(league, random):
    do(league, changing.change, any_name(league, random), random.choice("AXPQ"), keep_old=random.random() < 0.5)


def delete_name(league, random):
    do(league, changing.delete, any_name(league, random))


def edit_board(league, random):
    board = some(league.boards, random)
    do(
        league,
        changing.change,
        board,
        board.name,
        lowest_wins=not board.lowest_wins,
        difficulty=random.randint(99, 101),
    )


def edit_settings(league, random):
    zone = random.choice(["UTC", "Pacific/Auckland", "America/Los_Angeles"])
    do(league, change_settings, **random.choice([{"elo_k": Decimal(random.randint(1, 9)) / 10}, {"time_zone": zone}]))
    league.refresh_from_db()


def edit_season(league, random):
    season = some(league.seasons, random)
    last_day = season.last_day + dt.timedelta(random.randint(-2, 2))
    do(league, save_season, season.pk, last_day=last_day, base=random.randint(60, 61))


def undo_any(league, random):
    undo(league, some(league.changes, random))
    league.refresh_from_db()


CHANGES = [add_game, add_event, edit_game, edit_event, delete_game, delete_event, merge_two, merge_two, rename]
CHANGES += [delete_name, edit_board, edit_settings, edit_season]
OPENING = [add_event, add_game, add_game, add_game]
quick = settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))


def attempt(change, league, random):
    """Whether anything happened."""
    last = latest(league)
    with suppress(Refused):
        change(league, random)
    return latest(league) != last


@quick
@given(changes=st.lists(st.sampled_from(CHANGES), min_size=8, max_size=12), random=st.randoms(use_true_random=True))
def test_undoing_random_changes_restores_the_results_and_tables_exactly(db, changes, random):
    with transaction.atomic():
        league, made = make_league(minimum_players=2), []
        now = everything(league)
        for change in OPENING + changes:
            if attempt(change, league, random):
                made.append((latest(league), now, now := everything(league)))
        for change, before, after in reversed(made):
            undone = undo(league, change)
            assert everything(league) == before
            if random.random() < 0.3:
                redone = undo(league, undone)
                assert everything(league) == after
                undo(league, redone)
        transaction.set_rollback(True)


@quick
@given(changes=st.lists(st.sampled_from(CHANGES), min_size=10, max_size=14), random=st.randoms(use_true_random=True))
def test_an_undo_out_of_turn_is_refused_or_leaves_a_sound_league(db, changes, random):
    with transaction.atomic():
        league = make_league(minimum_players=2)
        for change in OPENING + [step for each in changes for step in (each, undo_any)]:
            attempt(change, league, random)
            catch_up(league)
        connection.check_constraints()
        assert not list(differences(league))
        assert all(event.season.holds(event.date) for event in league.events.all())
        transaction.set_rollback(True)
