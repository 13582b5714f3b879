"""Games that signed-in players log, confirm and dispute."""

import datetime as dt
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from laurels.accounts.players import delete_account
from laurels.public.accounts.logging import LogForm
from laurels.reports import new_games
from leagues.history.anonymising import forget
from leagues.models import Player
from leagues.names import changing
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import change_settings
from tests.factories import make_league, play, values
from tests.laurels.accounts.players import answer, choice, link, log, player_client, publish_by, typed
from tests.leagues.history.helpers import correct, do, latest, merge, named, undo

ME, QUEUE = "/leagues/club/me/", "/admin/leagues/club/reports/"


@pytest.fixture
def ann(league):
    publish_by(league, "confirmation")
    return player_client(league, "Ann")


@pytest.fixture
def bob(league):
    return player_client(league, "Bob")


def queued(league):
    return [report.game_id for report in league.reports.for_organisers(league)]


def published(league):
    return league.games.public().count()


def added(league, name):
    do(league, changing.add, player := Player(name=name), as_namesake=True)
    return player


def days_later(monkeypatch, days):
    then = timezone.now() + dt.timedelta(days=days)
    monkeypatch.setattr(timezone, "now", lambda: then)


def test_one_logs_the_other_confirms_and_no_organiser_is_involved(league, ann, bob):
    assert "Waiting for Bob" in log(ann, league, "Ann", "Bob", board="Delta", score_0=9, score_1=4).text
    assert (published(league), queued(league), league.boards.count()) == (0, [], 0)
    shown = bob.get(ME).text
    assert all(words in shown for words in ("Waiting for you", "Delta", ">9<", "Logged by Ann"))

    answer(bob, league.games.get(), "confirm")

    assert list(values(league, "elo")) == ["Ann", "Bob"] and league.games.get().board.name == "Delta"
    assert list(league.changes.order_by("-id").values_list("who", "action")[:2]) == [("Bob", "confirm"), ("Ann", "add")]
    assert "Waiting for you" not in bob.get(ME).text


@pytest.mark.parametrize(("way", "outcome"), [("trust", (1, 0)), ("confirmation", (0, 0)), ("organiser", (0, 1))])
def test_the_league_chooses_what_publishes_a_game(league, ann, bob, way, outcome):
    publish_by(league, way)
    log(ann, league, "Ann", "Bob")
    assert (published(league), len(queued(league))) == outcome
    answer(bob, league.games.get(), "confirm")
    assert published(league) == (way != "organiser")


def test_logging_is_one_link_for_everyone_and_only_where_it_is_on(league, client, bob):
    assert "Log a game" not in client.get("/leagues/club/").text
    assert log(bob, league, "Bob", "Ann").status_code == 404
    publish_by(league, "trust")
    pages = [each.get("/leagues/club/") for each in (bob, client)]
    assert pages[0].content == pages[1].content and 'href="/leagues/club/log/"' in pages[0].text
    assert client.get("/leagues/club/log/").url == "/sign-in/?next=/leagues/club/log/"
    assert all("no-store" in bob.get(path)["Cache-Control"] for path in (ME, "/leagues/club/log/", "/account/"))


def test_a_player_logs_only_games_that_they_sat_in(league, ann, bob):
    play(league, "Bob", "Cy")
    for fields in ({}, {"player-2": "Ann", "place-2": 3, "guest-2": "on", "show": "on"}):
        assert "only games that you played in" in log(ann, league, "Bob", "Cy", **fields).text
    strangers = player_client(make_league("other"), "Bob", "other-bob"), player_client(league, "Cy", is_approved=False)
    assert [log(each, league, "Bob", "Cy").status_code for each in strangers] == [403, 403]
    assert league.games.count() == 1


