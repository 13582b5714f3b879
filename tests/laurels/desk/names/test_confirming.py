"""A name's own form, merging, deleting, anonymising and undoing act on what their pages showed."""

import pytest

from laurels.hosting.backup.automatic import backups_folder
from laurels.hosting.backup.taking import back_up
from laurels.models import Job
from leagues.history.anonymising import forget
from leagues.models import Board, PlacesFrom, Player
from leagues.names import changing
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import play
from tests.laurels.desk.filling import signed_in
from tests.laurels.seasons.helpers import Fields, run_jobs, words

DESK = "/admin/leagues/club/"


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


@pytest.fixture(params=["at once", "in the worker"])
def confirm(request, staff, monkeypatch):
    """Sends a page's main form, and gives the page that it ends on."""
    if request.param == "in the worker":
        monkeypatch.setattr("laurels.desk.waiting.MOST_RECORDS_AT_ONCE", -1)

    def send(page, **typed):
        fields = {name: value for name, value in (Fields(page).values | typed).items() if "alias" not in name}
        answer = staff.post(page.wsgi_request.get_full_path(), fields)
        run_jobs()
        return staff.get(answer.url, follow=True) if answer.status_code == 302 else answer

    return send


def at(model, name, page=""):
    return f"{DESK}{model._meta.model_name}s/{model.objects.get(name=name).pk}/{page}"


def colleague_edits(league, model, name, /, **fields):
    with editing(league, COMMAND_LINE) as edit:
        changing.change(edit, model.objects.get(name=name), **{"name": name, **fields})


def scored_game(league):
    seats = [("Ann", 1, {"score": 9}), ("Bob", 2, {"score": 4})]
    return play(league, *seats, board="Delta", places_from=PlacesFrom.SCORES)


def winners(league):
    return [game.seats.get(place=1).player.name for game in league.games.all()]


def test_renaming_a_board_keeps_a_colleagues_direction_and_difficulty(league, staff, confirm):
    scored_game(league)
    form = staff.get(at(Board, "Delta"))
    colleague_edits(league, Board, "Delta", lowest_wins=True, difficulty=120)
    confirm(form, name="Estuary")
    assert list(league.boards.values_list("name", "lowest_wins", "difficulty")) == [("Estuary", True, 120)]
    assert winners(league) == ["Bob"]


def test_a_new_direction_keeps_a_colleagues_name_and_reaches_every_batch(league, staff, confirm, monkeypatch):
    monkeypatch.setattr("leagues.progress.BATCH", 2)
    for _game in range(3):
        scored_game(league)
    form = staff.get(at(Board, "Delta"))
    colleague_edits(league, Board, "Delta", name="Estuary")
    assert "Saved." in words(confirm(form, lowest_wins="on"))
    assert (league.boards.get().name, winners(league)) == ("Estuary", ["Bob"] * 3)


def test_a_new_direction_for_many_games_and_its_undo_are_the_workers_job(league, staff, monkeypatch):
    monkeypatch.setattr("laurels.desk.waiting.MOST_RECORDS_AT_ONCE", 2)
    scored_game(league)
    staff.post(at(Board, "Delta"), {"name": "Delta", "difficulty": 100, "lowest_wins": "on"})
    turned = league.changes.latest("id")
    for _game in range(2):
        scored_game(league)
    staff.post(at(Board, "Delta"), {"name": "Delta", "difficulty": 100})
    staff.post(f"{DESK}history/{turned.pk}/")
    assert (league.boards.get().lowest_wins, league.jobs.count()) == (True, 2)


def test_two_new_names_for_one_player_are_a_question(league, staff, confirm):
    play(league, "Ann", "Bob")
    form = staff.get(at(Player, "Ann"))
    colleague_edits(league, Player, "Ann", name="Anne")
    again = confirm(form, name="Annie")
    assert "Name: was Ann, is now Anne." in words(again)
    assert league.players.filter(name="Anne").exists()
    confirm(again)
    assert league.players.filter(name="Annie").exists()


@pytest.mark.parametrize(
    ("meanwhile", "difference"),
    [
        (lambda league: play(league, "Cat", "Bob", board="Detla"), "Results of Detla: was 1 game, is now 2 games."),
        (lambda league: colleague_edits(league, Board, "Delta", lowest_wins=True), "lowest score wins: was no"),
        (lambda league: colleague_edits(league, Board, "Detla", difficulty=50), "Difficulty: was 100, is now 50."),
    ],
)
def test_a_merge_is_shown_again(league, staff, confirm, meanwhile, difference):
    for board in ("Delta", "Detla"):
        play(league, "Ann", "Bob", board=board)
    page = staff.get(at(Board, "Detla", "merge/?into=Delta"))
    meanwhile(league)
    again = confirm(page)
    assert difference in words(again)
    assert league.boards.count() == 2
    confirm(again)
    assert league.boards.get().name == "Delta"


