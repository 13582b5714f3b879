import re
from decimal import Decimal
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from laurels.configuring.form import SETTINGS, SWITCHES
from leagues.history.kinds import values_of
from leagues.models import League
from ratings.engine.check import differences
from tests.factories import entrants, hold_event, make_league, play
from tests.leagues.history.helpers import latest, undo


def run(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*arguments, stdout=out, stderr=err)
    return out.getvalue() or err.getvalue()


def printed(slug="club"):
    return dict(line.split("=", 1) for line in run("configure", slug).splitlines())


def test_it_prints_every_setting_of_the_form(league):
    shown = printed()
    assert shown.keys() == {"tables", *SETTINGS} - {*SWITCHES, "main_table"}
    assert shown["tables"] == "score,h-rating,championship,elo,pgp,season"
    assert (shown["elo_k"], shown["accepts_submissions"], shown["amnesty_date"]) == ("0.06", "no", "")


def test_the_tables_are_current_when_it_returns_and_the_change_can_be_undone(league):
    play(league, "Ann", "Bob")
    assert run("configure", "club", "elo_k=0.1", "accepts_submissions=yes") == "Changed accepts_submissions, elo_k.\n"
    assert not league.pending.exists() and not list(differences(League.objects.get()))
    assert "1,Ann,1547.00" in run("standings", "club", "elo")  # 1500 + 0.1 × 470
    assert latest(league).who == "command line"
    undo(league, latest(league))
    assert League.objects.get().elo_k == Decimal("0.06")


@pytest.mark.parametrize("description", ["Tuesdays = fun\r\nBring “snacks”", '"Quoted"', "a\u2028b", "C:\\new"])
def test_what_is_printed_can_be_given_back(db, description):
    league = make_league(name="Ann's club", description=description, best_overall=None, amnesty_date="2020-02-03")
    lines, before = run("configure", "club").splitlines(), latest(league)
    assert run("configure", "club", *lines) == "Nothing needed changing.\n" and latest(league) == before
    make_league("other")
    run("configure", "other", *lines)
    assert printed("other") == printed() and League.objects.get(slug="other").description == description


def test_tables_lists_those_in_use_with_the_main_one_first(league, client):
    run("configure", "club", "tables=season, elo")
    assert printed()["tables"] == "season,elo"
    assert client.get("/api/leagues/club").json()["tables"] == ["season", "elo"]
    assert client.get("/leagues/club/rankings/score/").status_code == 404
    with pytest.raises(CommandError, match="main table must be one that the league uses"):
        run("configure", "club", "uses_season=no")


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("elo-k=0.1", "no setting “elo-k”. Did you mean elo_k"),
        ("slug=other", "no setting “slug”"),
        ("elo_k", "has no ="),
        ("elo_k=2", "elo_k: Ensure this value is less than or equal to 1"),
        ("elo_k=", "elo_k: This field is required"),
        ("accepts_submissions=perhaps", "accepts_submissions: “perhaps” is neither yes nor no"),
        ("tables=elo,glicko", "no table “glicko”. Tables: score"),
        ("tables=", "name at least one"),
        ("scheme=table", "points_table: A points table needs points"),
        ("faction_word=orc", "faction_word: .* Choices: faction, army"),
        ("board_word=game", "board_word: The same word"),
        ("amnesty_date=01/02/2024", "amnesty_date: Write a date as 2025-03-31"),
        ("colour=red", "colour: Write a colour as #"),
        ("time_zone=Mars", "time_zone: .*Mars"),
        ("description=\udcff", "description: this is not Unicode"),
        ("name=Again", "name is given twice"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(league, argument, cause):
    before = values_of(League.objects.get()), latest(league)
    with pytest.raises(CommandError, match=cause):
        run("configure", "club", "name=Renamed", argument)
    assert (values_of(League.objects.get()), latest(league)) == before


@pytest.mark.parametrize(("main", "heading"), [("pgp", "PGP"), ("season", "Season 2024-25")])
def test_the_main_table_leads_the_home_page_and_the_menu(league, client, main, heading):
    play(league, "Ann", "Bob")
    hold_event(league, *entrants(10))
    run("configure", "club", f"tables={main},score,pgp,season")
    page = client.get("/leagues/club/").text
    headings = [re.sub("<.*?>|›", "", each).strip() for each in re.findall("<h2>(.*?)</h2>", page)]
    assert headings[0] == heading and headings.count(heading) == 1 and "Score" in headings
    assert f'href="/leagues/club/rankings/{main}/">Rankings' in page


def test_it_says_what_a_change_leaves_as_it_was(league):
    assert run("configure", "club", "season_start=06-01") == "Changed season_start.\n"
    hold_event(league, "Ann", "Bob")
    assert "Existing seasons keep their own dates" in run("configure", "club", "season_start=07-01")
