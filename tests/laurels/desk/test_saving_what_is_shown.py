"""The game and event forms save what they show, and ask about what looks like a slip."""

import datetime as dt

import pytest
from django.utils import timezone

from leagues.models import Board
from leagues.names import matching
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import hold_event, play, values
from tests.laurels.desk.filling import Inputs, fill, reply, send, signed_in

GAMES, EVENTS = "/admin/leagues/club/games/", "/admin/leagues/club/events/"
ADD, ADD_EVENT = f"{GAMES}add/", f"{EVENTS}add/"


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def scores(*each):
    return {f"score_{row}": score for row, score in enumerate(each)}


def seats(league, column="place"):
    found = league.games.latest("pk").seats.values_list("player__name", "guest_name", column)
    return {name or f"guest {guest}".strip(): value for name, guest, value in found}


def placings(league):
    return dict(league.events.latest("pk").placings.values_list("player__name", "place"))


def game_url(league):
    return f"{GAMES}{league.games.latest('pk').pk}/"


def add_event(client, *players, **typed):
    return fill(client, ADD_EVENT, *players, **{"name": "Open", "date": "2025-01-01", **typed})


def test_a_score_corrected_in_a_second_tab_decides_the_winner(league, staff):
    fill(staff, ADD, "Ann", "Bob", "Cy", by_score="on", **scores(10, 8, 6))
    one, other = staff.get(game_url(league)), staff.get(game_url(league))
    send(staff, one, score_2=8)
    send(staff, send(staff, other, score_2=12))
    assert seats(league) == {"Cy": 1, "Ann": 2, "Bob": 3}


def test_a_resent_save_stores_no_false_tie(league, staff):
    fill(staff, ADD, "Ann", "Bob", "Cy", by_score="on", **scores(10, 8, 6))
    page = staff.get(game_url(league))
    assert [send(staff, page, score_2=12).status_code for _ in range(2)] == [302, 302]
    assert (seats(league), league.games.get().version) == ({"Cy": 1, "Ann": 2, "Bob": 3}, 2)


def test_a_player_typed_into_the_spare_row_is_placed_by_score(league, staff):
    fill(staff, ADD, "Ann", "Bob", "Cy", by_score="on", **scores(6, 8, 10))
    fill(staff, game_url(league), player_0="", score_0="", player_3="Dora", score_3=10)
    assert seats(league) == {"Dora": 1, "Bob": 2, "Ann": 3}


@pytest.mark.parametrize(
    ("answer", "places"), [("out", {"Bob": 1, "Cy": 2}), ("guest", {"guest": 1, "Bob": 2, "Cy": 3})]
)
def test_a_row_with_a_score_and_no_name_is_a_question(league, staff, answer, places):
    asked = send(staff, fill(staff, ADD, "", "Bob", "Cy", **scores(50, 9, 8)))
    assert "Row 1 has no name" in asked.text and not league.games.exists()
    reply(staff, asked, answer)
    assert seats(league) == places


def test_an_events_row_with_no_name_is_a_question(league, staff):
    asked = add_event(staff, "", "Bob", faction_0="Elves")
    assert "Row 1 has no name" in asked.text and "A guest played" not in asked.text
    send(staff, asked, "Ann")
    assert placings(league) == {"Ann": 1, "Bob": 2}


def test_a_name_with_no_score_is_a_question_where_scores_decide(league, staff):
    asked = fill(staff, ADD, "Ann", "Bob", "Cy", by_score="on", **scores("", 9, 8))
    assert "There is no score for Ann" in asked.text
    reply(staff, asked, "last")
    assert seats(league) == {"Bob": 1, "Cy": 2, "Ann": 3}
    assert fill(staff, game_url(league), note="Settled").status_code == 302


def test_columns_that_are_switched_off_are_not_saved(league, staff):
    hidden = {"team_0": "A", "team_1": "A", "guest_2": "on", "faction_3": "Elves", "status_0": "left"}
    fill(staff, ADD, "Ann", "Bob", "Cy", show=[], by_score="on", **hidden, **scores(1, 2, "x"))
    assert (seats(league), league.games.get().has_teams) == ({"Ann": 1, "Bob": 2, "Cy": 3}, False)
    assert (set(seats(league, "score").values()), set(seats(league, "status").values())) == ({None}, {"finished"})
    assert not league.factions.exists()


@pytest.mark.parametrize(
    ("answer", "places", "source"), [("scores", {"Bob": 1, "Ann": 2}, "scores"), ("typed", {"Ann": 1, "Bob": 2}, "")]
)
def test_places_that_contradict_the_scores_are_a_question(league, staff, answer, places, source):
    asked = send(staff, fill(staff, ADD, "Ann", "Bob", **scores(2, 10)))
    assert "1. Bob, 2. Ann" in asked.text and not league.games.exists()
    reply(staff, asked, answer)
    assert (seats(league), league.games.get().places_from) == (places, source)
    assert fill(staff, game_url(league), note="Settled").status_code == 302
    assert seats(league) == places


