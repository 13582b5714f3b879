from dataclasses import replace
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from leagues.results.entries import event_entries
from tests.factories import entrants, hold_event, values
from tests.laurels.desk.filling import Inputs, fill, send, signed_in

ADD = "/admin/leagues/club/events/add/"


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def edit_url(event):
    return f"/admin/leagues/club/events/{event.pk}/"


def stored(league):
    return next(iter(event_entries(league.events.all()).values()))


def placings(league):
    return list(league.events.get().placings.order_by("place").values_list("place", "player__name"))


def enter(client, *players, **typed):
    return fill(client, ADD, *players, **{"name": "Open", "date": "2025-01-01", **typed})


def test_twenty_pasted_names_earn_the_published_points(league, staff):
    enter(staff, pasted="\r\n".join([*entrants(10), "", "BYE", *entrants(20)[10:]]))
    points = [float(each) for each in values(league, "season", season="2024-25").values()]
    assert (points[:3], points[-1]) == ([80, 76, 72], 4)


def test_an_upcoming_event_needs_no_placings(league, staff):
    listed = staff.get(enter(staff, date="2999-05-01", venue="Town hall", link="example.org/open").url)
    event = stored(league)
    assert (event.placings, event.venue, event.link) == ([], "Town hall", "https://example.org/open")
    assert "Upcoming</span>" in listed.text


@pytest.mark.parametrize("size", [500, 5000])
def test_a_large_event_can_be_entered_and_edited(league, staff, size):
    enter(staff, pasted="\n".join(entrants(size)))
    found = fill(staff, edit_url(league.events.get()), sought=str(size), turn="1")
    send(staff, found, **{f"award_{size - 1}": "Wooden spoon"})
    assert len(stored(league).placings) == size
    assert league.events.get().placings.get(award="Wooden spoon").place == size


def test_more_than_five_thousand_are_refused_and_the_list_is_kept(league, staff):
    refused = enter(staff, pasted="\n".join(entrants(5001)))
    assert "at most 5000 entrants" in refused.text
    assert "Player 5001" in Inputs(refused).values["pasted"]
    assert not league.players.exists()


def test_the_form_takes_as_many_queries_for_sixty_entrants_as_for_three(league, staff):
    counts = []
    for size in (3, 60):
        url = edit_url(hold_event(league, *entrants(size)))
        with CaptureQueriesContext(connection) as queries:
            fill(staff, url, note="Corrected")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_place_beyond_the_field_is_refused_until_the_attendance_allows_it(league, staff):
    refused = enter(staff, "Ann", "Bob", place_1="20")
    assert "Place 20 is beyond the 2 entrants" in refused.text
    send(staff, refused, attendance="20")
    assert placings(league) == [(1, "Ann"), (20, "Bob")]


def test_someone_can_be_slotted_in_or_taken_out_without_retyping_places(league, staff):
    url = edit_url(hold_event(league, "Ann", "Bob", "Cy", "Di"))
    fill(staff, url, player_4="Zed", place_4="2.5")
    assert placings(league) == [(1, "Ann"), (2, "Bob"), (3, "Zed"), (4, "Cy"), (5, "Di")]
    refused = fill(staff, url, player_1="")
    assert "If you took someone out, tick “Close any gaps in the places”." in refused.text
    send(staff, refused, close_gaps="on")
    assert placings(league) == [(1, "Ann"), (2, "Zed"), (3, "Cy"), (4, "Di")]


def test_editing_only_the_note_changes_nothing_else(league, staff):
    first = ("Ann", 1, {"faction": "Elves", "score": 61.5, "season_points": Decimal("9.25"), "award": "Best painted"})
    facts = {"days": 2, "rounds": 5, "attendance": 30, "weight": Decimal(100), "link": "http://example.org"}
    event = hold_event(league, ("Cy", None), ("Bob", 7), first, venue="Hall", import_key="k", **facts)
    before = stored(league)
    fill(staff, edit_url(event), note="Rained")
    assert stored(league) == replace(before, note="Rained")


def test_the_organiser_is_told_when_an_event_will_not_score_as_typed(league, staff):
    told = staff.get(enter(staff, "Ann", "Bob", season_points_0="9").url).text
    assert "needs 10 players and 3 rounds" in told
    assert "season points you typed are not used" in told


def test_a_closed_season_refuses_every_change_and_says_how_to_reopen_it(league, staff):
    closed, open_ = hold_event(league, "Ann"), hold_event(league, "Ann", on="2026-01-01")
    league.seasons.filter(pk=closed.season_id).update(closed_at=timezone.now())
    changes = league.changes.count()
    responses = [
        staff.get(edit_url(closed)),
        enter(staff, "Zed"),
        fill(staff, edit_url(closed), note="Late"),
        fill(staff, edit_url(open_), date="2025-01-02"),
        staff.post("/admin/leagues/club/events/selected/", {"selected": [closed.pk, open_.pk], "confirmed": ""}),
    ]
    assert all("staff can reopen it" in response.text for response in responses)
    assert league.changes.count() == changes


def test_the_second_of_two_editors_is_told(league, staff):
    url = edit_url(hold_event(league, "Ann"))
    opened = staff.get(url)
    fill(signed_in("tess", league, "staff"), url, venue="Hall")
    assert "tess changed this result" in send(staff, opened, venue="Pub").text
    assert stored(league).venue == "Hall"


def test_a_double_tap_makes_one_event(league, staff):
    page = staff.get(ADD)
    for _ in range(2):
        send(staff, page, name="Open", pasted="Ann\nBob")
    assert league.events.count() == 1


@pytest.mark.parametrize(
    "typed",
    [
        {"name": " "},
        {"name": "\u200b"},
        {"link": "javascript:alert(1)"},
        {"link": "ftp://example.org"},
        {"weight": "-1"},
        {"weight": "1e999"},
        {"attendance": "9" * 30},
        {"season_points_0": "NaN"},
        {"season_points_0": "-1"},
        {"award_0": "x" * 151},
        {"date": "9999-12-31"},
        {"pasted": "x" * 100_000},
    ],
)
def test_bad_input_is_explained_and_saves_nothing(league, staff, typed):
    assert "notice error" in enter(staff, "Ann", **typed).text
    assert not league.events.exists()
    assert not league.players.exists()
