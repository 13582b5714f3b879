import re

import pytest

from laurels.public.games.picking import MOST_IN_A_MENU
from tests.factories import make_league, play
from tests.laurels.public.helpers import read

GAMES = "/leagues/club/games/"


def ids_on(page):
    return [int(found[1]) for link in page.values("a", "href") if (found := re.fullmatch(rf"{GAMES}(\d+)/", link))]


def link(page, way):
    return next((tag["href"] for _, tag in page.tags if tag.get("rel") == way), None)


@pytest.mark.parametrize("many", [5000, 30])
def test_paging_reaches_every_game_once_in_both_directions(client, league, monkeypatch, many):
    for limit in ("MANY_SEATS", "GAMES_TRIED"):
        monkeypatch.setattr(f"laurels.public.games.listing.{limit}", many)
    play(league, "Cy", "Bob", on="2025-01-02")
    played = [play(league, "Ann", "Bob", on=f"2025-01-0{1 + each % 2}", round=each % 3) for each in range(60)]
    newest_first = [game.pk for game in sorted(played, key=lambda game: (game.played_at, game.round, game.pk))][::-1]
    pages = [read(client, f"{GAMES}?player=ann")]
    while older := link(pages[-1], "next"):
        pages.append(read(client, older))
    assert [ids_on(page) for page in pages] == [newest_first[:25], newest_first[25:50], newest_first[50:]]
    assert [ids_on(read(client, link(page, "prev"))) for page in pages[1:]] == [ids_on(page) for page in pages[:2]]
    assert link(pages[0], "prev") is None


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("", [2, 1, 0]),
        ("board=delta", [1, 0]),
        ("player_name=cy", [2, 1]),
        ("faction=elves", [1, 0]),
        ("faction=elves&player=ann", [0]),
        ("since=2025-01-02", [2, 1]),
        ("until=2025-01-01", [0]),
        ("since=soon&before=x", [2, 1, 0]),
        ("board=moon", []),
    ],
)
def test_filters_narrow_the_list(client, db, query, wanted):
    league, elves = make_league(time_zone="America/Los_Angeles"), {"faction": "Elves"}
    games = [
        play(league, ("Ann", 1, elves), ("Bob", 2, elves), on="2025-01-01 23:30", board="Delta"),
        play(league, "Ann", ("Cy", 2, elves), on="2025-01-02", board="Delta"),
        play(league, "Cy", "Bob", on="2025-01-03"),
    ]
    play(league, ("Ann", 1, elves), "Cy", board="Delta", is_private=True)
    assert ids_on(read(client, f"{GAMES}?{query}")) == [games[number].pk for number in wanted]


def test_a_board_is_typed_where_there_are_too_many_for_a_menu(client, league):
    games = [play(league, "Ann", board=f"Map {number}") for number in range(MOST_IN_A_MENU + 1)]
    page = read(client, f"{GAMES}?board=MAP 7")
    assert ids_on(page) == [games[7].pk]
    assert page.values("select", "name") == []
    assert "Map 7" in page.values("input", "value")


def test_two_scores_read_as_a_scoreline_and_other_games_by_place(client, league):
    play(league, ("Bob", 2, {"score": 0}), ("Ann", 1, {"score": 2}))
    play(league, ("Cat", 1, {"score": 7}), ("Dan", 2))
    text = read(client, "/leagues/club/games/").text
    assert "Ann 2 – 0 Bob" in text
    assert "1 Cat 7 2 Dan" in text
