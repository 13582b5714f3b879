"""Short ways to put results in, through the same services as the product."""

import datetime as dt
from dataclasses import asdict

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import User

from leagues.models import Action, Board, Faction, Membership, Player
from leagues.names import matching
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import create_league
from ratings.choosing import choose
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.systems import SYSTEMS

PASSWORD = "a long test password"


def make_league(slug="club", **settings):
    return create_league(COMMAND_LINE, slug, **settings)


def make_user(username, league=None, role="organiser", **fields):
    user = User.objects.create_user(username, **fields)
    # The product's own hasher, so that a real server accepts it; few rounds, to keep tests quick.
    user.password = PBKDF2PasswordHasher().encode(PASSWORD, "saltsaltsaltsaltsaltsalt", iterations=1)
    user.save()
    if league:
        Membership.objects.create(league=league, user=user, role=role)
    return user


def id_of(edit, model, name):
    return matching.find_or_add(edit, model, [name])[name] if name else None


def seats_of(edit, players):
    """Each is a name, placed in order; or (name, place); or (name, place, other fields). No name makes a guest."""
    for number, player in enumerate(players, 1):
        name, place, fields = (*player, {})[:3] if isinstance(player, tuple) else (player, number, {})
        fields = {**fields, "player_id": id_of(edit, Player, name), "place": place}
        fields["faction_id"] = id_of(edit, Faction, fields.pop("faction", None))
        yield fields


def play(league, *players, on="2025-01-01", board=None, actor=COMMAND_LINE, **fields):
    """play(league, "Ann", "Bob", on="2025-03-01 19:30", board="Delta"): Ann beat Bob."""
    with editing(league, actor, Action.ADD) as edit:
        seats = [SeatEntry(**seat) for seat in seats_of(edit, players)]
        time = dt.datetime.fromisoformat(on).replace(tzinfo=league.zone)
        entry = GameEntry(time, seats, has_time=len(on) > 10, board_id=id_of(edit, Board, board), **fields)
        return games.add_game(edit, entry)


def hold_event(league, *players, name="Open", on="2025-01-01", actor=COMMAND_LINE, **fields):
    with editing(league, actor, Action.ADD) as edit:
        placings = [PlacingEntry(**placing) for placing in seats_of(edit, players)]
        return events.add_event(edit, EventEntry(name, dt.date.fromisoformat(on), placings, **fields))


def entrants(count):
    return [f"Player {number:02}" for number in range(1, count + 1)]


def typed_lines(league, table, board="", season="", faction="", as_of=None):
    """A whole table, once the pending work is done."""
    catch_up(league)
    choice = choose(league, SYSTEMS[table], board, season, faction, as_of)
    return SYSTEMS[table].rank(Ratings(league, as_of), choice).lines(with_movement=True)


def lines(league, table, **choice):
    """The same, with each line's facts and figures in one dict."""
    return [asdict(line) | line.figures for line in typed_lines(league, table, **choice)]


def values(league, table, **choice):
    """{name: value}, in the table's order."""
    return {line.name: SYSTEMS[table].columns[0].value(line) for line in typed_lines(league, table, **choice)}
