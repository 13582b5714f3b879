import pytest

from leagues.errors import NotAllowed, Refused
from leagues.models import Board, Faction, Player
from leagues.names import changing, matching
from leagues.services.editing import Actor
from tests.factories import hold_event, play, values
from tests.leagues.history.helpers import do, named


def test_case_and_spacing_make_no_second_player(league):
    play(league, "Ann Lee", "Bob")
    play(league, " ann  lee", "Bob")
    assert league.players.count() == 2


def test_two_players_share_a_name_only_on_purpose(league):
    do(league, changing.add, Player(name="Jo Smith"))
    with pytest.raises(Refused, match="already goes by"):
        do(league, changing.add, Player(name="jo smith"))
    do(league, changing.add, Player(name="Jo Smith"), as_namesake=True)
    assert sorted(league.players.values_list("slug", flat=True)) == ["jo-smith", "jo-smith-2"]
    with pytest.raises(Refused, match="Say which you mean"):
        play(league, "Jo Smith", "Bob")


@pytest.mark.parametrize("model", [Board, Faction])
def test_boards_and_factions_never_share_a_name(league, model):
    do(league, changing.add, model(name="Delta"))
    do(league, changing.add, model(name="Other"))
    with pytest.raises(Refused, match="already goes by"):
        do(league, changing.change, named(league, "Other", model), "DELTA", as_namesake=True)


@pytest.mark.parametrize("name", ["", " ", "BYE", "x" * 151])
def test_a_player_cannot_be_renamed_to_what_is_no_name(league, name):
    play(league, "Ann", "Bob")
    with pytest.raises(Refused) as refusal:
        do(league, changing.change, named(league, "Ann"), name)
    assert [fault.field for fault in refusal.value.faults] == ["name"]


def test_renaming_keeps_the_address_and_can_keep_the_old_name(league):
    play(league, "Ann Lee", "Bob")
    do(league, changing.change, named(league, "Ann Lee"), "Ann Hart", keep_old=True)
    play(league, "Ann Lee", "Bob")
    assert named(league, "Ann Hart").slug == "ann-lee"
    assert list(values(league, "score")) == ["Ann Hart", "Bob"]


def test_an_alias_leads_to_its_player_until_it_is_removed(league):
    play(league, "Ann", "Bob")
    ann = named(league, "Ann")
    do(league, changing.add_alias, ann, "Annie")
    assert matching.find(league, Player, ["ANNIE"]) == {"ANNIE": [ann.pk]}
    do(league, changing.remove_alias, ann, ann.aliases.get().pk)
    assert matching.find(league, Player, ["Annie"]) == {"Annie": []}


def test_someone_elses_name_cannot_be_an_alias(league):
    play(league, "Ann", "Bob")
    with pytest.raises(Refused, match="merge them"):
        do(league, changing.add_alias, named(league, "Ann"), "bob")


@pytest.mark.parametrize("enter", [play, hold_event])
def test_a_player_with_even_a_draft_is_not_deleted(league, enter):
    enter(league, "Ann", "Bob", is_draft=True)
    with pytest.raises(Refused, match="Merge or anonymise"):
        do(league, changing.delete, named(league, "Ann"))


def test_deleting_a_board_leaves_its_games_and_what_they_earned(league):
    game = play(league, "Ann", "Bob", board="Delta")
    do(league, changing.change, named(league, "Delta", Board), "Delta", difficulty=200)
    before = values(league, "pgp")
    do(league, changing.delete, named(league, "Delta", Board))
    assert league.games.get(pk=game.pk).board is None
    assert values(league, "pgp") == before == {"Ann": 727, "Bob": 505}


def test_deleting_a_faction_leaves_its_seats_and_placings(league):
    game = play(league, ("Ann", 1, {"faction": "Elves"}), "Bob")
    event = hold_event(league, ("Ann", 1, {"faction": "Elves"}), "Bob")
    do(league, changing.delete, named(league, "Elves", Faction))
    assert [each.faction for each in (*game.seats.all(), *event.placings.all())] == [None] * 4


def test_organisers_do_not_manage_people(league):
    play(league, "Ann", "Bob")
    with pytest.raises(NotAllowed):
        do(league, changing.change, named(league, "Ann"), "Anne", actor=Actor("mo"))
