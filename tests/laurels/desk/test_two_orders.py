"""Two editors each change an event's places. Neither loses a correction unless both changed the same stretch."""

import random
from itertools import permutations

import pytest

from laurels.desk.results.two_editors import merged_rows
from tests.laurels.desk.filling import fill, send, signed_in

EVENTS = "/admin/leagues/club/events/"
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
CLASH = "You both changed the same rows"


def at(**places):
    return {f"place_{NAMES.index(name)}": place for name, place in places.items()}


@pytest.fixture
def both_edit(league):
    staff = signed_in("sam", league, "staff")

    def edit(places, theirs, mine):
        league.events.all().delete()
        attendance = 60 if max(places) > len(places) else ""
        pasted = "\n".join(f"{place}. {name}" for place, name in zip(places, NAMES, strict=False))
        fill(staff, f"{EVENTS}add/", name="Open", date="2025-01-01", pasted=pasted, attendance=attendance)
        event = league.events.get()
        opened = staff.get(f"{EVENTS}{event.pk}/")
        assert fill(staff, f"{EVENTS}{event.pk}/", **theirs).status_code == 302
        told = send(staff, opened, **mine)
        assert send(staff, told).status_code == 302
        return told.text, dict(event.placings.values_list("player__name", "place"))

    return edit


@pytest.mark.parametrize(
    ("places", "theirs", "mine", "saved"),
    [
        ([1, 2, 3, 4, 4], at(Ann=2, Bob=1), at(Ed=3), {"Bob": 1, "Ann": 2, "Cy": 3, "Ed": 3, "Di": 5}),
        ([1, 2, 3, 4], at(Di=2.5), at(Bob=0.5), {"Bob": 1, "Ann": 2, "Di": 3, "Cy": 4}),
        ([1, 2, 3, 4], at(Cy="", Di=3), at(Ann=2, Bob=1), {"Bob": 1, "Ann": 2, "Di": 3, "Cy": None}),
        ([1, 2, 3], at(Ann=2, Bob=1), at(Ann="2.", Bob=1, Cy=2), {"Bob": 1, "Ann": 2, "Cy": 2}),
        (
            [1, 2, 3, 4, 4, 4],
            {"player_3": "Zed"},
            at(Ed=3),
            {"Ann": 1, "Bob": 2, "Cy": 3, "Ed": 3, "Zed": 5, "Flo": 5},
        ),
        (
            [1, 2, 3, 4],
            {"player_4": "Zed", "place_4": 2.5},
            at(Ann=2, Bob=1),
            {"Bob": 1, "Ann": 2, "Zed": 3, "Cy": 4, "Di": 5},
        ),
        (
            [1, 2, 3, 4, 5],
            {"player_5": "Zed", "place_5": 0.5, **at(Di=5, Ed=4)},
            at(Ann=2, Bob=1),
            {"Zed": 1, "Bob": 2, "Ann": 3, "Cy": 4, "Ed": 5, "Di": 6},
        ),
        (
            [1, 2, 3, 4, 5],
            {"player_0": "", "close_gaps": "on", **at(Di=5, Ed=4)},
            at(Bob=3, Cy=2),
            {"Cy": 1, "Bob": 2, "Ed": 3, "Di": 4},
        ),
        ([1, 2, 3], {"player_0": "Zed"}, at(Ann=2, Bob=1), {"Bob": 1, "Zed": 2, "Cy": 3}),
        ([1, 2, 5, 10], at(Di=6), {"player_2": ""}, {"Ann": 1, "Bob": 2, "Di": 6}),
        ([1, 2, 5, 10], at(Di=6), at(Cy=4), {"Ann": 1, "Bob": 2, "Cy": 4, "Di": 6}),
        ([1, 10, 20], at(Bob=25), {"player_3": "Yan", "place_3": 15}, {"Ann": 1, "Yan": 15, "Cy": 20, "Bob": 25}),
        ([1, 2, 17, 45], at(Ann=2, Bob=1, Di=44), at(Cy=18), {"Bob": 1, "Ann": 2, "Cy": 18, "Di": 44}),
        (
            [1, 2, 17],
            {"player_3": "Zed", "place_3": 10},
            {"player_3": "Yan", "place_3": 5},
            {"Ann": 1, "Bob": 2, "Yan": 5, "Zed": 10, "Cy": 17},
        ),
    ],
)
def test_changes_to_different_stretches_are_both_kept(both_edit, places, theirs, mine, saved):
    told, found = both_edit(places, theirs, mine)
    assert found == saved and CLASH not in told


