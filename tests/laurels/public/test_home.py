from xml.etree import ElementTree

from django.test import Client

from laurels.web.errors import server_error
from laurels.web.links import url
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.helpers import Document, read

HOME = "/leagues/club/"


def test_the_front_door_leads_to_the_admin_then_to_the_one_league_then_to_a_list(client, db):
    page = read(client, "/")
    assert "Create a league" in page.text
    assert "/admin/" in page.values("a", "href")
    make_league()
    assert client.get("/").url == HOME
    make_league("other")
    assert {HOME, "/leagues/other/"} <= set(read(client, "/").values("a", "href"))


def tables_linked(client):
    return {link.split("/")[4] for link in read(client, HOME).values("a", "href") if "/rankings/" in link}


def test_a_tournament_circuit_shows_only_its_season(client, league):
    assert "No results yet" in read(client, HOME).text
    hold_event(league, *entrants(10))
    catch_up(league)
    assert tables_linked(client) == {"season"}
    assert not {"Games", "Boards", "What"} & set(read(client, HOME).text.split())


def test_a_game_club_shows_only_the_systems_that_it_uses_and_has_results_for(client, db):
    league = make_league(uses_pgp=False)
    play(league, *((name, 1 + index // 2, {"team": "AABB"[index]}) for index, name in enumerate(entrants(4))))
    catch_up(league)
    assert tables_linked(client) == {"elo"}
    play(league, *entrants(4), board="Delta")
    catch_up(league)
    assert tables_linked(client) == {"elo", "score", "h-rating", "championship"}
    assert not {"Events", "Seasons"} & set(read(client, HOME).text.split())


def test_the_home_page_has_movers_the_season_race_and_next_events(client, full):
    play(full, "Cat", "Dan", on="2025-01-01")
    play(full, "Dan", "Cat", "Eve", on="2025-02-01")
    catch_up(full)
    page = read(client, HOME)
    assert page.rows[-2:] == [["Dan", "1502", "+30"], ["Cat", "1527", "−1"]]
    assert "Season 2023-24 Full table 1 Ann 72.00" in page.text
    assert "Open to come 0" in page.text


def test_pages_say_when_the_tables_are_catching_up(client, league):
    play(league, "Ann", "Bob")
    assert "Updating" in read(client, HOME).text
    catch_up(league)
    assert "Updating" not in read(client, HOME).text


def test_a_demo_league_says_that_it_is_made_up(client, league):
    make_league("demo", is_demo=True)
    assert "Made-up data" in read(client, "/leagues/demo/").text
    assert "Made-up data" in read(client, url("ranking_embed", "demo", "elo")).text
    assert "Made-up data" not in read(client, HOME).text


def test_a_shared_link_previews_the_standing(client, league):
    play(league, "Ann", "Bob")
    catch_up(league)
    tags = read(client, url("player", "club", "ann")).tags
    preview = {found["property"]: found["content"] for _, found in tags if "property" in found}
    assert (preview["og:title"], preview["og:url"]) == ("Ann", "http://testserver/leagues/club/players/ann/")
    assert preview["og:description"].startswith("Score 1020 (1st), H rating 100.00 (1st), Elo 1528 (1st)")
    assert client.get(preview["og:image"])["Content-Type"] == "image/png"


def test_the_feed_lists_games_and_events_latest_first(client, league):
    game = play(league, "A <b>", "Bob", on="2025-03-01", board="Delta")
    play(league, ("Bob", 1), ("Cat", 1), on="2025-01-01")
    hold_event(league, "Cat", "Bob", name="Cup", on="2025-02-01")
    entries = ElementTree.fromstring(client.get(url("feed", "club")).content).findall("{*}entry")
    assert [entry.findtext("{*}title") for entry in entries] == ["Delta: A <b> won", "Cup", "Bob, Cat drew"]
    assert entries[0].findtext("{*}summary") == "1. A &lt;b&gt;, 2. Bob"
    assert entries[0].findtext("{*}id") == f"http://testserver/leagues/club/games/{game.pk}/"


def test_errors_have_pages_of_their_own(client, league, rf, django_assert_num_queries):
    assert "Nothing here" in read(client, "/elsewhere", 404).text
    refused = Client(enforce_csrf_checks=True).post("/admin/login/", {"username": "ann"})
    assert (refused.status_code, "That form has expired" in refused.text) == (403, True)
    assert "could not be read" in client.get(HOME, headers={"host": "elsewhere.invalid"}).text
    with django_assert_num_queries(0):  # The database may be what went wrong.
        assert "Something went wrong" in Document(server_error(rf.get(HOME)).text).text
