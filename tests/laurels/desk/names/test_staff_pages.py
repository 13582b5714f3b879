import pytest

from laurels.jobs.tasks import run_job
from leagues.models import Board, Player
from leagues.names import changing, matching
from leagues.services.editing import COMMAND_LINE
from ratings.seasons.rollover import reopen, roll_over
from tests.factories import entrants, hold_event, make_league, play, values
from tests.leagues.history.helpers import desk, do, dump, named, queries_for, words


def test_a_list_is_searched_by_name_or_alias_whatever_the_accents(league, staff):
    play(league, "Jérôme", "Bob")
    do(league, changing.add_alias, named(league, "Bob"), "Bobby Tables")
    assert "Jérôme 1 game" in words(staff.get(desk("players", q="jerome")))
    found = words(staff.get(desk("players", q="tables")))
    assert "Bob also Bobby Tables" in found and "Jérôme" not in found


@pytest.mark.parametrize("name", ["players", "boards", "factions", "player_duplicates", "history", "home"])
def test_a_pages_queries_do_not_grow_with_the_league(league, staff, name):
    def grow(numbers):
        for number in numbers:
            pair = (f"Jon Smith {number}", 1, {"faction": f"Faction {number}"}), f"John Smith {number}"
            hold_event(league, *pair)
            play(league, *pair, board=f"Board {number}")
        return queries_for(staff, desk(name))

    assert grow(range(2)) == grow(range(2, 12))


def test_a_long_list_is_paged(league, staff):
    do(league, matching.add_all, [Player(name=f"Player {number:02}") for number in range(60)])
    second = words(staff.get(desk("players", page=2)))
    assert "Player 50" in second and "Player 49" not in second


@pytest.mark.parametrize("query", ["q=%00", "page=-1&sort=x", "page=99999999999999999999", "kind=game&record=1e99"])
def test_nonsense_in_an_address_gives_a_page(league, staff, query):
    play(league, "Ann", "Bob")
    pages = [desk(name) for name in ("players", "player_duplicates", "history", "queue")]
    for page in [*pages, desk("change", league.changes.last().pk)]:
        assert staff.get(f"{page}?{query}&who=%00&action=x").status_code == 200


def test_a_namesake_is_added_once_staff_say_that_it_is_someone_else(league, staff):
    play(league, "Jo Smith", "Bob")
    assert "different person with the same name" in words(staff.post(desk("player_add"), {"name": "Jo Smith"}))
    staff.post(desk("player_add"), {"name": "Jo Smith", "as_namesake": "on"})
    assert league.players.filter(name="Jo Smith").count() == 2


def test_turning_a_board_round_puts_right_the_places_from_scores(league, staff):
    play(league, ("Ann", 1, {"score": 90}), ("Bob", 2, {"score": 70}), board="Golf", places_from="scores")
    address = desk("board_edit", named(league, "Golf", Board).pk)
    assert "less than or equal to 1000" in words(staff.post(address, {"name": "Golf", "difficulty": 1001}))
    staff.post(address, {"name": "Golf", "difficulty": 100, "lowest_wins": "on"})
    assert values(league, "score") == {"Bob": 1020, "Ann": 980}


def test_aliases_are_added_and_removed_but_only_the_records_own(league, staff):
    play(league, "Ann", "Bob")
    ann, bob = (desk("player_edit", named(league, name).pk) for name in ("Ann", "Bob"))
    assert "Annie Remove" in words(staff.post(ann, {"alias-name": "Annie"}, follow=True))
    staff.post(bob, {"remove": league.aliases.get().pk})
    staff.post(ann, {"remove": league.aliases.get().pk})
    assert not league.aliases.exists()


def test_duplicates_are_offered_unless_they_have_met(league, staff):
    play(league, "John Smith", "Joan Smith")
    play(league, "John Smith", "Bob")
    play(league, "Jhon Smith", "Bob")
    page = words(staff.get(desk("player_duplicates")))
    assert "John Smith 2 games Jhon Smith 1 game Merge" in page
    assert "John Smith 2 games Joan Smith 1 game They have met" in page


def test_a_merge_is_shown_first_and_then_the_old_address_redirects(league, staff, client):
    play(league, "Ann", "Bob")
    play(league, "Anne", "Bob")
    address = desk("player_merge", named(league, "Anne").pk, into="ann")
    assert "Merge Anne into Ann?" in words(staff.get(address))
    assert league.players.count() == 3
    staff.post(address)
    assert client.get("/leagues/club/players/anne/").url == "/leagues/club/players/ann/"
    assert "Merged Anne into Ann" in words(staff.get(desk("history")))


def test_a_merge_with_an_opponent_or_a_stranger_is_refused_on_the_page(league, staff):
    game = play(league, "Ann", "Bob")
    play(other := make_league("other"), "Zed", "Yan")
    ann = named(league, "Ann").pk
    assert f"both played in game {game.pk}" in words(staff.post(desk("player_merge", ann, into="Bob")))
    stranger = f"Zed #{named(other, 'Zed').pk}"
    assert "is not in this league" in words(staff.post(desk("player_merge", ann, into=stranger)))
    assert staff.get(desk("player_edit", named(other, "Zed").pk)).status_code == 404


def test_a_huge_change_goes_to_the_worker(league, staff, monkeypatch):
    monkeypatch.setattr("laurels.desk.waiting.MOST_RECORDS_AT_ONCE", 0)
    play(league, "Ann", "Bob", board="Delta")
    waiting = staff.post(desk("board_delete", league.boards.get().pk)).url
    assert "moves on by itself" in words(staff.get(waiting))
    run_job(league.jobs.get().pk)
    assert "Deleted." in words(staff.get(waiting, follow=True))
    assert (league.boards.count(), league.games.count()) == (0, 1)


def test_anonymising_shows_what_it_will_reword_and_needs_a_tick(league, staff):
    play(league, "Quill", "Bob", note="Well played, Quill")
    pk = named(league, "Quill").pk
    assert f"Well played, Anonymous {pk}" in words(staff.post(desk("player_anonymise", pk)))
    assert "quill" in dump()
    assert f"is now Anonymous {pk}" in words(staff.post(desk("player_anonymise", pk), {"sure": "on"}, follow=True))
    assert "quill" not in dump()


def test_a_merge_that_asks_for_a_reopening_goes_through_after_one(league, staff):
    hold_event(league, "Ann", *entrants(9))
    season = hold_event(league, "Anne", *entrants(9), on="2025-02-01").season_id
    roll_over(league, COMMAND_LINE, season)
    address = desk("player_merge", named(league, "Anne").pk, into="Ann")
    assert "Reopen it under Seasons" in words(staff.post(address))
    reopen(league, COMMAND_LINE, season, "Ann is Anne")
    staff.post(address)
    for page in (desk("season_edit", season), desk("rollover", season), desk("seasons")):
        assert staff.get(page).status_code == 200
    roll_over(league, COMMAND_LINE, season)
    assert values(league, "season", season="2024-25")["Ann"] == 140
    assert "Rolled over season 2024-25" in words(staff.get(desk("history")))