@pytest.mark.parametrize(
    ("theirs", "mine", "named", "saved"),
    [
        (at(Ann=2, Bob=1), at(Bob=3, Cy=2), "Bob 1, Ann 2", ["Ann", "Cy", "Bob"]),
        ({"player_1": "Zed"}, {"player_1": "Yan"}, "Zed 2", ["Ann", "Yan", "Cy"]),
        ({"player_3": "Zed", "place_3": 1.5}, {"player_3": "Zed"}, "Zed 2", ["Ann", "Bob", "Cy", "Zed"]),
        ({"player_1": "Zed"}, {"player_1": "", "close_gaps": "on"}, "Zed 2", ["Ann", "Cy"]),
        ({"score_1": 12}, {"score_1": 11}, "Bob 2 (12)", ["Ann", "Bob", "Cy"]),
        ({"player_1": "", "close_gaps": "on"}, {"award_1": "Best sport"}, "Bob taken out", ["Ann", "Bob", "Cy"]),
    ],
)
def test_where_both_changed_a_row_mine_is_shown_and_theirs_is_named(both_edit, theirs, mine, named, saved):
    told, found = both_edit([1, 2, 3], theirs, mine)
    assert CLASH in told and f"They had: {named}." in told
    assert found == {name: place for place, name in enumerate(saved, 1)}


def test_where_only_some_are_listed_nobody_gets_a_place_that_neither_typed(both_edit):
    told, found = both_edit([1, 10, 20], at(Bob=19), at(Cy=12))
    assert "They had: Bob 19." in told and found == {"Ann": 1, "Bob": 10, "Cy": 12}


def test_a_new_entrant_who_follows_a_tie_to_another_place_is_pointed_out(both_edit):
    told, _found = both_edit([1, 2, 3], at(Ann=2, Bob=1), {"player_3": "Yan", "place_3": 1})
    assert "They had: Ann 2." in told


def test_guests_who_cannot_be_told_apart_are_not_merged():
    def as_rows(*names):
        return [{"player": name, "guest": "" if name else "on", "place": str(at)} for at, name in enumerate(names, 1)]

    mine = as_rows("Ann", "", "Di")
    assert merged_rows(as_rows("Ann", "", ""), mine, as_rows("Ann", "Bob", "")) == (mine, ["Ann 1", "Bob 2", "Guest 3"])


def test_teams_keep_one_place_each():
    def as_rows(*teams):
        return [{"player": f"{team}{n}", "team": team, "place": str(place)} for team, place in teams for n in (1, 2)]

    before = [("A", 1), ("B", 2), ("C", 3), ("D", 4)]
    mine, theirs = [("A", 2), ("B", 1), ("C", 3), ("D", 4)], [("Z", 1), ("A", 2), ("B", 3), ("D", 4), ("C", 5)]
    merged, clashes = merged_rows(as_rows(*before), as_rows(*mine), as_rows(*theirs))
    assert merged == as_rows(("A", 3), ("B", 2), ("C", 5), ("D", 4), ("Z", 1)) and not clashes


def test_each_may_shuffle_their_own_end_of_the_table(both_edit):
    chance = random.Random(1)
    for _ in range(6):
        cut = chance.randint(3, 5)
        ends = [list(range(1, cut + 1)), list(range(cut + 1, 9))]
        while any(end == sorted(end) for end in ends):
            ends = [chance.sample(end, len(end)) for end in ends]
        top, bottom = dict(zip(NAMES[:cut], ends[0], strict=True)), dict(zip(NAMES[cut:], ends[1], strict=True))
        told, found = both_edit(range(1, 9), *chance.sample([at(**top), at(**bottom)], 2))
        assert found == top | bottom and CLASH not in told


def test_no_tie_is_made_up_and_no_overtaking_is_lost_unsaid():
    def edited(newcomer):
        order = list(NAMES)
        for _ in range(chance.randint(1, 2)):
            row = chance.randrange(len(order) - 1)
            if (change := chance.choice(["swap", "swap", "move", "add", "drop"])) == "drop":
                del order[row]
            elif change == "add" and newcomer not in order:
                order.insert(row, newcomer)
            else:
                order.insert(row + 1 if change == "swap" else chance.randrange(len(order)), order.pop(row))
        return order

    def as_rows(order):
        return [{"player": name, "place": str(place)} for place, name in enumerate(order, 1)]

    def overtakings(order):
        pairs = permutations([name for name in order if name in NAMES and name in places], 2)
        return {(a, b) for a, b in pairs if order.index(a) < order.index(b) and NAMES.index(a) > NAMES.index(b)}

    chance = random.Random(1)
    for _ in range(2000):
        mine, theirs = edited("Yan"), edited("Zed")
        merged, clashes = merged_rows(as_rows(NAMES), as_rows(mine), as_rows(theirs))
        places = {row["player"]: float(row["place"]) for row in merged}
        assert sorted(places.values()) == list(range(1, len(places) + 1)), (mine, theirs)
        kept = overtakings(sorted(places, key=places.get))
        assert overtakings(mine) <= kept and (clashes or overtakings(theirs) <= kept), (mine, theirs)
