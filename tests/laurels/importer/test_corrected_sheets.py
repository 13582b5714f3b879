"""A corrected sheet never doubles a result, and an ordinary new one raises no question."""

import datetime as dt
import random
from dataclasses import replace

import pytest
from django.core.management import CommandError

from leagues import text
from leagues.models import League
from leagues.results.entries import game_entries
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.games import change_game
from tests.factories import entrants, hold_event, play
from tests.laurels.importer.files import event_sheet, games, places, refusal, run, stored

QUESTION = "--update | --add"
# Reference, date, winner, their score, loser, their score.
ROWS = [
    ("1", "2025-11-10", "Ada Voss", 30, "Bo Kerr", 21),
    ("2", "2025-11-17", "Di Marsh", 44, "Cy Lnut", 12),
    ("3", "2025-11-24", "Bo Kerr", 18, "Di Marsh", 9),
]
LAYOUTS = {
    "wide": ("Date,Player 1,Score 1,Player 2,Score 2", "{1},{2},{3},{4},{5}"),
    "numbered": ("Game,Date,Player 1,Score 1,Player 2,Score 2", "{0},{1},{2},{3},{4},{5}"),
    "winner and loser": ("Date,Winner,Loser", "{1},{2},{4}"),
    "long": ("Game,Date,Player,Score", "{0},{1},{2},{3}\n{0},{1},{4},{5}"),
}
CORRECTIONS = {
    "a name": ("2", "2025-11-17", "Di Marsh", 44, "Cy Lunt", 12),
    "the player": ("2", "2025-11-17", "Di Marsh", 44, "Ada Voss", 12),
    "the day": ("2", "2025-11-18", "Di Marsh", 44, "Cy Lnut", 12),
    "the year": ("2", "2024-11-17", "Di Marsh", 44, "Cy Lnut", 12),
    "the winner": ("2", "2025-11-17", "Cy Lnut", 44, "Di Marsh", 12),
    "the reference": ("12", "2025-11-17", "Di Marsh", 44, "Cy Lnut", 12),
    "a name and a score": ("2", "2025-11-17", "Di Marsh", 41, "Cy Lunt", 12),
    "the day and a score": ("2", "2025-11-18", "Di Marsh", 41, "Cy Lnut", 12),
}


def sheet(layout, rows):
    header, row = LAYOUTS[layout]
    return "\n".join([header, *(row.format(*each) for each in rows)]) + "\n"


def results(league):
    played = league.games.in_order()
    return sorted(
        (str(game.played_at.date()), *sorted(own := places(game.seats.all()), key=own.get)) for game in played
    )


def expected(rows):
    return sorted((day, winner, loser) for _, day, winner, _, loser, _ in rows)


def adds_nothing_unasked(league, content):
    before = league.games.count()
    try:
        run(league, content)
    except CommandError as error:
        assert QUESTION in str(error)
    assert league.games.count() == before


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("correction", CORRECTIONS)
def test_a_corrected_row_replaces_its_game(league, layout, correction):
    run(league, sheet(layout, ROWS))
    rows = [ROWS[0], CORRECTIONS[correction], ROWS[2]]
    adds_nothing_unasked(league, sheet(layout, rows))
    run(league, sheet(layout, rows), "--update")
    assert results(league) == expected(rows)
    assert "0 new, 0 changed, 3 unchanged" in run(league, sheet(layout, rows))


