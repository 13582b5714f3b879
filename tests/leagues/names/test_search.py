from leagues.names.search import likeliest, matches
from tests.factories import play


def test_a_word_that_starts_so_beats_any_number_of_names_that_only_hold_it(league):
    play(league, "Aileen", "Colleen", "Kathleen", "Zoe Lee", "Leeroy")
    assert [match.name for match in matches(league, "player", "lee", 3)] == ["Leeroy", "Zoe Lee", "Aileen"]


def test_visitors_find_only_public_names_and_only_once_they_type(league):
    play(league, "Ann", "Bob")
    play(league, "Anna", "Bob", is_draft=True)
    assert [match.name for match in matches(league, "player", "an", 8)] == ["Ann"]
    assert matches(league, "player", "", 8) == []
    assert [match.name for match in likeliest(league, league.players.all(), "an", 8)] == ["Ann", "Anna"]
    assert [match.name for match in likeliest(league, league.players.all(), "", 2)] == ["Ann", "Anna"]
