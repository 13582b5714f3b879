"""A visitor's game is asked about as an organiser's is, and its new names become players, never guests."""

import pytest
from django.utils import timezone

from leagues.history.anonymising import forget
from leagues.models import Board, Player
from leagues.names import changing
from leagues.services.editing import COMMAND_LINE
from tests.factories import make_league, play
from tests.laurels.desk.filling import Inputs, fill, reply, send
from tests.leagues.history.helpers import desk, do, latest, named, words

SUBMIT = "/leagues/club/submit/"


@pytest.fixture
def league(db):
    return make_league(accepts_submissions=True)


def submit(client, *players, **typed):
    return fill(client, SUBMIT, *players, **{"date": "2025-03-04", **typed})


def answer(client, report, *buttons):
    return client.post(desk("answer_report", report.pk), dict.fromkeys(buttons, ""), follow=True)


def seats(league):
    """A guest's name is in brackets."""
    found = league.games.latest("pk").seats.order_by("place").values_list("player__name", "guest_name")
    return [name or f"({guest})" for name, guest in found]


@pytest.mark.parametrize(("chosen", "order"), [("scores", ["Bob", "Ann"]), ("typed", ["Ann", "Bob"])])
def test_places_that_contradict_the_scores_are_a_question(league, client, organiser, chosen, order):
    asked = submit(client, "Ann", "Bob", score_0=2, score_1=10)
    assert "do not follow the scores" in asked.text and not league.games.exists()
    reply(client, asked, chosen)
    answer(organiser, league.reports.get(), "accept")
    assert seats(league) == order


def test_by_the_scores_follows_a_board_that_has_no_games_yet(league, client, organiser):
    do(league, changing.add, Board(name="Golf", lowest_wins=True))
    submit(client, "Ann", "Bob", board="golf", score_0=80, score_1=70, by_score="on")
    answer(organiser, league.reports.get(), "accept")
    assert seats(league) == ["Bob", "Ann"]


def test_a_row_with_no_name_is_a_question_and_folded_columns_are_not_sent(league, client, organiser):
    asked = submit(client, "", "Bob", "Cy", score_0=50, team_1="A", team_2="A", guest_2="on", faction_1="Elves")
    reply(client, asked, "guest")
    answer(organiser, league.reports.get(), "accept")
    assert (seats(league), league.games.get().has_teams, league.factions.count()) == (["()", "Bob", "Cy"], False, 0)


@pytest.mark.parametrize("accepted_in", ["the form", "the queue"])
def test_a_corrected_name_is_published_as_a_player(league, client, organiser, accepted_in):
    submit(client, "Ed Stoen", "Gus", "Newt", show="on", guest_1="on", board="Delta", faction_0="Elves")
    report = league.reports.get()
    page = answer(organiser, report, "correct")
    shown = Inputs(page).values
    assert (shown["board"], shown["faction-0"], "guest-0" in shown, "guest-1" in shown) == (
        "Delta",
        "Elves",
        False,
        True,
    )
    send(organiser, page, "Ed Stone", is_draft=None if accepted_in == "the form" else "on")
    answer(organiser, report, "accept")
    game = league.games.get()
    assert (seats(league), game.is_draft) == (["Ed Stone", "(Gus)", "Newt"], False)
    assert (game.board.name, game.seats.get(place=1).faction.name) == ("Delta", "Elves")


def test_picking_one_of_two_namesakes_seats_that_player(league, client, organiser):
    for _ in range(2):
        do(league, changing.add, Player(name="Ann Lee"), as_namesake=True)
    second = league.players.latest("pk")
    submit(client, "Ann Lee", "Bob")
    asked = send(organiser, answer(organiser, league.reports.get(), "correct"), is_draft=None)
    reply(organiser, asked, f"Ann Lee #{second.pk}")
    assert league.games.get().seats.get(place=1).player == second


def test_what_an_organiser_takes_out_stays_out(league, client, organiser):
    submit(client, "Ann", "Bob", show="on", board="Delta", faction_0="Elves")
    report = league.reports.get()
    send(organiser, answer(organiser, report, "correct"), guest_1="on", board="", faction_0="")
    answer(organiser, report, "accept")
    assert (seats(league), league.boards.count(), league.factions.count()) == (["Ann", "(Bob)"], 0, 0)