@pytest.mark.parametrize(
    ("layout", "correction"),
    [*((each, "a name") for each in LAYOUTS), *((each, "the day") for each in ("wide", "numbered", "long"))],
)
def test_so_does_the_only_row_of_a_sheet(league, layout, correction):
    run(league, sheet(layout, ROWS[1:2]))
    adds_nothing_unasked(league, sheet(layout, [CORRECTIONS[correction]]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sheet_with_every_date_corrected_is_a_question(league, layout):
    run(league, sheet(layout, ROWS))
    assert "3 results look like" in refusal(league, sheet(layout, ROWS).replace("2025", "2024"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_growing_sheet_and_next_weeks_sheet_raise_no_question(league, layout):
    run(league, sheet(layout, ROWS))
    assert "1 new" in run(league, sheet(layout, [*ROWS, ("4", "2025-11-25", "Ada Voss", 30, "Bo Kerr", 21)]))
    later = [("5", "2025-12-02", "Ada Voss", 17, "Bo Kerr", 5), ("6", "2025-12-02", "Cy Lnut", 30, "Bo Kerr", 21)]
    assert "2 new" in run(league, sheet(layout, later))
    assert "1 new" in run(league, sheet(layout, [("7", "2025-12-02", "Ada Voss", 25, "Di Marsh", 20)]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sheet_that_grows_and_is_corrected_at_random_stays_equal_to_the_league(league, layout):
    dice, rows, names = random.Random(layout), [], entrants(5)
    for week in range(14):
        if rows and week % 2:
            row = rows[dice.randrange(len(rows))]
            column = dice.choice([1, 2, 4])
            moved = str(dt.date.fromisoformat(row[1]) + dt.timedelta(days=dice.randint(1, 40)))
            row[column] = moved if column == 1 else dice.choice([name for name in names if name not in row])
            adds_nothing_unasked(league, sheet(layout, rows))
            run(league, sheet(layout, rows), "--update")
        else:
            for _ in range(dice.randint(2, 3)):
                (one, other), day = dice.sample(names, 2), dt.date(2025, 1, 1) + dt.timedelta(weeks=week)
                rows.append([str(len(rows) + 1), str(day), one, dice.randint(20, 30), other, dice.randint(0, 9)])
            run(league, sheet(layout, rows))
        assert results(league) == expected(rows)


def test_the_question_shows_both_results_and_add_keeps_both(league, data):
    first, second = (data / f"misread/corrected-name-{each}.csv" for each in ("first", "second"))
    run(league, first)
    message = refusal(league, second)
    assert "Line 3: Di Marsh beat Cy Lunt 44–12, 17 November 2025. The league has: Di Marsh beat Cy Lnut" in message
    run(league, second, "--add")
    assert "4 new" not in run(league, second) and league.games.count() == 4


def test_a_game_that_the_sheet_has_lost_is_listed(league):
    run(league, sheet("wide", ROWS))
    report = run(league, sheet("wide", [*ROWS[:2], ("", "2025-12-01", "Ed Nash", 7, "Flo Orr", 3)]))
    assert "still in the league: 1\n  Bo Kerr beat Di Marsh 18–9, 24 November 2025" in report


@pytest.mark.parametrize("options", [[], ["--add"], ["--update"]])
def test_two_sheets_that_share_a_reference_give_three_games(league, data, options):
    files = [data / f"misread/shared-reference-{each}.csv" for each in ("first", "second")]
    run(league, files[0])
    run(league, files[1], *options)
    assert games(league) == [{"Ada Voss": 1, "Bo Kerr": 2}, {"Cy Lunt": 2, "Di Marsh": 1}, {"Ed Nash": 1, "Flo Orr": 2}]
    for file in files:
        assert "0 new, 0 changed" in run(league, file, "--update")


def test_a_shared_reference_with_one_player_in_common_is_a_question(league):
    run(league, sheet("numbered", ROWS[:1]))
    other = sheet("numbered", [("1", "2025-11-10", "Ada Voss", 15, "Ed Nash", 4)])
    assert QUESTION in refusal(league, other)
    run(league, other, "--add")
    assert "1 unchanged" in run(league, other) and league.games.count() == 2


def test_a_row_put_in_above_others_renumbers_them_and_doubles_none(league):
    rows = [(number, "2025-11-10", *row[2:]) for number, row in enumerate(ROWS, 1)]
    run(league, sheet("numbered", rows))
    rows = [(1, "2025-11-10", "Ed Nash", 7, "Flo Orr", 3), *((number + 1, *rest) for number, *rest in rows)]
    assert QUESTION in refusal(league, sheet("numbered", rows))
    run(league, sheet("numbered", rows), "--update")
    assert results(league) == expected(rows)
    assert "0 new, 0 changed" in run(league, sheet("numbered", rows))


def test_a_game_given_other_players_on_the_site_does_not_make_its_row_new(league):
    run(league, sheet("numbered", ROWS[:2]))
    (pk, first), (_, second) = game_entries(league.games.in_order()).items()
    with editing(league, COMMAND_LINE) as edit:
        change_game(edit, pk, replace(first, seats=second.seats))
    assert "0 new, 1 changed" in run(league, sheet("numbered", ROWS[:2]))


@pytest.mark.parametrize(("answer", "scores"), [("--update", [9, 25]), ("--add", [0, 9, 25, 25])])
@pytest.mark.parametrize("has_the_first", [False, True])
def test_one_reference_twice_for_the_same_players_is_a_question(league, data, answer, scores, has_the_first):
    file = data / "misread/replayed-match-counted-twice.csv"
    if has_the_first:
        run(league, "\n".join(file.read_text().splitlines()[:2]))
    assert "Line 3, game 27: Ada Voss beat Bo Kerr 25–9" in refusal(league, file)
    run(league, file, answer)
    assert sorted(league.games.values_list("seats__score", flat=True)) == scores
    before = stored()
    run(league, file, *[answer] * has_the_first)
    assert stored() == before


def test_a_game_typed_in_on_the_night_is_not_doubled_by_the_sheet(league):
    play(league, "Ada Voss", "Bo Kerr", on="2025-11-10 20:15")
    assert "1 unchanged" in run(league, sheet("winner and loser", ROWS[:1]))
    assert QUESTION in refusal(league, sheet("numbered", ROWS[:1]))


FIELD = entrants(12)
SWAPPED = [FIELD[1], FIELD[0], *FIELD[2:]]


@pytest.mark.parametrize(
    ("names", "name", "day"),
    [
        (SWAPPED, "Autumn Clash 2026", "2026-10-03"),
        (SWAPPED, "Autumn Clash", "2026-10-04"),
        (SWAPPED, "The October Open", "2026-10-04"),
        (["Late Comer", *SWAPPED[1:]], "Autum Clash", "2026-10-02"),
    ],
)
def test_an_event_with_much_the_same_entrants_about_then_is_a_question(league, names, name, day):
    run(league, event_sheet(FIELD, "Autumn Clash", "2026-10-03"))
    assert "The league has: Player 01 won Autumn Clash" in refusal(league, event_sheet(names, name, day))
    run(league, event_sheet(names, name, day), "--update")
    event = league.events.get()
    assert (event.name, str(event.date), places(event.placings.all())[names[0]]) == (name, day, 1)


def test_standings_that_would_fill_an_announced_event_are_compared_too(league):
    hold_event(league, name="Autumn Clash 2026", on="2026-10-03")
    run(league, event_sheet(FIELD, "Autumn Clash", "2026-10-03"))
    assert QUESTION in refusal(league, event_sheet(SWAPPED, "Autumn Clash 2026", "2026-10-03"))


def test_next_weeks_club_night_is_no_question(league):
    run(league, event_sheet(FIELD, "Club Night", "2026-10-03"))
    assert "1 new" in run(league, event_sheet(SWAPPED, "Club Night", "2026-10-10"))


def test_keys_are_those_of_the_first_release(league):
    """The values were stored by that release, for these sheets and this secret."""
    League.objects.update(name_secret="secret")
    run(league, "date,board,player 1,score 1,player 2,score 2\n2025-03-01,Kız Kulesi,İlkay,5,O’Dell,3\n")
    run(league, "game,date,event,round,winner,loser\nİ-1,2025-03-02,Winter’s End,2,Ann,Bob\n")
    keys = [*league.games.in_order().values_list("import_key", flat=True), league.events.get().import_key]
    assert keys == [
        "file:b0f553d406b9e569b20f4ffe9af166e8",
        "file:4b0ceba29a6fb5b0bbe5b53ac2c1b4b0",
        "file:3ebc7bda9d5b956758e9a6bc5669c0fc",
    ]


def test_a_date_in_the_future_is_refused_with_its_line(league, data):
    assert "Line 3, column “Date”" in refusal(league, data / "misread/future-date.csv")


def test_a_future_date_that_is_already_stored_does_not_hold_up_its_sheet(league):
    run(league, sheet("numbered", ROWS))
    league.games.filter(reference="2").update(played_at=dt.datetime(2952, 11, 17, tzinfo=dt.UTC))
    assert "3 unchanged" in run(league, sheet("numbered", ROWS).replace("2025-11-17", "2952-11-17"))


@pytest.mark.parametrize(
    "old",
    [
        "date,winner,loser\n2025-03-01,O'Neil,Bob\n2025-03-02,Bob,O’Neil\n2025-03-03,O’Neil,O'Neil\n",
        event_sheet(["O'Neil", "O’Neil", "Bob"]),
    ],
    ids=["games", "an event"],
)
def test_an_old_file_is_unchanged_though_its_two_spellings_are_now_namesakes(league, monkeypatch, old):
    with monkeypatch.context() as first_release:
        first_release.setattr(text, "ALIKE", {})
        run(league, old)
    league.players.filter(name="O’Neil").update(key="o'neil")
    assert "0 new, 0 changed" in run(league, old)
    assert refusal(league, old.replace("2025-03", "2025-04")).count("More than one player is called") == 1