def test_only_another_side_confirms(league, ann, bob):
    cy, _di, ed = (player_client(league, name) for name in ("Cy", "Di", "Ed"))
    teams = {f"team-{row}": team for row, team in enumerate("aabb")}
    log(ann, league, "Ann", "Bob", "Cy", "Di", show="on", **teams)
    game = league.games.get()
    for client in (ann, bob, ed):
        answer(client, game, "confirm")
    assert published(league) == 0 and "Logged by" not in ed.get(ME).text
    answer(cy, game, "confirm")
    assert published(league) == 1


def test_a_co_operative_game_is_confirmed_by_anyone_else_who_played_and_a_solo_one_by_an_organiser(league, ann, bob):
    log(ann, league, "Ann", "Bob", cooperative="lost", minutes=45, location="The Hall")
    assert "Lost together · 45 minutes · The Hall" in bob.get(ME).text
    assert "is there already" in log(bob, league, "Ann", "Bob", cooperative="won").text and published(league) == 0
    log(bob, league, "Bob", "Ann", cooperative="lost", minutes=45, location="The Hall")
    assert league.games.public().get().cooperative == "lost"
    log(ann, league, "Ann", cooperative="won")
    assert queued(league) == [league.games.latest("pk").pk]


def test_a_season_that_has_closed_meanwhile_takes_no_confirmation(league, ann, bob):
    do(league, change_settings, season_ladders=True)
    log(ann, league, "Ann", "Bob")
    league.seasons.update(closed_at=timezone.now())
    assert "closed" in answer(bob, league.games.get(), "confirm").text and published(league) == 0
    assert "closed" in log(ann, league, "Bob", "Ann").text
    answer(ann, league.games.get(), "withdraw")
    assert not league.games.exists()


def test_a_merge_does_not_let_the_logger_confirm_their_own_game(league, ann, bob):
    log(ann, league, "Ann", "Bob")
    merge(league, "Ann", added(league, "Ann Lee").name)
    answer(ann, league.games.get(), "confirm")
    assert published(league) == 0
    answer(bob, league.games.get(), "confirm")
    assert list(values(league, "elo")) == ["Ann Lee", "Bob"]


def test_a_confirmation_confirms_only_what_was_shown(league, ann, bob):
    log(ann, league, "Ann", "Bob")
    shown = league.games.get()
    merge(league, "Ann", added(league, "Zed").name)
    assert "has changed since you saw it" in answer(bob, shown, "confirm").text
    assert published(league) == 0


def test_a_game_that_was_imported_while_it_waited_is_not_counted_again(league, ann, bob):
    log(ann, league, "Ann", "Bob")
    logged = league.games.get()
    play(league, "Ann", "Bob", on=str(league.today()))
    assert "counts already" in answer(bob, logged, "confirm").text
    assert "counts already" in log(bob, league, "Ann", "Bob").text
    assert published(league) == 1


def test_players_cannot_publish_what_an_organiser_has_taken_down(league, ann, bob):
    log(ann, league, "Ann", "Bob")
    answer(bob, game := league.games.get(), "confirm")
    entry = game_entries(league.games.all())[game.pk]
    entry.is_draft = True
    do(league, games.change_game, game.pk, entry)
    answer(bob, league.games.get(), "confirm")
    answer(ann, league.games.get(), "withdraw")
    assert league.games.get().is_draft


def test_a_weeks_silence_sends_the_game_to_the_organisers(league, ann, bob, organiser, monkeypatch):
    log(ann, league, "Ann", "Bob")
    days_later(monkeypatch, 6.9)
    assert "Nothing is waiting" in organiser.get(QUEUE).text
    days_later(monkeypatch, 0.2)
    page = organiser.get(QUEUE)
    assert "Unconfirmed game" in page.text and "Logged by Ann" in page.text
    organiser.post(f"{QUEUE}{league.reports.get().pk}/", {"accept": "", "basis": page.context["cards"][0].basis()})
    assert (published(league), queued(league)) == (1, [])
    assert "can no longer be disputed" in answer(bob, league.games.get(), "dispute").text


