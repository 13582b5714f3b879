"""A profile's game history and rivals: the parts that involve other players."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from django.http import QueryDict

from laurels.public.career import counts_for, day_at, shown
from leagues.db.prepared import prepared
from leagues.models import League, Named, Player, Seat
from ratings.engine.arrays import pick
from ratings.engine.records import Array
from ratings.outcomes import Outcome, outcome_of

# Rivals come from the latest games, as many as fit both of these.
RIVAL_GAMES, RIVAL_SEATS = 200, 2400
RIVALS, OPPONENTS_NAMED = 6, 3

Names = Mapping[int, tuple[str, str]]  # Name and slug, by id.


@prepared
def named(ids: Any, *, model: Any, must_be_public: bool) -> Any:
    records = model.objects.public() if must_be_public else model.objects.all()
    return records.filter(id__among=ids).order_by("plain_name").values_list("id", "name", "slug")


def names_of(model: type[Named], ids: Any, must_be_public: bool = False) -> Names:
    return {pk: (name, slug) for pk, name, slug in named(ids, model=model, must_be_public=must_be_public)}


def narrowed(career: Array, asked: QueryDict, boards: Names, factions: Names) -> Array:
    """The games that pass the filters, latest first. An unknown value matches none."""
    keep = np.ones(len(career), bool)
    for field, names in (("board", boards), ("faction", factions)):
        if slug := asked.get(field):
            keep &= career[field] == next((pk for pk, name in names.items() if name[1] == slug), -1)
    if result := asked.get("result"):
        keep &= outcome_of(career) == Outcome.__members__.get(result.upper(), 0)
    if size := asked.get("size"):
        keep &= career["size"].astype(str) == size
    return pick(career, keep)[::-1]


class Rival(NamedTuple):
    name: str
    slug: str
    games: int
    ahead: int
    behind: int


class Played(NamedTuple):
    game: int
    day: dt.date
    board: int
    place: int | None  # None for a seat that was given none.
    size: int
    outcome: str
    opponents: list[str]  # The best placed few, guests aside.
    others: int
    changes: list[tuple[int, int] | None]  # For each system: the figure afterwards and the change, if it counted.


class TableMates:
    """Whom a player faced in their latest games, and in the games on one page of their history."""

    def __init__(self, player: Player, career: Array, page: Array) -> None:
        latest = career[::-1][:RIVAL_GAMES]
        self.latest, self.page = latest[np.cumsum(latest["size"]) <= RIVAL_SEATS], page
        seats = seats_in([*self.latest["game"].tolist(), *page["game"].tolist()])
        self.opponents = opponents_in(player, seats)
        self.unplaced = {game for game, who, place, _ in seats if who == player.pk and not place}
        self.met: Counter[int] = Counter()
        self.results: Counter[tuple[int, int]] = Counter()
        for game, own in self.latest[["game", "place"]].tolist():
            faced = [(other, (place > own) - (place < own)) for place, other in self.opponents[game] if other]
            self.met.update(other for other, _ in faced)
            self.results.update(faced)
        named = {other for game in page["game"].tolist() for other in self.named_in(game)}
        self.names = names_of(Player, named | dict(self.met.most_common(RIVALS)).keys())

    def named_in(self, game: int) -> list[int]:
        return [other for _, other in self.opponents[game] if other][:OPPONENTS_NAMED]

    def rivals(self) -> list[Rival]:
        return [
            Rival(*self.names[other], games, self.results[other, 1], self.results[other, -1])
            for other, games in self.met.most_common(RIVALS)
        ]

    def games(self, league: League, systems: list[str]) -> list[Played]:
        page, played = self.page, []
        figures = [
            (counts_for(page, system).tolist(), shown(page, system).tolist(), shown(page, f"{system}_before").tolist())
            for system in systems
        ]
        facts = zip(page[["game", "moment", "board", "place", "size"]].tolist(), outcome_of(page).tolist(), strict=True)
        for row, ((game, moment, board, place, size), outcome) in enumerate(facts):
            named = [self.names[other][0] for other in self.named_in(game)]
            changes = [(new[row], new[row] - old[row]) if counted[row] else None for counted, new, old in figures]
            result, others = Outcome(outcome).name.lower(), len(self.opponents[game]) - len(named)
            place = None if game in self.unplaced else place
            played.append(Played(game, day_at(league, moment), board, place, size, result, named, others, changes))
        return played


@prepared
def seats_in(game_ids: list[int]) -> Any:
    return Seat.objects.filter(game__id__among=game_ids).values_list("game_id", "player_id", "place", "team")


def opponents_in(player: Player, seats: list[Any]) -> dict[int, list[tuple[int, int]]]:
    """Each game's places and player ids (0 for a guest), best first. Team-mates are left out."""
    teams = {game: team for game, who, _, team in seats if team and who == player.pk}
    placed = Counter(game for game, _, place, _ in seats if place)
    found = defaultdict(list)
    for game, who, place, team in seats:
        if who != player.pk and team != teams.get(game):
            # Seats with no place share the last.
            found[game].append((place or placed[game] + 1, who or 0))
    for opponents in found.values():
        opponents.sort()
    return found
