"""The settings of classic Elo, the league table and the minimum of games: refused with a reason, or previewed."""

import pytest

from leagues.errors import Refused
from leagues.history.kinds import values_of
from leagues.models import League
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.recompute import catch_up
from tests.factories import make_league, play, values
from tests.laurels.seasons.helpers import submit, words

SETTINGS = "/admin/leagues/club/settings/"


@pytest.fixture
def league(db):
    return make_league(uses_classic_elo=True, uses_league_table=True)


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("classic_k", "fast", "“fast” is not a K"),
        ("classic_k", "40:30,", "“” is not a K"),
        ("classic_k", "-20", "“-20” is not a K"),
        ("classic_k", "40:30", "End with a K that has no colon"),
        ("classic_k", "40,20", "Every K but the last needs a colon"),
        ("classic_k", "0", "above 0"),
        ("classic_k", "80:30,40:10,20", "must start from 1 and rise"),
        ("classic_k", "80:0,20", "must start from 1 and rise"),
        ("classic_counts", "all", "not a valid choice"),
        ("classic_start", -1, "greater than or equal to 0"),
        ("table_points", "3,1", "Give three numbers"),
        ("table_points", "3,one,0", "“one” is not a number of points"),
        ("place_points", "5,,1", "“” is not a number of points"),
        ("minimum_games", 20_000, "less than or equal to 10000"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(league, name, typed, cause):
    before = values_of(league)
    with pytest.raises(Refused, match=cause) as refusal, editing(league, COMMAND_LINE) as edit:
        change_settings(edit, **{name: typed})
    assert refusal.value.faults[0].field == name
    assert values_of(League.objects.get()) == before


@pytest.mark.parametrize(
    ("change", "shown", "table", "value"),
    [
        ({"classic_start": "1200", "classic_k": "20"}, "Ann 1 1520 → 1210", "classic-elo", 1210),
        ({"table_points": "2,1,0"}, "Ann 1 3 → 2", "league-table", 2),
        ({"place_points": "5,3"}, "Bob 2 0 → 3", "league-table", 5),
        ({"minimum_games": "2"}, "Ann 1 → provisional", "score", 1020),
    ],
)
def test_a_change_is_previewed_and_then_saved(league, staff, change, shown, table, value):
    play(league, "Ann", "Bob")
    catch_up(league)
    preview = submit(staff, staff.get(SETTINGS), **change)
    assert shown in words(preview)
    submit(staff, preview, SETTINGS, confirm="")
    league.refresh_from_db()
    assert {name: str(getattr(league, name)) for name in change} == change
    assert values(league, table)["Ann"] == value
