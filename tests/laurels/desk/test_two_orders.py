"""Two editors each change an event's places. Neither loses a correction unless both changed the same stretch."""

import random
from itertools import permutations

import pytest

from laurels.desk.results.two_editors import merged_rows
from tests.laurels.desk.filling import fill, send, signed_in

EVENTS = "/admin/leagues/club/events/"
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
CLASH = "You both changed the same part of the order"


def at(**places):
    return {f"place_{NAMES.index(name)}": place for name, place in places.items()}


@pytest.fixture
def both_edit(league):
    staff = signed_in("sam", league, "staff")

    def edit(places, theirs, mine):
        league.events.all().delete()
        pasted = "\n".join(f"{place}. {name}" for place, name in zip(places, NAMES, strict=False))
        fill(staff, f"{EVENTS}add/", name="Open", date="2025-01-01", pasted=pasted)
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
        ([1, 2, 3], at(Ann=2, Bob=1), at(Ann=2, Bob=1, Cy=2), {"Bob": 1, "Ann": 2, "Cy": 2}),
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
    ],
)
def test_changes_to_different_stretches_are_both_kept(both_edit, places, theirs, mine, saved):
    told, found = both_edit(places, theirs, mine)
    assert found == saved and CLASH not in told


def test_in_the_same_stretch_mine_is_shown_and_theirs_is_named(both_edit):
    told, found = both_edit([1, 2, 3], at(Ann=2, Bob=1), at(Bob=3, Cy=2))
    assert CLASH in told and "They had: Bob 1, Ann 2." in told
    assert found == {"Ann": 1, "Cy": 2, "Bob": 3}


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
        merged, overruled = merged_rows(as_rows(NAMES), as_rows(mine), as_rows(theirs))
        places = {row["player"]: float(row["place"]) for row in merged}
        assert len(set(places.values())) == len(places), (mine, theirs)
        kept = overtakings(sorted(places, key=places.get))
        assert overtakings(mine) <= kept and (overruled or overtakings(theirs) <= kept), (mine, theirs)
