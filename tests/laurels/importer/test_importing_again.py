import threading
from dataclasses import replace

import pytest
from django.db import connection

from laurels.importer.pipeline import Import
from leagues.files.findings import Options
from leagues.results.entries import game_entries
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from leagues.services.games import change_game
from tests.factories import entrants, make_user, play, values
from tests.laurels.importer.files import event_sheet, games, places, refusal, run, stored

LONG = "game,date,player,place\n1,2025-03-15,Ann,1\n1,2025-03-15,Bob,2\n"
WIDE = "date,player 1,score 1,player 2,score 2\n2025-03-15,Ann,5,Bob,3\n"
EVENT = event_sheet(entrants(20))
ANN_WINS, BOB_WINS = {"Ann": 1, "Bob": 2}, {"Ann": 2, "Bob": 1}


def correct(league, **fields):
    ((pk, game),) = game_entries(league.games.all()).items()
    with editing(league, COMMAND_LINE) as edit:
        change_game(edit, pk, replace(game, **fields))


@pytest.mark.parametrize("sheet", [LONG, WIDE, EVENT], ids=["long", "wide", "event"])
def test_the_same_file_twice_changes_nothing(league, sheet):
    run(league, sheet)
    before = stored()
    assert "0 new, 0 changed, 1 unchanged" in run(league, sheet.upper())
    assert stored() == before


def test_an_event_uploaded_twice_fills_one_of_the_best_four(league):
    run(league, EVENT)
    run(league, EVENT)
    assert values(league, "season")["Player 01"] == 80


def test_two_identical_rows_are_two_games_and_a_third_is_new(league):
    row = WIDE.splitlines(keepends=True)[1]
    run(league, WIDE + row)
    assert "1 new, 0 changed, 2 unchanged" in run(league, WIDE + row + row)


def test_a_difference_is_shown_and_applied_only_when_asked(league):
    run(league, LONG)
    swapped = LONG.replace("Ann,1", "Ann,3")
    assert "Ann: place 1 → 2" in run(league, swapped)
    assert games(league) == [ANN_WINS]
    run(league, swapped, "--update")
    assert values(league, "score") == {"Bob": 1020, "Ann": 980}


def test_an_update_leaves_what_the_file_has_no_column_for(league):
    run(league, LONG)
    correct(league, note="Close", turns=30)
    run(league, LONG.replace("Ann,1", "Ann,3"), "--update")
    assert (league.games.get().note, league.games.get().turns, games(league)) == ("Close", 30, [BOB_WINS])


@pytest.mark.parametrize("sheet", [LONG, WIDE], ids=["long", "wide"])
def test_correcting_a_game_on_the_site_does_not_make_its_old_row_new(league, sheet):
    run(league, sheet)
    correct(league, played_at=league.games.get().played_at.replace(day=20))
    assert "0 new, 1 changed" in run(league, sheet)
    assert league.games.get().played_at.day == 20


def test_every_sheet_has_a_game_one(league):
    run(league, LONG)
    run(league, LONG.replace("15", "22").replace("Bob", "Cy"))
    assert league.games.count() == 2


def test_a_game_entered_by_hand_is_not_entered_again(league):
    play(league, "Ann", "Bob", on="2025-03-15")
    assert "1 unchanged" in run(league, "date,winner,loser\n2025-03-15,Ann,Bob\n")


@pytest.mark.parametrize(
    ("sheet", "corrected"),
    [
        (LONG, LONG.replace("-15", "-16")),
        (WIDE, WIDE.replace("Bob,3", "Bob,8")),
        (EVENT, EVENT.replace("-15", "-16")),
        (EVENT, EVENT.replace("Open", "Spring Open")),
    ],
    ids=["a game's day", "a score", "an event's date", "an event's name"],
)
@pytest.mark.parametrize(("answer", "count"), [("--update", 1), ("--add", 2)])
def test_a_corrected_copy_is_a_question_replace_or_add(league, sheet, corrected, answer, count):
    run(league, sheet)
    assert "--update | --add" in refusal(league, corrected)
    run(league, corrected, answer)
    assert "1 unchanged" in run(league, corrected)
    assert league.games.count() + league.events.count() == count


def test_an_update_corrects_an_events_placings(league):
    run(league, event_sheet(["Ann", "Bob"]))
    run(league, event_sheet(["Bob", "Ann", "Cy"]), "--update")
    assert places(league.events.get().placings.all()) == {"Bob": 1, "Ann": 2, "Cy": 3}


def test_an_organiser_cannot_update_someone_elses_result(league):
    run(league, LONG)
    actor = actor_for(make_user("olive", league), league)
    report = Import(league, actor, LONG.replace("Ann,1", "Ann,3").encode(), Options({"changes": "update"})).run()
    assert "Someone else entered game 1" in report.problems[0].message
    assert games(league) == [ANN_WINS]


def test_an_import_is_one_change_and_its_keys_hold_no_names(league):
    run(league, "event,date,winner,loser\nOpen,2025-03-15,Zyx,Bob\nOpen,2025-03-15,Bob,Zyx\n")
    assert league.changes.filter(action="import").count() == 1
    assert not league.games.filter(import_key__icontains="zyx").exists()


def test_four_imports_of_one_file_at_once_add_it_once(transactional_db, league):
    start, added = threading.Barrier(4), []

    def confirm():
        start.wait()
        added.append(Import(league, COMMAND_LINE, WIDE.encode(), Options({"copies": "add"})).run().counts["new"])
        connection.close()

    threads = [threading.Thread(target=confirm) for _ in range(4)]
    for step in "start", "join":
        for thread in threads:
            getattr(thread, step)()
    assert (sorted(added), games(league)) == ([0, 0, 0, 1], [ANN_WINS])
