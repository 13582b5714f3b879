"""An import logs its games in brief, and the history still knows each as it came in."""

import pytest

from leagues.history.anonymising import forget
from leagues.history.log import Depended, Steps
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE
from tests.laurels.importer.files import run
from tests.leagues.history.helpers import correct, desk, do, dump, everything, latest, merge, named, undo, words

SHEET = """game,date,board,player,score,game_note
1,2025-03-01,Delta,Ann,31,Brief was late
1,2025-03-01,Delta,Bob,12,
2,2025-03-02,Delta,Brief,44,
2,2025-03-02,Delta,Bob,45,
3,2025-03-03,Delta,Cy,7,
3,2025-03-03,Delta,Ann,5,
4,2025-03-04,Delta,Ann,2,
4,2025-03-04,Delta,Bob,1,
"""


@pytest.fixture
def imported(league):
    run(league, SHEET)
    return latest(league)


def as_logged(change):
    steps = Steps(change, "game")
    return {step.pk: step.after for step in steps.of(steps.added)}


def test_a_game_takes_a_few_bytes_of_history(imported):
    assert [len(item.after) < 50 for item in imported.items.filter(kind="game")] == [True] * 4


def test_the_games_are_known_as_they_came_in_whatever_follows(league, imported, admin_client):
    at_first, page = game_entries(league.games.all()), words(admin_client.get(desk("change", imported.pk, kind="game")))
    first, second, *_ = league.games.in_order()
    correct(league, first, note="Corrected once")
    correct(league, first, note="Corrected twice")
    undo(league, do(league, games.delete_games, [second.pk]))
    do(league, games.delete_games, [second.pk])
    merge(league, "Cy", "Bob")

    assert as_logged(imported) == at_first
    later = words(admin_client.get(desk("change", imported.pk, kind="game")))
    assert "Brief was late" in page and "Brief was late" in later and "Corrected" not in later


def test_an_import_is_undone_only_once_its_games_are_as_it_left_them(league, imported):
    whole = everything(league)
    correction = correct(league, league.games.in_order()[1], note="Corrected")
    with pytest.raises(Depended) as refusal:
        undo(league, imported)
    assert refusal.value.later == correction

    undo(league, correction)
    undone = undo(league, imported)
    assert not league.games.exists()
    assert as_logged(imported) == whole["games"]
    undo(league, undone)
    assert everything(league) == whole


def test_anonymising_reaches_an_imported_game(league, imported):
    stand_in = forget(league, COMMAND_LINE, named(league, "Brief"))

    assert as_logged(imported)[league.games.in_order()[0].pk].note == f"{stand_in} was late"
    assert "brief was late" not in dump()
