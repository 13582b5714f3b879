import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.models import Player
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.check import differences
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up, rebuild
from ratings.models import PackedPage, SeasonStanding, TableStatus
from ratings.systems import SYSTEMS
from tests.factories import entrants, hold_event, make_league, play, values

GAME_TABLES = [name for name, system in SYSTEMS.items() if not system.by_season]


def stored(league):
    catch_up(league)
    pages = PackedPage.objects.filter(league=league).values_list("kind", "owner", "moment", "data")
    return sorted((*page[:3], bytes(page[3])) for page in pages)


def correct(league, game, **fields):
    with editing(league, COMMAND_LINE) as edit:
        games.change_game(edit, game.pk, replace(game_entries(league.games.all())[game.pk], **fields))


def delete(league, *played):
    with editing(league, COMMAND_LINE) as edit:
        games.delete_games(edit, [game.pk for game in played])


def games_replayed(league):
    catch_up(league)
    return TableStatus.objects.get(league=league).games_replayed


def a_month(league):
    played = [play(league, "Ann", "Bob", on=f"2025-01-{day:02}", board="Delta") for day in range(1, 31)]
    catch_up(league)
    return played


def test_a_july_game_then_a_june_one_gives_the_tables_of_date_order(db):
    late, in_order = make_league("late"), make_league("in-order")
    for league, order in ((late, -1), (in_order, 1)):
        for day, *players in [("2025-06-01", "Ann", "Bob"), ("2025-07-01", "Bob", "Ann")][::order]:
            play(league, *players, on=day)
            catch_up(league)
    assert values(late, "score") == {"Bob": 1001, "Ann": 999}
    assert all(values(late, table) == values(in_order, table) for table in GAME_TABLES)


def test_editing_only_a_note_changes_no_date_and_replays_nothing(league):
    game = play(league, "Ann", "Bob", on="2025-01-01 19:30")
    before = stored(league)
    correct(league, game, note="Close!")
    assert not league.pending.exists()
    assert (league.games.get().played_at, stored(league)) == (game.played_at, before)


@pytest.mark.parametrize("day", ["2024-01-01", "2025-01-15", "2026-01-01"])
def test_adding_a_game_and_deleting_it_leaves_every_figure_as_before(league, day):
    a_month(league)
    before = stored(league)
    game = play(league, "Cleo", "Ann", on=day, board="Harbour")
    assert stored(league) != before
    delete(league, game)
    assert stored(league) == before


def test_deleting_every_game_empties_the_tables(league):
    delete(league, *a_month(league))
    assert stored(league) == []
    assert all(values(league, table) == {} for table in GAME_TABLES)


def test_recomputing_twice_changes_nothing(league):
    a_month(league)
    hold_event(league, *entrants(10))
    before = stored(league), list(SeasonStanding.objects.values())
    rebuild(league)
    rebuild(league)
    assert (stored(league), list(SeasonStanding.objects.values())) == before


def test_a_draft_stays_out_when_an_old_game_is_corrected(league):
    old = play(league, "Ann", "Bob")
    play(league, "Cleo", "Ann", on="2025-02-01", is_draft=True)
    catch_up(league)
    correct(league, old, turns=10)
    assert values(league, "score") == {"Ann": 1020, "Bob": 980}


def test_the_peak_is_at_least_the_current_rating(league):
    a_month(league)
    career = Ratings(league).career(Player.objects.get(name="Ann").pk)
    assert career["score"].max() == values(league, "score")["Ann"] > 1000


def test_only_the_games_from_the_earliest_change_are_replayed(league):
    played = a_month(league)
    play(league, "Bob", "Ann", on="2025-01-30")
    assert games_replayed(league) == 1
    correct(league, played[27], turns=10)
    assert games_replayed(league) == 4
    correct(league, played[29], played_at=dt.datetime(2025, 1, 21, 12, tzinfo=dt.UTC), has_time=True)
    assert games_replayed(league) == 10


def test_a_setting_replays_what_it_affects(db):
    league = make_league(amnesty_date=dt.date(2025, 1, 21))
    a_month(league)
    for settings, replayed in (({"amnesty_date": dt.date(2025, 1, 26)}, 10), ({"elo_k": Decimal("0.1")}, 30)):
        with editing(league, COMMAND_LINE) as edit:
            change_settings(edit, **settings)
        assert games_replayed(league) == replayed
    with editing(league, COMMAND_LINE) as edit:
        change_settings(edit, name="Renamed", uses_pgp=False)
    assert not league.pending.exists()


def test_an_event_recomputes_only_its_season(league):
    a_month(league)
    hold_event(league, *entrants(10), on="2023-01-01")
    catch_up(league)
    event = hold_event(league, *entrants(10), on="2025-01-01")
    assert list(league.pending.values_list("season_id", "played_at")) == [(event.season_id, None)]
    assert games_replayed(league) == 0


def test_a_new_game_takes_the_same_queries_after_any_history(league):
    def queries_for_a_new_game(day):
        play(league, "Ann", "Bob", on=day, board="Delta")
        with CaptureQueriesContext(connection) as queries:
            catch_up(league)
        return len(queries)

    queries_for_a_new_game("2024-01-01")
    early = queries_for_a_new_game("2024-01-02")
    a_month(league)
    assert queries_for_a_new_game("2026-01-01") == early


def test_a_correction_too_deep_to_do_in_place_is_done_out_of_sight(league, monkeypatch):
    monkeypatch.setattr("ratings.engine.recompute.MOST_GAMES_IN_PLACE", 5)
    played = a_month(league)
    generation = TableStatus.objects.get().generation
    delete(league, played[3])
    assert games_replayed(league) == 29
    assert set(PackedPage.objects.values_list("generation", flat=True)) == {generation + 1}
    assert list(differences(league)) == []
