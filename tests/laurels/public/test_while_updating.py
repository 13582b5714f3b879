"""Until the recompute, the tables name things that have gone."""

import pytest

from leagues.models import Board, Faction
from leagues.names import changing
from leagues.services import events, games
from ratings.engine.recompute import catch_up
from tests.factories import play
from tests.laurels.api.conftest import Caller
from tests.laurels.public.helpers import addresses
from tests.leagues.history.helpers import do, merge, named


def ids(results):
    return list(results.values_list("id", flat=True))


def open_events(league):
    return ids(league.events.filter(season__closed_at=None))


CHANGES = {
    "board deleted": lambda league: do(league, changing.delete, named(league, "Delta", Board)),
    "boards merged": lambda league: merge(league, "Delta", "Other 0", Board),
    "faction deleted": lambda league: do(league, changing.delete, named(league, "Imps", Faction)),
    "players merged": lambda league: merge(league, "Cy", "Ann"),
    "games deleted": lambda league: do(league, games.delete_games, ids(league.games)),
    "events deleted": lambda league: do(league, events.delete_events, open_events(league)),
    "game added": lambda league: play(league, "Di", "Bob", board="New"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_page_breaks_between_a_change_and_its_recompute(client, full, change):
    for winner in ["Ann"] * 4 + ["Cy"] * 4:
        play(full, (winner, 1, {"faction": "Imps"}), "Bob", board="Delta")
    catch_up(full)
    api = [f"{Caller(full).root}/{path}" for path in ("players/ann", "players/bob/history", "tables/championship")]
    wanted = [*addresses(full), *api]
    CHANGES[change](full)
    assert full.pending.exists()
    for address in wanted:
        assert client.get(address).status_code in (200, 302, 404), address
