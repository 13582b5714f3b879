"""A game or an event as plain values: what the admin, a file and the API all hand to the services.

Fields carry the names of their columns, and the history keeps these as JSON.
"""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from itertools import pairwise
from math import inf
from typing import TypeAlias

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues import text
from leagues.models import Cooperative, Event, Game, PlacesFrom, Placing, Seat
from leagues.progress import batches
from leagues.results.places import event_places, game_places, places_from_scores, team_event_places, team_places


@dataclass(slots=True)
class SeatEntry:
    player_id: int | None  # None for a guest.
    place: float | None = None
    score: float | None = None
    status: str = "finished"
    faction_id: int | None = None
    team: str = ""
    turns_submitted: int | None = None
    guest_name: str = ""
    second_score: float | None = None

    @property
    def finished(self) -> bool:
        return self.status == "finished"


@dataclass(slots=True)
class GameEntry:
    played_at: dt.datetime
    seats: list[SeatEntry]
    has_time: bool = False
    round: int = 0
    board_id: int | None = None
    event_id: int | None = None
    reference: str = ""
    is_private: bool = False
    is_draft: bool = False
    turns: int | None = None
    difficulty: int | None = None
    places_from: str = ""
    note: str = ""
    bye: str = ""
    # Given on adding, or left blank; a later save cannot change them.
    uid: str = ""
    import_key: str = ""
    entered_by_id: int | None = None
    cooperative: str = ""
    minutes: int | None = None
    location: str = ""

    @property
    def sides(self) -> int:
        if teams := [seat.team for seat in self.seats if seat.team]:
            return len(self.seats) - len(teams) + len(set(teams))
        return len(self.seats)

    @property
    def has_teams(self) -> bool:
        return self.sides < len(self.seats)

    @property
    def places(self) -> list[float | None]:
        return [seat.place for seat in self.seats]

    @property
    def has_places(self) -> bool:
        return any(seat.place is not None for seat in self.seats)

    def copy(self) -> "GameEntry":
        """With seats of its own."""
        return replace(self, seats=[replace(seat) for seat in self.seats])

    def derived(self) -> dict[str, object]:
        """The columns that follow from the others."""
        counts = not self.why_uncounted()
        scores = self.record_scores() if counts or self.is_a_public_win else ()
        high, low = (max(scores), min(scores)) if scores else (None, None)
        return {"counts": counts, "has_teams": self.has_teams, "high_score": high, "low_score": low}

    @property
    def is_a_public_win(self) -> bool:
        return self.cooperative == Cooperative.WON and not (self.is_draft or self.is_private)

    def record_scores(self) -> list[float]:
        """Those that could be a board's record: of players, not guests, who finished."""
        seats = self.seats if self.board_id else ()
        return [seat.score for seat in seats if seat.score is not None and seat.player_id and seat.finished]

    def set_places(self, places: Sequence[float | None]) -> None:
        for seat, place in zip(self.seats, places, strict=True):
            seat.place = place

    def normalise_places(self) -> None:
        if self.bye:
            self.board_id, self.cooperative, self.places_from = None, "", PlacesFrom.GIVEN.value
            self.set_places([1] * len(self.seats))
        elif self.cooperative:
            self.places_from = PlacesFrom.GIVEN.value
            self.set_places([None] * len(self.seats))
        else:
            self.set_places(game_places(self.places))

    def place_by_scores(self, lowest_wins: bool, winners: Sequence[bool] | None = None) -> None:
        """Work out the places, and note where they came from. Without `winners`, any named before stay first."""
        if winners is None:
            winners = [self.places_from == PlacesFrom.WINNERS_THEN_SCORES and place == 1 for place in self.places]
        scores, teams = [seat.score for seat in self.seats], [seat.team for seat in self.seats]
        self.set_places(places_from_scores(scores, lowest_wins, winners, teams, [seat.finished for seat in self.seats]))
        source = PlacesFrom.WINNERS_THEN_SCORES if any(winners) else PlacesFrom.SCORES
        self.places_from = (source if any(score is not None for score in scores) else PlacesFrom.GIVEN).value

    def share_team_places(self) -> bool:
        """Give team-mates their best place. Returns whether any place moved."""
        before = self.places
        self.set_places(team_places(before, [seat.team for seat in self.seats]))
        return self.places != before

    def unfinished_winners(self) -> list[int]:
        """The rows placed first that did not finish, while another did. A team has finished if one of it has."""
        teams = {seat.team for seat in self.seats if seat.finished and seat.team}
        out = [row for row, seat in enumerate(self.seats) if not seat.finished and seat.team not in teams]
        places = game_places(self.places)
        return [row for row in out if places[row] == 1] if len(out) < len(self.seats) else []

    def put_finishers_first(self) -> None:
        """Among those who finished, and among the rest, the places keep their order."""
        teams, finished = [seat.team for seat in self.seats], [seat.finished for seat in self.seats]
        self.set_places(places_from_scores(self.places, lowest_wins=True, teams=teams, finished=finished))
        self.places_from = PlacesFrom.GIVEN.value

    def contradicts_scores(self, lowest_wins: bool) -> bool:
        """Whether, among those who finished with a score, the scores give other winners or turn any two round."""
        seats = [seat for seat in self.seats if seat.finished and seat.score is not None]
        if not self.has_places:
            return False
        given = game_places([inf if seat.place is None else seat.place for seat in seats])
        scored = places_from_scores([seat.score for seat in seats], lowest_wins, teams=[seat.team for seat in seats])
        pairs = sorted((place or 0, by_score or 0) for place, by_score in zip(given, scored, strict=True))
        return any((a == 1) != (b == 1) for a, b in pairs) or any(a[1] > b[1] for a, b in pairwise(pairs))

    def why_uncounted(self) -> str:
        """Blank for a game that counts."""
        if self.bye:
            return _("It is a bye or a walkover, which only helps to place its event.")
        if self.is_private:
            return _("It is private.")
        if self.is_draft:
            return _("It is a draft.")
        if self.cooperative:
            return _("It is a co-operative or solo game.")
        if self.sides < 2:
            return _("It has fewer than two sides.")
        return "" if self.has_places else _("Nobody was placed.")


