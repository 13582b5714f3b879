"""Whatever is in the registry reaches the pages about players, and the API."""

import pytest

from laurels.web.links import url
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.recompute import catch_up
from ratings.systems import SYSTEMS
from tests.factories import play
from tests.laurels.public.helpers import read

PLAYED = [system for system in SYSTEMS.values() if system.is_played]


def use_only(league, *systems):
    with editing(league, COMMAND_LINE) as edit:
        change_settings(edit, **{each.switch: each in systems for each in SYSTEMS.values()})
    league.refresh_from_db()


def side_by_side(client):
    return [row for row in read(client, url("head_to_head", "club", a="ann", b="bob")).rows if len(row) == 3]


@pytest.mark.parametrize("system", PLAYED, ids=lambda system: system.name)
def test_a_system_that_is_used_alone_is_shown_everywhere(client, league, system):
    use_only(league, system)
    for day in ("2025-01-01", "2025-02-01"):
        play(league, "Ann", "Bob", on=day, board="Delta")
    catch_up(league)
    label, followed = str(system.label), [str(system.label)] if system.figure else []
    home, profile = read(client, url("league", "club")), read(client, url("player", "club", "ann"))
    assert f"{label} ›" in home.text
    assert (f"{label}, latest week of play" in home.text) == bool(followed)
    assert url("ranking", "club", system.name, find="ann") + "#found" in profile.values("a", "href")
    assert (f"{label} from 1 Jan 2025 to 1 Feb 2025" in profile.values("svg", "aria-label")) == bool(followed)
    assert ["Place", "Game", *followed] in profile.rows
    assert ["Board", "Games", "Wins", *(followed if system.by_board else [])] in profile.rows
    assert (f"{label}: top ten" in read(client, url("board", "club", "delta")).text) == system.by_board
    assert [row[0] for row in side_by_side(client)] == ["", label, "Wins in their games"]
    assert list(client.get("/api/leagues/club/players/ann").json()["standings"]) == [system.name]
    latest = client.get("/api/leagues/club/players/ann/history").json()["items"][0]
    assert list(latest["changes"]) == ([system.name] if followed else [])


def test_a_system_just_switched_on_shows_no_starting_values(client, league):
    use_only(league, SYSTEMS["score"])
    play(league, "Ann", "Bob")
    catch_up(league)
    use_only(league, SYSTEMS["score"], SYSTEMS["elo"])
    assert [row[0] for row in side_by_side(client)] == ["", "Score", "Wins in their games"]
    assert ["Place", "Game", "Score"] in read(client, url("player", "club", "ann")).rows
    assert list(client.get("/api/leagues/club/players/ann/history").json()["items"][0]["changes"]) == ["score"]
    catch_up(league)
    assert ["Elo", "1528", "1472"] in side_by_side(client)
