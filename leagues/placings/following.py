"""Placings that follow their event's games.

They are derived, so they move without an entry of their own in the history, as the tables do. Or every game would log
the whole event again, and would stand in the way of undoing any game before it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from pydantic_core import to_json

from leagues import limits, text
from leagues.db import raw_rows, update_rows
from leagues.errors import Fault, Refused
from leagues.history.kinds import EVENT
from leagues.models import Event, Game, Placing, Seat
from leagues.placings.method import Method
from leagues.placings.standings import BYE, DRAWN, LOST, WON, Entrant, Number, Seated, Standings
from leagues.progress import collector_paused
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, event_entries
from leagues.services import storing
from leagues.services.editing import Actor, Edit

SEATED = ("game", "game__round", "game__bye", "player", "place", "score", "second_score", "team", "faction")
LARGEST = 10**300  # Sums of scores must stay numbers. Not a float, which is slow to compare with a fraction.


class Working(NamedTuple):
    """Stored with each placing, so that a page reads no games and a closed season keeps its reasons."""

    byes: int
    ahead_on: int | None
    tie_breaks: list[float]


def games_that_place(event_id: int) -> QuerySet[Game]:
    return Game.objects.not_hidden().filter(Q(counts=True) | ~Q(bye=""), event=event_id)


def barred(actor: Actor, games: Iterable[tuple[GameEntry, GameEntry | None]]) -> Iterator[tuple[int, Fault]]:
    """Those that would start to move placings which are not the actor's. Each comes with what is stored, if any."""
    if actor.is_staff:
        return
    joining = {
        at: game.event_id
        for at, (game, before) in enumerate(games)
        if placed_by(game) and not (before and placed_by(before) == game.event_id)
    }
    # Those of a closed season too, since they catch up if it is reopened.
    events = Event.objects.exclude(game_points="").in_bulk(set(joining.values()))
    message = _(
        "The placings of “%(event)s” follow its games, so only its organiser or the league's staff can add one. "
        "Save it as a draft for staff to publish, or ask them for the event's link."
    )
    for at, pk in joining.items():
        if (event := events.get(pk)) and not actor.may_change(event.entered_by_id, pk):
            yield at, Fault(message % {"event": event.name}, "event")


def placed_by(game: GameEntry) -> int | None:
    """The event that it helps to place."""
    return None if game.is_draft or game.is_private else game.event_id


def standings_of(event_id: int, method: Method) -> Standings:
    seats = Seat.objects.filter(game__in=games_that_place(event_id).values("id"))
    rows = raw_rows(seats.order_by("game__round", "game", "id").values_list(*SEATED))
    standings = worked_out(tuple(rows), method)
    if len(standings.by_player) > limits.ENTRANTS:
        message = _("An event can have at most %(most)s entrants; this one has %(count)s.")
        raise Refused(Fault(message % {"most": limits.ENTRANTS, "count": len(standings.by_player)}, "event"))
    return standings


@lru_cache(maxsize=1)
@collector_paused()
def worked_out(seats: tuple[tuple[object, ...], ...], method: Method) -> Standings:
    """A save asks for the same standings to check, to write and to explain. So does each entrant's page."""
    return Standings(list(map(Seated._make, seats)), method)


def as_float(number: Number) -> float:
    return float(max(-LARGEST, min(number, LARGEST)))


def placings_from(standings: Standings, stored: Iterable[PlacingEntry]) -> list[PlacingEntry]:
    """Each keeps what the games do not say, and its row, so that a new order rewrites no more than it must."""
    placings = {each.player_id: each for each in stored if each.player_id in standings.by_player}
    teams = team_names(standings, placings.values())
    for entrant in standings.entrants:
        second = entrant.second_score
        for player in entrant.players:
            before = placings.get(player) or PlacingEntry(player)
            factions = standings.factions.get(player)
            placings[player] = replace(
                before,
                place=entrant.rank,
                score=as_float(entrant.points),
                faction_id=factions.most_common(1)[0][0] if factions else before.faction_id,
                team=teams.get(entrant, ""),
                wins=min(entrant.count(WON), limits.RESULTS),
                draws=min(entrant.count(DRAWN), limits.RESULTS),
                losses=min(entrant.count(LOST), limits.RESULTS),
                second_score=None if second is None else as_float(second),
            )
    return list(placings.values())