def test_undoing_a_correction_brings_back_names_and_not_guests(league, client, organiser):
    submit(client, "Ed Stoen", "Bob")
    report = league.reports.get()
    send(organiser, answer(organiser, report, "correct"), "Ed Stone")
    organiser.post(desk("change", latest(league).pk))
    answer(organiser, report, "accept")
    assert seats(league) == ["Ed Stoen", "Bob"]


def test_a_guest_may_share_a_new_players_name(league, client, organiser):
    submit(client, "Gus", "Gus", show="on", guest_0="on")
    answer(organiser, league.reports.get(), "accept")
    assert seats(league) == ["(Gus)", "Gus"]


@pytest.mark.parametrize("verdict", ["accept", "correct"])
def test_a_game_submitted_to_the_first_release_can_be_accepted(league, client, organiser, verdict):
    play(league, "Ann", "Zed")
    submit(client, "Ann", "Gus", "Newt", show="on", guest_1="on")
    league.reports.update(new_names={"players": ["Newt"], "factions": ["", "", ""], "board": "Delta"})
    page = answer(organiser, league.reports.get(), verdict)
    if verdict == "correct":
        send(organiser, page, is_draft=None)
    assert (seats(league), league.games.public().count(), league.boards.count()) == (["Ann", "(Gus)", "Newt"], 2, 1)


@pytest.mark.parametrize(("chosen", "count"), [("same", 1), ("another", 2)])
def test_the_same_game_submitted_twice_is_a_question(league, client, chosen, count):
    submit(client, "Ann", "Bob", date=league.today())
    asked = submit(client, "ann", "Bob", date=league.today())
    assert "already have a game" in asked.text
    assert reply(client, asked, chosen).status_code == 302
    assert league.reports.count() == count


def test_a_visitor_hears_only_of_public_games(league, client):
    for players, is_private in [(("Ann", "Bob"), False), (("Cy", "Bob"), True), (("Di", "Bob"), False)]:
        play(league, *players, on="2025-03-04", is_private=is_private)
    forget(league, COMMAND_LINE, named(league, "Di"))
    assert [submit(client, name, "Bob").status_code for name in ("Ann", "Cy", "Di")] == [200, 302, 302]


def test_the_card_shows_the_scores_and_only_the_names_that_still_wait(league, client, organiser):
    reply(client, submit(client, "Ann", "Bob", score_0=2, score_1=10.5), "typed")
    card = "Scores: Ann 2, Bob 10.5 The places do not follow the scores."
    assert f"{card} New or unclear: Ann, Bob" in words(organiser.get(desk("queue")))
    reply(organiser, send(organiser, answer(organiser, league.reports.get(), "correct")), "typed")
    assert f"{card} Accept" in words(organiser.get(desk("queue")))


@pytest.mark.parametrize(("button", "count"), [("dismiss", 1), ("accept", 2)])
def test_accepting_the_same_game_twice_is_a_question(league, client, organiser, button, count):
    submit(client, "Ann", "Bob", date=league.today())
    reply(client, submit(client, "Ann", "Bob", date=league.today()), "another")
    first, second = league.reports.order_by("pk")
    assert "now counts" in words(answer(organiser, first, "accept"))
    asked = answer(organiser, second, "accept")
    assert "Is this the same game?" in words(asked) and league.games.public().count() == 1
    send(organiser, asked, **{button: ""})
    assert (league.games.public().count(), league.reports.waiting().count()) == (count, 0)


def test_the_form_asks_before_it_accepts_a_game_twice(league, client, organiser):
    submit(client, "Ann", "Bob")
    play(league, "Ann", "Bob", on="2025-03-04 19:30")
    asked = send(organiser, answer(organiser, league.reports.get(), "correct"), is_draft=None)
    assert "there already" in words(asked) and league.games.public().count() == 1


def test_a_game_submitted_for_today_gets_the_time_at_which_it_was_sent(league, client):
    start = timezone.now().replace(microsecond=0)
    submit(client, "Ann", "Bob", date=league.today())
    assert start <= league.games.get().played_at <= timezone.now()
