"""Who is in the field for a final, staff's marks, and the final itself."""

import csv
import io

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from leagues.errors import NotAllowed, Refused
from leagues.history.anonymising import forget
from leagues.names import changing
from leagues.seasons.plans import delete_season
from leagues.services.editing import COMMAND_LINE, Actor
from ratings.engine.recompute import catch_up
from ratings.formulas import invitations as formula
from ratings.seasons import invitations
from ratings.seasons.rollover import roll_over
from tests.conftest import signed_in
from tests.factories import hold_event, make_league, play, values
from tests.laurels.public.helpers import body, read
from tests.leagues.history.helpers import desk, do, dump, merge, named, season_lines, undo, words

RULES = {"scheme": "table", "points_table": "60, 50, 40, 30, 20, 10", "qualifiers": 2, "faction_threshold": 25}


@pytest.fixture
def league(db):
    """Ann 60, Bob 50, Cy 40, Di 30 and the Elves' leader, Ed 20, Flo 10, Gus 0."""
    league = make_league(**RULES)
    hold_event(league, "Ann", "Bob", "Cy", ("Di", 4, {"faction": "Elves"}), "Ed", "Flo", "Gus")
    catch_up(league)
    return league


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def season(league):
    return league.seasons.get(name="2024-25")


def mark(league, name, answer, **options):
    return do(league, invitations.mark, season(league).pk, [named(league, name).pk], answer, **options)


def wildcard(league, name):
    return do(league, invitations.add_wildcard, season(league).pk, named(league, name))


def field(league):
    places = invitations.Field.of(season(league)).offered()
    return {each.name: each.route for each in places if each.answer != "declined"}


def test_a_place_from_the_top_passes_down_over_those_already_invited(league):
    assert field(league) == {"Ann": "rank", "Bob": "rank", "Di": "faction"}
    mark(league, "Ann", "declined")
    assert field(league) == {"Bob": "rank", "Cy": "passed", "Di": "faction"}
    wildcard(league, "Ed")
    mark(league, "Cy", "declined")
    assert field(league) == {"Bob": "rank", "Di": "faction", "Ed": "wildcard", "Flo": "passed"}
    mark(league, "Flo", "declined")
    assert list(field(league)) == ["Bob", "Di", "Ed"]  # Nobody qualifies on no points.


def test_a_faction_leaders_place_and_a_wildcard_do_not_pass_down(league):
    wildcard(league, "Gus")
    mark(league, "Di", "declined")
    mark(league, "Gus", "declined")
    assert list(field(league)) == ["Ann", "Bob"]


@given(st.integers(0, 8), st.sets(st.integers(1, 12)), st.sets(st.integers(1, 12)), st.sets(st.integers(1, 12)))
def test_the_field_is_what_passing_each_place_down_by_hand_gives(places, leaders, wildcards, declined):
    table = list(range(1, 13))
    invited = {*table[:places], *leaders, *wildcards}
    for holder in table[:places]:
        while holder in declined and (holder := next((each for each in table if each not in invited), None)):
            invited.add(holder)
    contenders = [(each, each) for each in table]
    qualified = formula.qualifiers(contenders, leaders, places)
    assert set(formula.field(contenders, qualified, wildcards, declined)) == invited


def test_level_players_go_through_together():
    contenders = [(1, 1), (2, 2), (2, 3), (4, 4), (4, 5), (6, 6)]
    qualified = formula.qualifiers(contenders, [], 2)
    assert formula.field(contenders, qualified, [], {1}) == {1: "rank", 2: "rank", 3: "rank", 4: "passed", 5: "passed"}


def test_a_player_with_too_few_events_keeps_their_rank_and_takes_no_place(client, league):
    league.seasons.update(minimum_events=2)
    hold_event(league, ("Bob", 6), ("Ed", None), ("Flo", None), name="Cup", on="2025-02-01", attendance=6)
    assert list(values(league, "season"))[:2] == ["Ann", "Bob"]
    assert field(league) == {"Bob": "rank", "Ed": "rank"}
    table = read(client, "/leagues/club/rankings/season/?season=2024-25")
    assert table.values("abbr", "title").count("In a qualifying place") == 2
    assert "Qualifiers need 2 events" in table.text


def test_marks_on_a_closed_season_reach_every_reader_and_leave_its_record_alone(client, staff, league):
    roll_over(league, COMMAND_LINE, season(league).pk)
    record, page = season_lines(league), desk("invitations", season(league).pk)
    for name, answer in (("Ann", "declined"), ("Bob", "accepted"), ("Cy", "invited")):
        staff.post(page, {"player": named(league, name).pk, "answer": answer})
    staff.post(page, {"wildcard": "", "player": "Gus"})
    assert season_lines(league) == record
    wanted = {
        "Ann": "rank declined",
        "Bob": "rank accepted",
        "Cy": "passed invited",
        "Di": "faction",
        "Gus": "wildcard",
    }

    def marks(rows):
        return {
            row["player"]: f"{row['qualified']} {row['invitation'] or ''}".strip() for row in rows if row["qualified"]
        }

    call_command("standings", "club", "season", season="2024-25", stdout=(printed := io.StringIO()))
    files = [body(client.get(f"/leagues/club/{path}.csv?season=2024-25")) for path in ("rankings/season", "field")]
    for text in (printed.getvalue(), *files):
        assert marks(csv.DictReader(io.StringIO(text.lstrip("\ufeff")))) == wanted
    for path, key in (("tables/season", "items"), ("field", "places")):
        rows = client.get(f"/api/leagues/club/{path}?season=2024-25").json()[key]
        assert marks(row | {"player": row["player"]["name"]} for row in rows) == wanted
    shown = read(client, "/leagues/club/field/?season=2024-25").text
    assert "Ed" in shown.partition("Next in line")[2].partition("Declined")[0]
    assert "Ann" in shown.partition("Declined")[2]