def test_an_answer_lasts_through_other_questions_but_not_through_a_new_score_or_name(league, staff):
    asked = reply(staff, fill(staff, ADD, "Ann", "Bob", "", **scores(2, 10, 1)), "out")
    assert reply(staff, asked, "typed", score_1=11).status_code == 200
    assert reply(staff, asked, "typed", player_0="Bob", player_1="Ann").status_code == 200
    assert reply(staff, asked, "typed").status_code == 302


def test_the_boards_direction_decides_what_contradicts(league, staff):
    with editing(league, COMMAND_LINE) as edit:
        matching.add_all(edit, [Board(name="Golf", lowest_wins=True)])
    assert fill(staff, ADD, "Ann", "Bob", board="Golf", **scores(70, 80)).status_code == 302
    assert "the lowest score wins" in fill(staff, ADD, "Cy", "Di", board="Golf", **scores(80, 70)).text


def test_save_and_add_another_keeps_the_choice_of_places(league, staff):
    after = fill(staff, ADD, "Ann", "Bob", by_score="on", another="", **scores(1, 2))
    fill(staff, after.url, "Cy", "Di", **scores(1, 2))
    assert seats(league) == {"Di": 1, "Cy": 2}


def test_by_the_scores_those_who_finished_come_first(league, staff):
    fill(staff, ADD, "Ann", "Bob", by_score="on", status_0="eliminated", **scores(80, 55))
    assert seats(league) == {"Bob": 1, "Ann": 2}


@pytest.mark.parametrize(("answer", "places"), [("finishers", [3, 1, 2]), ("typed", [1, 2, 3])])
def test_a_first_place_that_did_not_finish_is_a_question(league, staff, answer, places):
    asked = fill(staff, ADD, "Ann", "Bob", "Cy", status_0="surrendered")
    assert "did not finish: Ann" in asked.text
    reply(staff, asked, answer)
    assert seats(league) == dict(zip(["Ann", "Bob", "Cy"], places, strict=True))


def test_named_winners_stay_first_while_the_rest_follow_their_scores(league, staff):
    play(league, ("Ann", 1, {"score": 1}), ("Bob", 2, {"score": 9}), ("Cy", 3, {"score": 5}), places_from="winners")
    fill(staff, game_url(league), score_2=20)
    assert (seats(league), league.games.get().places_from) == ({"Ann": 1, "Cy": 2, "Bob": 3}, "winners")


def test_a_game_that_a_file_counted_the_other_way_is_never_turned_round_unasked(league, staff):
    play(league, ("Ann", 1, {"score": 70}), ("Bob", 2, {"score": 80}), places_from="scores")
    fill(staff, game_url(league), note="Windy")
    assert (seats(league), league.games.get().places_from) == ({"Ann": 1, "Bob": 2}, "scores")
    assert "do not follow the scores" in fill(staff, game_url(league), score_0=71).text


@pytest.mark.parametrize(
    ("theirs", "mine", "places", "points"),
    [
        ({"score_2": 12}, {"note": "Mine"}, {"Cy": 1, "Ann": 2, "Bob": 3}, {"Cy": 12, "Ann": 10, "Bob": 8}),
        ({"score_2": 12}, {"score_1": 11}, {"Cy": 1, "Bob": 2, "Ann": 3}, {"Cy": 12, "Ann": 10, "Bob": 11}),
        ({"player_0": "", "score_0": ""}, {"score_2": 9}, {"Cy": 1, "Bob": 2}, {"Cy": 9, "Bob": 8}),
    ],
)
def test_a_second_editor_writes_only_what_they_changed(league, staff, theirs, mine, places, points):
    fill(staff, ADD, "Ann", "Bob", "Cy", by_score="on", **scores(10, 8, 6))
    opened = staff.get(game_url(league))
    fill(staff, game_url(league), date="2025-02-03", round=2, is_private="on", **theirs)
    send(staff, send(staff, opened, **mine))
    game = league.games.get()
    assert (seats(league), seats(league, "score"), game.note) == (places, points, mine.get("note", ""))
    assert (league.day_of(game.played_at), game.round, game.is_private) == (dt.date(2025, 2, 3), 2, True)


def test_two_editors_who_each_add_an_entrant_keep_both_and_make_no_tie(league, staff):
    url = f"{EVENTS}{hold_event(league, 'Ann', 'Bob').pk}/"
    opened = staff.get(url)
    fill(staff, url, player_2="Cy", venue="Hall", award_0="Best sport")
    send(staff, send(staff, opened, player_2="Di", rounds=4))
    event = league.events.get()
    assert placings(league) == {"Ann": 1, "Bob": 2, "Di": 3, "Cy": 4}
    assert (event.venue, event.rounds, event.placings.get(place=1).award) == ("Hall", 4, "Best sport")