def test_a_merge_does_not_go_to_whoever_has_taken_the_name(league, staff, confirm):
    play(league, "Anne", "Bob")
    play(league, "Ann", "Cat")
    play(league, "Dan", "Cat")
    page = staff.get(at(Player, "Anne", "merge/?into=Ann"))
    colleague_edits(league, Player, "Ann", name="Ann Lee")
    colleague_edits(league, Player, "Dan", name="Ann")
    assert "The one to keep: changed." in words(confirm(page))
    assert league.players.count() == 5


def test_other_games_do_not_hold_a_merge_up_and_a_second_click_is_told(league, staff, confirm):
    play(league, "Anne", "Bob")
    play(league, "Ann", "Cat")
    page = staff.get(at(Player, "Anne", "merge/?into=Ann"))
    play(league, "Ann", "Bob")
    assert "Merged." in words(confirm(page))
    assert "already been merged or deleted" in words(confirm(page))


def test_a_board_that_has_come_into_use_is_not_deleted_as_unused(league, staff, confirm):
    staff.post(f"{DESK}boards/add/", {"name": "Delta", "difficulty": 100})
    page = staff.get(at(Board, "Delta", "delete/"))
    scored_game(league)
    again = confirm(page)
    assert "was no results, is now 1 game." in words(again)
    assert league.games.get().board
    confirm(again)
    assert not league.boards.exists()


@pytest.mark.parametrize("page", ["delete/", "merge/?into=Other"])
def test_the_worker_checks_again_and_leads_back_to_the_confirmation(league, staff, monkeypatch, page):
    monkeypatch.setattr("laurels.desk.waiting.MOST_RECORDS_AT_ONCE", 0)
    scored_game(league)
    play(league, "Ann", "Bob", board="Other")
    address = at(Board, "Delta", page)
    waiting = staff.post(address, Fields(staff.get(address)).values)
    scored_game(league)
    run_jobs()
    assert staff.get(waiting.url).url == address
    assert league.boards.count() == 2


@pytest.mark.parametrize(
    ("meanwhile", "difference"),
    [
        (lambda league: colleague_edits(league, Player, "Ann Lee", name="Ann Day"), "Names that go: changed."),
        (lambda league: play(league, "Bob", "Cat", note="Taught by Ann Lee"), "Text that is reworded: changed."),
    ],
)
def test_anonymising_is_shown_again(league, staff, confirm, meanwhile, difference):
    play(league, "Ann Lee", "Bob")
    page = staff.get(at(Player, "Ann Lee", "anonymise/"))
    meanwhile(league)
    again = confirm(page, sure="on")
    assert difference in words(again)
    assert not league.players.filter(is_anonymised=True).exists()
    play(league, "Bob", "Cat")
    assert "The player is now Anonymous" in words(confirm(again, sure="on"))


def test_no_job_keeps_an_anonymised_name(league, staff, confirm):
    play(league, "Ann Lea", "Bob")
    play(league, "Ann Lee", "Cat")
    confirm(staff.get(at(Player, "Ann Lea", "merge/?into=Ann+Lee")))
    confirm(staff.get(at(Player, "Ann Lee")), name="Ann Day")
    forget(league, COMMAND_LINE, league.players.get(name="Ann Day"))
    assert "Ann" not in str(list(Job.objects.values()))
    assert not league.players.filter(name__contains="Ann").exists()


def test_an_undo_is_shown_again_when_it_would_reach_a_new_game(league, staff, confirm):
    scored_game(league)
    colleague_edits(league, Board, "Delta", lowest_wins=True)
    page = staff.get(f"{DESK}history/{league.changes.latest('id').pk}/")
    assert "Games on Delta that are placed again by their scores: 1" in words(page)
    scored_game(league)
    again = confirm(page)
    assert "was 1, is now 2." in words(again)
    assert league.boards.get().lowest_wins
    play(league, "Cat", "Dan")
    confirm(again)
    assert not league.boards.get().lowest_wins


@pytest.mark.django_db(transaction=True)
def test_anonymising_names_the_automatic_backups_that_hold_the_name(league, staff, settings, tmp_path):
    settings.DATA = tmp_path
    backups_folder().mkdir()
    back_up(backups_folder() / "earlier.jsonl.gz")
    play(league, "Ann Lee", "Bob")
    back_up(backups_folder() / "later.jsonl.gz")
    shown = words(staff.get(at(Player, "Ann Lee", "anonymise/")))
    assert ("earlier.jsonl.gz" in shown, "later.jsonl.gz" in shown, str(tmp_path) in shown) == (False, True, False)
