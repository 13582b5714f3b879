import datetime as dt
from dataclasses import replace

import pytest

from leagues.models import Board, Player
from leagues.names import matching
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from tests.factories import entrants, hold_event, make_league, play, values
from tests.laurels.desk.filling import Inputs, fill, reply, send, signed_in

ADD = "/admin/leagues/club/games/add/"


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def edit_url(game):
    return f"/admin/leagues/{game.league.slug}/games/{game.pk}/"


def latest(league):
    return list(game_entries(league.games.order_by("pk")).values())[-1]


def places(league):
    return [seat.place for seat in latest(league).seats]


def add_names(league, *records):
    with editing(league, COMMAND_LINE) as edit:
        return matching.add_all(edit, records)


def test_a_game_saved_with_its_seats_is_seen_by_the_recompute(league, staff):
    response = fill(staff, ADD, "Ann", "Bob", board="Delta", date="2025-03-01")
    assert response.url == "/admin/leagues/club/games/"
    assert values(league, "score") == values(league, "score", board="delta") == {"Ann": 1020, "Bob": 980}
    assert "New players: Ann, Bob." in staff.get(response.url).text


def test_ties_guests_scores_statuses_and_factions_are_kept(league, staff):
    extras = {"guest_2": "on", "guest_3": "on", "score_0": "12.5", "status_2": "left", "faction_1": "Elves"}
    fill(staff, ADD, "Ann", "Bob", "A visitor", "", place_1="1", **extras)
    seats = latest(league).seats
    assert [(seat.place, seat.guest_name, seat.status) for seat in seats] == [
        (1, "", "finished"),
        (1, "", "finished"),
        (3, "A visitor", "left"),
        (4, "", "finished"),
    ]
    assert (seats[0].score, seats[1].faction_id) == (12.5, league.factions.get(name="Elves").pk)
    assert sorted(league.players.values_list("name", flat=True)) == ["Ann", "Bob"]


def test_a_team_shares_its_first_players_place_unless_places_were_typed(league, staff):
    teams = {"team_0": "A", "team_1": "A", "team_2": "B", "team_3": "B"}
    fill(staff, ADD, "Ann", "Bob", "Cy", "Di", **teams)
    assert places(league) == [1, 1, 3, 3]
    assert "Team-mates must share a place." in fill(staff, ADD, "Ann", "Bob", "Cy", "Di", place_3="3", **teams).text


@pytest.mark.parametrize("nobody", ["BYE", "bye", " ", ""])
def test_a_bye_or_a_blank_is_no_seat(league, staff, nobody):
    fill(staff, ADD, "Ann", nobody)
    assert [player.name for player in league.players.all()] == ["Ann"]
    assert values(league, "score") == {}


def test_a_name_matches_whatever_its_case_and_spacing(league, staff):
    play(league, "Ann Lee", "Bob")
    fill(staff, ADD, " ann  LEE", "bob")
    assert (league.games.count(), league.players.count()) == (2, 2)


def test_namesakes_are_a_question_until_it_is_answered(league, staff):
    _first, second = add_names(league, Player(name="Jo Smith"), Player(name="Jo Smith"))
    asked = send(staff, fill(staff, ADD, "Jo Smith", "Bob"))
    assert "More than one is called “Jo Smith”" in asked.text
    assert (league.games.count(), league.players.count()) == (0, 2)
    send(staff, asked, **{"player-0=Jo Smith": f"Jo Smith #{second.pk}"})
    assert latest(league).seats[0].player_id == second.pk


def test_a_second_player_of_the_same_name_can_be_made_and_stays_distinct(league, staff):
    play(league, "Jo Smith", "Bob")
    fill(staff, ADD, "Jo Smith #new", "Jo Smith")
    before = latest(league)
    assert league.players.filter(name="Jo Smith").count() == 2
    fill(staff, edit_url(league.games.latest("pk")), note="Twins")
    assert latest(league) == replace(before, note="Twins")


def test_a_near_match_is_offered_and_never_assumed(league, staff):
    play(league, "John Smith", "Bob", board="Carcassonne")
    asked = fill(staff, ADD, "Jon Smith", "Bob", board="Carcasonne")
    assert league.games.count() == 1
    send(staff, asked, **{"board=Carcasonne": "Carcassonne"})
    assert latest(league).seats[0].player_id == league.players.get(name="Jon Smith").pk
    assert league.boards.get().games.count() == 2


