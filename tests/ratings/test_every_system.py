"""What holds for each system in the registry, and so for any that is added to it."""

import pytest

from ratings.engine.recompute import catch_up
from ratings.systems import SYSTEMS
from tests.factories import make_league, play
from tests.laurels.public.helpers import read

PLAYED = [system for system in SYSTEMS.values() if system.is_played]


def league_with_only(system):
    return make_league(**{each.switch: each is system for each in SYSTEMS.values()})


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
