"""Queries whose SQL is written once. For a small query, the ORM takes several times as long as the database.

    @prepared
    def names(league_id: int, ids: Any) -> QuerySet[Any]:
        return Player.objects.filter(league=league_id, id__among=ids).values_list("id", "name")

    names(league.pk, [3, 5])  # Rows, as raw_rows gives them.

Positional arguments become parameters: whole numbers and text for exact or ordering lookups, and collections of ids for
`among`. The function sees only stand-ins for them, or None. Keyword arguments arrive as they are and may shape the
query, since its SQL is written again for each value; they should have few.
"""

from collections.abc import Callable
from functools import cache
from numbers import Integral
from typing import Any, Generic, ParamSpec

from django.db import connection
from django.db.models import QuerySet

from leagues.db import plain_cursor

P = ParamSpec("P")
FIRST_STAND_IN = 1_987_654_321


class prepared(Generic[P]):
    def __init__(self, build: Callable[P, QuerySet[Any, Any]]) -> None:
        self.build: Callable[..., QuerySet[Any, Any]] = build
        self.compiled = cache(self.compile)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[Any]:
        return self.fetch(args, kwargs, binary=True)[1]

    def records(self, *args: P.args, **kwargs: P.kwargs) -> list[Any]:
        """Model instances, for a query that selects a model's own columns."""
        model, rows = self.fetch(args, kwargs, binary=False)  # Django's converters expect what text gives.
        compiler = model.objects.all().query.get_compiler(connection.alias)
        converters = compiler.get_converters([field.cached_col for field in model._meta.concrete_fields])
        return [model.from_db(connection.alias, None, row) for row in compiler.apply_converters(rows, converters)]

    def fetch(self, args: tuple[Any, ...], shape: dict[str, Any], binary: bool) -> tuple[Any, list[Any]]:
        model, sql, slots = self.compiled(*(stand_in(at, value) for at, value in enumerate(args)), **shape)
        with plain_cursor(binary) as cursor:
            cursor.execute(sql, [param if at is None else filled(param, at, args[at]) for param, at in slots])
            return model, list(cursor.fetchall())

    def compile(self, /, *stand_ins: Any, **shape: Any) -> tuple[Any, str, list[tuple[Any, int | None]]]:
        """The SQL, and each parameter with the position of the argument that it stands for."""
        query = self.build(*stand_ins, **shape)
        sql, params = query.query.sql_with_params()
        positions = {str(FIRST_STAND_IN + position): position for position in range(len(stand_ins))}
        return query.model, sql, [(param, positions.get(str(param).strip("[]{}"))) for param in params]


def stand_in(position: int, value: Any) -> Any:
    if value is None:
        return None
    number = FIRST_STAND_IN + position
    return number if isinstance(value, Integral) else str(number) if isinstance(value, str) else (number,)


def filled(param: Any, position: int, value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, Integral):
        return int(value)
    return param.replace(str(FIRST_STAND_IN + position), ",".join(map(str, map(int, value))))
