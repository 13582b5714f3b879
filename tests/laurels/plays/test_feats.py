"""Boards' records and players' achievements, against a plain count of the results."""

import datetime as dt
import random
from collections import Counter, defaultdict
from fractions import Fraction
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from laurels.web.links import url
from leagues.models import Board, Faction, Player
from leagues.names import changing
from leagues.results.entries import GameEntry, SeatEntry, game_entries
from leagues.seasons.next_season import overdue_seasons
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.seasons.rollover import roll_over
from ratings.stats import records
from ratings.stats.achievements import ACHIEVEMENTS, achievements_in
from ratings.stats.career import Career
from ratings.systems import SYSTEMS
from tests.factories import entrants, hold_event, id_of, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct, do, latest, merge, named, undo


def outcome(game, seat):
    return "draw" if set(game.places) == {1} else "win" if seat.place == 1 else "loss"


def counted_by_hand(league):
    """Each player's achievements, and each board's players' wins and best streaks, with the games that made them."""
    earned, wins, streaks = defaultdict(dict), defaultdict(dict), defaultdict(dict)
    past, running = defaultdict(list), Counter()
    for pk, game in game_entries(league.games.counted().in_order()).items():
        seats = [seat for seat in game.seats if seat.player_id]
        before = {seat.player_id: [each[0] for each in past[seat.player_id]] for seat in seats}
        rates = {who: Fraction(own.count("win"), len(own)) for who, own in before.items() if len(own) >= 10}
        beaten = [rates[seat.player_id] for seat in seats if seat.place != 1 and seat.player_id in rates]
        for seat in seats:
            who, won = seat.player_id, outcome(game, seat) == "win"
            past[who].append((outcome(game, seat), game.board_id, seat.faction_id))
            results, victories = [each[0] for each in past[who]], [each for each in past[who] if each[0] == "win"]
            reached = {
                "First win": won,
                "Ten wins": len(victories) == 10,
                "A hundred wins": len(victories) == 100,
                "Regular": len(results) == 25,
                "A hundred games": len(results) == 100,
                "A thousand games": len(results) == 1000,
                "Hat-trick": results[-3:] == ["win"] * 3,
                "Unstoppable": results[-10:] == ["win"] * 10,
                "Comeback": results[-6:] == ["loss"] * 5 + ["win"],
                "Upset": won and who in rates and any(rate - rates[who] >= Fraction(1, 5) for rate in beaten),
                "Head of the table": won and len(game.seats) >= 5 and game.places.count(1) == 1,
                "Explorer": len({each[1] for each in past[who]} - {None}) == 10,
                "All-rounder": len({each[1] for each in victories} - {None}) == 5,
                "Versatile": len({each[2] for each in victories} - {None}) == 5,
            }
            earned[who] = {title: pk for title, is_so in reached.items() if is_so} | earned[who]
            running[game.board_id, who] = running[game.board_id, who] + 1 if won else 0
            if won:
                wins[game.board_id][who] = (wins[game.board_id].get(who, (0,))[0] + 1, pk)
            if running[game.board_id, who] > streaks[game.board_id].get(who, (1,))[0]:
                streaks[game.board_id][who] = (running[game.board_id, who], pk)
    return earned, wins, streaks


def best_by_hand(board):
    sign = -1 if board.lowest_wins else 1
    every = [
        (sign * seat.score, pk)
        for pk, game in game_entries(board.games.counted().in_order()).items()
        for seat in game.seats
        if seat.player_id and seat.finished and seat.score is not None
    ]
    score, pk = max(every, key=lambda each: each[0])
    return sign * score, pk


def require_record(record, by_player, slugs):
    best = max((value for value, _game in by_player.values()), default=None)
    holders = {(slugs[who], game) for who, (value, game) in by_player.items() if value == best}
    assert (record and record.value) == best
    if record:
        assert {(each.slug, each.game) for each in record.holders} <= holders
        assert len(record.holders) + record.others == len(holders)


def require_exact(league):
    catch_up(league)
    ratings, (earned, wins, streaks) = Ratings(league), counted_by_hand(league)
    slugs = dict(league.players.values_list("id", "slug"))
    for player in league.players.all():
        found = achievements_in(ratings, Career.of(ratings, player), player.pk)
        assert {str(each.achievement.title): each.game for each in found} == earned[player.pk]
    for board in league.boards.all():
        require_record(records.most_wins(ratings, board), wins[board.pk], slugs)
        require_record(records.longest_streak(ratings, board), streaks[board.pk], slugs)
        best = records.best_score(board, is_cooperative=False)
        assert (best.value, best.holders[0].game) == best_by_hand(board)
    return {title for own in earned.values() for title in own}


