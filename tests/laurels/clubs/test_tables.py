import numpy as np
import pytest
from django.core.management import CommandError

from laurels.models import Token
from laurels.seasons.rollover import Preview, close
from leagues.errors import Refused, SeasonClosed
from leagues.history.anonymising import forget
from leagues.models import Club, Region
from leagues.names import changing
from leagues.seasons.next_season import plan_rollover
from leagues.services.basis import Outdated
from leagues.services.editing import COMMAND_LINE
from ratings.engine.recompute import catch_up
from ratings.seasons.clubs import club_totals
from ratings.seasons.rollover import reopen
from tests.factories import entrants, hold_event, make_league
from tests.laurels.clubs.conftest import belonging
from tests.laurels.configuring.test_configure import run
from tests.leagues.history.helpers import desk, do, dump, everything, latest, merge, named, undo, words

CLUBS = ["1,Owls,15.00,2", "2,Bears,14.00,3", "3,Moles,1.00,1"]
API = "/api/leagues/club"


def table(name="clubs", *options):
    """Without the header, or any qualifier's marks."""
    lines = run("standings", "club", name, "--season", "2024", *options).splitlines()[1:]
    return [",".join(line.split(",")[:4]) for line in lines]


def move(league, player, club):
    return do(league, changing.change, named(league, player), player, club=named(league, club, Club))


def roll_over():
    return run("rollover", "club", "--season", "2024")


def reopen_it(league):
    reopen(league, COMMAND_LINE, league.seasons.get(name="2024").pk, "A slip")


def test_a_club_adds_its_best_four_unless_the_season_says_otherwise(db):
    assert make_league().best_per_club == 4
    clubs, totals = np.array([1, 1, 1, 1, 1, 2, 3, 0]), np.array([9, 8, 7, 6, 5, 30, 2, 99])
    assert club_totals(clubs, totals, 4) == {1: (1, 30, 5), 2: (1, 30, 1), 3: (3, 2, 1)}
    assert club_totals(clubs, totals, None)[1] == (1, 35, 5)


def test_the_club_table_is_the_same_by_command_page_download_and_api(league, client):
    assert run("standings", "club", "clubs").splitlines() == ["rank,player,value,members", *CLUBS]
    assert "1 Owls 2 15.00 2 Bears 3 14.00 3 Moles 1 1.00" in words(client.get("/leagues/club/rankings/clubs/"))
    assert b"".join(client.get("/leagues/club/rankings/clubs.csv")).decode().splitlines()[1:] == CLUBS
    lines = client.get(f"{API}/tables/clubs?limit=2").json()
    assert [(line["rank"], line["club"]["name"], line["value"]) for line in lines["items"]] == [
        (1, "Owls", 15),
        (2, "Bears", 14),
    ]
    assert (lines["count"], lines["season"]) == (3, "2024") and lines["next"]
    assert table("clubs", "--as-of", "2024-02-01") == []
    with pytest.raises(CommandError, match="not kept by faction"):
        table("clubs", "--faction", "Elves")


def test_a_regions_players_are_ranked_among_themselves(league, client):
    assert table("season", "--region", "south") == ["1,Bob,8.00,1", "2,Dan,5.00,1", "3,Fay,2.00,1"]
    lines = client.get(f"{API}/tables/season?region=North").json()["items"]
    assert [(line["rank"], line["player"]["name"]) for line in lines] == [(1, "Ann"), (2, "Cat")]
    page = words(client.get("/leagues/club/rankings/season/?region=south"))
    assert "1 Bob 8.00" in page and "Ann" not in page and "qualif" not in page
    assert "North Ann 10.00 South Bob 8.00" in words(client.get("/leagues/club/regions/"))
    assert "1 Bob 1 8.00 2 Dan 1 5.00" in words(client.get("/leagues/club/regions/south/"))


def test_a_clubs_page_shows_who_counts_and_is_found_from_profiles_and_search(league, client):
    page = client.get("/leagues/club/clubs/bears/")
    assert "2nd among the clubs, with 14.00 points" in words(page) and '<del class="dropped">3.00</del>' in page.text
    for address in ("players/bob/", "search/?q=bear"):
        assert 'href="/leagues/club/clubs/bears/"' in client.get(f"/leagues/club/{address}").text


def test_a_club_that_only_drafts_name_is_not_public(league, client, sheet):
    sheet("Event,Date,Rank,Player,Club,Draft\nSummer,2024-07-01,1,Zed,Secret,yes\n")
    assert client.get("/leagues/club/clubs/secret/").status_code == 404
    for address in ("/leagues/club/rankings/clubs/", "/leagues/club/search/?q=sec", f"{API}/clubs"):
        assert "Secret" not in client.get(address).text


def test_a_closed_season_crowns_its_champions_and_keeps_who_belonged_where(league, client):
    said = roll_over()
    assert "Champion club: Owls\nChampion of North: Ann\nChampion of South: Bob\n" in said
    move(league, "Ann", "Bears")
    do(league, changing.change, named(league, "Bob"), "Bob", region=None)
    assert table() == CLUBS and table("season", "--region", "south")[0] == "1,Bob,8.00,1"
    for address in ("seasons/", "hall-of-fame/"):
        assert "Champion club Owls North Ann South Bob" in words(client.get(f"/leagues/club/{address}"))
    assert "Champion of South 2024" in words(client.get("/leagues/club/players/bob/"))
    assert "Champion club 2024" in words(client.get("/leagues/club/clubs/owls/"))


