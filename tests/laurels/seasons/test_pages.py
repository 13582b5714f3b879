import datetime as dt
from decimal import Decimal

import icalendar
import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.results.entries import event_entries
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.events import change_event
from ratings.engine.recompute import catch_up, rebuild
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.seasons.helpers import change, close, words

SITE = "/leagues/club/"
TABLE = f"{SITE}rankings/season/"


def test_the_table_shows_counting_and_dropped_scores_and_who_qualifies(circuit, client):
    page = client.get(TABLE)
    assert "1 Ann Q 10 10 4 20" in words(page)
    assert 'title="Summer"><del class="dropped">4</del>' in page.text
    assert "3 Cat F 6 4 4 10" in words(page)
    assert "Bob" in page.text.partition('class="cut"')[2].partition("</tr>")[0]
    assert "Elves Ann Q 20.00 Orcs Cat F 10.00 Dwarfs Dan 4.00" in words(page)


def test_a_faction_leader_needs_more_than_the_threshold(circuit, client):
    change(circuit, "2024", faction_threshold=10)
    assert "Orcs Cat 10.00" in words(client.get(TABLE))


def test_everyone_level_on_the_line_qualifies(db, client):
    league = make_league(scheme="table", points_table="9, 6, 4, 3", qualifiers=2)
    hold_event(league, "Ann", ("Bob", 2), ("Cat", 2), "Dan")
    catch_up(league)
    page = client.get(TABLE)
    assert [f"{name} Q" in words(page) for name in ("Ann", "Bob", "Cat", "Dan")] == [True, True, True, False]
    assert "Cat" in page.text.partition('class="cut"')[2].partition("</tr>")[0]


def test_a_table_as_of_a_past_day_shows_only_the_scores_by_then(circuit, client):
    assert "Ann Q 10 4 14" in words(client.get(TABLE, {"season": "2024", "as_of": "2024-07-01"}))


@pytest.mark.parametrize(
    ("scores", "advice"),
    [
        ([61] * 4, "Your lowest counting score is 61; 5th or better at a 20-player one-day event improves your total."),
        ([90, 90, 90, 64, 10], "is 64; 4th or better at a 20-player one-day event"),
        ([76] * 4, "is 76; winning a 20-player one-day event"),
        ([80] * 4, "is 80; 4th or better at a 30-player one-day event"),
        ([90] * 4, "is 90; 3rd or better at a 30-player two-day event of 5 rounds"),
        ([100] * 4, "is 100; no event of ordinary weight can beat it."),
        ([61] * 2, "You have 2 of your 4 counting scores, so your next is added in full."),
    ],
)
def test_the_profile_says_what_would_help(league, client, scores, advice):
    for score in scores:  # Winning a two-day event of 30 scores 100, so the weight sets the score.
        hold_event(league, "Ann", attendance=30, rounds=5, days=2, weight=Decimal(score) / 100, on=str(league.today()))
    catch_up(league)
    assert advice in words(client.get(f"{SITE}players/ann/"))


def test_titles_come_with_closing_and_advice_goes(circuit, client):
    before = words(client.get(f"{SITE}players/cat/"))
    assert "is 4; 2nd or better at any event improves your total. The season has ended" in before
    assert "Best Orcs" not in before
    close(circuit, "2024")
    after = words(client.get(f"{SITE}players/cat/"))
    assert "Best Orcs 2024" in after
    assert "counting score" not in after
    assert "Champion 2024 Best Elves 2024" in words(client.get(f"{SITE}players/ann/"))


def test_an_event_page_shows_placings_awards_factions_and_the_working(league, client):
    top = [("Ann", 1, {"faction": "Elves"}), ("Bob", 2, {"faction": "Elves", "award": "Best painted"})]
    hold_event(league, ("Zed", None), *top, attendance=13, venue="The Hall", link="https://example.org/open")
    page = client.get(f"{SITE}events/open-2025/")
    for text in (
        "1 Ann Elves 73.00 2 Bob Elves 67.38 – Zed 0",
        "73 × 12 ÷ 13 = 67.38",
        "Best painted Bob",
        "Elves 2 1st",
    ):
        assert text in words(page)
    assert 'href="https://example.org/open"' in page.text
    assert f'href="{SITE}report/?event=open-2025"' in page.text


def test_an_unranked_event_says_why(league, client):
    hold_event(league, *entrants(9), rounds=2)
    shown = words(client.get(f"{SITE}events/open-2025/"))
    assert "at least 10 players to be ranked, and this has 9" in shown
    assert "at least 3 rounds to be ranked, and this has 2" in shown


def test_an_events_public_games_are_listed_by_round(league, client):
    event = hold_event(league)
    play(league, "Cat", "Dan", event_id=event.pk, round=2)
    play(league, "Ann", "Bob", event_id=event.pk, round=1)
    play(league, "Secret", "Bob", event_id=event.pk, round=3, is_private=True)
    play(league, "Secret", "Bob", event_id=event.pk, round=3, is_draft=True)
    for page in ("", "games/"):
        shown = words(client.get(f"{SITE}events/open-2025/{page}"))
        assert shown.rindex("Round 1") < shown.index("Ann") < shown.rindex("Round 2") < shown.index("Cat")
        assert "Secret" not in shown and "Round 3" not in shown
    assert "Ann" not in words(client.get(f"{SITE}events/open-2025/games/?round=2"))


def test_a_closed_seasons_points_come_from_its_record_whatever_the_formula_now_gives(circuit, client):
    close(circuit, "2024")
    circuit.seasons.update(points_table="1, 50")
    rebuild(circuit)
    shown = words(client.get(f"{SITE}events/spring-2024/"))
    assert "1 Ann Elves 10.00 2 Bob Elves 6" in shown
    assert "as they were recorded when the season closed" in shown
    assert "2024 Ann 20" in words(client.get(f"{SITE}hall-of-fame/"))