def add_at_random(league, chance, count):
    with editing(league, COMMAND_LINE) as edit:
        players = [id_of(edit, Player, name) for name in entrants(7)]
        boards = [None, *(id_of(edit, Board, f"Board {number}") for number in range(10))]
        factions = [None, *(id_of(edit, Faction, f"Army {number}") for number in range(6))]
        played = []
        for _ in range(count):
            seated = chance.sample([*players, None], chance.choice((2, 2, 3, 5)))
            seats = [
                SeatEntry(who, 1 + chance.randint(0, 2 * (who != players[0])), chance.randint(-9, 30)) for who in seated
            ]
            for seat in seats:
                seat.faction_id, seat.status = chance.choice(factions), chance.choice(["finished"] * 9 + ["left"])
            time = dt.datetime(2025, 1, 1, tzinfo=dt.UTC) + dt.timedelta(days=chance.randrange(200))
            played.append(GameEntry(time, seats, board_id=chance.choice(boards), is_private=chance.random() < 0.05))
        return games.add_games(edit, played)


@pytest.mark.parametrize("seed", range(2))
def test_they_follow_the_results_through_every_change(league, seed):
    chance = random.Random(seed)
    if seed:  # They belong to no table.
        do(league, change_settings, **{system.switch: False for system in SYSTEMS.values() if system.is_replayed})
    ids = add_at_random(league, chance, 420)
    assert len(require_exact(league)) >= len(ACHIEVEMENTS) - 2
    add_at_random(league, chance, 3)
    require_exact(league)
    do(league, games.delete_games, chance.sample(ids[:200], 20))
    for game in league.games.filter(pk__in=chance.sample(ids[200:], 8)):
        correct(league, game, is_private=not game.is_private)
    require_exact(league)
    undo(league, latest(league))
    do(league, changing.change, named(league, "Board 1", Board), "Board 1", lowest_wins=True)
    play(league, "Twin", "Player 03", on="2025-01-02", board="Board 2")
    merge(league, "Twin", "Player 05")
    require_exact(league)


def test_an_upgrade_finds_the_best_scores_of_stored_games(league):
    add_at_random(league, random.Random(3), 40)
    scores = league.games.order_by("id").values_list("high_score", "low_score")
    as_saved = list(scores)
    league.games.update(high_score=None, low_score=None)
    import_module("leagues.migrations.0012_plays").note_scores(apps, None)
    assert list(scores.all()) == as_saved and len(set(as_saved)) > 10


def test_a_gap_of_exactly_twenty_points_is_an_upset(league):
    for number in range(10):
        play(league, *("Ann", None)[:: 1 if number < 1 else -1])
        play(league, *("Bob", None)[:: 1 if number < 3 else -1])
    game = play(league, "Ann", "Bob")
    catch_up(league)
    ratings, ann = Ratings(league), named(league, "Ann")
    found = achievements_in(ratings, Career.of(ratings, ann), ann.pk)
    assert [each.game for each in found if each.achievement.title == "Upset"] == [game.pk]


def test_pages_link_to_the_game_and_drop_it_the_moment_that_it_is_hidden(client, league):
    first, _, third = (play(league, ("Ann", 1, {"score": score}), "Bob", board="Delta") for score in (50, 70, 70))
    catch_up(league)
    profile, board = (read(client, url(*each)) for each in (("player", "club", "ann"), ("board", "club", "delta")))
    assert "Hat-trick" in profile.text and {url("game", "club", each.pk) for each in (first, third)} <= set(
        profile.values("a", "href")
    )
    assert "Best score 70 Ann" in board.text and "Most wins 3 Ann" in board.text and "streak 3 Ann" in board.text
    correct(league, third, is_private=True)
    for address in url("player", "club", "ann"), url("board", "club", "delta"):
        page = read(client, address)
        assert "Hat-trick" not in page.text and url("game", "club", third.pk) not in page.values("a", "href")


def test_a_title_links_to_its_season_and_a_win_to_its_event(client, league):
    event = hold_event(league, "Ann", *entrants(10), on="2020-05-01")
    roll_over(league, COMMAND_LINE, overdue_seasons(league)[0].pk)
    catch_up(league)
    page = read(client, url("player", "club", "ann"))
    assert "2019-20 Champion › Won a season." in page.text and "Event winner › Won Open." in page.text
    assert {url("event", "club", event.slug), url("ranking", "club", "season", season="2019-20")} <= set(
        page.values("a", "href")
    )


@pytest.mark.parametrize("lowest_wins", [False, True])
def test_the_best_score_is_found_by_an_index(league, lowest_wins):
    play(league, ("Ann", 1, {"score": 5}), "Bob", board="Delta")
    board = league.boards.get()
    board.lowest_wins = lowest_wins
    with CaptureQueriesContext(connection) as queries:
        assert records.best_score(board, is_cooperative=False).value == 5
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off")
        cursor.execute(f"{connection.ops.explain_query_prefix()} {queries[0]['sql']}")
        assert ("game_low_score" if lowest_wins else "game_high_score") in str(cursor.fetchall())
