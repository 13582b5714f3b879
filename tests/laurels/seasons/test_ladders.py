"""Season ladders. Expected values are worked by hand from the rules."""

import io
from decimal import Decimal

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from laurels.importer.pipeline import Import
from laurels.models import Token
from leagues.errors import Refused, SeasonClosed
from leagues.files.findings import Options
from leagues.history.anonymising import forget
from leagues.models import Board
from leagues.names import changing
from leagues.seasons.plans import delete_season
from leagues.services import games
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import change_settings
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up, rebuild
from ratings.formulas.carry_over import opening
from ratings.models import Medal, PackedPage
from ratings.seasons.rollover import reopen
from tests.factories import make_league, make_user, play, values
from tests.laurels.api.conftest import Caller, game
from tests.laurels.desk.filling import fill as fill_in
from tests.laurels.importer.files import refusal, run
from tests.laurels.public.helpers import addresses, body, fill, read
from tests.laurels.seasons.helpers import calendar, change, close, day, run_jobs, season, submit, words
from tests.laurels.seasons.test_desk import DESK
from tests.leagues.history.helpers import correct, do, figures, latest, merge, named, undo

SITE = "/leagues/club"
IN_2024 = {"Ann": 1039, "Bob": 961}  # Bob pays 20, then 20 × 980 ÷ 1020.
# At 50% they open on 1019.5 and 980.5, both rounded up. Ann pays 20 × 1020 ÷ 981.
IN_2025 = {"Bob": 1002, "Ann": 999}


@pytest.fixture
def league(db):
    league = make_league(season_start="01-01", season_ladders=True, carry_over=50)
    play(league, "Ann", "Bob", on="2024-03-01", board="Delta")
    play(league, "Ann", "Bob", on="2024-12-31 23:00")
    play(league, "Bob", "Ann", on="2025-01-01")
    catch_up(league)
    return league


@pytest.fixture
def staff(league):
    staff = Client()
    staff.force_login(make_user("sam", league, "staff"))
    return staff


def set_to(league, **settings):
    made = do(league, change_settings, **settings)
    league.refresh_from_db()
    return made


def first_game(league):
    return league.games.in_order().first()


def command(*arguments):
    output = io.StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return output.getvalue()


def test_the_worked_value():
    assert opening(1000, np.array([1301, 699]), 50, is_whole=True).tolist() == [1151, 850]


def test_each_season_has_its_own_tables_and_the_all_time_ones_run_on(league):
    assert calendar(league) == ["2024 2024-01-01 2024-12-31", "2025 2025-01-01 2025-12-31"]
    assert values(league, "score", season="2024") == IN_2024
    assert values(league, "score", season="2025") == IN_2025
    assert values(league, "score") == {"Ann": 1017, "Bob": 983}
    assert values(league, "h-rating", season="2025") == {"Bob": 100, "Ann": 0}
    # 1554.708 opens on 1527.354, and 0.06 × 1030 + 0.94 × that is 1497.51.
    assert values(league, "elo", season="2025")["Ann"] == Decimal("1497.51")
    assert values(league, "score", season="2024", as_of=day("2024-06-01")) == {"Ann": 1020, "Bob": 980}
    assert values(league, "score", season="2025", as_of=day("2024-06-01")) == {}


def test_a_season_that_a_player_missed_is_passed_over(league):
    play(league, "Cy", "Di", on="2023-05-01")
    play(league, ("Cy", 1, {"team": "A"}), ("Di", 1, {"team": "A"}), ("Ed", 2), on="2024-05-01")
    catch_up(league)
    play(league, ("Cy", 1), ("Di", 1), on="2025-05-01")
    assert values(league, "score", season="2025").items() >= {"Cy": 1010, "Di": 990}.items()


def test_a_correction_flows_into_later_seasons_but_not_through_a_record(league):
    play(league, ("Ann", 1), ("Bob", 1), on="2026-01-01")
    close(league, "2025")
    do(league, games.delete_games, [first_game(league).pk])
    assert values(league, "score", season="2025") == IN_2025
    assert values(league, "score", season="2026") == {"Bob": 1001, "Ann": 1000}
    reopen(league, COMMAND_LINE, season(league, "2025").pk, "To follow 2024")
    assert values(league, "score", season="2025") == {"Bob": 1010, "Ann": 990}
    assert values(league, "score", season="2026") == {"Bob": 1005, "Ann": 995}


