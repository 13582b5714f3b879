"""Pages agree with each other, keep what was chosen, and lead somewhere."""

from urllib.parse import urldefrag, urljoin, urlsplit

import pytest

from laurels.web.links import url
from leagues.models import League
from ratings.engine.recompute import catch_up
from ratings.systems import SYSTEMS
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.helpers import Document, body, read
from tests.laurels.seasons.helpers import change, close

TEAMS = [("Ann", 1, {"team": "A"}), ("Cat", 1, {"team": "A"}), ("Bob", 3, {"team": "B"}), ("Dan", 3, {"team": "B"})]


def kind_of(address):
    """Links that differ only in their values are of one kind, of which a few stand for the rest."""
    parts = urlsplit(address)
    return parts.path, *sorted(pair.partition("=")[0] for pair in parts.query.split("&") if "sort" not in pair)


@pytest.mark.parametrize("hidden", [None, *SYSTEMS])
def test_a_crawl_finds_no_dead_link(client, db, hidden):
    league = make_league(scheme="table", points_table="10, 6", season_start="01-01", accepts_submissions=True)
    event = hold_event(league, ("Ann", 1, {"faction": "Elves"}), "Bob", on="2023-05-01")
    hold_event(league, "Bob", "Ann", on="2024-05-01")
    hold_event(league, name="To come", on=f"{league.today().year + 1}-05-01")
    play(league, ("Ann", 1, {"faction": "Elves"}), "Bob", None, None, board="Delta", event_id=event.pk, round=1)
    play(league, *TEAMS, board="Doubles")
    change(league, "2023", name="Año 1/2 & more")
    close(league, "Año 1/2 & more")
    catch_up(league)
    if hidden:
        League.objects.update(**{f"uses_{hidden.replace('-', '_')}": False})

    waiting, seen, anchors, wanted = [(url("league", "club"), "")], set(), {}, set()
    while waiting:
        address, source = waiting.pop(0)
        response = client.get(address, REMOTE_ADDR=f"127.1.{len(anchors) // 250}.{len(anchors) % 250}")
        assert response.status_code == 200, f"{source} links to {address}"
        page = Document(body(response))
        anchors[address] = {found.get("id") for _, found in page.tags}
        for link in page.values("a", "href"):
            target, anchor = urldefrag(urljoin(address, link))
            if target.startswith("/leagues/"):
                wanted.add((target, anchor))
                if kind_of(target) not in seen:
                    seen.add(kind_of(target))
                    waiting.append((target, address))
    assert len(anchors) > 50
    assert [(to, anchor) for to, anchor in wanted if anchor and anchor not in anchors.get(to, {anchor})] == []
    assert not [address for address in anchors if f"/rankings/{hidden}" in address]


def test_a_filter_keeps_the_sort_and_another_table_keeps_the_filters(client, full):
    page = read(client, url("ranking", "club", "score", sort="-wins", min_games=2, active=365, board="delta"))
    assert ("input", {"type": "hidden", "name": "sort", "value": "-wins"}) in page.tags
    assert {
        url("ranking", "club", "h-rating", board="delta", min_games=2, active=365, sort="-wins"),
        url("ranking", "club", "elo", board="delta", min_games=2, active=365),
        url("ranking", "club", "pgp", min_games=2, active=365),
        url("ranking", "club", "championship"),
    } <= set(page.values("a", "href"))


def test_a_sorted_embed_shows_the_column_that_it_is_sorted_by(client, league):
    play(league, "Ann", "Bob")
    play(league, "Cat", "Bob")
    catch_up(league)
    rows = read(client, url("ranking_embed", "club", "score", sort="-games")).rows
    assert rows[:2] == [["Rank", "Player", "Score", "Games"], ["3", "Bob", "960", "2"]]
    assert len(read(client, url("ranking_embed", "club", "score", sort="-value")).rows[0]) == 3


def test_each_tables_form_holds_only_the_games_that_count_for_it(client, league):
    play(league, "Bob", "Ann", on="2025-01-01", board="Delta")
    play(league, *TEAMS, on="2025-01-02", board="Delta")
    catch_up(league)
    play(league, ("Ann", 1), ("Bob", 1, {"status": "left"}), on="2025-01-03", board="Delta")
    catch_up(league)
    forms = {"score": "Lost, Drew", "h-rating": "Lost, Drew", "elo": "Lost, Won", "pgp": "Lost, Won, Drew"}
    for table, form in forms.items():
        for board in {"", "delta" if SYSTEMS[table].by_board else ""}:
            page = read(client, url("ranking", "club", table, board=board, sort="name"))
            assert page.values("span", "title")[0] == form, (table, board)


def test_form_is_the_last_five(client, league):
    for day, winner in enumerate("AABABBA", 1):
        play(league, *(("Ann", "Bob") if winner == "A" else ("Bob", "Ann")), on=f"2025-01-0{day}")
        play(league, *TEAMS, on=f"2025-01-0{day}")
        if day % 3 == 1:
            catch_up(league)
    forms = read(client, url("ranking", "club", "score", sort="name")).values("span", "title")
    assert forms == ["Lost, Won, Lost, Lost, Won", "Won, Lost, Won, Won, Lost"]


def test_a_profile_has_no_figure_for_a_board_where_no_game_counts_for_it(client, league):
    play(league, "Ann", "Bob", board="Delta")
    play(league, *TEAMS, board="Doubles")
    play(league, "Ann", ("Bob", 2, {"status": "left"}), board="Fjord")
    catch_up(league)
    rows = read(client, url("player", "club", "ann")).rows
    assert ["Doubles", "1", "1", "–", "1519"] in rows
    assert ["Fjord", "1", "1", "1020", "–"] in rows


def test_an_unplaced_seat_has_no_place_on_the_profile(client, league):
    play(league, *entrants(13), ("Ann", None), ("Bob", None))
    catch_up(league)
    page = read(client, url("player", "club", "ann"))
    assert "– no place" in [row[0] for row in page.rows]
    assert "14th of 15" not in [row[0] for row in page.rows]


def test_a_download_starts_with_a_byte_order_mark(client, league):
    play(league, "Jérôme", "Bob")
    catch_up(league)
    assert client.get(url("ranking_csv", "club", "elo")).getvalue().startswith(b"\xef\xbb\xbfrank,player,")
