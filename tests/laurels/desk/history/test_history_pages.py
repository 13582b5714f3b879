import re
from decimal import Decimal

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.generate import Size, generate
from laurels.desk.history.headlines import headlines
from leagues.models import Action
from leagues.results.entries import SeatEntry
from leagues.services import games, members
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import change_settings
from ratings.seasons.rollover import reopen, roll_over
from tests.factories import entrants, hold_event, make_league, make_user, play
from tests.leagues.history.helpers import correct, desk, do, latest, merge, named, queries_for, words


def test_an_edit_shows_who_and_only_what_differs_in_names(league, organiser):
    game = play(league, ("Ann", 1, {"faction": "Elves", "score": 9.5}), "Bob", board="Delta", on="2025-03-04")
    seats = [SeatEntry(named(league, "Bob").pk, 1), SeatEntry(named(league, "Ann").pk, 2)]
    page = words(organiser.get(desk("change", correct(league, game, seats=seats, board_id=None).pk)))
    assert "by command line" in page
    assert "Before After Board Delta – Ann 1st, Elves, score 9.5 2nd Bob 2nd 1st Its history" in page


def test_a_player_who_is_gone_is_still_named(league, organiser):
    play(league, "Anne", "Bob")
    added = latest(league)
    play(league, "Ann", "Bob")
    merge(league, "Anne", "Ann")
    assert "Anne 1st Bob 2nd" in words(organiser.get(desk("change", added.pk)))


def test_settings_members_and_seasons_read_well(league, staff):
    hold_event(league, "Ann", "Bob")
    season = league.seasons.get()
    expected = {
        do(league, change_settings, elo_k=Decimal("0.1")).pk: "Elo K 0.06 0.1",
        do(league, members.admit, make_user("kim"), "staff", action=Action.ADD).pk: "User kim Role Staff",
    }
    roll_over(league, COMMAND_LINE, season.pk)
    expected[latest(league).pk] = "reopen the season under Seasons"
    reopen(league, COMMAND_LINE, season.pk, "A late result")
    expected[latest(league).pk] = "A late result"
    for change, phrase in expected.items():
        assert phrase in words(staff.get(desk("change", change)))
    assert "Added membership kim" in words(staff.get(desk("history")))


def test_a_games_form_links_to_its_own_history(league, staff):
    game = play(league, "Ann", "Bob")
    play(league, "Cy", "Di")
    address = desk("history", kind="game", record=game.pk)
    assert address.replace("&", "&amp;") in staff.get(desk("game_edit", game.pk)).text
    page = words(staff.get(address))
    assert "Added game Ann, Bob" in page and "Cy" not in page


def test_another_leagues_history_stays_its_own(league, staff):
    game = play(other := make_league("other"), "Zed", "Yan")
    assert staff.get(desk("change", latest(other).pk)).status_code == 404
    assert staff.post(desk("change", latest(other).pk)).status_code == 404
    assert "Zed" not in staff.get(desk("history", kind="game", record=game.pk)).text
    assert "Zed" not in staff.get(desk("change", latest(league).pk, kind="game", record=game.pk)).text


def test_a_large_import_is_summed_up_and_paged(db, admin_client):
    league = generate("club", Size(games=1200, players=30, boards=3, events=0))
    assert "1,200 games, 30 players, 3 boards" in words(admin_client.get(desk("history")))
    first, last = (desk("change", latest(league).pk, kind="game", page=page) for page in (1, 60))
    assert words(admin_client.get(last)).count("Game · added") == 20
    assert queries_for(admin_client, first) == queries_for(admin_client, last)


def test_the_pages_of_a_change_have_each_record_once_and_in_order(db, admin_client):
    league = generate("club", Size(games=70, players=25, boards=3, events=0))
    pages = "".join(admin_client.get(desk("change", latest(league).pk, page=page)).text for page in range(1, 7))
    shown = [(kind, int(pk)) for kind, pk in re.findall(r"kind=(\w+)&amp;record=(\d+)", pages)]
    kinds = {"game": league.games, "player": league.players, "board": league.boards}
    assert [each for each in shown if each[0] in kinds] == [
        (kind, record.pk) for kind, records in kinds.items() for record in records.order_by("id")
    ]


def test_a_refused_undo_links_to_the_change_in_its_way(league, staff):
    game = play(league, "Ann", "Bob")
    added, deleted = latest(league), do(league, games.delete_games, [game.pk], action=Action.DELETE)
    refused = staff.post(desk("change", added.pk))
    assert (refused.status_code, desk("change", deleted.pk) in refused.text) == (409, True)
    assert f"Change {deleted.pk} is undone" in words(staff.post(desk("change", deleted.pk), follow=True))
    assert f"Change {deleted.pk} " in words(staff.get(desk("history")))
    assert "already undone" in words(staff.post(desk("change", deleted.pk)))
    assert league.games.get().pk == game.pk


def test_an_organiser_is_not_offered_someone_elses_undo(league, organiser):
    play(league, "Ann", "Bob")
    assert "Undo this change" not in organiser.get(desk("change", latest(league).pk)).text
    assert organiser.post(desk("change", latest(league).pk)).status_code == 403


def test_a_large_events_line_has_its_whole_name_and_looks_up_no_entrant(league):
    name = '"' * 150
    hold_event(league, *entrants(50), name=name)
    change = latest(league)
    with CaptureQueriesContext(connection) as queries:
        (line,) = headlines(league, [change])
    assert (line.title, line.detail, len(queries)) == ("Added event", name, 1)