def test_a_closed_season_keeps_its_settings_in_its_table_and_its_explanations(league, client):
    close(league, "2025")
    pages = [f"{SITE}/rankings/elo.csv?season=2025", f"{SITE}/rankings/elo.csv?season=2025&as_of=2025-02-01"]
    latest_game = f"{SITE}/games/{league.games.in_order().last().pk}/"
    set_to(league, elo_k=Decimal("0.5"), carry_over=0)
    rebuild(league)
    assert all("Ann,1497.51" in body(client.get(page)) for page in pages)
    assert "1500 + 0.5 × (1554.71 − 1500) = 1527.35" in read(client, latest_game).text
    assert list(differences(league)) == []


LOCKED = {
    "add": lambda league: play(league, "Cy", "Di", on="2024-06-01"),
    "add a draft": lambda league: play(league, "Cy", "Di", on="2024-06-01", is_draft=True),
    "correct": lambda league: correct(league, first_game(league), note="Late"),
    "move out": lambda league: correct(league, first_game(league), played_at=league.start_of(day("2025-02-02"))),
    "move in": lambda league: correct(
        league, league.games.in_order().last(), played_at=league.start_of(day("2024-02-02"))
    ),
    "delete": lambda league: do(league, games.delete_games, [first_game(league).pk]),
    "undo": lambda league: undo(league, league.changes.order_by("id")[2]),
    "time zone": lambda league: set_to(league, time_zone="Asia/Tokyo"),
}


@pytest.mark.parametrize("attempt", LOCKED.values(), ids=LOCKED)
def test_a_closed_seasons_games_are_locked_until_it_is_reopened(league, attempt):
    close(league, "2024")
    before = figures(league), latest(league)
    with pytest.raises(SeasonClosed, match="2024"):
        attempt(league)
    assert (figures(league), latest(league)) == before
    reopen(league, COMMAND_LINE, season(league, "2024").pk, "A mistake")
    attempt(league)
    catch_up(league)
    assert list(differences(league)) == [] and not Medal.objects.exists()


@pytest.mark.parametrize("attempt", LOCKED.values(), ids=LOCKED)
def test_a_season_with_a_record_stays_locked_while_the_ladders_are_off(league, attempt):
    close(league, "2024")
    before = set_to(league, season_ladders=False)
    with pytest.raises(SeasonClosed, match="2024"):
        attempt(league)
    assert latest(league) == before
    reopen(league, COMMAND_LINE, season(league, "2024").pk, "A mistake")
    attempt(league)


@pytest.mark.parametrize("options", [["--update"], ["--update", "--dry-run"]])
@pytest.mark.parametrize("row", ["2,2024-06-01,Ed,Flo", "1,2024-06-01,Di,Cy", "1,2025-06-01,Cy,Di"])
def test_an_import_cannot_add_to_a_record_or_change_it_while_the_ladders_are_off(league, row, options):
    run(league, "game,date,winner,loser\n1,2024-06-01,Cy,Di\n")
    close(league, "2024")
    set_to(league, season_ladders=False)
    assert "Line 2, column “date”: Season 2024 is closed" in refusal(league, f"game,date,winner,loser\n{row}", *options)


@pytest.mark.parametrize("has_a_record", [True, False])
def test_a_preview_leaves_a_closed_seasons_games_alone_only_if_it_has_a_record(league, has_a_record):
    run(league, "game,date,winner,loser\n1,2024-06-01,Cy,Di\n2,2024-06-02,Cy,Di\n")
    set_to(league, season_ladders=has_a_record)
    close(league, "2024")
    set_to(league, season_ladders=False)
    sheet = b"game,date,winner,loser,minutes\n1,2024-06-01,Di,Cy,\n2,2024-06-02,Cy,Di,40\n"
    report = Import(league, COMMAND_LINE, sheet, Options()).run()
    assert not report.is_blocked and report.to_save == (0 if has_a_record else 1)
    assert league.games.get(reference="2").minutes == (None if has_a_record else 40)


def test_a_season_that_was_closed_with_the_ladders_off_locks_no_game(league):
    set_to(league, season_ladders=False)
    close(league, "2024")
    correct(league, first_game(league), note="Late")
    assert first_game(league).note == "Late"