def test_a_refused_game_makes_no_players_and_keeps_what_was_typed(league, staff):
    refused = fill(staff, ADD, "Ann", "", "ann", note="Close")
    assert "The same player is listed twice." in refused.text
    assert list(refused.context["form"].remarks.faults) == ["player-2"]
    assert Inputs(refused).values["note"] == "Close"
    assert not league.players.exists()


@pytest.mark.parametrize(
    "typed",
    [
        {"place_0": "first"},
        {"place_0": "0"},
        {"place_0": "1e400"},
        {"score_0": "nan"},
        {"status_0": "won"},
        {"turns_submitted_0": "9" * 30},
        {"player_0": "x" * 151},
        {"player_0": "", "player_1": ""},
        {"team_0": "x" * 151},
        {"faction_0": "x" * 151},
        {"board": "x" * 151},
        {"date": "0001-01-01"},
        {"time": "25:00"},
        {"round": "9" * 30},
        {"note": "a\0b"},
        {"event": "No such event"},
        {"version": "x"},
        {"by_score": "on"},
    ],
)
def test_bad_input_is_explained_and_saves_nothing(league, staff, typed):
    response = fill(staff, ADD, "Ann", "Bob", **typed)
    assert response.status_code == 200
    assert "notice error" in response.text
    assert not league.games.exists()
    assert not league.players.exists()


def test_names_stay_text_in_the_form_the_list_and_the_message(league, staff):
    name = '"><b>Ann</b>'
    listed = staff.get(fill(staff, ADD, name, "Bob", board=name, faction_0=name).url)
    form = staff.get(edit_url(league.games.get()))
    assert "<b>Ann" not in listed.text + form.text
    assert Inputs(form).values["player-0"] == name


def test_a_game_takes_a_hundred_seats_and_no_more(league, staff):
    assert "at most 100" in fill(staff, ADD, *entrants(101)).text
    fill(staff, ADD, *entrants(100), **{f"place_{index}": index + 1 for index in range(100)})
    assert places(league) == list(range(1, 101))


def test_more_rows_come_without_javascript_and_save_nothing(league, staff):
    longer = fill(staff, ADD, "Ann", "Bob", date="", more="")
    assert {"player-0": "Ann", "place-7": "8"}.items() <= Inputs(longer).values.items()
    assert "notice error" not in longer.text
    assert not league.games.exists()


def test_save_and_add_another_keeps_the_board_and_the_date(league, staff):
    response = fill(staff, ADD, "Ann", "Bob", board="Delta", date="2025-03-01", score_0="3", another="")
    kept = Inputs(staff.get(response.url)).values
    assert (kept["board"], kept["date"], kept["player-0"], kept["show"]) == ("Delta", "2025-03-01", "", ["score"])


def test_a_double_tap_makes_one_game_and_a_rematch_makes_two(league, staff):
    page = staff.get(ADD)
    assert send(staff, page, "Ann", "Bob").status_code == send(staff, page, "Ann", "Bob").status_code == 302
    assert league.games.count() == 1
    reply(staff, fill(staff, ADD, "Ann", "Bob"), "another")
    send(staff, page, "Bob", "Ann")
    assert league.games.count() == 3


@pytest.mark.parametrize("flag", ["is_draft", "is_private"])
def test_a_hidden_game_counts_once_it_is_unhidden(league, staff, flag):
    assert "does not count" in staff.get(fill(staff, ADD, "Ann", "Bob", **{flag: "on"}).url).text
    assert values(league, "score") == {}
    fill(staff, edit_url(league.games.get()), **{flag: None})
    assert values(league, "score") == {"Ann": 1020, "Bob": 980}


def test_editing_only_the_note_changes_nothing_else(db):
    league = make_league(time_zone="Europe/London")
    event = hold_event(league, name="Club night", on="2025-10-26")
    hold_event(league, name="Club night", on="2025-11-02")
    seats = [
        ("Bob", 3, {"score": 0.1 + 0.2, "status": "eliminated", "turns_submitted": 0}),
        ("Ann", 1, {"team": "A", "faction": "Elves", "score": 1e22}),
        (None, 1, {"team": "A", "guest_name": "Visitor"}),
        (None, None),
    ]
    facts = {"round": 2, "turns": 30, "difficulty": 120, "reference": "7", "import_key": "k", "places_from": "scores"}
    game = play(league, *seats, on="2025-10-26 01:30:45", board="Delta", event_id=event.pk, **facts)
    with editing(league, COMMAND_LINE) as edit:  # The second half past one of that night.
        games.change_game(edit, game.pk, replace(latest(league), played_at=game.played_at + dt.timedelta(hours=1)))
    before, ratings = latest(league), values(league, "elo")
    fill(signed_in("sam", league, "staff"), edit_url(game), note="One\r\nTwo")
    assert latest(league) == replace(before, note="One\nTwo")
    assert not league.pending.exists()
    assert values(league, "elo") == ratings


