"""Byes, teams and further figures, through import and export."""

import io

import pytest
from django.core.management import call_command

from tests.factories import entrants, hold_event, make_league, values
from tests.laurels.importer.files import refusal, run
from tests.leagues.history.helpers import close_seasons
from tests.leagues.placings.helpers import ROUNDS, order, pairs, place

AT_OPEN = ("--set", "event=Open", "--set", "date=2025-03-01")


def sheet(rows):
    return rows.replace(" ~ ", "\n") + "\n"


def byes(league):
    return sorted(league.games.exclude(bye="").values_list("seats__player__name", "bye"))


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ BYE,0,Cy,2", [("Cy", "bye")]),
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ Cy,0,,", [("Cy", "bye")]),
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ Cy,,Di,DNS", [("Cy", "walkover")]),
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ Cy,forfeit,Di,", [("Di", "walkover")]),
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ Cy,w/o,Di,", []),
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ Cy,,Di,", []),
        (
            "White,Black,Result ~ Ann,Bob,1-0 ~ Cy,Di,-/+ ~ Ed,Fay,1-0 FF ~ Gus,Hal,-/-",
            [("Di", "walkover"), ("Ed", "walkover")],
        ),
        ("Winner,Loser,Notes ~ Ann,Bob, ~ Cy,Di,walkover ~ Ed,Fay,postponed", [("Cy", "walkover")]),
        ("Game,Player,Place ~ 1,Ann,1 ~ 1,Bob,2 ~ 2,Cy,1 ~ 2,BYE,2", [("Cy", "bye")]),
        ("Game,Player,Result ~ 1,Ann,W ~ 1,Bob,L ~ 2,Cy,bye ~ 3,Di,+ ~ 3,Ed,-", [("Cy", "bye"), ("Di", "walkover")]),
        ("Game,Player,Place,Status ~ 1,Ann,1, ~ 1,Bob,2, ~ 2,Cy,1, ~ 2,Di,2,forfeit", [("Cy", "walkover")]),
    ],
)
def test_byes_and_walkovers_of_an_event_are_kept_and_rate_nobody(league, rows, kept):
    run(league, sheet(rows), *AT_OPEN)
    assert byes(league) == kept
    assert set(values(league, "elo")) == {"Ann", "Bob"}
    assert "0 new, 0 changed" in run(league, sheet(rows), *AT_OPEN)


def exported(league, folder):
    call_command("export_results", league.slug, folder, stderr=io.StringIO())
    return {name: (folder / name).read_bytes() for name in ("games.csv", "events.csv")}


@pytest.mark.parametrize("step", [1, -1])
def test_an_export_brings_back_byes_and_placings_that_still_follow(league, tmp_path, step):
    run(league, ROUNDS)
    standings = place(league, "--points", "2,1,0.5", "--bye", "1.5", "--ties", "second-score,sos")
    files, other = exported(league, tmp_path), make_league("other")
    for content in list(files.values())[::step]:
        assert "0 new, 0 changed" in run(league, content)
        run(other, content)
    assert exported(other, tmp_path) == files
    assert all(order(other, "working").values())
    assert place(other) == standings


