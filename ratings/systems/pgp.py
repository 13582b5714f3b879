import datetime as dt
from collections.abc import Iterator

import numpy as np
from django.utils.translation import gettext_lazy

from leagues.models import League
from ratings.engine.batch import Batch, game_by_game, per_game, wide
from ratings.engine.records import Array
from ratings.engine.scopes import OVERALL
from ratings.formulas import pgp
from ratings.moments import START, moment_of
from ratings.systems.base import Field, System


def pgp_factors(seats: Array) -> pgp.Factors:
    return pgp.factors(*wide(seats, "place", "size", "difficulty", "turns", "submitted"))


def is_before(seats: Array, league: League, day: dt.date | None) -> Array:
    return np.asarray(seats["moment"] < (moment_of(league.start_of(day)) if day else START.moment))


def pgp_seats(seats: Array, league: League, allowed: Array) -> Iterator[pgp.Seat]:
    place, tied, submitted = wide(seats, "place", "tied", "submitted")
    for_turns, is_old = submitted * int(100 * league.points_per_turn), is_before(seats, league, league.old_games_date)
    stake = pgp.stake(pgp_factors(seats), seats["finished"], for_turns, is_old)
    return zip(*(column.tolist() for column in (*stake, place + tied - 1, allowed)), strict=True)


class Pgp(System):
    name, label = "pgp", gettext_lazy("PGP")
    fields = (
        Field("pgp", "<i8", in_careers=True),
        Field("level", "u1", 1, in_careers=True),
        Field("played_turns", "<i4"),
        # Both since the amnesty date.
        Field("turns_submitted", "<i4"),
        Field("turns_due", "<i4"),
    )
    scopes = (OVERALL,)
    settings = ("points_per_turn", "old_games_date", "amnesty_date")

    def step(self, batch: Batch) -> None:
        turns, submitted = wide(batch.seats, "turns", "submitted")
        since_amnesty = ~is_before(batch.seats, batch.league, batch.league.amnesty_date)
        batch.add("played_turns", submitted)
        batch.add("turns_submitted", submitted * since_amnesty)
        batch.add("turns_due", turns * since_amnesty)
        rate = pgp.turn_rate(*wide(batch.after, "turns_submitted", "turns_due"))
        allowed = pgp.level_allowed(batch.after["played_turns"], rate)[batch.game_order]
        _, sizes, tables = batch.games(self.counted.among(batch.seats))
        seats = per_game(pgp_seats(batch.seats, batch.league, allowed), sizes)
        after = game_by_game(pgp.play, batch.standings[["pgp", "level"]].tolist(), tables, seats)
        careers = np.fromiter(after, [("pgp", np.int64), ("level", np.uint8)], len(after)).take(batch.order)
        batch.after["pgp"], batch.after["level"] = careers["pgp"], careers["level"]


PGP = Pgp()
