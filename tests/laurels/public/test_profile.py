import random

import numpy as np
import pytest

from laurels.web.links import url
from ratings.engine.layout import WIDEST
from ratings.engine.recompute import catch_up
from ratings.formulas import championship
from ratings.stats.championship import nearest_points
from ratings.systems.contenders import HOLDER
from tests.factories import entrants, hold_event, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct, merge


def profile(client, league, slug="ann", **query):
    catch_up(league)
    return read(client, url("player", "club", slug, **query))


def history(page):
    return [row for row in page.rows if " of " in row[0]]


def test_a_profile_gives_the_rank_value_and_peak_in_each_system(client, league):
    play(league, "Ann", "Bob", on="2025-01-01")
    play(league, "Cat", "Ann", on="2025-02-01")
    text = profile(client, league).text
    assert "2 games · 1 win · 1 Jan 2025 – 1 Feb 2025" in text
    assert "Score 1000 2nd of 3 Peak 1020 1 Jan 2025" in text
    assert "H rating 50.00% 2nd of 3" in text
    assert "Elo 1499 2nd of 3 Peak 1528 1 Jan 2025" in text


def test_the_chart_has_its_figures_as_text(client, league):
    play(league, "Ann", "Bob", on="2025-01-01")
    play(league, "Cat", "Ann", on="2025-02-01")
    page = profile(client, league, chart="elo")
    assert page.values("svg", "aria-label") == ["Elo from 1 Jan 2025 to 1 Feb 2025"]
    assert page.rows[1:3] == [["1 Jan 2025", "1", "1528"], ["1 Feb 2025", "2", "1499"]]


def test_progress_to_the_next_rank_shows_all_three_minimums(client, league):
    play(league, "Ann", *entrants(10), turns=100)
    text = profile(client, league).text
    assert (
        "Lieutenant Junior Grade needs all three: PGP 2000 / 2500 Turn rate ✓ 100% / 70% Played turns 100 / 150" in text
    )
    assert "1 promotion 1 Jan 2025 Ensign" in text


def test_wins_by_table_size_are_those_of_the_published_example(client, league):
    for size, games, wins in ((3, 6, 2), (5, 5, 1)):
        for game in range(games):
            play(league, *(["Ann", *entrants(size - 1)][:: 1 if game < wins else -1]))
    rows = profile(client, league).rows
    assert ["3", "6", "2", "50.00%"] in rows
    assert ["5", "5", "1", "50.00%"] in rows


def test_championship_points_by_board_and_the_nearest_to_win(client, league):
    play(league, "Ann", "Bob", "Cat", "Dan", board="Delta")
    play(league, "Ann", "Bob", board="Ridge")
    page = profile(client, league)
    assert ["Delta", "1", "1060", "1"] in page.rows
    assert "a score of 1050 on Ridge, 30 away, adds 1 point." in page.text


@pytest.mark.parametrize("seed", range(30))
def test_the_nearest_point_is_the_least_score_that_is_sure_to_earn_more(seed):
    chance = random.Random(seed)
    own, *others = chance.sample(range(950, 1700), chance.randint(1, 16))

    def points(score):
        return championship.points(1 + sum(other >= score for other in others), score)

    ranked = sorted([own, *others], reverse=True)[:10]
    held = [(1, score, rank, score, championship.points(rank, score)) for rank, score in enumerate(ranked, 1)]
    career = np.zeros(1, WIDEST.careers.record)
    career[["board", "scored", "board_score"]] = (1, True, own)
    found = nearest_points(np.array([line for line in held if line[4]], HOLDER), career, player_id=own)
    needed = next((score for score in range(own, 1800) if points(score) > points(own)), None)
    assert found == (needed and (1, own, needed, points(needed) - points(own)))


def test_the_history_shows_each_change_and_can_be_filtered(client, league):
    play(league, ("Ann", 1, {"faction": "Elves"}), "Bob", on="2025-01-01", board="Delta")
    play(league, "Cat", "Bob", "Ann", on="2025-02-01", board="Ridge")
    play(league, ("Ann", 1), ("Cat", 1), on="2025-03-01")
    assert history(profile(client, league))[-1][:4] == ["1st of 2", "Delta 1 Jan 2025 v Bob", "+20 1020", "+28 1528"]
    for query, places in (
        ({"board": "ridge"}, ["3rd of 3"]),
        ({"faction": "elves"}, ["1st of 2"]),
        ({"result": "draw"}, ["Draw of 2"]),
        ({"size": 2}, ["Draw of 2", "1st of 2"]),
        ({"board": "elsewhere"}, []),
    ):
        assert [row[0] for row in history(profile(client, league, **query))] == places


