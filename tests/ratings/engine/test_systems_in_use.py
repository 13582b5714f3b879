"""Only the systems in use are replayed, and nobody can tell."""

import io
from decimal import Decimal

import pytest
from django.core.management import call_command

from leagues.services.league import change_settings
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up, rebuild
from ratings.previews import rating_differences
from ratings.systems import SYSTEMS
from tests.factories import make_league, play, values
from tests.laurels.public.helpers import addresses, body, fill
from tests.leagues.history.helpers import do

NAMES = ["score", "h-rating", "championship", "elo", "pgp"]


def use_only(league, *names):
    do(league, lambda edit: change_settings(edit, **{SYSTEMS[name].switch: name in names for name in NAMES}))
    league.refresh_from_db()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("score", {"score", "h-rating"}),
        ("h-rating", {"h-rating"}),
        ("championship", {"championship", "score", "h-rating"}),
        ("elo", {"elo"}),
        ("pgp", {"pgp"}),
    ],
)
def test_pages_are_the_same_whether_or_not_the_hidden_systems_are_stored(client, db, monkeypatch, name, expected):
    league = fill(make_league())
    use_only(league, name)
    pages = [address for address in addresses(league) if "report" not in address and "propose" not in address]
    pages += ["/api/leagues/club/players/ann", "/api/leagues/club/players/ann/history"]
    with_all_stored, stepped = [body(client.get(address)) for address in pages], set()
    for system in SYSTEMS.values():
        monkeypatch.setattr(system, "step", noting(system, stepped))
    rebuild(league)
    assert stepped == expected - {"championship"}
    assert set(league.tables.systems.split()) == expected
    assert [body(client.get(address)) for address in pages] == with_all_stored


def noting(system, stepped):
    step = system.step
    return lambda batch: (stepped.add(system.name), step(batch))


def test_a_system_switched_on_has_every_game_and_setting_that_it_missed(client, league):
    play(league, "Ann", "Bob")
    catch_up(league)
    use_only(league, "score")
    assert list(differences(league)) == []
    play(league, "Cy", "Di", on="2025-02-01")
    do(league, lambda edit: change_settings(edit, elo_k=Decimal("0.1")))
    catch_up(league)
    assert list(differences(league)) == []

    use_only(league, "score", "elo")
    assert "1020" in client.get("/leagues/club/rankings/score/").text
    for address in ("rankings/elo/", "players/ann/", f"games/{league.games.first().pk}/", "what-if/?a=ann&b=bob", ""):
        response = client.get(f"/leagues/club/{address}")
        assert (response.status_code, "1500" in response.text) == (200, False), address
    assert values(league, "elo") == {"Ann": 1547, "Cy": 1547, "Bob": 1453, "Di": 1453}


def printed(*arguments):
    output = io.StringIO()
    call_command("standings", "club", *arguments, stdout=output)
    return output.getvalue()


def test_the_command_still_prints_a_table_that_is_switched_off(db):
    league = fill(make_league())
    asked = [(name, *more) for name in NAMES for more in ((), ("--as-of", "2024-06-02"))]
    asked += [("elo", "--board", "Delta"), ("score", "--board", "Delta", "--as-of", "2024-06-01")]
    in_use = [printed(*arguments) for arguments in asked]
    assert all("Ann" in table for table in in_use)
    use_only(league)
    rebuild(league)
    assert [printed(*arguments) for arguments in asked] == in_use


def test_a_setting_is_previewed_for_a_system_that_is_switched_off(db):
    league = make_league(uses_elo=False)
    play(league, "Ann", "Bob")
    catch_up(league)
    (winner, _) = rating_differences(league, {"elo_k": Decimal("0.1")})["elo"].top
    assert (winner.before.total, winner.after.total) == (152820, 154700)
