"""Whatever a process has kept from earlier pages, each page says what it would say in a process that keeps nothing."""

import random
from collections import OrderedDict
from unittest import mock

import pytest

from laurels.public.caching import BoundedCache
from leagues.history.anonymising import forget
from leagues.names import belonging, changing
from leagues.services import games
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import change_settings
from ratings.engine.recompute import catch_up
from ratings.engine.store import memory
from ratings.seasons.rollover import reopen
from tests.factories import hold_event, make_league, play
from tests.laurels.importer.files import run
from tests.laurels.public.helpers import body, every_page, fill
from tests.laurels.seasons.helpers import change, close, season
from tests.leagues.history.helpers import correct, correct_event, do, latest, merge, named, undo

NEVER_KEPT = ("home", "propose", "submit", "report")
API = ["", "/clubs", "/regions", "/boards", "/factions", "/field", "/players", "/players/ann", "/players/ann/history"]
API += ["/games", "/events", "/tables/clubs", "/tables/elo", "/tables/season?as_of=2024-04-15"]
API += ["/tables/season?faction=elves", "/tables/season?region=north"]
# Between them, these call every `@lasting` function. They are read at each step, and the others take turns.
ALWAYS = ["", "rankings/season/", "rankings/season/?as_of=2024-04-15", "rankings/elo/?sort=name"]
ALWAYS += ["rankings/clubs/", "factions/elves/"]
OTHERS_AT_A_STEP = 2


def games_and_events(league, clock):
    swiss = league.events.get(name="Open Swiss 0")
    yield play(league, "Bob", "Ann", on="2024-06-04", board="Delta")
    yield play(league, ("Bob", 1, {"faction": "Elves"}), "Ann", on="2024-04-01", event_id=swiss.pk, round=2)
    yield undo(league, latest(league))
    yield (hidden := play(league, "Aaron", "Ann", on="2024-06-05", is_draft=True))
    yield correct(league, hidden, is_draft=False)
    yield correct_event(league, league.events.get(date="2024-05-01"), is_draft=True)
    yield undo(league, latest(league))
    yield run(league, "Date,Winner,Loser\n2024-06-06,Abe,Bob\n")


def names(league, clock):
    yield do(league, changing.change, named(league, "Ann"), "Zoe")
    yield do(league, belonging.move, "club", {named(league, "Bob").pk: None})
    yield play(league, "Nine", "Bob", on="2024-06-04")
    yield merge(league, "Player 09 0", "Nine")
    yield undo(league, latest(league))
    yield forget(league, COMMAND_LINE, named(league, "Zoe"))


def seasons(league, clock):
    yield do(league, change_settings, season_ladders=True)
    yield (early := play(league, "Ann", "Bob", on="2022-06-01"))
    yield do(league, games.delete_games, [early.pk])
    yield change(league, "2023-24", name="Jubilee", scheme="table", points_table="10, 6, 3")
    yield close(league, "Jubilee")
    yield reopen(league, COMMAND_LINE, season(league, "Jubilee").pk, "A late result")


def days(league, clock):
    hold_event(league, name="Today's", on="2024-12-01")
    yield hold_event(league, "Bob", "Ann", name="Tomorrow's", on="2024-12-02")
    yield clock("2024-12-02 00:00")
    yield do(league, change_settings, time_zone="America/Lima")
    yield do(league, change_settings, game_word="match")


def page(client, address):
    response = client.get(address)
    return address, response.status_code, body(response)


def with_nothing_kept(client, address):
    """The cache is only put aside, so that the next change meets all that it held."""
    memory.clear()
    with mock.patch.object(BoundedCache, "_cache", OrderedDict()):
        return page(client, address)


@pytest.mark.parametrize("story", [games_and_events, names, seasons, days])
def test_no_change_leaves_a_page_stale_before_or_after_its_recompute(client, db, clock, story):
    clock("2024-12-01 23:59")
    league, chance = fill(make_league()), random.Random(story.__name__)
    always = [f"/leagues/club/{each}" for each in ALWAYS]
    others = [address for name, some in every_page(league).items() if name not in NEVER_KEPT for address in some]
    others += [f"/api/leagues/club{each}" for each in API]
    assert {page(client, address)[1] for address in always + others} == {200}

    def compare(step):
        some = always + chance.sample(others, OTHERS_AT_A_STEP)
        assert [page(client, each) for each in some] == [with_nothing_kept(client, each) for each in some], step

    for step, _done in enumerate(story(league, clock)):
        compare(step)
        if league.pending.exists():
            catch_up(league)
            compare(step)