@pytest.mark.parametrize("way", ["trust", "confirmation"])
def test_a_dispute_sends_the_game_to_the_organisers_and_can_be_undone(league, ann, bob, staff, way):
    publish_by(league, way)
    log(ann, league, "Ann", "Bob")
    before = published(league), queued(league)
    answer(bob, league.games.get(), "dispute", reason="I won <b>that</b>")
    dispute = latest(league)
    answer(bob, league.games.get(), "confirm")
    assert (published(league), queued(league)) == (0, [league.games.get().pk])
    assert "Bob disputes it. <q>I won &lt;b&gt;that" in staff.get(QUEUE).text
    assert "Disputed game" in staff.get("/admin/leagues/club/history/").text
    assert "I won" in staff.get(f"/admin/leagues/club/history/{dispute.pk}/").text
    undo(league, dispute)
    assert (published(league), queued(league)) == before


def test_confirming_withdrawing_and_logging_can_each_be_undone(league, ann, bob):
    log(ann, league, "Ann", "Bob", board="Delta")
    logging = latest(league)
    answer(bob, league.games.get(), "confirm")
    undo(league, latest(league))
    assert values(league, "elo") == {} and "Waiting for you" in bob.get(ME).text and not league.boards.exists()
    answer(bob, league.games.get(), "withdraw")
    answer(ann, league.games.get(), "withdraw")
    assert not league.games.exists() and latest(league).who == "Ann"
    undo(league, latest(league))
    assert "Waiting for you" in bob.get(ME).text
    undo(league, logging)
    assert not league.games.exists() and "Logged by" not in bob.get(ME).text


def test_two_players_who_log_the_same_game_make_one_and_a_rematch_is_another(league, ann, bob):
    log(ann, league, "Ann", "Bob", board="Delta")
    assert "yours confirms it" in log(bob, league, "Ann", "Bob", board="Delta").text
    assert (league.games.count(), published(league)) == (1, 1)
    asked = log(bob, league, "Ann", "Bob", board="Delta")
    log(bob, league, "Ann", "Bob", board="Delta", **choice(asked, "same"))
    assert league.games.count() == 1
    log(bob, league, "Ann", "Bob", board="Delta", **choice(asked, "another"))
    log(ann, league, "Ann", "Bob", board="Delta")
    assert (league.games.count(), published(league)) == (2, 2)


def test_a_game_on_a_new_board_is_matched_by_that_boards_name_in_any_case(league, ann, bob):
    log(ann, league, "Ann", "Bob", board="Hive")
    asked = log(ann, league, "Ann", "Bob", board="Brass")
    log(ann, league, "Ann", "Bob", board="Brass", **choice(asked, "another"))
    asked = log(bob, league, "Bob", "Ann", board="brass")
    assert "Brass" in asked.text.split("is there already")[1].split("<")[0]
    assert "yours confirms it" in log(bob, league, "Ann", "Bob", board="brass").text
    assert [game.board.name for game in league.games.public()] == ["Brass"]


@pytest.mark.parametrize("way", ["trust", "organiser"])
def test_the_second_to_log_a_game_is_asked_where_nothing_waits_for_them(league, ann, bob, way):
    publish_by(league, way)
    log(ann, league, "Ann", "Bob")
    assert "is there already" in log(bob, league, "Ann", "Bob").text and league.games.count() == 1


OTHERWISE = {
    "winner": (["Bob", "Ann"], {}),
    "scores": (["Ann", "Bob"], {"score_0": 9, "score_1": 5}),
    "a draw": (["Bob", "Ann"], {"place_1": 1}),
    "a third player": (["Ann", "Bob", "Cy"], {}),
    "no board": (["Bob", "Ann"], {"board": ""}),
}


