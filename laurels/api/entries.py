"""From what a program sent to the entries that the services take."""

import datetime as dt
from collections.abc import Iterator, Sequence
from decimal import Decimal

from django.db.models import Q
from django.utils.translation import gettext as _

from laurels.api.mentions import Names, id_in
from laurels.api.schemas import EventIn, GameIn, PlacingIn, SeatIn
from leagues import text
from leagues.errors import Fault, Refused
from leagues.files.layouts.building import settle_statuses
from leagues.models import Board, Cooperative, Faction, Player, Scheme
from leagues.results.checks import date_faults, event_faults, game_faults, text_faults
from leagues.results.cooperative import shared_result
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry, spell_teams_alike
from leagues.results.keeping import keep_for_entrants, keep_unstated
from leagues.seasons.dates import season_holding
from leagues.services.editing import Edit

AS_SENT = {"award", "team", "wins", "draws", "losses", "second_score", "list_link"}
METHOD = {"game_points", "bye_points", "tie_breaks"}


def key_for(reference: str) -> str:
    """The same for all of a league's tokens, so that one can be replaced, and apart from any file's keys."""
    return f"api:{reference}" if reference else ""


def posted_as(reference: str) -> Q:
    # SQLite uses a partial index only where the query repeats its condition.
    return Q(import_key=key_for(reference), import_key__gt="")


def game_entry(names: Names, sent: GameIn, before: GameEntry | None = None) -> GameEntry:
    sent.seats = [seat for seat in sent.seats if not seat.is_absent]
    time, has_time = time_in(sent.date, names.edit)
    seats = [
        SeatEntry(
            None,
            seat.place,
            seat.score,
            seat.status,
            None,
            seat.team,
            seat.turns_submitted,
            seat.guest,
            seat.second_score,
        )
        for seat in sent.seats
    ]
    game = GameEntry(
        time,
        seats,
        has_time,
        event_id=id_in(sent.event),
        is_private=sent.private,
        is_draft=sent.draft,
        import_key=key_for(sent.reference),
        **sent.model_dump(include={"bye", "round", "reference", "turns", "difficulty", "note", "minutes"}),
        cooperative=sent.cooperative or "",
        location=before.location if before and sent.location is None else text.tidy(sent.location or ""),
    )
    spell_teams_alike(seats)
    if settle_statuses(game):
        raise Refused(Fault(_("These statuses say that the game was not played, so it is no result."), "status"))
    if game.bye and not game.event_id and not (before and before.bye and not before.event_id):
        raise Refused(Fault(_("A bye or a walkover needs its event."), "event"))
    # Before any names are looked up, however many there are.
    refuse([*game_faults(game), *seat_faults(sent.seats), *winner_faults(sent)])
    (game.board_id,) = names.ids_of(Board, [sent.board])
    fill_in_names(names, seats, sent.seats)
    if "cooperative" not in sent.model_fields_set and not game.bye:
        is_usual = bool(game.board_id) and game.board_id in names.cooperative_boards
        game.cooperative = implied_result(sent, game, is_usual)
    # Places that were sent stand, since a program cannot be asked and a game may have other ways to win.
    if not game.cooperative and all(seat.place is None for seat in seats):
        game.place_by_scores(names.lowest_wins_on(game.board_id), [seat.winner for seat in sent.seats])
    if before:
        keep_unstated(game, before, {*GameIn.model_fields, "place"})
        keep_for_entrants(game, before, SeatIn.model_fields)
    return game


def implied_result(sent: GameIn, game: GameEntry, is_usually_cooperative: bool) -> str:
    """For a game with one side, or on a co-operative board. Blank if its winners or places tell its seats apart."""
    places, result = set(game.places), shared_result(seat.winner for seat in sent.seats)
    is_said = any("winner" in seat.model_fields_set for seat in sent.seats)
    if not result or len(places) > 1 or not (is_usually_cooperative or (game.sides == 1 and is_said)):
        return ""
    if places == {1}:
        return Cooperative.WON.value
    if not is_said:
        message = _("This board is co-operative. Send “cooperative” as “won” or “lost”, or as null if it was not.")
        raise Refused(Fault(message, "cooperative"))
    return result


