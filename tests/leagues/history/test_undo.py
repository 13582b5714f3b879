import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.generate import Size, generate
from leagues.errors import NotAllowed, Refused, SeasonClosed, Stale
from leagues.history.log import Depended
from leagues.history.undo import undo as take_back
from leagues.models import Action, Board, Player
from leagues.names import changing
from leagues.results.entries import event_entries, game_entries
from leagues.seasons.plans import delete_season, save_season
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from leagues.services.league import change_settings
from tests.factories import hold_event, make_user, play, values
from tests.leagues.history.helpers import close_seasons, correct, do, everything, latest, merge, named, undo


def blamed(league, change):
    before = everything(league)
    with pytest.raises(Depended) as refusal:
        undo(league, change)
    assert f"change {refusal.value.later.pk} " in str(refusal.value)
    assert everything(league) == before
    return refusal.value.later


def test_a_deleted_game_returns_to_its_place_in_the_order_of_entry(league):
    first = play(league, "Ann", "Bob")
    play(league, "Bob", "Ann")
    undo(league, do(league, games.delete_games, [first.pk]))
    assert values(league, "score") == {"Bob": 1001, "Ann": 999}


def test_undoing_an_import_takes_its_players_boards_and_seasons_too(db):
    league = generate("big", Size(games=60, players=30, boards=3, events=4))
    imported = everything(league)
    undone = undo(league, latest(league))
    left = everything(league)
    assert (left["records"], left["games"], left["events"], left["figures"]) == ([[]] * 5, {}, {}, ([], []))
    undo(league, undone)
    assert everything(league) == imported


def test_an_undos_queries_do_not_grow_with_the_games(db, monkeypatch):
    monkeypatch.setattr("leagues.db.BLOCK", 10_000)  # SQLite takes one insert for each block of rows.
    counts = []
    for size in (100, 800):
        league = generate(f"of-{size}", Size(games=size, players=8, boards=2, events=0))
        with CaptureQueriesContext(connection) as queries:
            undo(league, undo(league, latest(league)))
        counts.append(len([query for query in queries if query["sql"] != "DISCARD PLANS"]))  # Follows a large insert.
    assert counts[0] == counts[1]


def test_what_later_results_use_stays_and_is_named(league):
    hold_event(league, "Ann", "Bob")
    first = latest(league)
    hold_event(league, "Ann", "Cy", name="Later")
    with editing(league, COMMAND_LINE, Action.UNDO) as edit:
        assert take_back(edit, first.pk) == ["Ann", "2024-25"]
    assert sorted(league.players.values_list("name", flat=True)) == ["Ann", "Cy"]


def test_a_later_edit_is_named_and_once_undone_stands_in_nobodys_way(league):
    game = play(league, "Ann", "Bob")
    added, second = latest(league), correct(league, game, note="Close")
    undo(league, correct(league, game, turns=9))
    assert blamed(league, added) == second
    again = undo(league, undo(league, second))
    assert blamed(league, added) == again
    undo(league, again)
    undo(league, added)
    assert not league.games.exists()


def test_an_event_that_a_later_game_joined_is_not_removed(league):
    event = hold_event(league, "Ann", "Bob")
    added = latest(league)
    play(league, "Ann", "Bob", event_id=event.pk)
    assert blamed(league, added) == latest(league)


def test_a_player_whom_a_later_game_uses_is_not_removed(league):
    added = do(league, changing.add, Player(name="Ann"))
    play(league, "Ann", "Bob")
    assert blamed(league, added) == latest(league)


def test_a_game_does_not_return_while_its_player_is_merged_away(league):
    game = play(league, "Anne", "Bob")
    play(league, "Ann", "Bob")
    deleted = do(league, games.delete_games, [game.pk])
    assert merge(league, "Anne", "Ann") == blamed(league, deleted)


def test_a_game_that_was_sent_again_is_not_doubled(league):
    deleted = do(league, games.delete_games, [play(league, "Ann", "Bob", import_key="42").pk])
    play(league, "Ann", "Bob", import_key="42")
    assert blamed(league, deleted) == latest(league)


def test_a_name_that_has_been_taken_since_is_not_restored(league):
    do(league, changing.add, Board(name="Delta"))
    renamed = do(league, changing.change, named(league, "Delta", Board), "Echo")
    taken = do(league, changing.add, Board(name="delta"))
    assert blamed(league, renamed) == taken
    deleted = do(league, changing.delete, named(league, "delta", Board))
    assert do(league, changing.add_alias, named(league, "Echo", Board), "Delta") == blamed(league, deleted)