@pytest.mark.parametrize("way", ["trust", "confirmation", "organiser"])
def test_two_players_who_disagree_make_one_game_for_the_organisers_to_decide(league, ann, bob, organiser, way):
    publish_by(league, way)
    play(league, "Cy", "Di", board="Delta")
    log(ann, league, "Ann", "Bob", board="Delta", score_0=9, score_1=4)
    for names, fields in OTHERWISE.values():
        asked = log(bob, league, *names, **{"board": "Delta", **fields})
        assert "is there already: 1st Ann 9, 2nd Bob 4 (Delta" in asked.text
    log(bob, league, "Bob", "Ann", **choice(asked, "wrong"))
    assert (league.games.count(), published(league), len(queued(league))) == (2, 1, 1)
    assert "Bob disputes it. <q>Logged it as: 1st Bob, 2nd Ann" in organiser.get(QUEUE).text
    # The logger can neither make the dispute go away, nor add the game a second time unasked.
    answer(ann, league.games.latest("pk"), "withdraw")
    assert "is there already" in log(ann, league, "Bob", "Ann").text and len(queued(league)) == 1


@pytest.mark.parametrize("way", ["trust", "confirmation", "organiser"])
def test_a_game_logged_again_the_next_morning_is_asked_about(league, ann, bob, clock, way):
    publish_by(league, way)
    clock("2025-03-01 21:00")
    log(ann, league, "Ann", "Bob")
    clock("2025-03-02 08:00")
    log(bob, league, "Ann", "Bob", **choice(log(bob, league, "Ann", "Bob"), "same"))
    assert (league.games.count(), published(league)) == (1, way != "organiser")


def test_nobody_is_asked_about_another_board_a_hidden_game_or_one_that_they_vouched_for(league, ann, bob):
    today = str(league.today())
    play(league, "Ann", "Bob", on=today, board="Other")
    play(league, "Ann", "Bob", on=today, board="Delta", is_private=True)
    play(league, "Ann", "Bob", on=today, board="Delta", is_draft=True)
    log(ann, league, "Ann", "Bob", board="Delta")
    answer(bob, league.games.latest("pk"), "confirm")
    for score in (1, 2):
        assert "Your game is logged" in log(bob, league, "Bob", "Ann", board="Delta", score_0=score).text


def test_disagreeing_with_an_organisers_game_reports_a_mistake(league, ann, bob):
    publish_by(league, "trust")
    game = play(league, "Ann", "Bob", on=str(league.today()), location="Ann's flat")
    asked = log(bob, league, "Bob", "Ann")
    assert "flat" not in asked.text
    for _tap in range(2):
        log(bob, league, "Bob", "Ann", **choice(asked, "wrong"))
    assert (league.games.count(), published(league), queued(league)) == (1, 1, [game.pk])


def test_a_game_that_its_players_can_no_longer_confirm_goes_to_the_organisers_at_once(league, ann, bob):
    log(ann, league, "Ann", "Bob")
    game = league.games.get()
    edit = correct(league, game, minutes=30)
    assert queued(league) == [game.pk]
    undo(league, edit)
    assert queued(league) == []
    delete_account(bob.user)
    assert queued(league) == [game.pk]


def test_logging_a_game_does_not_confirm_scores_that_were_never_shown(league, ann, bob):
    log(ann, league, "Ann", "Bob", score_0=99, score_1=1)
    asked = log(bob, league, "Ann", "Bob")
    assert "1st Ann 99, 2nd Bob 1" in asked.text and published(league) == 0
    log(bob, league, "Ann", "Bob", **choice(asked, "same"))
    assert (league.games.count(), published(league)) == (1, 1)


def test_one_game_logged_on_either_side_of_midnight_is_one_game(league, ann, bob, clock):
    clock("2025-03-01 23:58")
    log(ann, league, "Ann", "Bob")
    clock("2025-03-02 00:03")
    log(bob, league, "Ann", "Bob")
    assert (league.games.count(), published(league)) == (1, 1)


def test_forms_that_were_checked_at_the_same_moment_still_make_one_game(league, ann, bob, rf):
    forms = [LogForm(each.claim, rf.post("/", typed(league, "Ann", "Bob")).POST) for each in (ann, bob)]
    assert all(form.is_valid() for form in forms)
    assert len({new_games.log_game(form.claim, form.submission) for form in (forms[0], *forms)}) == 1
    assert (league.games.count(), published(league)) == (1, 1)


