"""Reading counted games from the database as SEAT records, in game order and then finishing order."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from django.db.models import BigIntegerField, Case, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Cast, Coalesce, Greatest, Least, Round

from leagues import limits
from leagues.db import whole_numbers
from leagues.models import Game, League, PlacesFrom, Seat, Status
from ratings.engine.arrays import first_of_run, pick, run_starts
from ratings.engine.records import NO_SCORE, SEAT, Array
from ratings.engine.spool import Spool
from ratings.moments import ROUNDS_IN_A_SECOND, START, Point, Seconds, time_of

BATCH = 12_500
SEATS_IN_A_SHARE = 250_000
UNPLACED = limits.SEATS + 1
FINISHED, OUT, LEFT = range(3)

HIGHEST_SCORE = 1e12  # One beyond it counts as this, so that a season of them still adds up within 64 bits.
TEAM_MATES = Seat.objects.filter(game=OuterRef("game"), team=OuterRef("team")).order_by("id")
SCORE = Cast(Round(Greatest(Least("score", HIGHEST_SCORE), -HIGHEST_SCORE) * 100), BigIntegerField())
# What a system may ask for besides. A side is read as a number that its seats share.
FURTHER = {
    "side": Case(When(team="", then="id"), default=Subquery(TEAM_MATES.values("id")[:1])),
    "by_scores": Case(When(game__board=None, game__places_from=PlacesFrom.SCORES, then=1), default=0),
    "score": Case(
        When(Q(score=None) | Q(game__board__lowest_wins=True), then=Value(NO_SCORE, BigIntegerField())),
        default=SCORE,
    ),
}


def games_from(league: League, since: Point) -> QuerySet[Game]:
    games = Game.objects.counted().filter(league=league)
    if since == START:
        return games
    return games.beyond("gt", time_of(since.moment), since.moment % ROUNDS_IN_A_SECOND, since.game - 1)


def read_seats(games: QuerySet[Game], further: Collection[str] = ()) -> Iterator[Array]:
    """Whole games, a batch at a time."""
    rows = whole_numbers(
        games.order_by(),
        F("id"),
        Seconds("played_at") * ROUNDS_IN_A_SECOND + F("round"),
        Coalesce("board_id", 0, output_field=IntegerField()),
        Coalesce("difficulty", "board__difficulty", 100),
        Coalesce("turns", limits.USUAL_TURNS),
        Cast("has_teams", IntegerField()),
    )
    rows = rows[:, np.lexsort(rows[:2])]
    for start in range(0, rows.shape[1], BATCH):
        batch = rows[:, start : start + BATCH]
        # Without teams every seat is its own side, and asking would treble PostgreSQL's work.
        wanted = [name for name in further if name != "side" or batch[-1].any()]
        yield as_records(batch, seat_rows(batch[0], wanted), wanted)


class Batches:
    """Seats that await their replay: all of them, or one share. They can be gone through again and again."""

    def __init__(self, spool: Spool, share: int = 0, games: int = 0) -> None:
        self.spool, self.share, self.games = spool, share, games

    @classmethod
    def of(cls, read: Iterable[Array]) -> "Batches":
        spool, games, count = Spool(SEAT), 0, 0
        for seats in read:
            seats["number"] = np.arange(count, count := count + len(seats))
            spool.add(seats["game"], seats)
            games += count_games(seats)
        return cls(spool, games=games)

    def __iter__(self) -> Iterator[Array]:
        return self.spool.in_batches(self.share, 2 * BATCH)  # A game has two seats at least.

    def __bool__(self) -> bool:
        return bool(self.spool.pieces[self.share])

    def whole(self) -> Array:
        return self.spool.whole(self.share)

    @property
    def shares(self) -> int:
        """How many it takes to hold one at a time."""
        return shares_for(self.spool.size // SEAT.itemsize)

    def shared_out(self, field: str, shares: int) -> list["Batches"]:
        """By their player or board, leaving out those that have none."""
        spool = Spool(SEAT, shares)
        for seats in self:
            own = pick(seats, seats[field] > 0)
            spool.add(own[field], own)
        return [Batches(spool, share) for share in range(shares)]


def shares_for(seats: int) -> int:
    return 1 + seats // SEATS_IN_A_SHARE


def count_games(seats: Array) -> int:
    return int(run_starts(seats["game"]).sum())


def seat_rows(ids: Array, further: Collection[str]) -> Array:
    """Each begins with the position of its game in `ids`."""
    by_id = np.argsort(ids)
    ids, first, last = ids[by_id], int(ids.min()), int(ids.max())
    # Most games are entered in order. Sweeping the index, strays and all, is then quicker than searching for each.
    is_dense = last - first < 1.5 * len(ids)
    rows = whole_numbers(
        Seat.objects.filter(Q(game__id__range=(first, last)) if is_dense else Q(game__id__among=ids)),
        F("game_id"),
        Coalesce("place", UNPLACED),
        Coalesce("player_id", 0, output_field=IntegerField()),
        Coalesce("faction_id", 0, output_field=IntegerField()),
        Coalesce("turns_submitted", -1),
        Case(When(status=Status.FINISHED, then=FINISHED), When(status=Status.LEFT, then=LEFT), default=OUT),
        *(FURTHER[name] for name in further),
    )
    found = np.searchsorted(ids, rows[0])
    is_wanted, rows[0] = ids[found] == rows[0], by_id[found]
    return rows if is_wanted.all() else rows[:, is_wanted]


def finishing_order(rows: Array) -> Array:
    """By game, place and player. Guests who tie are ordered by the rest, so the database's order never shows."""
    key = rows[0] << 40 | rows[1] << 32 | rows[2]
    order = np.argsort(key)
    return order if run_starts(key[order]).all() else np.lexsort((*rows[:2:-1], key))


def as_records(games: Array, rows: Array, further: Collection[str] = ()) -> Array:
    """SEAT records from the columns that `read_seats` and `seat_rows` read, for real games or imagined ones."""
    ids, moments, boards, difficulties, turns, has_teams = games
    rows = rows[:, finishing_order(rows)]
    (game, typed_place, player, faction, submitted, status), read = rows[:6], dict(zip(further, rows[6:], strict=True))

    first, tie = first_of_run(game), first_of_run(game, typed_place)
    place, side = tie - first + 1, np.arange(len(game))
    if "side" in read:
        _ids, firsts, sides = np.unique(read["side"], return_index=True, return_inverse=True)
        side = firsts[sides]
    seats = np.zeros(len(game), SEAT)
    seats["game"], seats["moment"], seats["board"] = ids[game], moments[game], boards[game]
    seats["player"], seats["faction"], seats["place"] = player, faction, place
    seats["size"], seats["winners"] = np.bincount(game)[game], np.bincount(game, place == 1)[game]
    seats["tied"], seats["finished"] = np.bincount(tie)[tie], status == FINISHED
    seats["scored"], seats["rated"] = has_teams[game] == 0, np.bincount(game, status == LEFT)[game] == 0
    seats["difficulty"], seats["turns"] = difficulties[game], turns[game]
    seats["submitted"] = np.where(submitted < 0, turns[game], submitted)
    seats["side"], seats["score"] = side - first, read.get("score", NO_SCORE)
    seats["by_scores"] = read.get("by_scores", False)
    return seats