def test_a_game_does_not_return_to_another_time_zone_or_direction(league):
    game = play(league, ("Ann", 1, {"score": 9}), ("Bob", 2, {"score": 1}), board="Golf", places_from="scores")
    deleted = do(league, games.delete_games, [game.pk])
    moved = do(league, change_settings, time_zone="America/Los_Angeles")
    assert blamed(league, deleted) == moved
    undo(league, moved)
    assert do(league, changing.change, game.board, "Golf", lowest_wins=True) == blamed(league, deleted)


def test_undoing_one_setting_leaves_a_later_change_to_another(league):
    play(league, "Ann", "Bob")
    quicker = do(league, change_settings, elo_k=Decimal("0.5"))
    do(league, change_settings, name="North")
    undo(league, quicker)
    league.refresh_from_db()
    assert (league.name, values(league, "elo")["Ann"]) == ("North", pytest.approx(Decimal("1528.2")))


def test_new_season_dates_are_undone_with_the_season_that_they_made(league):
    hold_event(league, "Ann", "Bob", on="2025-01-01")
    hold_event(league, "Ann", "Bob", on="2025-09-01")
    before = everything(league)
    change = do(league, save_season, league.seasons.get().pk, last_day=dt.date(2025, 5, 31), minimum_players=2)
    after = everything(league)
    undone = undo(league, change)
    assert everything(league) == before
    undo(league, undone)
    assert everything(league) == after


def test_a_deleted_season_does_not_return_over_a_newer_one(league):
    do(league, save_season, None, name="Spring", first_day=dt.date(2025, 1, 1), last_day=dt.date(2025, 3, 1))
    deleted = do(league, delete_season, league.seasons.get().pk)
    hold_event(league, "Ann", "Bob")
    assert blamed(league, deleted) == latest(league)


def test_a_closed_season_stops_the_undo_of_its_events(league):
    event = hold_event(league, "Ann", "Bob")
    entry = event_entries(league.events.all())[event.pk]
    swapped = [replace(each, player_id=other.player_id) for each, other in zip(entry.placings, entry.placings[::-1])]  # noqa: B905
    edited = do(league, events.change_event, event.pk, replace(entry, placings=swapped))
    close_seasons(league)
    with pytest.raises(SeasonClosed, match="reopen"):
        undo(league, edited)


def test_a_form_opened_before_a_delete_and_its_undo_is_still_told(league):
    game, event = play(league, "Ann", "Bob"), hold_event(league, "Ann", "Bob")
    undo(league, do(league, games.delete_games, [game.pk]))
    undo(league, do(league, events.delete_events, [event.pk]))
    with pytest.raises(Stale):
        do(league, games.change_game, game.pk, game_entries(league.games.all())[game.pk], game.version)
    with pytest.raises(Stale):
        do(league, events.change_event, event.pk, event_entries(league.events.all())[event.pk], event.version)


def test_organisers_undo_only_their_own_changes(league):
    mo, jo = (actor_for(make_user(name, league), league) for name in ("mo", "jo"))
    hold_event(league, "Ann", "Bob", actor=mo)
    added, before = latest(league), everything(league)
    with pytest.raises(NotAllowed, match="Someone else made"):
        undo(league, added, jo)
    undo(league, undo(league, added, mo), mo)
    assert everything(league) == before


def test_former_staff_cannot_undo_what_only_staff_may_do(league):
    user = make_user("mo", league, role="staff")
    change = do(league, changing.add, Player(name="Ann"), actor=actor_for(user, league))
    league.memberships.update(role="organiser")
    with pytest.raises(NotAllowed):
        undo(league, change, actor_for(user, league))


def test_a_game_returns_although_its_organisers_account_is_gone(league):
    user = make_user("mo", league)
    deleted = do(league, games.delete_games, [play(league, "Ann", "Bob", actor=actor_for(user, league)).pk])
    user.delete()
    undo(league, deleted)
    assert league.games.get().entered_by is None


def test_a_change_is_undone_only_once(league):
    play(league, "Ann", "Bob")
    added = latest(league)
    undo(league, added)
    with pytest.raises(Refused, match="already undone"):
        undo(league, added)


@pytest.mark.parametrize(("action", "advice"), [(Action.ROLLOVER, "reopen"), (Action.REOPEN, "close the season")])
def test_a_rollover_or_reopening_says_what_to_do_instead(league, action, advice):
    with pytest.raises(Refused, match=advice):
        undo(league, do(league, change_settings, name="North", action=action))


def test_making_the_league_is_not_undone(league):
    with pytest.raises(Refused, match="Making the league"):
        undo(league, latest(league))
