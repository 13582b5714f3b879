"""Expected values are published, or worked by hand from the rules."""

import csv
from decimal import Decimal

import pytest
from django.core.management import CommandError

from tests.factories import hold_event, play, values
from tests.laurels.importer.files import run
from tests.leagues.placings.helpers import ROUNDS, open_with, order, place


def numbers(rows, *columns):
    return {row["player"]: [Decimal(row[name]) for name in columns] for row in rows}


def test_a_real_championship_gives_its_published_standings(league, data):
    run(league, data / "swiss-rounds.csv")
    rows = place(league, "--points", "scores", "--bye", "6", "--ties", "sos,extended-sos", event="Continental")
    published = list(csv.DictReader((data / "swiss-published.csv").read_text().splitlines()))
    assert list(rows[0]) == ["rank", "player", "value", "sos", "extended-sos"]
    assert len(published) == 132
    assert numbers(rows, "rank", "value", "sos", "extended-sos") == numbers(
        published, "rank", "points", "sos", "extended-sos"
    )
    assert order(league) == {row["player"]: int(row["rank"]) for row in published}


def test_every_tie_break(league):
    run(league, ROUNDS)
    ties = "sos,extended-sos,buchholz,wins,score-for,score-difference,second-score"
    rows = place(league, "--bye", "2", "--ties", ties)
    # Points ÷ rounds: Ann 3, Bob and Di 1.5, Cy and Ed 1.
    assert numbers(rows, "rank", "value", *ties.split(",")) == {
        "Ann": [1, 6, 1.5, 2, 6, 2, 26, 12, 1600],
        "Bob": [2, 3, 2, 1.5, 8, 1, 25, 10, 1300],
        "Di": [3, 3, 2, 1.5, 8, 1, 21, 2, 1050],
        "Cy": [4, 2, 1.5, 2, 3, 0, 8, -4, 500],
        "Ed": [5, 2, 1.5, 2, 3, 0, 0, -20, 100],
    }
    assert rows[0]["sos"] == "1.500000"
    assert order(league, "wins", "draws", "losses", "second_score")["Bob"] == (1, 0, 1, 1300)


def test_equals_share_a_place_and_a_bye_earns_a_win_unless_told(league):
    run(league, ROUNDS)
    assert [(row["rank"], row["player"]) for row in place(league)] == [
        ("1", "Ann"),
        *(("2", name) for name in ("Bob", "Cy", "Di", "Ed")),
    ]


def test_points_are_exact(league):
    def scoring(name, score):
        return (name, 1, {"score": score}), (f"Not {name}", 2, {"score": 0})

    open_with(league, scoring("Ann", 0.1), scoring("Ann", 0.2), scoring("Bob", 0.3))
    assert [row["rank"] for row in place(league, "--points", "scores")[:2]] == ["1", "1"]


def test_tables_of_several_draws_and_guests(league):
    open_with(league, ["Ann", "Bob", "Cy"], [("Bob", 1), ("Cy", 1)], ["Di", None])
    assert numbers(place(league, "--ties", "sos"), "value", "sos") == {
        "Ann": [3, 0.5],
        "Di": [3, 0],
        "Bob": [1, Decimal("1.333333")],
        "Cy": [1, Decimal("1.333333")],
    }


def side(names, place, team, score=None):
    return [(name, place, {"team": team, "score": score}) for name in names.split()]


def test_team_games_place_teams_with_their_substitutes(league):
    open_with(
        league,
        side("Ann Bob", 1, "Owls", 10) + side("Cy Di", 3, "1", 4),
        side("Ann Ed", 1, "Owls", 7) + side("Fay Gus", 3, "1", 5),
    )
    place(league, "--points", "scores")
    assert order(league, "place", "score") == {
        **dict.fromkeys(["Ann", "Bob", "Ed"], (1, 17)),
        **dict.fromkeys(["Fay", "Gus"], (2, 5)),
        **dict.fromkeys(["Cy", "Di"], (3, 4)),
    }
    assert (league.events.get().teams, order(league, "team")["Ed"]) == (3, "Owls")


def test_partners_who_rotate_play_for_themselves(league):
    open_with(league, side("Ann Bob", 1, "1") + side("Cy Di", 3, "2"), side("Ann Cy", 1, "1") + side("Bob Di", 3, "2"))
    place(league)
    assert (order(league), league.events.get().teams) == ({"Ann": 1, "Bob": 2, "Cy": 2, "Di": 4}, 0)


def test_the_season_table_is_current_and_choices_are_kept(db, league):
    league.scheme, league.points_table = "table", "9,6,4"
    league.save()
    run(league, ROUNDS)
    first = place(league, "--ties", "score-for", "--bye", "0")
    assert list(league.seasons.get().standings.order_by("rank").values_list("total", flat=True)[:3]) == [900, 600, 400]
    assert list(values(league, "season", season="2024-25"))[:3] == ["Ann", "Bob", "Di"]
    changes = league.changes.count()
    assert (place(league, event="open-2025"), league.changes.count()) == (first, changes)


@pytest.mark.parametrize(
    ("event", "options", "cause"),
    [
        ("Open", "--ties luck", "no tie-break “luck”"),
        ("Open", "--ties sos,sos", "only once"),
        ("Open", "--points 3,1", "such as 3,1,0"),
        ("Open", "--points 0,1,3", "no less than a draw"),
        ("Open", "--points scores", "have no scores"),
        ("Open", "--bye x", "not a number"),
        ("Open", "--bye nan", "under a million"),
        ("Open", "--bye 1e999999999", "under a million"),
        ("Opem", "", "no event “Opem”"),
        ("Cup", "", "More than one event"),
        ("cup-2025", "", "no games that count"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(league, event, options, cause):
    open_with(league, ["Ann", "Bob"])
    for day in "2024-05-01", "2025-05-01":
        play(league, "Ann", "Bob", event_id=hold_event(league, "Ann", name="Cup", on=day).pk, is_draft=True)
    changes = league.changes.count()
    with pytest.raises(CommandError, match=cause):
        place(league, *options.split(), event=event)
    assert league.changes.count() == changes
