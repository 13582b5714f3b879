import re
from contextlib import suppress

import pytest

from leagues.errors import Refused
from leagues.history.anonymising import forget
from leagues.history.erasure import Mentions
from leagues.history.log import Depended
from leagues.models import Action, Player
from leagues.names import changing, matching
from leagues.services import games
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import change_settings
from tests.factories import hold_event, make_league, play, values
from tests.leagues.history.helpers import close_seasons, correct, do, dump, figures, latest, merge, named, undo

TRACES = re.compile("quill|thistle|zephyr|zéphyr")


def anonymise(league, name):
    return forget(league, COMMAND_LINE, named(league, name))


@pytest.fixture
def tangled(db, client):
    """Zéphyrine Quill, in every place that a name can get to."""
    league = make_league(minimum_players=2, accepts_submissions=True, description="Founded by Zéphyrine Quill")
    play(league, "Zéphyrine Quill", "Bob")
    undo(league, latest(league))  # So that the history has a deleted player of the same name.
    play(league, "Z Thistledown", "Bob", note="z thistledown was late", import_key="api:z-thistledown-v-bob")
    do(league, changing.change, named(league, "Z Thistledown"), "Zéphyrine Quill")
    play(league, "Zeph Quilll", "Cy", reference="ZEPH QUILLL v Cy")
    do(league, changing.add_alias, named(league, "Zeph Quilll"), "Quillfeather")
    do(league, changing.remove_alias, named(league, "Zeph Quilll"), league.aliases.get().pk)
    merge(league, "Zeph Quilll", "Zéphyrine Quill")
    guest = play(league, "Bob", (None, 2, {"guest_name": "Quill, Zephyrine"}), ("Cy", 3, {"team": "Quillfeather & co"}))
    correct(league, guest, note="Zéphyrine\nQuill's rules")
    do(league, games.delete_games, [play(league, "Bob", "Cy", note="Ze\u0301phyrine Quill watched").pk])
    link = "https://example.org/zephyrine-quill"
    winner = ("Zéphyrine Quill", 1, {"award": "Zephyrine Quill cup"})
    hold_event(league, winner, "Bob", name="Zéphyrine Quill Open", venue="Zephyrine Quill's", link=link)
    do(league, change_settings, name="North", action=Action.IMPORT)
    league.changes.filter(action=Action.IMPORT).update(note="zephyrine_quill2025.xlsx")
    close_seasons(league)
    client.post("/leagues/club/report/", {"message": "I am Zephyrine Quill", "sender": "zephyrine.quill@example.org"})
    seats = {"player-0": "Z Thistledown", "place-0": 1, "player-1": "Bob", "place-1": 2}
    client.post("/leagues/club/submit/", {"date": "2025-01-01", **seats})
    assert league.reports.count() == 2
    league.jobs.create(result={"new": ["Zéphyrine Quill"]}, error="Zeph Quilll is listed twice.")
    return league


def test_the_name_is_in_no_table_and_no_figure_moves(tangled, django_user_model):
    tangled.uploads.create(user=django_user_model.objects.create(), name="quill.csv", content=b"", is_large=False)
    before = figures(tangled)
    stand_in = anonymise(tangled, "Zéphyrine Quill")
    assert [line for line in dump().splitlines() if TRACES.search(line)] == []
    assert figures(tangled) == before
    assert values(tangled, "season", season="2024-25") == {stand_in: 62, "Bob": 31}


def test_no_undo_brings_the_name_back(tangled):
    merged = tangled.changes.get(action=Action.MERGE)
    tangled.seasons.update(closed_at=None)
    anonymise(tangled, "Zéphyrine Quill")
    with pytest.raises(Refused, match="cannot be undone"):
        undo(tangled, latest(tangled))
    with pytest.raises(Depended, match=f"change {latest(tangled).pk} "):
        undo(tangled, merged)
    for change in list(tangled.changes.order_by("-id")):
        with suppress(Refused):
            undo(tangled, change)
    assert tangled.changes.filter(action=Action.UNDO).count() > 5
    assert not TRACES.search(dump())


def test_every_old_name_still_finds_the_player_and_no_old_address_does(tangled, client):
    player = named(tangled, "Zéphyrine Quill")
    anonymise(tangled, player.name)
    old = ["ZÉPHYRINE  QUILL", "Z Thistledown", "Zeph Quilll", "Quillfeather"]
    assert matching.find(tangled, Player, old) == {name: [player.pk] for name in old}
    for slug in ("z-thistledown", "zeph-quilll"):
        assert client.get(f"/leagues/club/players/{slug}/").status_code == 404


def test_an_anonymised_player_is_never_named_again(league):
    play(league, "Ann", "Bob")
    play(league, "Cy", "Di")
    hidden = named(league, anonymise(league, "Ann"))
    for service, name in ((changing.change, "Ann"), (changing.add_alias, "Annie")):
        with pytest.raises(Refused, match="cannot be given a name"):
            do(league, service, hidden, name)
    with pytest.raises(Refused, match="put a name"):
        merge(league, hidden.name, "Cy")
    merge(league, anonymise(league, "Cy"), hidden.name)
    assert matching.find(league, Player, ["Cy"]) == {"Cy": [hidden.pk]}


def test_other_people_keep_their_names(league):
    game = play(league, "Jo", "Jo Smith", note="Jo beat Jo Smith and Joanna")
    play(league, "Joe", "Bob")
    undo(league, merge(league, "Joe", "Jo"))
    namesake = do(league, changing.add, Player(name="Jo"), as_namesake=True)
    stand_in = forget(league, COMMAND_LINE, game.seats.get(place=1).player)
    assert league.games.get(pk=game.pk).note == f"{stand_in} beat Jo Smith and Joanna"
    assert matching.find(league, Player, ["Joe"]) == {"Joe": [named(league, "Joe").pk]}
    undo(league, undo(league, namesake))
    assert named(league, "Jo").is_anonymised is False


def test_a_name_that_is_a_number_goes_from_guest_seats_but_leaves_numbers_alone(league):
    play(league, "007", "Bob")
    game = play(league, "Bob", (None, 2, {"guest_name": "007"}), reference="007")
    stand_in = anonymise(league, "007")
    assert (league.games.get(pk=game.pk).reference, game.seats.get(place=2).guest_name) == ("007", stand_in)


def test_a_random_id_that_spells_the_name_by_chance_is_left_alone(league):
    key = "file:0123456789ada0123456789012345678"
    play(league, "Ada", "Bob", import_key=key)
    anonymise(league, "Ada")
    assert league.games.get().import_key == key


@pytest.mark.parametrize(
    ("name", "passage", "expected"),
    [
        ("Ann Lee", "ANNLEE, ann-lee and Lee, Ann", "X, X and X"),
        ("Ann Lee", "Joann Lee and Ann Leeds", "Joann Lee and Ann Leeds"),
        ("Player 1", "Player 1, Player 10", "X, Player 10"),
        ("李伟", "李伟赢了", "X赢了"),
        ("Привет", "ПРИВЕТ или privet", "X или X"),
        ("a+1 (b)", "a+1 (b) won", "X won"),
        ("A", "A game", "A game"),
    ],
)
def test_a_name_is_found_however_it_is_typed_but_not_inside_another_word(name, passage, expected):
    assert Mentions([name]).replaced(passage, "X") == expected


def test_the_name_goes_from_settings_that_were_only_previewed(league):
    play(league, "Ann Lee", "Bob")
    league.jobs.create(arguments={"typed": {"description": "Founded by Ann Lee"}})
    anonymise(league, "Ann Lee")
    assert "Ann Lee" not in str(league.jobs.get().arguments)
