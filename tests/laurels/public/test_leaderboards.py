import csv
import datetime as dt
import io

from laurels.web.links import url
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.helpers import body, read


def table(client, name, **query):
    """(rank, name, value) for each row of a table that tracks movement."""
    return [(row[0], row[2], row[3]) for row in read(client, url("ranking", "club", name, **query)).rows[1:]]


def three_games(league):
    play(league, "Ann", "Bob", on="2025-01-01", board="Delta")
    play(league, "Cat", "Dan", on="2025-02-01", board="Ridge")
    play(league, "Cat", "Ann", on="2025-03-01", board="Ridge")
    catch_up(league)


def test_a_row_has_rank_movement_games_and_form(client, league):
    three_games(league)
    page = read(client, url("ranking", "club", "score"))
    assert page.rows[1][:7] == ["1", "", "Cat", "1040", "100.00", "2", "2"]
    assert page.rows[2][:4] == ["2", "", "Ann", "1000"]
    assert page.values("span", "aria-label")[:2] == ["Won, Won", "Won, Lost"]
    play(league, "Bob", "Cat", "Eve", on="2025-04-01")
    catch_up(league)
    moved = {row[2]: row[1] for row in read(client, url("ranking", "club", "score")).rows[1:]}
    assert (moved["Bob"], moved["Cat"], moved["Eve"]) == ("▲3", "▼1", "new")


def test_elo_is_whole_on_the_page_and_has_two_decimals_in_the_download(client, league):
    play(league, "Ann", "Bob")
    catch_up(league)
    assert table(client, "elo") == [("1", "Ann", "1528"), ("2", "Bob", "1472")]
    assert body(client.get(url("ranking_csv", "club", "elo"))).splitlines()[1] == "1,Ann,1528.20,,1"


def test_a_title_stands_beside_the_name(client, league):
    play(league, "Ann", "Bob", "Cat", "Dan")
    catch_up(league)
    assert table(client, "pgp")[0] == ("1", "Ann Spaceman", "727")


def test_sorting_and_filtering_never_change_a_rank(client, league):
    three_games(league)
    assert [row[:2] for row in table(client, "score", sort="-name")] == [
        ("3", "Dan"),
        ("1", "Cat"),
        ("4", "Bob"),
        ("2", "Ann"),
    ]
    assert table(client, "score", min_games=2, sort="value") == [("2", "Ann", "1000"), ("1", "Cat", "1040")]
    assert table(client, "score", min_games="many", sort="colour") == table(client, "score")


def test_a_table_can_be_for_one_board_or_one_date(client, league):
    three_games(league)
    assert [row[1] for row in table(client, "score", board="Delta")] == ["Ann", "Bob"]
    assert [row[1] for row in table(client, "score", as_of="2025-02-01")] == ["Cat", "Ann", "Dan", "Bob"]
    assert table(client, "score", as_of="2025-01-31") == [("1", "Ann", "1020"), ("2", "Bob", "980")]
    assert "is not a date" in read(client, url("ranking", "club", "score", as_of="soon"), 404).text


def test_recent_activity_counts_back_from_the_tables_date(client, league):
    for names, days_ago in ((("Ann", "Bob"), 30), (("Cat", "Dan"), 29)):
        play(league, *names, on=str(league.today() - dt.timedelta(days=days_ago)))
    catch_up(league)
    assert [row[1] for row in table(client, "elo", active=30)] == ["Cat", "Dan"]
    assert len(table(client, "elo", active=30, as_of=league.today() - dt.timedelta(days=1))) == 4


def test_a_date_alone_picks_the_season_of_that_date(client, league):
    hold_event(league, "Ann", *entrants(19), on="2023-01-01")
    hold_event(league, "Bob", *entrants(19), on="2025-01-01")
    catch_up(league)
    assert read(client, url("ranking", "club", "season")).rows[1][1].startswith("Bob")
    assert read(client, url("ranking", "club", "season", as_of="2023-06-01")).rows[1][1:3] == ["Ann Q 80", "80.00"]


def test_a_shared_rank_holds_across_a_page_break_and_a_name_lands_on_its_page(client, league):
    play(league, "Zoë Winner", *((name, 2) for name in entrants(60)))
    catch_up(league)
    first, second = table(client, "score"), table(client, "score", page=2)
    assert (first[-1], second[0]) == (("2", "Player 49", "980"), ("2", "Player 50", "980"))
    assert table(client, "score", page=99) == second
    assert table(client, "score", find="player 50", sort="name") == second
    assert table(client, "score", find="player-49") == table(client, "score", find="zoe") == first
    assert read(client, url("ranking", "club", "score", find="player 55")).values("tr", "id") == ["found"]
    assert "Nobody in this table is called “Ann”" in read(client, url("ranking", "club", "score", find="Ann")).text


def test_with_many_boards_the_board_is_typed_and_near_matches_are_offered(client, league):
    play(league, "Ann", "Bob", board="Board 0")
    assert "board" in read(client, url("ranking", "club", "elo")).values("select", "name")
    for number in range(1, 61):
        play(league, "Ann", "Bob", board=f"Board {number}")
    page = read(client, url("ranking", "club", "elo"))
    assert "board" in page.values("input", "name")
    assert "Board 60" not in page.text
    assert "Board 60" in read(client, url("ranking", "club", "elo", board="60"), 404).text


def test_the_download_is_the_whole_filtered_table_and_safe_in_a_spreadsheet(client, league):
    play(league, "=1+1", *entrants(60), board='A "quoted" board')
    catch_up(league)
    response = client.get(url("ranking_csv", "club", "score", board="a-quoted-board", page=2))
    rows = list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
    assert response.streaming
    assert response["Content-Disposition"] == 'attachment; filename="club-score-a-quoted-board.csv"'
    assert (rows[0][:3], rows[1][:3], len(rows)) == (["rank", "player", "value"], ["1", "'=1+1", "2200"], 62)


def test_only_the_embed_can_be_framed_whether_cached_or_not(client, league):
    three_games(league)
    for _ in range(2):
        embed, page = (client.get(url(name, "club", "score", top=2)) for name in ("ranking_embed", "ranking"))
        assert "X-Frame-Options" not in embed
        assert embed["Content-Security-Policy"].endswith("frame-ancestors *")
        assert page["X-Frame-Options"] == "DENY"
    assert read(client, url("ranking_embed", "club", "score", top=2)).rows == [
        ["1", "Cat", "1040"],
        ["2", "Ann", "1000"],
    ]


def test_a_system_that_the_league_does_not_use_has_no_table(client, db):
    three_games(make_league(uses_elo=False))
    for name in ("ranking", "ranking_csv", "ranking_embed"):
        assert client.get(url(name, "club", "elo")).status_code == 404
    assert "Elo" not in read(client, url("player", "club", "ann")).text
