"""A report stays in the queue until someone who can act on it has."""

import pytest
from django.contrib.auth.models import User

from leagues.models import Player
from leagues.names import changing
from leagues.services import games
from leagues.services.editing import actor_for
from tests.factories import hold_event, play
from tests.leagues.history.helpers import close_seasons, desk, do, merge, named, queries_for, words


def report(client, league, about="", message="Bob won"):
    client.post(f"/leagues/club/report/?{about}", {"message": message})
    return league.reports.latest("id")


def answer(client, reported, verdict):
    return client.post(desk("answer_report", reported.pk), {verdict: ""}, follow=True)


def mo(league):
    return actor_for(User.objects.get(username="mo"), league)


def anothers_game(league):
    return f"game={play(league, 'Ann', 'Bob').pk}"


def own_event_in_a_closed_season(league):
    event = hold_event(league, "Ann", "Bob", actor=mo(league))
    close_seasons(league)
    return f"event={event.slug}"


def profile(league):
    play(league, "Ann", "Bob")
    return "player=ann"


@pytest.mark.parametrize("about", [anothers_game, own_event_in_a_closed_season, profile, lambda league: ""])
def test_an_organiser_cannot_close_what_they_cannot_correct(league, client, organiser, staff, about):
    reported = report(client, league, about(league))
    for page in organiser.get(desk("queue")), organiser.get(desk("home")):
        assert "This report waits for" in words(page) and 'name="accept"' not in page.text
    for verdict in "accept", "dismiss":
        assert "This report waits for" in words(answer(organiser, reported, verdict))
        assert league.reports.waiting().count() == 1
    assert "The report is accepted" in words(answer(staff, reported, "accept"))
    assert not league.reports.waiting().exists()


def test_an_organiser_answers_for_their_own_result_and_for_one_that_has_gone(league, client, organiser):
    own, gone = play(league, "Ann", "Bob", actor=mo(league)), play(league, "Cy", "Di")
    reports = [report(client, league, f"game={game.pk}") for game in (own, gone)]
    do(league, games.delete_games, [gone.pk])
    assert answer(organiser, reports[0], "accept").redirect_chain[-1][0] == desk("game_edit", own.pk)
    answer(organiser, reports[1], "dismiss")
    assert not league.reports.waiting().exists()


@pytest.mark.parametrize("verdict", ["accept", "dismiss"])
def test_a_past_report_can_be_reopened(league, client, organiser, staff, verdict):
    reported = report(client, league, anothers_game(league))
    answer(staff, reported, verdict)
    assert 'name="reopen"' in organiser.get(desk("queue", past=1)).text
    assert "waiting again" in words(answer(organiser, reported, "reopen"))
    assert "1 report is waiting" in words(staff.get(desk("home")))


def test_the_same_words_about_something_else_are_another_report(league, client):
    report(client, league, anothers_game(league)), report(client, league), report(client, league)
    assert league.reports.count() == 2


def test_a_report_on_a_player_with_only_placings_leads_to_their_events(league, client, staff):
    hold_event(league, "Ann", "Bob", name="Spring Open"), hold_event(league, "Cy", "Bob", name="Summer Cup")
    page = words(answer(staff, report(client, league, "player=ann"), "accept"))
    assert "Spring Open" in page and "Summer Cup" not in page


def test_a_report_on_a_namesake_leads_to_their_results_alone(league, client, staff):
    play(league, "Jo Smith", "Ann"), play(league, "Other", "Bob"), hold_event(league, "Other", name="Spring Open")
    do(league, changing.change, other := named(league, "Other"), "Jo Smith", as_namesake=True)
    page = answer(staff, report(client, league, f"player={other.slug}"), "accept")
    assert "Jo Smith, Bob" in words(page) and "Jo Smith, Ann" not in words(page)
    assert desk("events", player=f"Jo Smith #{other.pk}") in page.text and desk("player_edit", other.pk) in page.text


def test_a_report_follows_its_player_through_a_merge_and_outlives_a_deletion(league, client, staff):
    play(league, "Anne", "Bob"), play(league, "Ann", "Cy")
    game = play(league, "Di", "Ed")
    merged, deleted = report(client, league, "player=anne"), report(client, league, "player=di")
    merge(league, "Anne", "Ann")
    do(league, games.delete_games, [game.pk]), do(league, changing.delete, named(league, "Di", Player))
    assert "Ann, Bob" in words(answer(staff, merged, "accept"))
    assert "Nothing is waiting" in words(answer(staff, deleted, "accept"))


def test_the_queues_queries_do_not_grow_with_reports_on_players(league, client, staff):
    play(league, "Ann", "Bob", "Cy", "Di")
    report(client, league, "player=ann")
    few = queries_for(staff, desk("queue"))
    for slug in "bob", "cy", "di":
        report(client, league, f"player={slug}")
    assert queries_for(staff, desk("queue")) == few
