import pytest

from leagues import text
from leagues.history.anonymising import forget
from leagues.models import Player
from leagues.names import matching
from leagues.services.editing import COMMAND_LINE
from tests.factories import play
from tests.laurels.importer.files import games, run


@pytest.mark.parametrize(
    "spellings",
    [
        ["İlkay Işık", "ilkay ışık", "İLKAY IŞIK", "ILKAY IŞIK", "İlkay Işık".lower(), "I\u0307lkay Is\u0327ık"],
        ["Nia O'Dell", "Nia O’Dell", "NIA O‘DELL", "Nia OʼDell", "Nia O`Dell", "Nia O´Dell", "Nia O＇Dell"],
    ],
)
def test_case_and_apostrophes_never_split_a_name(spellings):
    assert len({text.name_key(name) for name in spellings}) == 1


@pytest.mark.parametrize(("one", "other"), [("Işık", "Isik"), ("Jérôme", "Jerome"), ("O'Dell", "ODell"), ("Í", "I")])
def test_accents_and_spelling_still_count(one, other):
    assert text.name_key(one) != text.name_key(other)


def test_a_sheet_typed_on_several_keyboards_has_two_players(league, data):
    run(league, data / "misread" / "turkish-case.csv")
    assert games(league) == [{"İlkay Işık": 1, "Nia O'Dell": 2}] * 3


def test_anonymising_finds_the_other_spellings(league):
    game = play(league, "İlkay O'Dell", "Bob", note="Won by İLKAY O’DELL, or ılkay oʼdell.")
    player = league.players.get(name="İlkay O'Dell")
    stand_in = forget(league, COMMAND_LINE, player)
    game.refresh_from_db()
    assert game.note == f"Won by {stand_in}, or {stand_in}."
    assert matching.find(league, Player, ["ilkay o’dell"]) == {"ilkay o’dell": [player.pk]}