def test_saving_an_untouched_game_leaves_no_history(league, staff):
    game = play(league, ("Bob", 2), ("Ann", 1), note=" One\nTwo\n", on="2025-01-01 00:00")
    changes = league.changes.count()
    assert fill(staff, edit_url(game)).status_code == 302
    assert league.changes.count() == changes


def test_places_follow_the_scores_until_they_are_taken_as_typed(league, staff):
    add_names(league, Board(name="Golf", lowest_wins=True))
    fill(staff, ADD, "Ann", "Bob", "Cy", board="Golf", score_0="9", score_1="3", score_2="5", by_score="on")
    url = edit_url(league.games.get())
    assert (places(league), latest(league).places_from) == ([3, 1, 2], "scores")
    fill(staff, url, score_2="1")
    assert (places(league), latest(league).places_from) == ([1, 2, 3], "scores")
    reply(staff, fill(staff, url, place_0="9", by_score=""), "typed")
    assert (places(league), latest(league).places_from) == ([3, 1, 2], "")


def test_the_second_of_two_editors_is_told_and_keeps_what_they_typed(league, staff):
    url = edit_url(play(league, "Ann", "Bob"))
    opened = staff.get(url)
    fill(signed_in("tess", league, "staff"), url, note="Hers")
    told = send(staff, opened, "Ann", "Zed", note="His")
    assert "tess changed this result" in told.text
    assert told.context["differences"] == [("Note", "Hers"), ("Row 2", "Place 2, Player Bob")]
    assert (latest(league).note, league.players.count()) == ("Hers", 2)
    send(staff, told)
    assert (latest(league).note, list(values(league, "score"))) == ("His", ["Ann", "Zed"])


def test_a_double_tap_on_an_edit_is_no_conflict(league, staff):
    opened = staff.get(edit_url(play(league, "Ann", "Bob")))
    assert [send(staff, opened, "Ann", "Cy").status_code for _ in range(2)] == [302, 302]
    assert league.games.get().version == 2


def test_a_game_deleted_while_it_is_edited_keeps_what_was_typed(league, staff):
    game = play(league, "Ann", "Bob")
    opened = staff.get(edit_url(game))
    with editing(league, COMMAND_LINE) as edit:
        games.delete_games(edit, [game.pk])
    told = send(staff, opened, note="Mine")
    assert "was deleted while" in told.text
    assert f'action="{ADD}"' in told.text
    assert Inputs(told).values["note"] == "Mine"


def test_an_organiser_edits_their_own_games_and_only_reads_others(league):
    organiser = signed_in("olly", league)
    own, other = play(league, "Ann", "Bob", actor=actor_for(organiser.user, league)), play(league, "Ann", "Bob")
    assert "<fieldset disabled>" in organiser.get(edit_url(other)).text
    assert [fill(organiser, edit_url(game), note="Mine").status_code for game in (own, other)] == [302, 403]
    assert [game.note for game in league.games.order_by("pk")] == ["Mine", ""]


def test_another_leagues_numbers_name_nobody_here(league, staff):
    other = make_league("other")
    event = hold_event(other, "Ann")
    assert "is not in this league" in fill(staff, ADD, "Cy", "Bob", event=f"Open #{event.pk}").text
    fill(staff, ADD, f"Ann #{other.players.get().pk}", "Bob")
    assert not other.players.get().seats.exists()


def test_a_team_is_one_whatever_its_case(league, staff):
    fill(staff, ADD, "Ann", "Bob", "Cy", team_0="Red", team_1="red")
    assert [(seat.team, seat.place) for seat in latest(league).seats] == [("Red", 1), ("Red", 1), ("", 3)]


def test_a_misspelt_faction_is_queried_even_beside_its_right_spelling(league, staff):
    play(league, ("Ann", 1, {"faction": "Nightstalkers"}), "Bob")
    asked = fill(staff, ADD, "Ann", "Bob", faction_0="Nightstalkers", faction_1="Nightstalker")
    assert "Did you mean" in asked.text and league.factions.count() == 1