def test_a_closed_seasons_placings_are_exported_as_they_stand(league, tmp_path):
    run(league, ROUNDS)
    place(league)
    close_seasons(league)
    events, other = exported(league, tmp_path)["events.csv"], make_league("other")
    run(other, events)
    assert (order(other), other.events.get().game_points) == (order(league), "")
    assert "0 new, 0 changed" in run(league, events)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("Place,Player,Team ~ 1,Ann,Owls ~ 1,Bob,owls ~ 2,Cy,Bats ~ 2,Di,Bats", ""),
        ("Place,Player,Team ~ 1,Ann,Owls ~ 1,Bob,Owls ~ 3,Cy,Bats ~ 3,Di,Bats", ""),
        ("Place,Player,Team ~ 1,Ann,Owls ~ ,Bob,Owls ~ 2,Cy,Bats ~ ,Di,Bats", ""),
        ("Place,Player,Team ~ 1,Ann,Owls ~ 1,Bob,Owls ~ 2,Cy,Bats ~ 4,Di,Bats", "--teams"),
        ("Place,Player,Partner ~ 1,Ann,Bob ~ 2,Cy,Di", ""),
        ("Rank,Team,Player 1,Player 2,Points ~ 1,Owls,Ann,Bob,9 ~ 2,Bats,Cy,Di,4", ""),
        ("Place,Name ~ 1,Ann & Bob ~ 2,Cy & Di", "--answer pairs=team"),
        ("Player,Team,Points ~ Ann,Owls,9 ~ Bob,Owls,9 ~ Cy,Bats,4 ~ Di,Bats,4", "--order-by Points"),
    ],
)
def test_standings_of_teams(league, rows, options):
    if options:
        assert options.split()[0] in refusal(league, sheet(rows), *AT_OPEN)
    assert "Teams (N): 2" in run(league, sheet(rows), *AT_OPEN, *options.split())
    assert (order(league), league.events.get().teams) == ({"Ann": 1, "Bob": 1, "Cy": 2, "Di": 2}, 2)
    assert "0 new, 0 changed" in run(league, sheet(rows), *AT_OPEN, *options.split())


def test_a_team_column_of_clubs_makes_no_team_event(league):
    report = run(league, sheet("Place,Player,Team ~ 1,Ann,York ~ 2,Bob,Hull ~ 3,Cy,York ~ 4,Di,Hull"), *AT_OPEN)
    assert "“Team” is ignored" in report
    assert (league.events.get().teams, set(order(league, "team").values())) == (0, {""})


FIGURES = "Place,Player,W,D,L,Kill points,Army list ~ 1,Ann,3,0,0,2100.5,https://lists.example/1 ~ 2,Bob,1,1,1,900,-"


@pytest.mark.parametrize("options", [(), ("--order-by", "W,Kill points")])
def test_further_figures_are_read_even_where_they_decide_the_order(league, options):
    run(league, sheet(FIGURES), *AT_OPEN, *options)
    assert order(league, "wins", "draws", "losses", "second_score", "list_link") == {
        "Ann": (3, 0, 0, 2100.5, "https://lists.example/1"),
        "Bob": (1, 1, 1, 900, ""),
    }


def test_a_list_must_be_a_web_address(league):
    rows = sheet(FIGURES.replace("Army list", "List link").replace("900,-", "900,javascript:alert(1)"))
    assert "Line 3, column “List link”" in refusal(league, rows, *AT_OPEN, "--column", "list_link=List link")


def test_teams_and_figures_come_back_from_an_export(league, tmp_path):
    figures = {"wins": 2, "draws": 0, "losses": 1, "second_score": 7.5, "list_link": "https://lists.example/1?a=1,2"}
    hold_event(league, *pairs(2), ("Cy", 3, figures), name="Doubles")
    hold_event(league, *entrants(2), name="Singles", on="2025-02-01")
    files, other = exported(league, tmp_path), make_league("other")
    run(other, files["events.csv"])
    assert exported(other, tmp_path) == files
    assert list(other.events.order_by("date").values_list("teams", flat=True)) == [3, 0]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Player 1,Score 1,Player 2,Score 2 ~ Ann,2,Bob,1 ~ Cy,5,,15", "a result here, but no name"),
        ("Game,Player,Score ~ 1,Ann,2 ~ 1,Bob,1 ~ 2,Cy,5 ~ 2,,15", "a result here, but no name"),
        ("Place,Player,Kill points ~ 1,Ann,900 ~ 2,Bob,about 800 ~ 3,Cy,700", "“about 800” is not a number"),
    ],
)
def test_a_slip_is_not_taken_for_a_bye_or_for_a_column_to_ignore(league, rows, cause):
    assert cause in refusal(league, sheet(rows), *AT_OPEN)