@pytest.mark.parametrize(
    ("pasted", "places"),
    [
        ("1. Alice Adams\n2. Brian Booth", {"Alice Adams": 1, "Brian Booth": 2}),
        ("1)Ann\n2= Bob\n2= Cy\n4th - Di\n#5 Ed", {"Ann": 1, "Bob": 2, "Cy": 2, "Di": 4, "Ed": 5}),
        ("1\tAnn\n2\t50 Cent", {"Ann": 1, "50 Cent": 2}),
        ("3. Cy\n2. Bob\n1. Ann", {"Ann": 1, "Bob": 2, "Cy": 3}),
        ("50 Cent\n99 Luft", {"50 Cent": 1, "99 Luft": 2}),
        ("1. Ann\n1. Bob", {"Ann": 1, "Bob": 2}),
        ("- Ann\n• Bob", {"Ann": 1, "Bob": 2}),
        ("50 Cent\n007\n2Pac", {"50 Cent": 1, "007": 2, "2Pac": 3}),
        ("1. FC Köln\n1860 Munich", {"1. FC Köln": 1, "1860 Munich": 2}),
    ],
)
def test_a_pasted_lists_numbers_are_places_and_never_names(league, staff, pasted, places):
    play(league, "1. FC Köln", "Zed")
    add_event(staff, pasted=pasted)
    assert placings(league) == places


def test_a_heading_above_a_numbered_list_is_not_taken_for_the_winner(league, staff):
    asked = add_event(staff, pasted="Results\n1 Ann\n2 Bob")
    assert "This line had no number" in asked.text and not league.events.exists()
    send(staff, asked, "")
    assert placings(league) == {"Ann": 1, "Bob": 2}


@pytest.mark.parametrize(("answer", "places"), [("move", [None, 1, 2]), ("gap", [None, 2, 3]), ("keep", [1, 2, 3])])
def test_a_place_for_a_disqualified_entrant_is_a_question(league, staff, answer, places):
    asked = add_event(staff, pasted="1. Ada (DQ)\n2. Bo\n3. Cy")
    assert "Ada has a place, but is disqualified" in asked.text
    reply(staff, asked, answer)
    assert placings(league) == dict(zip(["Ada", "Bo", "Cy"], places, strict=True))
    assert fill(staff, f"{EVENTS}{league.events.get().pk}/", note="Settled").status_code == 302


def test_place_one_half_slots_in_a_missed_winner(league, staff):
    fill(staff, f"{EVENTS}{hold_event(league, 'Ann', 'Bob').pk}/", player_2="Zed", place_2="0.5")
    play(league, "Ann", "Bob")
    fill(staff, game_url(league), player_2="Zed", place_2="0.5")
    assert placings(league) == seats(league) == {"Zed": 1, "Ann": 2, "Bob": 3}


@pytest.mark.parametrize("url", [ADD, ADD_EVENT])
def test_a_date_after_tomorrow_is_refused_beside_its_field(league, staff, url):
    def dated(days):
        return fill(staff, url, "Ann", "Bob", name="Open", date=league.today() + dt.timedelta(days=days))

    assert "has not come yet" in dated(2).context["form"].errors["date"][0]
    assert dated(1).status_code == 302


@pytest.mark.parametrize(("answer", "count"), [("same", 1), ("another", 2)])
def test_the_same_game_or_event_twice_is_a_question(league, staff, answer, count):
    for enter in (lambda: fill(staff, ADD, "Ann", "Bob"), lambda: add_event(staff, "Ann", "Bob")):
        enter()
        asked = send(staff, enter())
        assert "there already" in asked.text
        assert [reply(staff, asked, answer).status_code for _ in range(2)] == [302, 302]
    assert (league.games.count(), league.events.count()) == (count, count)


def test_a_correction_that_makes_a_repeat_is_a_question_once(league, staff):
    play(league, "Ann", "Bob", on="2025-01-01")
    play(league, "Ann", "Bob", on="2025-01-02")
    reply(staff, fill(staff, game_url(league), date="2025-01-01"), "another")
    assert fill(staff, game_url(league), note="A rematch").status_code == 302


def test_a_game_for_today_with_no_time_comes_after_todays_others(league, staff):
    start = timezone.now().replace(microsecond=0)
    play(league, "Bob", "Ann", on=f"{league.today()} 00:00:00")
    fill(staff, ADD, "Ann", "Bob")
    assert start <= league.games.latest("pk").played_at <= timezone.now()
    assert values(league, "score") == {"Ann": 1001, "Bob": 999}
    fill(staff, ADD, "Cy", "Di", round=1)
    fill(staff, ADD, "Cy", "Di", date="2025-01-01")
    assert list(league.games.order_by("pk").values_list("has_time", flat=True)) == [True, True, False, False]


def test_a_deleted_game_that_is_saved_anew_is_still_the_same_game(league, staff):
    game = play(league, "Ann", "Bob")
    opened = staff.get(game_url(league))
    with editing(league, COMMAND_LINE) as edit:
        games.delete_games(edit, [game.pk])
    staff.post(ADD, Inputs(send(staff, opened, note="Mine")).values)
    assert [(each.uid, each.note) for each in game_entries(league.games.all()).values()] == [(game.uid, "Mine")]