def winner_faults(sent: GameIn) -> Iterator[Fault]:
    winners = [seat.winner for seat in sent.seats]
    if sent.cooperative and any(winners) and shared_result(winners) != sent.cooperative:
        yield Fault(_("Everyone wins or loses a co-operative game, but “winner” says otherwise."), "cooperative")


def seat_faults(seats: Sequence[SeatIn]) -> Iterator[Fault]:
    for row, seat in enumerate(seats):
        if seat.player is not None and seat.guest:
            yield Fault(_("A seat has a player or a guest, not both."), "guest", row)


def require_winner_meant(sent: GameIn, game: GameEntry, before: GameEntry | None = None) -> None:
    """First place for a seat that did not finish is a question, which `winner` answers."""
    stored = {before.seats[row].player_id for row in before.unfinished_winners()} if before else set()
    rows = [row for row in game.unfinished_winners() if game.seats[row].player_id not in stored]
    if rows and not any(sent.seats[row].winner for row in rows):
        message = _("This seat is placed first but did not finish, while another did. If it won, send “winner” too.")
        raise Refused(Fault(message, "place", rows[0]))


def require_points_used(edit: Edit, event: EventEntry, before: EventEntry | None = None) -> None:
    """Those that are stored already can be sent back, so that what is read can be corrected."""
    stored = {(each.player_id, each.season_points) for each in before.placings} if before else set()
    rows = [
        row
        for row, each in enumerate(event.placings)
        if each.season_points is not None and (each.player_id, each.season_points) not in stored
    ]
    if rows and (season := season_holding(edit.league, event.date)).scheme != Scheme.PUBLISHED:
        message = _(
            "These season points would go unused: season %(season)s is scored by “%(scheme)s”. "
            "Leave them out, or have staff change the season to “Points as published”."
        )
        values = {"season": season.name, "scheme": season.get_scheme_display()}
        raise Refused(Fault(message % values, "season_points", rows[0]))


def event_entry(names: Names, sent: EventIn, before: EventEntry | None = None) -> EventEntry:
    placings = [
        PlacingEntry(
            row,
            placing.place,
            None,
            placing.score,
            decimal(placing.season_points),
            **placing.model_dump(include=AS_SENT),
        )
        for row, placing in enumerate(sent.placings)  # The row stands in for the player, who is found below.
    ]
    event = EventEntry(
        text.tidy(sent.name),
        names.edit.league.day_of(time_in(sent.date, names.edit)[0]),
        placings,
        weight=Decimal(str(sent.weight)),
        is_draft=sent.draft,
        import_key=key_for(sent.reference),
        bye_points=decimal(sent.bye_points),
        **sent.model_dump(
            include={"game_points", "tie_breaks", "days", "rounds", "attendance", "venue", "link", "note"}
        ),
    )
    spell_teams_alike(placings)
    refuse(text_faults("reference", sent.reference) or list(event_faults(event)))
    fill_in_names(names, placings, sent.placings)
    if before:
        # A program that knows nothing of placings from games does not stop them by correcting a venue.
        keep_unstated(event, before, EventIn.model_fields.keys() - (METHOD - sent.model_fields_set))
        keep_for_entrants(event, before, PlacingIn.model_fields)
    return event


def time_in(written: str, edit: Edit) -> tuple[dt.datetime, bool]:
    """And whether a time of day was given."""
    try:
        time = dt.datetime.fromisoformat(written)
    except ValueError:
        message = _("“%(day)s” is not a date. Write it like 2025-03-31 or 2025-03-31T19:30.")
        raise Refused(Fault(message % {"day": written[:40]}, "date")) from None
    refuse(list(date_faults(time)))  # Before it is moved to another zone, which could overflow.
    return time if time.tzinfo else time.replace(tzinfo=edit.league.zone), len(written) > len("YYYY-MM-DD")


def fill_in_names(
    names: Names, entrants: Sequence[SeatEntry | PlacingEntry], sent: Sequence[SeatIn | PlacingIn]
) -> None:
    players = names.ids_of(Player, [each.player for each in sent])
    factions = names.ids_of(Faction, [each.faction for each in sent])
    for entrant, player, faction in zip(entrants, players, factions, strict=True):
        entrant.player_id, entrant.faction_id = player, faction


def decimal(number: float | None) -> Decimal | None:
    return None if number is None else Decimal(str(number))


def refuse(faults: list[Fault]) -> None:
    if faults:
        raise Refused(*faults)
