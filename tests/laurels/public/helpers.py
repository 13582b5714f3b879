"""Reading pages as a visitor would, and a league that has something on every kind of page."""

import datetime as dt
from html.parser import HTMLParser

from django.utils import timezone

from laurels.web.links import url
from ratings.engine.recompute import catch_up
from ratings.seasons.clubs import record_belongings
from ratings.systems import shown_by
from tests.factories import entrants, hold_event, play
from tests.leagues.history.helpers import do


class Document(HTMLParser):
    """A page's text, its tags, and the cells of each table row."""

    def __init__(self, html):
        super().__init__()
        self.words, self.tags, self.rows, self.cell = [], [], [], None
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())
        self.rows = [[" ".join(" ".join(cell).split()) for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.cell = []
            self.rows[-1].append(self.cell)

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.cell = None

    def handle_data(self, data):
        self.words.append(data)
        if self.cell is not None:
            self.cell.append(data)

    def values(self, tag, attribute):
        return [found[attribute] for name, found in self.tags if name == tag and attribute in found]


def read(client, address, status=200):
    response = client.get(address)
    assert response.status_code == status, address
    return Document(response.text)


def body(response):
    return response.getvalue().decode()


def fill(league, first="Ann", second="Bob", board="Delta", faction="Elves", event="Open", more=0):
    """Games, a closed season, an open one and an event to come. `more` adds as many again of everything."""
    today, army = league.today(), {"faction": faction}
    for number in range(more + 1):
        others = [f"{name} {number}" for name in entrants(10)]
        for year in (2020 - number, 2024):
            on, name = f"{year}-05-{number + 1:02}", f"{event} {year} {number}"
            held = hold_event(league, (first, 1, army), second, *others, name=name, on=on, rounds=3, venue=board)
            play(league, (first, 1, army), (second, 2, {"faction": f"Orcs {number}"}), on=on, event_id=held.pk, round=1)
        swiss = hold_event(
            league, name=f"{event} Swiss {number}", on="2024-04-01", game_points="3,1,0", tie_breaks="sos"
        )
        play(league, first, on="2024-04-01", event_id=swiss.pk, round=1, bye="bye")
        for day in range(1, 4):
            on = f"2024-06-{day:02}"
            play(league, (first, 1, army), second, others[day], (None, 4, {"guest_name": second}), on=on, board=board)
            play(league, second, first, others[0], on=on, board=f"Other {number}", note=first)
        hold_event(league, name=f"{event} to come {number}", on=str(today + dt.timedelta(days=9)), venue=board)
    club, region = league.clubs.create(name=event, slug="owls"), league.regions.create(name=board, slug="north")
    league.players.update(club=club, region=region)
    league.accepts_proposals = True
    league.save(update_fields=["accepts_proposals"])
    catch_up(league)
    for season in league.seasons.filter(last_day__lt="2022-01-01"):
        do(league, record_belongings, season)
    league.seasons.filter(last_day__lt="2022-01-01").update(closed_at=timezone.now())
    league.revise()
    return league


def every_page(league):
    """Addresses for each URL name of a league from `fill`. A test fails when a name is missing here."""
    a, b = (player.slug for player in league.players.order_by("id")[:2])
    board, faction = (records.order_by("id")[0].slug for records in (league.boards, league.factions))
    event = league.events.filter(date="2024-05-01").order_by("id")[0].slug
    game = league.games.filter(board__slug=board).order_by("id")[0].pk
    pages = {"home": ["/"]}

    def add(name, *arguments, **query):
        pages.setdefault(name, []).append(url(name, league.slug, *arguments, **query))

    for name in ("league", "feed", "games", "boards", "factions", "forecasts", "how", "what_if", "head_to_head"):
        add(name)
    for name in ("events", "upcoming", "calendar", "seasons", "hall_of_fame", "calculator", "propose", "submit"):
        add(name)
    for table in (system.name for system in shown_by(league)):
        add("ranking", table)
    add("ranking", "elo", board=board, as_of="2024-06-02", min_games=1, find=b)
    add("ranking", "season", faction=faction)
    add("ranking_csv", "score")
    add("field", season="2023-24")
    add("field_csv", season="2023-24")
    add("ranking_embed", "elo")
    add("player", a)
    add("player", b, board=board, chart="elo", all=1)
    add("search", q=a[:2])
    add("suggest", q=a[:2])
    add("game", game)
    add("games", player=a, board=board)
    add("head_to_head", a=a, b=b)
    add("what_if", a=a, b=b, board=board)
    add("board", board)
    add("faction", faction)
    for name in ("clubs", "clubs_csv", "regions"):
        add(name)
    add("club", "owls")
    add("region", "north")
    add("ranking", "season", region="north")
    add("event", event)
    add("event_games", event)
    swiss = league.events.exclude(game_points="").order_by("id")[0].slug
    add("event", swiss)
    add("event_entrant", swiss, a)
    add("report", game=game)
    add("report", event=event)
    add("report", player=a)
    return pages


def addresses(league):
    return [address for name, some in every_page(league).items() for address in some if name != "home"]
