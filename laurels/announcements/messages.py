"""What a delivery says, from what is public at this moment: plain words for a chat, and data for a program."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from django.conf import settings

from laurels.announcements.models import Delivery, Topic
from laurels.web import wording
from laurels.web.links import url
from leagues import text
from leagues.models import Game, League, Named, Player, Season, Seat
from leagues.results.cooperative import sentence_of
from leagues.words import gettext as _
from leagues.words import ngettext, using
from ratings.engine.reading import Ratings
from ratings.stats.explain import Change, explain, seats_in_order
from ratings.systems import SYSTEMS, shown_by
from ratings.systems.base import System

PODIUM = 3
MOST_NAMED = 12  # Hundreds can share a place.
Data = dict[str, object]


@dataclass
class Message:
    title: str
    lines: list[str] = field(default_factory=list)
    path: str = ""
    data: Data = field(default_factory=dict)
    players: list[int] = field(default_factory=list)

    @property
    def link(self) -> str:
        """A site with no public address has nothing to link to."""
        return settings.LAURELS_URL and self.path and settings.LAURELS_URL + self.path


class TablesBehind(Exception):
    """The message needs figures that are still being worked out."""


def message_for(league: League, delivery: Delivery) -> Message | None:
    """None if what it is about is hidden or gone. Call it inside a `snapshot()`."""
    with using(league.words):
        message, leader = WRITERS[delivery.topic](league, delivery), new_leader(league, delivery)
    if message and leader and delivery.topic != Topic.LEADER:
        message.lines.append(leader.title)
        message.data["leader"] = leader.data
        message.players += leader.players
    return message


def named(record: Named | None) -> Data | None:
    return {"id": record.pk, "name": record.name, "slug": record.slug} if record else None


def number(value: int | Decimal | None) -> float | None:
    return float(value) if isinstance(value, Decimal) else value


def listed(names: Iterable[object]) -> str:
    return text.first_few(list(names), 2 * PODIUM)


def game(league: League, delivery: Delivery) -> Message | None:
    if not (found := league.games.public().select_related("board").filter(pk=delivery.subject).first()):
        return None
    seats = seats_in_order(found)
    changes, time = rating_changes(league, found, seats), found.played_at.astimezone(league.zone)
    data: Data = {
        "id": found.pk,
        "version": found.version,
        "reference": found.reference,
        "date": (time if found.has_time else time.date()).isoformat(),
        "board": named(found.board),
        "cooperative": found.cooperative,
        "seats": list(map(seat_data, seats, changes)),
    }
    title = " · ".join(filter(None, [outcome(found, seats), str(found.board or ""), wording.day(time)]))
    players = [seat.player_id for seat in seats if seat.player_id]
    return Message(title, list(map(seat_line, seats, changes)), url("game", league.slug, found.pk), data, players)


def rating_changes(league: League, game: Game, seats: Sequence[Seat]) -> list[dict[System, Change]]:
    """For each seat, in the overall tables that follow a player from game to game."""
    ratings = Ratings(league)
    explained = explain(ratings, game) if game.counts else None
    if game.counts and not explained and ratings.is_updating:
        raise TablesBehind
    moved = [each for each in explained.moved if each.system.figure and each.scope == "overall"] if explained else []
    return [{each.system: each.change(row) for each in moved if seat.player} for row, seat in enumerate(seats)]


def name_at(seat: Seat) -> str:
    return seat.player.name if seat.player else text.tidy(seat.guest_name) or _("Guest")


def outcome(game: Game, seats: Sequence[Seat]) -> str:
    if game.cooperative:
        return sentence_of(game.cooperative, listed(map(name_at, seats)), len(seats))
    winners = [seat for seat in seats if seat.place == 1]
    is_draw = len(winners) == len(seats) > 1
    sentence = _("%(names)s drew") if is_draw else _("%(names)s won") if winners else _("%(names)s played")
    return sentence % {"names": listed(map(name_at, winners or seats))}


def seat_line(seat: Seat, changes: dict[System, Change]) -> str:
    score = "" if seat.score is None else f" ({wording.figure(seat.score)})"
    figures = [
        f"{system.short_label or system.label} {each.after}"
        + ("" if each.change is None else f" ({wording.signed(each.change)})")
        for system, each in changes.items()
    ]
    return " · ".join([f"{wording.place(seat.place)} {name_at(seat)}{score}", *figures])


def seat_data(seat: Seat, changes: dict[System, Change]) -> Data:
    return {
        **{name: getattr(seat, name) for name in ("place", "score", "status", "team")},
        "player": named(seat.player),
        "guest": seat.guest_name,
        "faction": named(seat.faction),
        "changes": {
            system.name: {"before": number(each.before), "after": number(each.after)}
            for system, each in changes.items()
        },
    }


def podium(title: str, path: str, data: Data, placed: Sequence[tuple[int | None, Player]]) -> Message:
    lines = [f"{wording.place(place)} {player.name}" for place, player in placed]
    top = [{"place": place, "player": named(player)} for place, player in placed]
    return Message(title, lines, path, data | {"podium": top}, [player.pk for _place, player in placed])


def event(league: League, delivery: Delivery) -> Message | None:
    if not (found := league.events.public().filter(pk=delivery.subject).first()):
        return None
    top = found.placings.filter(place__lte=PODIUM).select_related("player").order_by("place", "player__plain_name")
    if not (placed := [(each.place, each.player) for each in top[:MOST_NAMED]]):
        return None
    data: Data = {name: getattr(found, name) for name in ("id", "version", "name", "slug", "date")}
    message = podium(f"{found.name} · {wording.day(found.date)}", url("event", league.slug, found.slug), data, placed)
    message.lines += counts_in(delivery)
    return message


def season(league: League, delivery: Delivery) -> Message | None:
    if not (found := league.seasons.exclude(closed_at=None).filter(pk=delivery.subject).first()):
        return None
    tables = {system: placed for system in shown_by(league) if (placed := season_podium(found, system))}
    main = next(iter(tables), None)
    title = _("Season %(name)s is closed") % {"name": text.tidy(found.name)}
    data: Data = {"id": found.pk, "name": found.name, "table": main and main.name}
    message = podium(title, url("hall_of_fame", league.slug), data, tables.pop(main) if main else [])
    champions = {system: [player for rank, player in placed if rank == 1] for system, placed in tables.items()}
    for system, players in champions.items():
        message.lines.append(_("First in %(table)s: %(names)s") % {"table": system.label, "names": listed(players)})
        message.players += [player.pk for player in players]
    message.data["champions"] = {system.name: list(map(named, players)) for system, players in champions.items()}
    return message


def season_podium(season: Season, system: System) -> list[tuple[int, Player]]:
    """A table of games has medals. That of season points is its own record."""
    lines = season.standings.filter(faction=None, rank__lte=PODIUM, total__gt=0)
    top = lines if system.by_faction else season.medals.filter(system=system.name)
    ranked = top.select_related("player").order_by("rank", "player__plain_name")
    return [(each.rank, each.player) for each in ranked[:MOST_NAMED]]


def new_leader(league: League, delivery: Delivery) -> Message | None:
    if not (ids := delivery.facts.get("leaders")) or not (system := SYSTEMS.get(delivery.facts["table"])):
        return None
    if not (players := list(league.players.public().filter(id__among=ids).order_by("plain_name"))):
        return None
    title = ngettext("New leader in %(table)s: %(names)s", "Joint leaders in %(table)s: %(names)s", len(players))
    title %= {"table": system.label, "names": listed(players)}
    data: Data = {"table": system.name, "players": list(map(named, players))}
    return Message(title, [], url("ranking", league.slug, system.name), data, [player.pk for player in players])


def counts_in(delivery: Delivery) -> list[str]:
    games, events = (delivery.facts.get(kind, {}) for kind in ("games", "events"))
    corrected = games.get("corrected", 0) + events.get("corrected", 0)
    sentences = [
        (count := games.get("new", 0), ngettext("%(count)s new game", "%(count)s new games", count)),
        (count := events.get("new", 0), ngettext("%(count)s new event", "%(count)s new events", count)),
        (corrected, ngettext("%(count)s corrected result", "%(count)s corrected results", corrected)),
    ]
    return [sentence % {"count": f"{count:,}"} for count, sentence in sentences if count]


def results(league: League, delivery: Delivery) -> Message | None:
    if hasattr(league.changes.get(pk=delivery.subject), "undone_by") and delivery.webhook.is_chat:
        return None
    data = {kind: counts for kind, counts in delivery.facts.items() if kind in ("games", "events")}
    title = _("Results are in at %(league)s") % {"league": text.tidy(league.name)}
    return Message(title, counts_in(delivery), url("league", league.slug), data)


def player(league: League, delivery: Delivery) -> Message | None:
    """Only for programs, which can replace the name in their own records."""
    found = league.players.filter(pk=delivery.subject).first()
    return Message(found.name, data={"player": named(found), "ids": delivery.facts["ids"]}) if found else None


def test(league: League, delivery: Delivery) -> Message:
    title = _("A test from %(league)s") % {"league": text.tidy(league.name)}
    return Message(title, [_("Its announcements will appear here.")], url("league", league.slug))


WRITERS: dict[str, Callable[[League, Delivery], Message | None]] = {
    Topic.GAME: game,
    Topic.EVENT: event,
    Topic.SEASON: season,
    Topic.LEADER: new_leader,
    Topic.RESULTS: results,
    Topic.PLAYER: player,
    Topic.TEST: test,
}