@pytest.mark.parametrize("way", ["trust", "confirmation"])
def test_a_new_name_or_an_old_date_is_for_an_organiser(league, ann, bob, way):
    publish_by(league, way)
    assert "does not know Bbo" in log(ann, league, "Ann", "Bbo").text
    log(ann, league, "Ann", "Bob", date=league.today() - dt.timedelta(days=8))
    answer(bob, league.games.latest("pk"), "confirm")
    assert (published(league), len(queued(league)), league.players.count()) == (0, 2, 2)


def test_a_game_against_someone_with_no_account_goes_to_the_organisers_until_they_join(league, ann):
    play(league, "Cy", "Di")
    log(ann, league, "Ann", "Cy")
    assert len(queued(league)) == 1
    answer(player_client(league, "Cy"), league.games.latest("pk"), "confirm")
    assert (published(league), queued(league)) == (2, [])


def test_typing_an_anonymised_players_name_tells_nothing(league, ann):
    play(league, "Zanzibar", "Ann")
    stand_in = forget(league, COMMAND_LINE, named(league, "Zanzibar"))
    page = log(ann, league, "Ann", "Zanzibar").text
    assert "does not know Zanzibar" in page and stand_in not in page


def test_namesakes_are_asked_about(league, ann):
    first, second = (added(league, "Sam") for _ in range(2))
    log(ann, league, "Ann", "Sam", **choice(log(ann, league, "Ann", "Sam"), f"Sam ({second.slug})"))
    assert (first.seats.count(), second.seats.count()) == (0, 1)


def test_recent_opponents_and_boards_are_offered_and_can_be_tapped_without_javascript(league, ann):
    play(league, "Ann", "Cy", board="Old", on="2025-01-01")
    play(league, "Ann", "Di", board="New", on="2025-01-02")
    play(league, "Ed", "Flo", board="Theirs", on="2025-01-03")
    play(league, "Ann", "Hidden", board="Secret", on="2025-01-04", is_private=True)
    page = ann.get("/leagues/club/log/").text
    assert re.findall('name="tap_player" value="([^"]*)"', page) == ["Ann", "Di", "Cy", "Ed", "Flo"]
    assert re.findall('name="tap_board" value="([^"]*)"', page) == ["New", "Old", "Theirs"]
    assert 'name="player-1" value="Cy"' in log(ann, league, "Di", "", tap_player="Cy").text
    assert league.games.count() == 4


def test_the_pages_cost_the_same_however_many_games_wait_and_old_reports_go(league, ann, bob, monkeypatch):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert all(bob.get(path).status_code == 200 for path in (ME, "/leagues/club/log/"))
        return len(made)

    log(ann, league, "Ann", "Bob", score_0=1)
    few = queries()
    for score in range(2, 6):
        log(ann, league, "Ann", "Bob", score_0=score)
    assert queries() == few and league.games.count() == 5
    answer(bob, league.games.first(), "confirm")
    league.reports.update(at=timezone.now() - dt.timedelta(days=31))
    log(ann, league, "Bob", "Ann")
    assert (league.games.count(), league.reports.count()) == (6, 5)


@pytest.mark.parametrize("sent", [{"version": "x"}, {"reason": "\0"}, {"reason": "a" * 2001}])
def test_a_bad_answer_is_explained_and_changes_nothing(league, ann, bob, sent):
    log(ann, league, "Ann", "Bob")
    assert "notice own error" in answer(bob, league.games.get(), "dispute", **sent).text
    assert not league.disputes.exists()


def test_an_answer_to_another_leagues_game_or_to_none_does_nothing(league, ann):
    other = make_league("other", player_games="confirmation")
    link(other, ann.user, "Ann")
    log(player_client(other, "Cy"), other, "Cy", "Ann")
    for pk in (other.games.get().pk, 10**30):
        assert "no longer there" in ann.post(f"{ME}games/{pk}/", {"confirm": "", "version": 1}, follow=True).text
    assert published(other) == 0