def test_an_import_makes_seasons_and_names_the_line_that_is_in_a_closed_one(league, tmp_path):
    close(league, "2024")
    sheet = tmp_path / "games.csv"
    sheet.write_text("date,winner,loser\n2022-05-13,Cy,Di\n2024-05-13,Cy,Di\n")
    with pytest.raises(CommandError, match=r"3.*Season 2024 is closed"):
        command("import_results", "club", str(sheet))
    sheet.write_text("date,winner,loser\n2022-05-13,Cy,Di\n")
    command("import_results", "club", str(sheet))
    assert command("standings", "club", "score", "--season", "2022").splitlines()[1].startswith("1,Cy,1020")
    undo(league, latest(league))
    assert len(calendar(league)) == 2


def test_the_desk_the_api_and_the_public_form_all_say_that_the_season_is_closed(league, staff, client):
    close(league, "2024")
    set_to(league, accepts_submissions=True)
    bot, late = Caller(league, Token.issue(league, "Bot", "staff")), {"date": "2024-06-01"}
    answers = [
        fill_in(staff, f"{DESK}games/add/", "Bob", "Ann", **late),
        staff.get(f"{DESK}games/{first_game(league).pk}/"),
        fill_in(client, f"{SITE}/submit/", "Bob", "Ann", **late),
        bot.send("post", "games", game("Bob", "Ann", **late)),
        bot.send("delete", f"games/{first_game(league).pk}"),
    ]
    assert ["Season 2024 is closed" in answer.text for answer in answers] == [True] * 5
    assert (league.games.count(), answers[-1].status_code) == (3, 409)


def test_a_waiting_game_can_be_turned_down_but_not_published(league):
    draft = play(league, "Cy", "Di", on="2024-06-01", is_draft=True)
    assert "1 game is still a draft" in command("rollover", "club", "--season", "2024")
    with pytest.raises(SeasonClosed):
        correct(league, draft, is_draft=False)
    do(league, games.delete_games, [draft.pk])
    assert league.games.count() == 3


def test_a_season_goes_with_its_last_game_and_not_before(league):
    slip, other = (play(league, "Ann", "Bob", on=on) for on in ("2015-01-01", "2015-02-01"))
    with pytest.raises(Refused, match="has games"):
        do(league, delete_season, season(league, "2015").pk)
    undo(league, league.changes.order_by("-id")[1])
    assert len(calendar(league)) == 3 and not league.games.filter(pk=slip.pk).exists()
    moved = correct(league, other, played_at=league.start_of(day("2025-02-01")))
    assert len(calendar(league)) == 2
    undo(league, moved)
    assert values(league, "score", season="2015") == {"Ann": 1020, "Bob": 980}


def test_switching_on_gives_old_games_seasons_and_can_be_undone_and_redone(db):
    league = make_league(season_start="01-01")
    for on in ("2021-05-01", "2024-12-31 23:00"):
        play(league, "Ann", "Bob", on=on)
    plain = figures(league)
    with pytest.raises(Refused, match="not kept by season"):
        values(league, "score", season="2021")
    switched = set_to(league, season_ladders=True)
    assert values(league, "score", season="2024") == {"Ann": 1020, "Bob": 980}
    undone = undo(league, switched)
    rebuild(league)
    assert (calendar(league), figures(league)) == ([], plain)
    undo(league, undone)
    set_to(league, time_zone="Asia/Tokyo")
    assert [each[:4] for each in calendar(league)] == ["2021", "2024", "2025"]
    assert (values(league, "score", season="2024"), len(values(league, "score", season="2025"))) == ({}, 2)


def test_games_follow_a_seasons_new_dates(league):
    change(league, "2024", first_day=day("2024-06-01"))
    assert values(league, "score", season="2024 (2)") == {"Ann": 1020, "Bob": 980}
    assert values(league, "score", season="2024") == {"Ann": 1030, "Bob": 970}
    undo(league, latest(league))
    assert values(league, "score", season="2024") == IN_2024 and list(differences(league)) == []