def test_the_hall_of_fame_holds_closed_seasons_only(circuit, client):
    hold_event(circuit, "Dan", on="2025-05-01")
    close(circuit, "2024")
    shown = words(client.get(f"{SITE}hall-of-fame/"))
    assert "1 Ann 1 – – 1 2 Bob – 1 – – 3 Cat – – 1 1 4 Dan – – – 1" in shown
    assert "2025" not in shown
    assert "3 events 1 Ann 20.00 2 Bob 16.00 3 Cat 10.00 Faction winners" in words(client.get(f"{SITE}seasons/"))


def test_coming_events_are_listed_apart_and_in_the_calendar(league, client, clock):
    clock("2025-06-01 12:00")
    hold_event(league, *entrants(10), name="Past", on="2025-05-01")
    name, venue = '=Cup; <b>"A", B</b>', "Hall\r\nEND:VEVENT"
    hold_event(league, name=name, on="2025-07-05", days=2, venue=venue, link="https://example.org/cup")
    page = client.get(f"{SITE}events/")
    assert words(page).index("=Cup") < words(page).index("Results") < words(page).index("Past 1 May 2025 Player 01 10")
    assert "<b>" not in page.text
    feed = client.get(f"{SITE}events.ics")
    assert feed["Content-Type"] == "text/calendar; charset=utf-8"
    past, cup = icalendar.Calendar.from_ical(feed.content).events
    assert (past["summary"], cup["summary"], cup["location"]) == ("Past", name, "Hall END:VEVENT")
    assert (cup.start, cup.end) == (dt.date(2025, 7, 5), dt.date(2025, 7, 7))
    assert "https://example.org/cup" in cup["description"]


PAGES = ("events/", "upcoming/", "events.ics", "seasons/", "hall-of-fame/", "calculator/", "rankings/season/")


def test_an_event_made_a_draft_is_gone_from_every_page_before_the_recompute(circuit, client):
    event = hold_event(circuit, ("Secret", 1, {"faction": "Secret army"}), "Ann", name="Secret cup", on="2024-08-01")
    catch_up(circuit)
    with editing(circuit, COMMAND_LINE) as edit:
        entry = event_entries(circuit.events.all())[event.pk]
        entry.is_draft = True
        change_event(edit, event.pk, entry)
    for page in (*PAGES, "players/ann/"):
        assert "secret" not in client.get(SITE + page).text.lower(), page
    assert client.get(f"{SITE}events/{event.slug}/").status_code == 404


def test_the_calculator_uses_the_chosen_seasons_rules(circuit, client):
    hold_event(circuit, on="2025-01-01")
    change(circuit, "2025", scheme="masters", base=50)
    assert "1st 10 2nd 6" in words(client.get(f"{SITE}calculator/?season=2024"))
    assert "1st 140 2nd 133" in words(client.get(f"{SITE}calculator/?season=2025&players=20&weight=2"))
    assert "Unranked" in words(client.get(f"{SITE}calculator/?season=2025&players=9"))


@pytest.mark.parametrize("value", ["", "-1", "0", "9" * 40, "1e400", "NaN", "\0", "²", "1000000"])
def test_nonsense_in_a_query_gives_a_page(circuit, client, value):
    for page in (*PAGES[:-1], "events/spring-2024/", "events/spring-2024/games/"):
        query = dict.fromkeys(("page", "players", "rounds", "days", "weight", "round", "q"), value)
        assert client.get(SITE + page, query).status_code == 200
    assert client.get(f"{SITE}calculator/", {"players": value}).status_code == 200
    assert client.get(f"{SITE}events/", {"season": f"x{value}"}).status_code == 404


def test_an_empty_league_has_every_page(league, client):
    assert {client.get(SITE + page).status_code for page in PAGES} == {200}


def test_a_large_event_is_paged(league, client):
    hold_event(league, *entrants(130))
    first, second = (words(client.get(f"{SITE}events/open-2025/", {"page": page})) for page in (1, 2))
    assert "100 Player 100 21.46" in first and "Player 101" not in first
    assert "130 Player 130 0.69" in second


def test_query_counts_do_not_grow_with_the_data(circuit, client, clock):
    def counts():
        catch_up(circuit)
        caches["pages"].clear()
        found = {}
        for page in (*PAGES, "events/spring-2024/", "events/spring-2024/games/", "players/ann/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(SITE + page, {"season": "2024"}).status_code == 200
            found[page] = len(queries)
        return found

    spring = circuit.events.get(name="Spring")
    play(circuit, "Ann", "Bob", event_id=spring.pk)
    close(circuit, "2024")
    few = counts()
    clock("2029-06-01 12:00")
    for year in range(2025, 2029):
        placings = [(name, place, {"faction": f"Army {place}"}) for place, name in enumerate(["Ann", *entrants(9)], 1)]
        hold_event(circuit, *placings, on=f"{year}-01-01")
        play(circuit, "Ann", "Bob", event_id=spring.pk, round=year % 10)
        close(circuit, str(year))
    assert counts() == few


def test_events_that_only_group_games_say_nothing_of_winners_or_season_points(league, client):
    event = hold_event(league, name="Club night")
    play(league, "Ann", "Bob", event_id=event.pk)
    addresses = ["/leagues/club/events/", f"/leagues/club/events/{event.slug}/"]

    def mentions():
        catch_up(league)
        text = " ".join(client.get(address).text for address in addresses)
        return [phrase in text for phrase in ("Winner", "Score calculator", "Season points")]

    assert mentions() == [False, False, False]
    hold_event(league, *entrants(10), name="Open")
    assert mentions() == [True, True, True]