def test_only_staff_mark_and_only_those_with_a_place(staff, league):
    with pytest.raises(NotAllowed):
        mark(league, "Ann", "declined", actor=Actor("mo"))
    with pytest.raises(Refused, match="no longer holds a place"):
        mark(league, "Flo", "invited")
    page = desk("invitations", season(league).pk)
    assert "already has a place" in words(staff.post(page, {"wildcard": "", "player": "Ann"}))
    assert not league.invitees.exists()


def test_marks_are_logged_and_undone(staff, league):
    change = mark(league, "Ann", "declined")
    passed = mark(league, "Cy", "accepted")
    assert "Declined" in words(staff.get(desk("change", change.pk)))
    undo(league, change)
    assert list(field(league)) == ["Ann", "Bob", "Di"]
    assert "Cy" in words(staff.get(desk("invitations", season(league).pk))).partition("without a place")[2]
    removal = do(league, invitations.remove, season(league).pk, named(league, "Cy").pk)
    wildcard(league, "Cy")
    for blocked in (removal, passed):
        with pytest.raises(Refused):
            undo(league, blocked)


@pytest.mark.parametrize("own", ["", "accepted"])
def test_a_merge_carries_a_mark_over_or_keeps_the_kept_players_own(league, own):
    play(league, "Annie", "Bob")
    wildcard(league, "Annie")
    mark(league, "Annie", "invited")
    mark(league, "Ann", own)
    before = set(league.invitees.values_list())
    change = merge(league, "Annie", "Ann")
    assert list(league.invitees.values_list("player__name", "answer")) == [("Ann", own or "invited")]
    undo(league, change)
    assert set(league.invitees.values_list()) == before


def test_anonymising_or_deleting_a_wildcard_reaches_the_field(client, league):
    play(league, "Zanzibar Quill", "Bob", is_private=True)
    wildcard(league, "Zanzibar Quill")
    stand_in = forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    assert "zanzibar" not in dump() and stand_in in read(client, "/leagues/club/field/?season=2024-25").text
    do(league, changing.add, type(named(league, "Ann"))(name="Hal"))
    wildcard(league, "Hal")
    deletion = do(league, changing.delete, named(league, "Hal"))
    assert "Hal" not in field(league)
    undo(league, deletion)
    assert field(league)["Hal"] == "wildcard"


def test_a_final_after_its_season_closed_scores_nothing_and_enters_the_hall_of_fame(client, staff, league):
    roll_over(league, COMMAND_LINE, season(league).pk)
    final = hold_event(league, "Di", "Bob", name="Masters", on="2025-12-01")
    staff.post(desk("invitations", season(league).pk), {"final": "Masters"})
    change = league.changes.latest("pk")
    assert values(league, "season", season="2025-26") == {}
    assert ["2024-25", "Di Masters"] in read(client, "/leagues/club/hall-of-fame/").rows
    assert "no season points" in read(client, f"/leagues/club/events/{final.slug}/").text
    assert client.get(f"/api/leagues/club/events/{final.pk}").json()["final_of"] == "2024-25"
    undo(league, change)
    assert values(league, "season", season="2025-26") == {"Di": 60, "Bob": 50}


def test_a_season_has_one_final_which_holds_on_to_it(league):
    first, second = (hold_event(league, name=name, on="2025-12-01") for name in ("One", "Two"))
    empty = league.seasons.create(name="Old", first_day="2020-01-01", last_day="2020-12-31")
    for event in (first, second):
        do(league, invitations.set_final, empty.pk, event)
    assert list(empty.finals.all()) == [second]
    with pytest.raises(Refused, match="has a final"):
        do(league, delete_season, empty.pk)


def test_a_final_comes_back_from_an_export_and_invitations_are_beside_it(league, tmp_path):
    final = hold_event(league, "Di", "Bob", name="Masters", on="2025-12-01")
    do(league, invitations.set_final, season(league).pk, final)
    mark(league, "Ann", "declined")
    call_command("export_results", "club", tmp_path)
    copy = make_league("copy", **RULES)
    for _again in range(2):
        call_command("import_results", "copy", tmp_path / "events.csv")
    assert copy.events.get(name="Masters").final_of.name == "2024-25"
    assert values(copy, "season", season="2025-26") == {}
    (row,) = csv.DictReader((tmp_path / "invitations.csv").read_text("utf-8-sig").splitlines())
    assert (row["season"], row["player"], row["invitation"]) == ("2024-25", "Ann", "declined")
