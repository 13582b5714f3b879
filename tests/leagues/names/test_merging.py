import pytest

from leagues.errors import Refused, SeasonClosed
from leagues.models import Board, Faction, Player
from leagues.names import changing, matching
from ratings.engine.check import differences
from tests.factories import hold_event, make_league, play, values
from tests.leagues.history.helpers import close_seasons, do, everything, merge, named, season_lines, undo


@pytest.fixture
def circuit(db):
    return make_league(scheme="table", points_table="10,6,4", season_start="01-01")


def test_merged_results_are_those_of_one_player(league):
    other = make_league("other")
    for each, name in ((league, "Anne"), (other, "Ann")):
        play(each, "Ann", "Bob", on="2025-01-01")
        play(each, "Bob", name, on="2025-01-02")
    merge(league, "Anne", "Ann")
    assert values(league, "score") == values(other, "score") == {"Bob": 1001, "Ann": 999}
    assert not list(differences(league))


def test_merging_two_who_met_is_refused_naming_the_game(league):
    game = play(league, "Ann", "Anne", on="2025-03-04", board="Delta", is_private=True)
    with pytest.raises(Refused, match=rf"game {game.pk} \(4 Mar 2025, Delta\)"):
        merge(league, "Anne", "Ann")


def test_merging_two_who_met_at_an_event_is_refused_naming_it(league):
    hold_event(league, "Ann", "Anne", name="Spring Open")
    with pytest.raises(Refused, match="Spring Open"):
        merge(league, "Anne", "Ann")


def test_old_names_ids_and_addresses_follow_a_chain_of_merges(league):
    for name in "ABC":
        play(league, name, "Zed")
    first = named(league, "C")
    merge(league, "C", "B")
    merge(league, "B", "A")
    kept = named(league, "A")
    assert matching.find(league, Player, ["b", "c"]) == {"b": [kept.pk], "c": [kept.pk]}
    assert kept.aliases.get(slug="c").uid == first.uid


def test_a_board_merge_keeps_each_games_difficulty_and_places(league):
    golf = [("Ann", 1, {"score": 90}), ("Bob", 2, {"score": 70})]
    moved = play(league, *golf, board="Golff", places_from="scores")
    play(league, "Ann", "Bob", board="Golff", difficulty=50)
    play(league, "Cy", "Di", board="Golf")
    do(league, changing.change, named(league, "Golf", Board), "Golf", difficulty=300, lowest_wins=True)
    before = values(league, "pgp")
    merge(league, "Golff", "Golf", Board)
    assert values(league, "pgp") == before
    for lowest_wins in (False, True):
        do(league, changing.change, named(league, "Golf", Board), "Golf", lowest_wins=lowest_wins)
        assert moved.seats.get(place=1).player.name == "Ann"
    assert len(values(league, "score", board="Golf")) == 4


def test_a_rename_reaches_a_closed_season(circuit):
    hold_event(circuit, "Ann", "Bob")
    close_seasons(circuit)
    do(circuit, changing.change, named(circuit, "Ann"), "Anne")
    assert values(circuit, "season", season="2025") == {"Anne": 10, "Bob": 6}


def test_a_merge_that_would_change_closed_totals_asks_for_a_reopening(circuit):
    hold_event(circuit, "Ann", "Bob")
    hold_event(circuit, "Anne", "Bob", on="2025-02-01")
    close_seasons(circuit)
    before = everything(circuit)
    with pytest.raises(SeasonClosed, match=r"season 2025.*Reopen"):
        merge(circuit, "Anne", "Ann")
    assert everything(circuit) == before


def test_a_merge_carries_closed_lines_over_unchanged_and_back(circuit):
    hold_event(circuit, ("Anne", 1, {"faction": "Elves"}), "Bob", on="2024-05-01")
    hold_event(circuit, "Bob", "Ann", on="2025-05-01")
    close_seasons(circuit)
    circuit.seasons.update(points_table="1")  # So that working the lines out again would show.
    before = everything(circuit)
    change = merge(circuit, "Anne", "Ann")
    assert values(circuit, "season", season="2024") == {"Ann": 10, "Bob": 6}
    assert values(circuit, "season", season="2024", faction="Elves") == {"Ann": 10}
    merged = everything(circuit)
    undone = undo(circuit, change)
    assert everything(circuit) == before
    undo(circuit, undone)
    assert everything(circuit) == merged


def test_a_merge_is_not_undone_once_its_joint_total_is_a_record(circuit):
    hold_event(circuit, "Ann", "Bob")
    hold_event(circuit, "Anne", "Bob", on="2025-02-01")
    change = merge(circuit, "Anne", "Ann")
    close_seasons(circuit)
    with pytest.raises(SeasonClosed, match="Reopen"):
        undo(circuit, change)


def test_factions_merge_in_a_closed_season_only_if_one_has_a_table(circuit):
    hold_event(circuit, ("Ann", 1, {"faction": "Elfs"}), ("Bob", 2, {"faction": "Orcs"}))
    play(circuit, ("Ann", 1, {"faction": "Elves"}), "Bob")
    close_seasons(circuit)
    lines = season_lines(circuit)
    with pytest.raises(SeasonClosed):
        merge(circuit, "Elfs", "Orcs", Faction)
    with pytest.raises(SeasonClosed):
        do(circuit, changing.delete, named(circuit, "Orcs", Faction))
    assert season_lines(circuit) == lines
    merge(circuit, "Elfs", "Elves", Faction)
    assert values(circuit, "season", season="2025", faction="Elves") == {"Ann": 10}
