"""What holds for each system in the registry, and so for any that is added to it."""

import random

import pytest

from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.systems import SYSTEMS
from ratings.tables import Choice
from tests.factories import entrants, make_league, play
from tests.laurels.public.helpers import read

PLAYED = [system for system in SYSTEMS.values() if system.is_played]


def league_with_only(system, **settings):
    return make_league(**{each.switch: each is system for each in SYSTEMS.values()}, **settings)


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_it_says_how_it_works(client, db, system):
    league_with_only(system)
    html = client.get("/leagues/club/how-ranking-works/").text
    assert "<p>" in html.partition(f'id="{system.name}"')[2].partition("</section>")[0]


@pytest.mark.parametrize("system", PLAYED, ids=lambda system: system.name)
def test_what_if_foretells_the_change_that_the_game_then_explains(client, db, system):
    league = league_with_only(system)
    play(league, "Bob", "Ann")
    catch_up(league)
    rows = read(client, "/leagues/club/what-if/?a=ann&b=bob").rows
    foretold = next(row[1] for row in rows if row[0] == "1st")
    game = play(league, "Ann", "Bob", on="2025-02-01")
    catch_up(league)
    page = client.get(f"/leagues/club/games/{game.pk}/").text
    assert f"Why {foretold}?" in page
    assert '<ol class="steps">' in page


@pytest.mark.parametrize("minimum", [0, 3])
@pytest.mark.parametrize("system", PLAYED, ids=lambda system: system.name)
def test_a_profile_and_a_download_agree_with_the_table(db, system, minimum):
    league, chance = league_with_only(system, minimum_games=minimum), random.Random(minimum)
    for _ in range(20):
        play(league, *chance.sample(entrants(14), 2))
    catch_up(league)
    ratings, choice = Ratings(league), Choice(season=league.seasons.get() if system.by_season else None)
    ranking = system.rank(ratings, choice)
    rows = [[line.rank, line.name, *(each.value(line) for each in system.columns)] for line in ranking.lines()]
    assert len(rows) > 10
    assert [list(row) for row in system.sheet(ratings, choice, ranking)] == [system.header, *rows]
    for player in league.players.all():
        own, ranked = system.line_of(ratings, choice, player)
        assert [own.rank, own.name, *(each.value(own) for each in system.columns)] in rows
        assert ranked == sum(row[0] is not None for row in rows)
