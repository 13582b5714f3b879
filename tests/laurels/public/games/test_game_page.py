import datetime as dt
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from django.urls import reverse

from leagues.models import League
from leagues.results.entries import SeatEntry
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.layout import WIDEST
from ratings.engine.recompute import catch_up
from ratings.engine.scopes import BY_BOARD
from ratings.engine.standings import starting
from ratings.explanations import Step
from ratings.stats.explain import play_apart
from ratings.stats.what_if import seats_of
from ratings.systems.elo import ELO
from ratings.systems.score import SCORE
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.games.arithmetic import check, workings_on
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct

WAITING = "The points for this game are being worked out"


def address(game):
    return f"/leagues/club/games/{game.pk}/"


def shown(client, game):
    catch_up(game.league)
    return read(client, address(game)).text


def table_of(field, values, places):
    """Seats with values that would take a long history to reach."""
    seats, standings = (
        seats_of(np.array([places]), None, 50),
        starting(WIDEST.shapes[BY_BOARD].blank(League()), np.arange(len(places))),
    )
    standings[field] = values
    return play_apart(seats, standings, League(), [SCORE, ELO])._replace(names=["Ann", "Bob", "Cy"])


def test_a_first_win_is_shown_in_every_system_overall_and_on_the_board(client, league):
    game = play(league, "Ann", "Bob", "Cy", "Di", board="Delta")
    text = shown(client, game)
    assert (
        "Ann Overall Score +60 1000 → 1060 H rating 100.00 first rating Elo +28 1500 → 1528 PGP +727 0 → 727 "
        "On this board Score +60 1000 → 1060 H rating 100.00 first rating Elo +28 1500 → 1528 Why +60?"
    ) in text
    assert "Bob pays Ann 20 × 1000 ÷ 1000 = 20" in text
    assert "Only winning matters here" in text
    assert "Promoted to Spaceman, which needs 250 PGP, 40 played turns and a turn rate of 50%." in text
    assert "That is enough PGP for Petty Officer, but it also needs 60 played turns" in text
    assert f"{reverse('report', args=['club'])}?game={game.pk}" in read(client, address(game)).values("a", "href")


def test_the_difficulty_and_the_strength_of_the_table_are_shown(client, league):
    play(league, "Ann", "Bob")
    text = shown(client, play(league, "Ann", "Cy", difficulty=120))
    assert "Difficulty 120% Set for this game Table strength 1514 Mean Elo beforehand Mean score 1010" in text


def test_a_capped_payment_says_so():
    working = SCORE.explain(table_of("score", [10, 1000], [1, 2]), 1)
    assert working.steps == [
        Step("Bob would owe Ann", "20 × 1000 ÷ 10", "2000"),
        Step("No score falls below 1, so Bob pays only", "(1000 − 1)", "999"),
        Step("New score", "1000 − 999", "1"),
    ]


def test_joint_winners_share_a_payment_and_its_cap():
    working = SCORE.explain(table_of("score", [10, 1000, 1000], [1, 1, 3]), 2)
    check("score", working.steps, 1000, 491)
    assert working.steps[1][1:] == ("(1000 − 1) ÷ 2", "499.5", 499)


def test_a_winner_far_above_the_table_is_told_why_they_lost_points():
    winner, loser = (ELO.explain(table_of("elo", [2100, 1100], [1, 2]), seat) for seat in (0, 1))
    assert winner.steps[-1][1:3] == ("0.06 × (1600 + 470) + 0.94 × 2100", "2098.2")
    assert "First place lost points" in winner.notes[0]
    assert "came to 2070, which is below the old rating of 2100" in winner.notes[0]
    assert "Last place gained points" in loser.notes[0]


def test_a_new_title_is_mentioned():
    working = ELO.explain(table_of("elo", [1600, 1600], [1, 2]), 0)
    assert working.notes == ["That earns the title Good player."]


def test_points_per_turn_and_halving_are_steps_of_their_own(client, db):
    league = make_league(points_per_turn=Decimal("0.5"), old_games_date=dt.date(2026, 1, 1))
    text = shown(client, play(league, ("Ann", 1, {"turns_submitted": 36}), *entrants(10), turns=40, difficulty=120))
    assert "Reliability: 36 of 40 turns submitted 2400 × (36 ÷ 40)² = 1944" in text
    assert "Plus 0.5 for each turn submitted 1555.2 + 36 × 0.5 = 1573.2" in text
    assert "before the old games date 1573.2 ÷ 2 = 786.6 → 787" in text


