import pytest

from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, make_user


@pytest.fixture
def circuit(db):
    """In 2024, with 10, 6, 4, 2 for the places and the best two counting: Ann 20, Bob 16, Cat 10, Dan 4."""
    rules = {"scheme": "table", "points_table": "10, 6, 4, 2", "best_overall": 2, "best_per_faction": 2}
    league = make_league(season_start="01-01", qualifiers=2, faction_threshold=9, **rules)
    armies = {"Ann": "Elves", "Bob": "Elves", "Cat": "Orcs", "Dan": "Dwarfs"}
    for name, on, order in (
        ("Spring", "2024-03-01", "Ann Bob Cat Dan"),
        ("Summer", "2024-07-01", "Bob Cat Ann Dan"),
        ("Winter", "2024-12-01", "Ann Bob Cat Dan"),
    ):
        placings = [(player, place, {"faction": armies[player]}) for place, player in enumerate(order.split(), 1)]
        hold_event(league, *placings, name=name, on=on)
    catch_up(league)
    return league


@pytest.fixture
def staff(client, circuit):
    client.force_login(make_user("sam", circuit, "staff"))
    return client
