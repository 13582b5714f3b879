"""Buttons act on results as their page showed them, and an ordinary slip in entering one loses nothing."""

import datetime as dt

import pytest

from leagues.results.entries import SeatEntry
from tests.factories import hold_event, make_league, play
from tests.laurels.desk.filling import Inputs, fill, reply, send, signed_in
from tests.leagues.history.helpers import correct, correct_event, desk, named, words


@pytest.fixture
def league(db):
    return make_league(accepts_submissions=True)


@pytest.fixture
def sam(league):
    return signed_in("sam", league, "staff")


def press(client, page, url, button, **ticked):
    return client.post(url, Inputs(page).values | {button: "", **ticked}, follow=True)


def turn_round(league, game):
    correct(league, game, seats=[SeatEntry(named(league, name).pk, place=n) for n, name in ((1, "Bob"), (2, "Ann"))])


@pytest.mark.parametrize("is_repeat", [False, True])
@pytest.mark.parametrize("shown_on", ["queue", "home"])
@pytest.mark.parametrize(("button", "drafts"), [("accept", [False]), ("dismiss", [])])
def test_a_submitted_game_is_answered_only_as_it_was_shown(league, client, sam, button, drafts, shown_on, is_repeat):
    play(league, "Ann", "Bob")
    fill(client, "/leagues/club/submit/", "Ann", "Bob", date="2025-03-04")
    game, url = league.games.get(is_draft=True), desk("answer_report", league.reports.get().pk)
    page = sam.get(desk(shown_on))
    if is_repeat:
        play(league, "Ann", "Bob", on="2025-03-04")
        page = press(sam, page, url, "accept")
        assert "Is this the same game?" in words(page)
    turn_round(league, game)
    told = press(sam, page, url, button)
    assert "was Ann, Bob · 4 Mar 2025 · Draft, is now Bob, Ann" in words(told) and league.reports.waiting().exists()
    press(sam, told, url, button)
    assert list(league.games.filter(pk=game.pk).values_list("is_draft", flat=True)) == drafts


def test_a_result_that_was_corrected_meanwhile_is_shown_again_before_it_is_deleted(league, sam):
    event, url = hold_event(league, "Ann", "Bob"), desk("events_selected")
    page = sam.get(url, {"selected": event.pk})
    correct_event(league, event, name="Final")
    again = press(sam, page, url, "confirmed")
    assert "is now Final" in words(again) and league.events.exists()
    press(sam, again, url, "confirmed")
    assert not league.events.exists()


def test_a_draft_is_published_only_as_it_was_listed(league, sam):
    game, other = (play(league, "Ann", "Bob", on=day, is_draft=True) for day in ("2025-01-01", "2025-01-02"))
    page, url = sam.get(desk("games")), desk("games_selected")
    turn_round(league, game)
    assert "is now Bob, Ann" in words(press(sam, page, url, "publish", selected=game.pk))
    press(sam, page, url, "publish", selected=other.pk)
    assert list(league.games.filter(is_draft=True)) == [game]


@pytest.mark.parametrize(("name", "date"), [("Open 2025", "2025-03-01"), ("open", "2025-03-03")])
def test_placings_entered_as_a_new_event_can_go_to_its_announcement(league, sam, name, date):
    hold_event(league, name="Open 2025", on="2025-03-01", venue="The Hall", days=2, weight=2)
    asked = fill(sam, desk("event_add"), "Ann", "Bob", name=name, date=date, rounds="5")
    assert "is announced for 1 Mar 2025" in words(asked) and not league.players.exists()
    reply(sam, asked, "same")
    facts = league.events.values_list("name", "date", "venue", "days", "weight", "rounds").get()
    assert facts == ("Open 2025", dt.date(2025, 3, 1), "The Hall", 2, 2, 5)
    assert list(league.events.get().placings.values_list("player__name", "place")) == [("Ann", 1), ("Bob", 2)]
    assert "there already" in words(reply(sam, asked, "same"))


def test_an_announcement_can_be_left_alone_and_is_not_anothers_to_fill(league):
    announced, mo = hold_event(league, on="2025-03-01"), signed_in("mo", league)
    asked = fill(mo, desk("event_add"), "Ann", "Bob", name="Open", date="2025-03-01")
    refused = reply(mo, asked, "same")
    assert Inputs(refused).values["player-1"] == "Bob" and league.events.count() == 1
    reply(mo, refused, "another")
    assert league.events.count() == 2 and not announced.placings.exists()


def test_next_weeks_announcement_does_not_take_this_weeks_placings_twice(league, sam):
    hold_event(league, "Ann", "Bob", on="2025-03-01"), hold_event(league, on="2025-03-08")
    assert "there already" in words(fill(sam, desk("event_add"), "Ann", "Bob", name="Open", date="2025-03-02"))


@pytest.mark.parametrize("pasted", ["Ann Lee\t10\nBo\t8", "1\tJo\tElves\t10\n2\tBo\tOrcs\t8", "1. Al\t10\n2. Bo\t8"])
def test_a_pasted_tables_points_do_not_become_part_of_names(league, sam, pasted):
    page = fill(sam, desk("event_add"), name="Open", pasted=pasted)
    assert "more columns" in words(page) and not league.players.exists()
    assert Inputs(page).values["pasted"].split() == pasted.split()


def test_places_and_names_can_be_pasted_as_columns(league, sam):
    fill(sam, desk("event_add"), name="Open", pasted="1st\tAnn\tLee\n2nd\t50 Cent\n3\tPlayer 3")
    assert set(league.players.values_list("name", flat=True)) == {"Ann Lee", "50 Cent", "Player 3"}


@pytest.mark.parametrize(("days", "is_said"), [(365, True), (30, False)])
def test_last_years_date_is_pointed_out(league, sam, days, is_said):
    fill(sam, desk("game_add"), "Ann", "Bob", date=str(league.today() - dt.timedelta(days=days)))
    assert ("Wrong year?" in words(sam.get(desk("games")))) == is_said


@pytest.mark.parametrize(
    ("mine", "places"),
    [
        ({"player_2": "Cy"}, {"Cy": 4}),
        ({"player_2": "Cy", "player_3": "Di", "place_3": "4"}, {"Cy": 4, "Di": 5}),
        ({"player_2": "Cy", "place_2": "2"}, {"Cy": 3}),
        ({"player_2": "Cy", "place_2": "1.5"}, {"Cy": 3, "Bob": 4}),
    ],
)
def test_an_entrant_stays_where_they_were_put_when_a_colleague_adds_the_winner(league, sam, mine, places):
    url = desk("event_edit", hold_event(league, "Ann", "Bob").pk)
    tab = sam.get(url)
    fill(sam, url, player_2="Zed", place_2="0.5")
    send(sam, send(sam, tab, **mine))
    saved = dict(league.events.get().placings.values_list("player__name", "place"))
    assert saved == {"Zed": 1, "Ann": 2, "Bob": 3} | places