@dataclass(slots=True)
class PlacingEntry:
    player_id: int
    place: float | None = None
    faction_id: int | None = None
    score: float | None = None
    season_points: Decimal | None = None
    award: str = ""
    team: str = ""
    wins: int | None = None
    draws: int | None = None
    losses: int | None = None
    second_score: float | None = None
    list_link: str = ""


@dataclass(slots=True)
class EventEntry:
    name: str
    date: dt.date
    placings: list[PlacingEntry] = field(default_factory=list)
    days: int = 1
    rounds: int | None = None
    attendance: int | None = None
    weight: Decimal = Decimal(1)
    venue: str = ""
    link: str = ""
    is_draft: bool = False
    note: str = ""
    game_points: str = ""
    bye_points: Decimal | None = None
    tie_breaks: str = ""
    organiser_id: int | None = None
    final_of_id: int | None = None
    # Given on adding, or left blank; a later save cannot change them.
    uid: str = ""
    import_key: str = ""
    entered_by_id: int | None = None
    slug: str = ""

    @property
    def teams(self) -> int:
        """In a team event, counting anyone who entered alone. Otherwise 0."""
        sides = len({placing.team or row for row, placing in enumerate(self.placings)})
        return sides if sides < len(self.placings) else 0

    @property
    def entrants(self) -> int:
        return max(self.teams or len(self.placings), self.attendance or 0)

    def derived(self) -> dict[str, object]:
        return {"plain_name": text.plain(self.name), "teams": self.teams}

    def settled_places(self) -> list[int | None]:
        places = [each.place for each in self.placings]
        if not self.teams:
            return event_places(places)
        return team_event_places(places, [each.team for each in self.placings], self.entrants)

    def normalise_places(self) -> None:
        for placing, place in zip(self.placings, self.settled_places(), strict=True):
            placing.place = place


Entry: TypeAlias = GameEntry | EventEntry
Entrant: TypeAlias = SeatEntry | PlacingEntry


def entrants_of(result: Entry) -> Sequence[Entrant]:
    return result.seats if isinstance(result, GameEntry) else result.placings


def spell_teams_alike(seats: Iterable[Entrant]) -> None:
    """“Red” and “ red” are one team, spelt as its first seat has it."""
    spellings: dict[str, str] = {}
    for seat in seats:
        if seat.team:
            seat.team = spellings.setdefault(text.name_key(seat.team), text.tidy(seat.team))


def columns(entry_class: type[Entry | Entrant]) -> list[str]:
    return [each.name for each in fields(entry_class) if each.name not in ("seats", "placings")]


def game_entries(games: QuerySet[Game]) -> dict[int, GameEntry]:
    """By id, in the order of `games`, in two queries."""
    entries = {row.pop("id"): GameEntry(seats=[], **row) for row in games.values("id", *columns(GameEntry))}
    seats = Seat.objects.filter(game__id__among=entries).order_by("id")
    for game_id, *seat in seats.values_list("game_id", *columns(SeatEntry)):
        entries[game_id].seats.append(SeatEntry(*seat))
    return entries


def entries_in_batches(games: QuerySet[Game]) -> Iterator[dict[int, GameEntry]]:
    for ids in batches(sorted(games.values_list("id", flat=True))):
        yield game_entries(Game.objects.filter(id__among=ids))


def event_entries(events: QuerySet[Event]) -> dict[int, EventEntry]:
    """By id, in the order of `events`, in two queries."""
    entries = {row.pop("id"): EventEntry(**row) for row in events.values("id", *columns(EventEntry))}
    placings = Placing.objects.filter(event__id__among=entries).order_by("id")
    for event_id, *placing in placings.values_list("event_id", *columns(PlacingEntry)):
        entries[event_id].placings.append(PlacingEntry(*placing))
    return entries