def test_merging_and_anonymising_keep_the_record(league, client):
    play(league, "Anne", "Cy", on="2025-06-01", board="Delta 2")
    play(league, "Di", "Ed", on="2024-06-01")
    close(league, "2024")
    merged = merge(league, "Ann", "Anne")
    assert values(league, "score", season="2024") == {"Anne": 1039, "Di": 1020, "Ed": 980, "Bob": 961}
    assert "Score champion 2024" in read(client, f"{SITE}/players/anne/").text
    undo(league, merged)
    assert values(league, "score", season="2024")["Ann"] == 1039
    with pytest.raises(SeasonClosed, match="tables of season 2024"):
        merge(league, "Di", "Ann")
    merge(league, "Delta", "Delta 2", Board)
    stand_in = forget(league, COMMAND_LINE, named(league, "Ann"))
    assert values(league, "score", season="2024")[stand_in] == 1039 and list(differences(league)) == []
    assert "Ann " not in read(client, f"{SITE}/hall-of-fame/").text


@pytest.mark.parametrize("route", ["direction", "merge", "undone merge"])
def test_a_closed_league_table_keeps_its_for_and_against(league, route):
    set_to(league, uses_league_table=True)
    play(league, ("Ann", 1, {"score": 5}), ("Bob", 2, {"score": 3}), on="2024-05-01", board="Darts")
    play(league, "Cy", "Di", on="2025-05-01", board="Golf")
    merged = None

    def turn(name):
        do(league, changing.change, named(league, name, Board), name, lowest_wins=True)

    turn("Golf")
    if route == "undone merge":
        merged = merge(league, "Darts", "Golf", Board)
    close(league, "2024")
    turn("Delta")  # Its game has no scores.
    with pytest.raises(SeasonClosed, match="highest score won in season 2024"):
        undo(league, merged) if merged else merge(league, "Darts", "Golf", Board) if route == "merge" else turn("Darts")


def test_an_import_gives_lengths_only_to_the_games_of_open_seasons(league, tmp_path):
    sheet = tmp_path / "games.csv"
    sheet.write_text("game,date,winner,loser\n1,2024-05-13,Cy,Di\n2,2025-05-13,Cy,Di\n")
    command("import_results", "club", str(sheet))
    close(league, "2024")
    sheet.write_text("game,date,winner,loser,minutes\n1,2024-05-13,Cy,Di,30\n2,2025-05-13,Cy,Di,40\n")
    assert "gain a length or a location: 1" in command("import_results", "club", str(sheet))
    assert list(league.games.exclude(minutes=None).values_list("minutes", flat=True)) == [40]
    undo(league, latest(league))


def test_a_merge_that_is_on_record_is_not_undone(league):
    play(league, "Di", "Ed", on="2024-06-01")
    merged = merge(league, "Di", "Ann")
    close(league, "2024")
    with pytest.raises(SeasonClosed):
        undo(league, merged)


def test_a_rollover_previews_the_tables_and_crowns_their_champions(league, staff, client):
    address = f"{DESK}seasons/{season(league, '2024').pk}/rollover/"
    preview = staff.get(address)
    assert "Score champion Ann Rank Player Score 1 Ann 1039 2 Bob 961" in words(preview)
    assert "Nobody" not in words(preview)
    play(league, "Cy", "Di", on="2024-06-01")
    preview = submit(staff, preview, confirm="")
    assert "The final tables of the games: changed" in words(preview)
    early = submit(staff, preview, last_day="2024-11-30")
    assert "1 game moves from 2024 to 2025" in words(early) and "1 Cy 1020 2 Ann 1020" in words(early)
    submit(staff, preview, confirm="")
    run_jobs()
    catch_up(league)
    assert ["2024", "Ann", "1039"] in read(client, f"{SITE}/hall-of-fame/").rows
    assert ["3", "Di", "980"] in read(client, f"{SITE}/seasons/").rows
    assert "calculator" not in read(client, f"{SITE}/seasons/").text
    assert "Elo champion 2024" in read(client, f"{SITE}/players/ann/").text
    assert "Final" in read(client, f"{SITE}/rankings/score/?season=2024").text

    reopen(league, COMMAND_LINE, season(league, "2024").pk, "A mistake")
    assert "champion" not in read(client, f"{SITE}/players/ann/").text
    do(league, games.delete_games, [first_game(league).pk])
    assert "1039 → 1020" in words(staff.get(address))
    assert "Ann: 1039 → 1020" in command("rollover", "club", "--season", "2024")