def test_a_reopened_season_keeps_its_record_and_follows_only_later_moves(league, staff):
    roll_over()
    move(league, "Ann", "Moles")
    reopen_it(league)
    assert table() == CLUBS
    correction = move(league, "Dan", "Bears")
    assert "Champion club: Bears" in roll_over()
    assert table() == ["1,Bears,14.00,4", "2,Owls,10.00,1", "3,Moles,1.00,1"]
    with pytest.raises(SeasonClosed):
        undo(league, correction)
    assert "Rolled over season" in words(staff.get(desk("history")))
    assert staff.get(desk("change", latest(league).pk)).status_code == 200


def test_a_move_after_the_preview_stops_the_rollover(league):
    season = league.seasons.get()
    basis = str(Preview(plan_rollover(league, season.pk, None, None)).basis)
    move(league, "Ann", "Bears")
    with pytest.raises(Outdated, match="Who belongs"):
        close(season, COMMAND_LINE, None, None, basis)


def test_merging_and_deleting_a_club_move_its_members_and_can_be_undone(league, client):
    before = everything(league)
    merged = merge(league, "Moles", "Owls", Club)
    assert table()[0] == "1,Owls,15.00,3" and client.get("/leagues/club/clubs/moles/").url.endswith("/owls/")
    deleted = do(league, changing.delete, named(league, "North", Region))
    assert belonging(league)["Ann"] == ("Owls", None)
    undo(league, deleted)
    undo(league, merged)
    assert everything(league) == before and table() == CLUBS


def test_a_closed_seasons_club_can_take_a_new_name_but_not_be_joined_or_deleted(league):
    roll_over()
    with pytest.raises(SeasonClosed, match="season 2024"):
        merge(league, "Moles", "Owls", Club)
    with pytest.raises(SeasonClosed):
        do(league, changing.delete, named(league, "Moles", Club))
    do(league, changing.add, Club(name="Night Owls"))
    merged = merge(league, "Owls", "Night Owls", Club)
    assert table()[0] == "1,Night Owls,15.00,2"
    undo(league, merged)
    assert table() == CLUBS


def test_a_merged_player_brings_their_club_and_their_place_in_the_record(league):
    roll_over()
    hold_event(league, "Annie", "Bob", on="2025-02-01")
    merged = merge(league, "Ann", "Annie")
    assert belonging(league)["Annie"] == ("Owls", "North") and table() == CLUBS
    undo(league, merged)
    assert belonging(league)["Annie"] == (None, None) and table() == CLUBS


def test_two_players_of_a_reopened_season_can_be_merged(league):
    hold_event(league, "Annie", name="Summer", on="2024-07-01")
    roll_over()
    reopen_it(league)
    merge(league, "Annie", "Ann")
    assert table()[0] == "1,Owls,25.00,2"


def test_an_undo_that_a_later_move_stands_in_the_way_of_says_so(league):
    roll_over()
    do(league, changing.add, Club(name="Night Owls"))
    merged = merge(league, "Owls", "Night Owls", Club)
    reopen_it(league)
    league.seasons.get(name="2024").belongings.filter(player__name="Ann").update(club=None)
    with pytest.raises(Refused, match="cannot be undone"):
        undo(league, merged)


def test_anonymising_takes_a_players_name_out_of_a_clubs(league, sheet):
    sheet("Event,Date,Rank,Player,Club\nSummer,2024-07-01,1,Zanzibar Quill,Zanzibar Quill's lot\n")
    roll_over()
    stand_in = forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    assert "zanzibar" not in dump() and f"3,{stand_in}'s lot,10.00,1" in table()


def test_staff_choose_a_players_club_on_the_desk(league, staff):
    address = desk("player_edit", named(league, "Fay").pk)
    assert staff.post(address, {"name": "Fay", "club": named(league, "Moles", Club).pk}).status_code == 302
    assert belonging(league)["Fay"] == ("Moles", "South") and "Moles 2 players" in words(staff.get(desk("clubs")))
    assert "Club Moles" in words(staff.get(desk("change", latest(league).pk))).replace("– ", "").replace("→ ", "")


def test_a_program_sets_a_players_club_or_region(league, client):
    token = {"Authorization": f"Bearer {Token.issue(league, 'Bot', 'sam')}"}
    theirs = make_league("other").clubs.create(name="Theirs", slug="theirs")

    def patch(**body):
        return client.patch(f"{API}/players/ann", body, "application/json", headers=token)

    assert patch(club="Larks").json()["club"]["name"] == "Larks"
    assert patch(region=None).json()["region"] is None
    assert {patch(club=club).status_code for club in (theirs.pk, " ", {"id": 0})} == {422}
    assert client.get(f"{API}/players/ann").json()["club"]["slug"] == "larks"
    assert [region["name"] for region in client.get(f"{API}/regions").json()["items"]] == ["North", "South"]


def test_a_league_without_clubs_shows_and_stores_nothing_of_them(db, client):
    league = make_league("plain", season_start="01-01")
    hold_event(league, *entrants(10), on="2024-03-01")
    catch_up(league)
    run("rollover", "plain", "--season", "2024")
    assert not league.seasons.filter(belongings__isnull=False)
    for address in ("", "rankings/season/", "players/player-01/", "hall-of-fame/"):
        assert not {"Clubs", "Region", "Regions"} & set(words(client.get(f"/leagues/plain/{address}")).split())
