"""The sums on a game's page lead to the change that is stored."""

import datetime as dt
import random
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

import pytest
from django.core.management import call_command

from leagues.models import League
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.stats.explain import explain
from tests.factories import entrants, make_league, play
from tests.laurels.public.games.arithmetic import check, workings_on
from tests.ratings.by_the_rules import rounded


def stored_changes(league):
    """{(game, player's slug, system, whether on the board): (before, after)}. H is counted up from the places."""
    ratings, changes = Ratings(league), {}
    for player in league.players.all():
        career, won, lost = ratings.career(player.pk), defaultdict(Fraction), defaultdict(Fraction)
        for seat in (dict(zip(career.dtype.names, row, strict=True)) for row in career.tolist()):
            changes[seat["game"], player.slug, "pgp", False] = seat["pgp_before"], seat["pgp"]
            for board in {0, seat["board"]}:
                for system, counts in (("score", seat["scored"]), ("elo", seat["rated"])):
                    field = f"board_{system}" if board else system
                    if counts:
                        changes[seat["game"], player.slug, system, board > 0] = seat[f"{field}_before"], seat[field]
                if seat["scored"]:
                    share = Fraction(seat["place"] == 1, seat["winners"])
                    won[board] += share * (seat["size"] - 1)
                    lost[board] += 1 - share
                    h = rounded(100 * won[board] / (won[board] + lost[board]), 2)
                    changes[seat["game"], player.slug, "h-rating", board > 0] = None, h
    return changes


@pytest.mark.django_db
def test_every_seat_in_formula_one_is_explained(data):
    call_command("create_league", "f1")
    call_command("import_results", "f1", str(data / "f1-games.csv"))
    league = League.objects.get()
    ratings, stored, slugs = Ratings(league), stored_changes(league), dict(league.players.values_list("id", "slug"))
    assert len(stored) == 17_907 * 7
    for game in league.games.all():
        names = [
            slugs[seat.player_id]
            for seat in sorted(game.seats.all(), key=lambda seat: (seat.place or 999, seat.player_id))
        ]
        explained = explain(ratings, game, names)
        for seat, slug in enumerate(names):
            for system, scope, _, working in explained.parts(seat):
                check(system.name, working.steps, *stored.pop((game.pk, slug, system.name, scope == "board")))
    assert stored == {}


def play_at_random(league, chance):
    size, turns = chance.randint(2, 7), chance.choice([None, 1, 7, 50, 333])
    has_teams, seats = size > 2 and chance.random() < 0.2, []
    for number, name in enumerate(chance.sample([*entrants(7), None, None], size)):
        place = 1 + number % 2 if has_teams else chance.choice([1, 1, 2, 3, 4, None]) if number else 1
        fields = {
            "team": f"Side {place}" if has_teams else "",
            "status": chance.choice(["finished"] * 12 + ["eliminated", "surrendered", "left"]),
            "turns_submitted": chance.choice([None, None, chance.randint(0, turns or 50)]),
        }
        seats.append((name, place, fields))
    chance.shuffle(seats)
    on, board = f"2025-{chance.randint(1, 12):02}-01", chance.choice([None, "Delta", "Fjord"])
    play(league, *seats, on=on, board=board, turns=turns, difficulty=chance.choice([None, 35, 120, 1000]))


SETTINGS = [
    {},
    {"elo_k": Decimal("0.333"), "points_per_turn": Decimal("1.25"), "old_games_date": dt.date(2025, 6, 1)},
    {"elo_k": Decimal(1), "points_per_turn": Decimal(100), "amnesty_date": dt.date(2025, 4, 1)},
]


@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_the_page_of_any_game_adds_up(client, db, seed):
    league, chance = make_league(time_zone="Pacific/Auckland", **SETTINGS[seed]), random.Random(seed)
    for _ in range(40):
        play_at_random(league, chance)
    catch_up(league)
    stored = stored_changes(league)
    assert len(stored) > 500
    for game in league.games.all():
        for key, steps in workings_on(client.get(f"/leagues/club/games/{game.pk}/").text).items():
            check(key[1], steps, *stored.pop((game.pk, *key)))
    assert stored == {}
