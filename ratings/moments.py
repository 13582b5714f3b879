"""The order of games: by time, then round, then order of entry."""

import datetime as dt
from typing import NamedTuple

import numpy as np
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BigIntegerField, Func
from django.db.models.sql.compiler import SQLCompiler

from leagues.models import League
from ratings.engine.records import Array

ROUNDS_IN_A_SECOND = 1024
EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)


def moment_of(time: dt.datetime, round: int = 0) -> int:
    """A game's time and round as one number that sorts as they do."""
    return (time - EPOCH) // dt.timedelta(seconds=1) * ROUNDS_IN_A_SECOND + round


def time_of(moment: int) -> dt.datetime:
    return EPOCH + dt.timedelta(seconds=int(moment) // ROUNDS_IN_A_SECOND)


def day_at(league: League, moment: int) -> dt.date:
    return league.day_of(time_of(moment))


class Point(NamedTuple):
    """A point in the order of games."""

    moment: int
    game: int = 0

    def reached(self, records: Array) -> Array:
        moments = records["moment"]
        return np.asarray((moments > self.moment) | ((moments == self.moment) & (records["game"] >= self.game)))


START, END = Point(-(2**62)), Point(2**62)


class Seconds(Func):
    """Since 1970. Making Python datetimes only to count their seconds would double the time spent reading."""

    template = "extract(epoch from %(expressions)s)::bigint"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, object]:  # type: ignore[override]
        template = "CAST(round((julianday(%(expressions)s) - 2440587.5) * 86400) AS INTEGER)"
        return self.as_sql(compiler, connection, template=template)
