"""Sifting spares the comparison most of a large league. It must never change what the comparison finds."""

import random
from itertools import chain

import pytest

from laurels.importer import games
from laurels.importer.pipeline import Import
from leagues.files import packing
from leagues.files.findings import Options
from leagues.models import Game
from leagues.services.editing import COMMAND_LINE
from tests.factories import play
from tests.laurels.importer.files import run, treat_as_large

NAMES = ["Ann", "Anne", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit"]
COLUMNS = "game,date,round,player_1,score_1,player_2,score_2,player_3,score_3"


def any_day(chance):
    return f"2025-03-0{chance.randint(1, 5)}"


def any_row(chance):
    seats = [[name, chance.randint(1, 9)] for name in chance.sample(NAMES, chance.randint(2, 3))]
    return [chance.randint(1, 30), any_day(chance), chance.choice(["", "", 1]), seats]


def retyped(chance, row):
    reference, day, round, seats = row
    other, (name, score), *rest = chance.choice([each for each in NAMES if each not in dict(seats)]), *seats
    seats = chance.choice(
        [seats, [[other, score], *rest], [[name, score + 1], *rest], [*seats[:2], [other, 1]], seats[:2]]
    )
    return [reference + (chance.random() < 0.3), any_day(chance) if chance.random() < 0.2 else day, round, seats]


def sheet(rows, has_references):
    lines = [",".join(map(str, [*facts, *chain(*seats), "", ""][:9])) for *facts, seats in rows]
    return "\n".join(line if has_references else line.partition(",")[2] for line in [COLUMNS, *lines])


def found(league, text):
    file = Import(league, COMMAND_LINE, text.encode(), Options({"copies": "replace", "repeats": "add"}))
    plan = file.plan(league, file.contents())
    assert plan.is_complete
    return [(each.source.line, each.pk, each.state, each.is_copy) for each in plan.games], plan.dropped


@pytest.mark.parametrize("seed", range(12))
def test_a_corrected_sheet_is_paired_as_if_every_game_were_compared(league, monkeypatch, seed):
    chance, has_references = random.Random(seed), seed % 2
    rows = [any_row(chance) for _ in range(20)]
    run(league, sheet(rows[:14], has_references), "--add")
    for _reference, day, _round, seats in rows[14:]:
        play(league, *(name for name, _score in sorted(seats, key=lambda seat: -seat[1])), on=day)
    if seed % 3 == 0:  # Then there is no earlier version of the sheet, and only games of the same day count.
        league.changes.update(tally={})
    versions = [[retyped(chance, row) if chance.random() < 0.5 else row for row in rows] for _ in range(4)]
    sheets = [sheet([*version[1:], any_row(chance)], has_references) for version in versions]
    with monkeypatch.context() as patch:
        patch.setattr(games.GameComparison, "sift", lambda self, rows, ids, keys: (rows, self.load(ids)))
        expected = [found(league, text) for text in sheets]
    treat_as_large(monkeypatch)
    monkeypatch.setattr(games, "GAMES_AT_A_TIME", 3)
    monkeypatch.setattr(games, "FEW", 10)
    assert [found(league, text) for text in sheets] == expected


def test_games_that_are_like_no_row_are_not_held(league, monkeypatch):
    run(league, "game,date,winner,loser\n" + "".join(f"{n},2025-03-0{n},Ann,{NAMES[n]}\n" for n in range(1, 10)))
    held = []
    add = packing.StoredGames.add
    monkeypatch.setattr(packing.StoredGames, "add", lambda self, pk, game: (held.append(pk), add(self, pk, game)))
    others = "".join(f"{n + 1},2025-03-0{n},Jo,Kit\n" for n in range(1, 10))
    assert "corrected copy" in run(league, f"game,date,winner,loser\n{others}20,2025-03-04,Ann,Di\n", "--add")
    assert held == [Game.objects.get(reference="4", seats__player__name="Di").pk]