def team_names(standings: Standings, stored: Iterable[PlacingEntry]) -> dict[Entrant, str]:
    """As in all its games, or else as typed into the placings. A number stands in for a name that is not its alone."""
    teams = [entrant for entrant in standings.entrants if len(entrant.players) > 1]
    typed = {each.player_id: each.team for each in stored}
    names = {}
    for team in teams:
        in_games = {name for name in team.team_names if name and not name.isdecimal()}
        offered = in_games if len(in_games) == 1 else {typed.get(player, "") for player in team.players} - {""}
        names[team] = offered.pop() if len(offered) == 1 else ""
    uses = Counter(map(text.name_key, names.values()))
    return {
        team: name if (name := names[team]) and not name.isdecimal() and uses[text.name_key(name)] == 1 else str(number)
        for number, team in enumerate(sorted(teams, key=lambda team: team.games[0].game), 1)
    }


def follow(edit: Edit, ids: Collection[int]) -> None:
    """Bring these events' placings into line with their games, if they follow them."""
    seasons = dict(Event.objects.following().filter(id__among=ids).values_list("id", "season"))
    for pk, before in event_entries(Event.objects.filter(id__among=seasons)).items() if seasons else ():
        standings = standings_of(pk, Method.of(before))
        after = replace(before, placings=placings_from(standings, before.placings))
        if after != before:
            storing.rewrite(EVENT, {pk: (before, after)})
            edit.seasons.add(seasons[pk])
            # What somebody typed for an entrant who has no game left is logged, so that an undo brings it back.
            if typed_details(after) != typed_details(before):
                edit.log("event", [(pk, before, after)])
        save_workings(pk, standings)


def save_workings(event_id: int, standings: Standings) -> None:
    workings = {
        entrant: to_json(
            Working(entrant.count(BYE), entrant.ahead_on, list(map(as_float, entrant.tie_breaks)))
        ).decode()
        for entrant in standings.entrants
    }
    stored = raw_rows(Placing.objects.filter(event=event_id).values_list("id", "player", "working"))
    wanted = ((pk, old, workings[standings.by_player[player]]) for pk, player, old in stored)
    update_rows(Placing, {pk: {"working": new} for pk, old, new in wanted if new != old})


def typed_details(event: EventEntry) -> list[PlacingEntry]:
    """What its placings hold that no game gives."""
    details = (
        PlacingEntry(each.player_id, season_points=each.season_points, award=each.award, list_link=each.list_link)
        for each in sorted(event.placings, key=lambda each: each.player_id)
    )
    return [each for each in details if each != PlacingEntry(each.player_id)]


def settle(edit: Edit, event_id: int, event: EventEntry, before: EventEntry) -> None:
    """For a correction of the event itself. Placings that the games do not give were typed over, and stop following."""
    is_same_method = Method.of(event) == Method.of(before)
    if not event.game_points or (is_same_method and event.placings == before.placings):
        return
    standings = standings_of(event_id, Method.of(event))
    derived = placings_from(standings, event.placings or before.placings)
    if is_same_method and agree(event.placings, before.placings) and not standings.entrants:
        return  # It came from an export, and its games are still to be imported.
    is_asked_for = not is_same_method and not event.placings and (bool(derived) or not before.placings)
    if is_asked_for or (derived and (agree(event.placings, derived) or agree(event.placings, before.placings))):
        event.placings = derived
        edit.later(follow, [event_id])
    else:
        event.game_points, event.bye_points, event.tie_breaks = "", None, ""


def one_each(event: EventEntry) -> None:
    """After a merge of two who are both in it. Their games will then place them as one."""
    placings: dict[int, PlacingEntry] = {}
    for each in event.placings:
        first = placings.setdefault(each.player_id, each)
        first.award, first.list_link = first.award or each.award, first.list_link or each.list_link
    event.placings = list(placings.values())


def follow_again(edit: Edit, events: QuerySet[Event]) -> None:
    """For those that were put back as they once were, or whose season was closed."""
    played = Game.objects.filter(event__in=events.exclude(game_points="").values("id"))
    edit.later(follow, played.values_list("event", flat=True).distinct())


def agree(typed: list[PlacingEntry], other: list[PlacingEntry]) -> bool:
    """A figure that was left out contradicts nothing."""
    theirs = {each.player_id: each for each in other}
    if theirs.keys() != {each.player_id for each in typed} or mates(typed) != mates(other):
        return False
    figures = ("score", "faction_id", "wins", "draws", "losses", "second_score")
    return all(
        each.place == theirs[each.player_id].place
        and all(getattr(each, name) in (None, getattr(theirs[each.player_id], name)) for name in figures)
        for each in typed
    )


def mates(placings: list[PlacingEntry]) -> set[frozenset[int]]:
    teams: dict[object, set[int]] = {}
    for each in placings:
        teams.setdefault(each.team or each.player_id, set()).add(each.player_id)
    return set(map(frozenset, teams.values()))
