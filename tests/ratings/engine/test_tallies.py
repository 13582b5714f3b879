import datetime as dt
import random
from collections import Counter
from fractions import Fraction

import pytest

from leagues.models import Board, Faction, Player
from leagues.names import matching
from leagues.results.entries import GameEntry, SeatEntry
from leagues.services.games import add_games
from ratings.engine.check import differences
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.engine.tallies import UNTALLIED_GAMES
from ratings.stats import win_rates
from tests.factories import make_league
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct, do


def made_up(league, count):
    """With guests, teams, ties, and games that have no board."""
    rng, start = random.Random(1), dt.datetime(2024, 1, 1, tzinfo=dt.UTC)
    for model, many in ((Player, 6), (Board, 2), (Faction, 3)):
        do(league, matching.add_all, [model(name=f"N{number}") for number in range(many)])
    players, boards, factions = (
        sorted(model.objects.values_list("id", flat=True)) for model in (Player, Board, Faction)
    )
    for number in range(count):
        seated = rng.sample([*players, None], rng.choice([2, 4, 7]))
        has_teams = len(seated) == 4 and rng.random() < 0.5
        seats = [
            SeatEntry(
                player,
                1 + row // 2 * 2 if has_teams else 1 if row == 1 and rng.random() < 0.2 else row + 1,
                faction_id=rng.choice([*factions, None]),
                team="AB"[row // 2] if has_teams else "",
            )
            for row, player in enumerate(seated)
        ]
        yield GameEntry(
            start + dt.timedelta(hours=13 * number), seats, has_time=True, board_id=rng.choice([*boards, None])
        )


def test_win_rates_activity_and_rivals_are_exact_after_corrections(client, db, monkeypatch):
    monkeypatch.setattr("ratings.engine.tallies.AT_A_TIME", 100)
    monkeypatch.setattr("ratings.engine.seats.SEATS_IN_A_SHARE", 500)
    monkeypatch.setattr("ratings.engine.spool.BYTES_IN_MEMORY", 100)
    league = make_league(time_zone="Pacific/Auckland")
    do(league, add_games, list(made_up(league, 450)))
    catch_up(league)
    for row, change in ((440, {"board_id": None}), (20, {"is_private": True})):
        correct(league, league.games.in_order()[row], **change)
        catch_up(league)
    assert not list(differences(league))

    ratings, faction, player = Ratings(league), league.factions.first(), league.players.get(name="N0")
    games, wins, par, months, met = 0, 0, Fraction(), Counter(), Counter()
    for game in league.games.counted().prefetch_related("seats__player"):
        seats = game.seats.all()
        winners = sum(seat.place == 1 for seat in seats) % len(seats)  # None in a draw.
        own = [seat for seat in seats if seat.faction_id == faction.pk]
        games, par = games + len(own), par + len(own) * Fraction(winners, len(seats))
        wins += sum(seat.place == 1 for seat in own if winners)
        months[league.day_of(game.played_at).replace(day=1)] += bool(own)
        for mine in (seat for seat in seats if seat.player == player):
            for other in seats:
                if other.player and other != mine and not (mine.team and mine.team == other.team):
                    met[other.player.name, (other.place > mine.place) - (other.place < mine.place)] += 1
                    met[other.player.name] += 1
    rate = win_rates.of_factions(ratings)[faction.pk]
    assert (rate.games, rate.wins, rate.par) == (games, wins, pytest.approx(float(100 * par / games)))
    assert win_rates.activity_of(ratings, faction).games == months
    assert player.seats.count() > 250
    rows = read(client, "/leagues/club/players/n0/").rows
    for name in ("N1", "N2", "N3", "N4", "N5"):
        assert [name, str(met[name]), str(met[name, 1]), str(met[name, -1])] in rows


def test_a_rival_can_come_first_by_early_and_late_games_together(client, league, monkeypatch):
    monkeypatch.setattr("laurels.public.profile.RIVALS", 2)
    do(league, matching.add_all, [Player(name=name) for name in ("Ann", "Bob", "Cy", "Dan", "Eve", "Fay")])
    ids, start = dict(league.players.values_list("name", "id")), dt.datetime(2024, 1, 1, tzinfo=dt.UTC)
    early, late = ["Cy"] * 3 + ["Bob"] * (UNTALLIED_GAMES - 3), ["Dan"] * 3 + ["Eve"] * 2 + ["Cy", "Fay"]
    games = [
        GameEntry(start + dt.timedelta(days=number), [SeatEntry(ids["Ann"], 1), SeatEntry(ids[name], 2)], has_time=True)
        for number, name in enumerate(early + late)
    ]
    do(league, add_games, games)
    catch_up(league)
    rows = read(client, "/leagues/club/players/ann/").rows
    rivals = rows[rows.index(["Player", "Met", "Ahead", "Behind"]) + 1 :]
    assert [row[:2] for row in rivals] == [["Bob", str(UNTALLIED_GAMES - 3)], ["Cy", "4"]]