def test_a_league_of_games_without_ladders_is_told_how_to_crown_champions(db):
    league = make_league()
    play(league, "Ann", "Bob")
    change(league, None, name="Winter", first_day=day("2025-01-01"), last_day=day("2025-03-01"))
    said = command("rollover", "club", "--season", "Winter")
    assert "switch on season ladders" in said and "nobody" not in said
    set_to(league, season_ladders=True)
    assert values(league, "score", season="Winter") == {"Ann": 1020, "Bob": 980}


def test_every_route_to_a_table_takes_a_season(league, client):
    page = read(client, f"{SITE}/rankings/score/?season=2025")
    assert [row[2:4] for row in page.rows[1:]] == [["Bob", "1002"], ["Ann", "999"]]
    assert f"{SITE}/rankings/elo/?season=2025" in page.values("a", "href")
    assert {"", "2024", "2025"} <= set(read(client, f"{SITE}/rankings/score/").values("option", "value"))
    standings = client.get("/api/leagues/club/players/ann?season=2025").json()["standings"]
    assert (list(standings), standings["score"]["value"]) == (["score", "h-rating", "elo"], 999)
    assert "1002" in read(client, f"{SITE}/rankings/score/embed/?season=2025").text
    assert "1,Bob,1002" in body(client.get(f"{SITE}/rankings/score.csv?season=2025"))
    table = client.get("/api/leagues/club/tables/score?season=2024&as_of=2024-06-01").json()
    assert (table["season"], [item["value"] for item in table["items"]]) == ("2024", [1020, 980])
    assert "not both" in read(client, f"{SITE}/rankings/score/?season=2025&board=delta", 404).text
    assert "not kept by season" in read(client, f"{SITE}/rankings/pgp/?season=2025", 404).text


def test_the_carry_over_is_explained_on_the_game_and_the_profile(league, client):
    sum = "50% carried over from season 2024 1000 + 0.5 × (1039 − 1000) = 1019.5 → 1020"
    assert sum in read(client, f"{SITE}/games/{league.games.in_order().last().pk}/").text
    assert "carried" not in read(client, f"{SITE}/games/{first_game(league).pk}/").text
    profile = read(client, f"{SITE}/players/ann/").text
    assert sum in profile.replace(":", "") and "2025 1 game Score 2nd 999" in profile
    # A game now would make a season, and open it on half of 999 and of 1002.
    rows = read(client, f"{SITE}/what-if/?a=ann&b=bob").rows
    assert [row[-3] for row in rows if row[0] == "Now"] == ["1000", "1001"]


def test_no_page_fails_while_the_ladders_are_switched_on_or_off(db, client):
    league = fill(make_league())
    for is_on in (True, False):
        set_to(league, season_ladders=is_on)
        pages = addresses(league) + [f"{SITE}/rankings/score/?season=2024-25"] * is_on
        assert [page for page in pages if client.get(page).status_code not in (200, 404)] == []
        rebuild(league)


def test_a_league_stores_only_what_it_uses(db):
    sizes = []
    for number, settings in enumerate([{"season_ladders": True}, {}, {"uses_pgp": False, "uses_elo": False}]):
        league = make_league(f"club-{number}", **settings)
        play(league, "Ann", "Bob")
        catch_up(league)
        sizes.append(sum(len(page.data) for page in PackedPage.objects.filter(league=league)))
    assert sizes[0] > sizes[1] > sizes[2]


def test_a_new_carry_over_is_previewed_on_the_current_season_and_a_bad_one_refused(league, staff):
    form = staff.get(f"{DESK}settings/")
    assert "less than or equal to 100" in words(submit(staff, form, carry_over="101"))
    preview = submit(staff, form, carry_over="0")
    shown = words(preview).partition("Score in season 2025")[2]
    assert "Bob 1 1002 → 1020 Ann 2 999 → 980" in shown and "H rating in season" not in shown
    submit(staff, preview, confirm="")
    assert values(league, "score", season="2025") == {"Bob": 1020, "Ann": 980}
    command("configure", "club", "season_ladders=yes", "carry_over=50")
    assert command("standings", "club", "score", "--season", "2025").splitlines()[1].startswith("1,Bob,1002")