def test_rivals_leave_out_team_mates_and_guests(client, league):
    play(league, "Ann", "Bob", (None, 3))
    play(league, "Bob", ("Ann", None), ("Dan", None))
    play(league, *((name, 1, {"team": "A"}) for name in ("Ann", "Cat")), ("Bob", 3, {"team": "B"}))
    rows = profile(client, league).rows
    assert rows[rows.index(["Player", "Met", "Ahead", "Behind"]) + 1 :] == [
        ["Bob", "3", "2", "1"],
        ["Dan", "1", "0", "0"],
    ]


def test_a_game_just_made_private_leaves_the_history_and_its_counts_at_once(client, league):
    play(league, "Ann", "Bob", on="2025-01-01")
    game = play(league, "Ann", "Bob", on="2025-02-01")
    assert len(history(profile(client, league))) == 2
    correct(league, game, is_private=True)
    page = read(client, url("player", "club", "ann"))
    assert "1 game · 1 win" in page.text
    assert "Feb 2025" not in page.text


def test_players_with_only_events_or_only_uncounted_games_have_profiles(client, league):
    hold_event(league, "Ann", "Bob", name="Tiny Cup")
    play(league, "Solo")
    assert ["1", "Tiny Cup", "1 Jan 2025"] in profile(client, league).rows
    assert "counts towards a ranking yet" in profile(client, league, "solo").text


def test_each_awkward_name_keeps_its_spelling_and_has_a_profile(client, league):
    names = ["x-ray", "Привет", "李伟", "???", "a+1", "007", "NA", "=1+1", "W" * 150]
    play(league, *names)
    catch_up(league)
    links = [link for link in read(client, url("ranking", "club", "elo")).values("a", "href") if "/players/" in link]
    for name, link in zip(names, links, strict=True):
        assert read(client, link).text.startswith(f"{name} · ")
        assert link in read(client, url("search", "club", q=name)).values("a", "href")


def test_old_addresses_still_work_after_a_merge(client, league):
    play(league, "Ann", "Bob")
    play(league, "Annie", "Bob")
    merge(league, "Annie", "Ann")
    assert client.get(url("player", "club", "annie", chart="elo")).url == url("player", "club", "ann", chart="elo")
    catch_up(league)
    assert read(client, url("ranking", "club", "elo", find="annie")).values("tr", "id") == ["found"]


def test_a_game_in_the_history_opens_at_that_players_working(client, league):
    game = play(league, "Bob", "Ann")
    link = f"/leagues/club/games/{game.pk}/?player=ann#seat-ann"
    assert link in profile(client, league).values("a", "href")
    page = read(client, link)
    assert "seat-ann" in page.values("li", "id")
    assert ["open" in attributes for tag, attributes in page.tags if tag == "details"] == [False, True]


def test_each_jump_on_a_long_profile_lands_on_a_section(client, league):
    for _ in range(6):
        play(league, "Ann", "Bob", board="Delta")
    hold_event(league, "Ann", *entrants(10))
    page = profile(client, league)
    jumps = {link[1:] for link in page.values("a", "href") if link.startswith("#")}
    assert jumps == {"content", "boards", "seasons", "achievements", "next-rank", "rivals"}
    assert jumps <= {attributes.get("id") for _tag, attributes in page.tags}


def test_a_profile_names_only_the_boards_that_it_shows(client, league, monkeypatch):
    monkeypatch.setattr("laurels.public.profile.MOST_IN_A_MENU", 10)
    for number in range(35):
        play(league, "Bob", "Ann", board=f"Map {number}", on="2025-01-01")
    text = profile(client, league).text
    assert ["Map 9" in text, "Map 12" in text, "Map 34" in text] == [True, False, True]
    assert len(history(profile(client, league, board="map-12"))) == 1


@pytest.mark.parametrize(("many", "tried"), [(500, 1000), (2, 3), (2, 12), (2, 1000)])
def test_latest_events_and_the_first_win_are_the_same_however_they_are_found(client, league, monkeypatch, many, tried):
    monkeypatch.setattr("laurels.public.placings.entered.MANY_PLACINGS", many)
    monkeypatch.setattr("laurels.public.placings.entered.EVENTS_TRIED", tried)
    for name, day in (("Early draft", "2025-01-01"), ("Late draft", "2025-01-09")):
        hold_event(league, "Ann", "Bob", name=name, on=day, is_draft=True)
    hold_event(league, "Bob", "Cat", name="Without her", on="2025-01-09")
    for number in range(12):  # Two to a day, and she wins every fourth.
        players = ("Ann", "Bob") if number % 4 == 3 else ("Bob", "Ann")
        hold_event(league, *players, name=f"Cup {number}", on=f"2025-01-0{2 + number // 2}")
    page = profile(client, league)
    listed = [row[:2] for row in page.rows if row[-1].endswith("Jan 2025")]
    assert listed == [["1" if number % 4 == 3 else "2", f"Cup {number}"] for number in range(11, 3, -1)]
    assert "Won Cup 3." in page.text
