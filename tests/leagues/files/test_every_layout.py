"""One set of results, written in every layout and spelling, gives the same tables or a question."""

import csv
import datetime as dt
import io
import random
from collections import Counter

import pytest
from django.core.management import CommandError

from tests.factories import make_league
from tests.laurels.importer.files import games, run, standings, treat_as_large, xlsx

NAMES = ["Ann Lee", "Bob Ray", "Cy Fox", "Di Orr", "Søren Holm"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y"]
TITLES = [[], [["Club night"], []], [["Spring ladder", "kept by Ann"], ["Updated:", "1 May 2025"]]]


def history(chance):
    """Each game's day, and its two seats in the order that they sat, with their scores. One in four is a draw."""
    days = (dt.date(2025, 3, 13) + dt.timedelta(days) for days in range(8))
    scores = (chance.sample(range(30, 60), 2) if chance.random() < 0.75 else [44, 44] for _ in range(8))
    return [(day, list(zip(chance.sample(NAMES, 2), own, strict=True))) for day, own in zip(days, scores, strict=True)]


def place(own, other):
    return 1 if own >= other else 2


def outcome(own, other, words):
    return words[(own < other) + 2 * (own == other)]


def both_sides(seats):
    return [(*seats[0], *seats[1]), (*seats[1], *seats[0])]


def winner_first(seats):
    return sorted(seats, key=lambda seat: -seat[1])


def wide(cells):
    return lambda seats: [cells(*seats[0], *seats[1])]


def long(cells):
    return lambda seats: [cells(*side) for side in both_sides(seats)]


# Each gives a game's rows, from a player and score and the other player and score.
LAYOUTS = {
    "long, by place": long(lambda a, x, b, y: {"Game": "", "Player": a, "Place": place(x, y)}),
    "long, by score": long(lambda a, x, b, y: {"Game": "", "Name": a, "Points": x}),
    "long, by result": long(lambda a, x, b, y: {"Game": "", "Player": a, "Result": outcome(x, y, "WLD")}),
    "long, by winner": long(lambda a, x, b, y: {"Game": "", "Player": a, "Winner": "yes" * (x >= y), "Score": x}),
    "pairings": long(lambda a, x, b, y: {"Player": a, "Score": x, "Opponent": b, "Opponent score": y}),
    "numbered": wide(lambda a, x, b, y: {"Player 1": a, "Score 1": x, "Player 2": b, "Score 2": y}),
    "lettered": wide(lambda a, x, b, y: {"Player A": a, "Player B": b, "A Score": x, "B Score": y}),
    "colours": wide(lambda a, x, b, y: {"Red": a, "Blue": b, "Red points": x, "Blue points": y}),
    "scoreline": wide(lambda a, x, b, y: {"Home": a, "Score": f"{x}-{y}", "Away": b}),
    "named": wide(lambda a, x, b, y: {"Player 1": a, "Player 2": b, "Winner": outcome(x, y, [a, b, "Draw"])}),
    "chess": wide(lambda a, x, b, y: {"White": a, "Black": b, "Result": outcome(x, y, ["1-0", "0-1", "½-½"])}),
    "halves": wide(lambda a, x, b, y: {"White": a, "Black": b, "White score": outcome(x, y, ["1", "0", "½"])}),
    "winner and loser": lambda seats: wide(lambda a, x, b, y: {"Winner": a, "Loser": b, "Draw": "y" * (x == y)})(
        winner_first(seats)
    ),
    "scores by player": wide(lambda a, x, b, y: dict.fromkeys(NAMES, "") | {a: x, b: y}),
    "places by player": wide(
        lambda a, x, b, y: {f"{name} place": {a: place(x, y), b: place(y, x)}.get(name, "") for name in NAMES}
    ),
}


def decoys(seat, rank, chance):
    clock = {"Minute": chance.randrange(60), "Second": chance.randrange(60)}
    return {
        "none": {},
        "seat order": {"Seat": seat, "Position": seat},
        "clock": clock,
        "running rank": {"Rank": rank},
    }


def rows_of(played, layout, decoy, chance):
    spelling, wins = chance.choice(DATES), Counter()
    for number, (day, seats) in enumerate(played, 1):
        wins[winner_first(seats)[0][0]] += 1
        for seat, row in enumerate(LAYOUTS[layout](seats), 1):
            rank = 1 + sum(count > wins[seats[seat - 1][0]] for count in wins.values())
            row = row | ({"Game": number} if "Game" in row else {})
            yield {"Date": day.strftime(spelling)} | row | decoys(seat, rank, chance)[decoy]


def saved_somehow(rows, chance, keeps_case):
    case = str if keeps_case else chance.choice([str, str.upper, str.lower])
    table = [*chance.choice(TITLES), list(map(case, rows[0])), *(list(row.values()) for row in rows)]
    if chance.random() < 0.05:
        return xlsx(table)
    file = io.StringIO()
    csv.writer(file, delimiter=chance.choice(",;\t|")).writerows(table)
    return file.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_tables_or_a_question(db, layout, monkeypatch):
    chance = random.Random(layout)
    played = history(chance)
    expected = [{a: place(x, y) for a, x, _b, y in both_sides(seats)} for _day, seats in played]
    tables = []
    for number, decoy in enumerate(["none", "none", "clock", "seat order", "running rank"]):
        content = saved_somehow(list(rows_of(played, layout, decoy, chance)), chance, "by player" in layout)
        own = make_league(f"try-{number}")
        if number == 1:
            treat_as_large(monkeypatch)
        try:
            run(own, content)
        except CommandError as refusal:
            assert decoy in ("seat order", "running rank") and "Answer with" in str(refusal), content
            assert not own.games.exists()
        else:
            assert games(own) == expected, content
            assert [own.day_of(game.played_at) for game in own.games.in_order()] == [day for day, _seats in played]
            tables.append(standings(own, "elo"))
    assert all(table == tables[0] for table in tables)