@pytest.mark.parametrize(
    ("seats", "reason", "systems"),
    [
        ([("Ann", 1, {"team": "A"}), ("Bob", 1, {"team": "A"}), ("Cy", 3)], "This was a team game", {"elo", "pgp"}),
        (["Ann", ("Bob", 2, {"status": "left"})], "because Bob left it", {"score", "h-rating", "pgp"}),
        (["Ann"], "does not count in any ranking. It has fewer than two sides.", set()),
        ([("Ann", None), ("Bob", None)], "does not count in any ranking. Nobody was placed.", set()),
    ],
)
def test_a_game_says_where_it_did_not_count(client, league, seats, reason, systems):
    game = play(league, *seats)
    assert reason in shown(client, game)
    assert {system for _, system, _ in workings_on(client.get(address(game)).text)} == systems


def test_a_draw_and_a_seat_that_did_not_finish_are_explained(client, league):
    text = shown(client, play(league, ("Ann", 1), ("Bob", 1, {"status": "surrendered"})))
    assert "A draw moves no score" in text
    assert "Only a seat that finishes earns PGP" in text


def test_guests_count_at_starting_values(client, league):
    text = shown(client, play(league, "Ann", (None, 2, {"guest_name": "Gus"})))
    assert "Gus pays Ann 20 × 1000 ÷ 1000 = 20" in text
    assert "A guest counts at the starting values" in text
    assert WAITING not in shown(client, play(league, None, None, board="Delta"))


def test_only_the_systems_that_the_league_uses_are_shown(client, db):
    league = make_league(uses_score=False, uses_h_rating=False, uses_pgp=False)
    game = play(league, "Ann", None, board="Delta")
    catch_up(league)
    # The board's score stays, because Championship Points follow from it.
    assert set(workings_on(client.get(address(game)).text)) == {
        ("ann", "elo", False),
        ("ann", "elo", True),
        ("ann", "score", True),
    }


def test_a_new_game_has_no_figures_until_the_tables_have_it(client, league):
    game = play(league, "Ann", "Bob")
    text = read(client, address(game)).text
    assert WAITING in text
    assert "1020" not in text
    assert "1000 → 1020" in shown(client, game)


@pytest.mark.parametrize("change", ["places", "player", "day", "board", "difficulty", "k"])
def test_a_corrected_game_never_shows_figures_that_the_tables_do_not_hold(client, league, change):
    game, other = play(league, "Ann", "Bob", board="Delta"), play(league, "Cy", "Di", board="Fjord", on="2025-02-01")
    catch_up(league)
    if change == "k":
        with editing(league, COMMAND_LINE) as edit:
            change_settings(edit, elo_k=Decimal("0.1"))
    else:
        ann, bob, cy = (SeatEntry(league.players.get(name=name).pk) for name in ("Ann", "Bob", "Cy"))
        changes = {
            "places": {"seats": [replace(bob, place=1), ann]},
            "player": {"seats": [replace(ann, place=1), cy]},
            "day": {"played_at": other.played_at},
            "board": {"board_id": other.board_id},
            "difficulty": {"difficulty": 200},
        }
        correct(league, game, **changes[change])
    assert WAITING in read(client, address(game)).text
    assert WAITING not in shown(client, game)


def test_other_games_keep_their_figures_while_work_is_pending_and_say_so(client, league):
    game = play(league, "Ann", "Bob")
    catch_up(league)
    play(league, "Bob", "Ann", on="2024-01-01")
    text = read(client, address(game)).text
    assert "1000 → 1020" in text
    assert "They will move if an earlier game has just been corrected" in text


def test_hidden_games_other_leagues_games_and_draft_events_stay_out_of_sight(client, league):
    for game in (
        play(league, "Ann", "Bob", is_private=True),
        play(league, "Ann", "Bob", is_draft=True),
        play(make_league("other"), "Ann", "Bob"),
    ):
        read(client, address(game), status=404)
    draft = hold_event(league, name="Secret Cup", is_draft=True)
    assert "Secret" not in shown(client, play(league, "Ann", "Bob", event_id=draft.pk))


def test_a_hundred_seats_with_fifty_winners_list_their_payments_one_seat_at_a_time(client, league):
    game = play(league, *((name, 1 + number // 50) for number, name in enumerate(entrants(100))), board="Delta")
    catch_up(league)
    html = client.get(address(game), {"player": "player-01"}).text
    workings = workings_on(html)
    assert len(html) < 600_000
    assert (len(workings["player-01", "score", False]), len(workings["player-02", "score", False])) == (51, 1)
    assert "?player=player-02#seat-player-02" in html


def test_a_duel_with_no_board_is_named_after_its_players(client, league):
    assert shown(client, play(league, "Ann", "Bob")).startswith("Ann v Bob, 1 Jan 2025")
