"""Queries whose SQL is written once. For a small query, the ORM takes several times as long as the database.

    @prepared
    def names(league_id: int, ids: list[int]) -> Query:
        return Player.objects.filter(league=league_id, id__among=ids).values_list("id", "name")

    names(league.pk, [3, 5])  # Rows, as raw_rows gives them.

Positional arguments become parameters: whole numbers and text to compare a column with, and collections of ids for
`among`. The function sees a placeholder for each, or None, and any other use of one raises TypeError. Keyword arguments
arrive as they are and may shape the query, since its SQL is written again for each value; they should have few.
"""

import json
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from numbers import Integral
from typing import Generic, NoReturn, ParamSpec, SupportsIndex

import numpy as np
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import CharField, Expression, IntegerField, Lookup, Model
from django.db.models.sql.compiler import SQLCompiler

from leagues.db import Query, Row, fetch

P = ParamSpec("P")
Statement = tuple[type[Model], str, Sequence[object]]  # With its SQL and parameters.


class IdList(str):
    """Ids as one parameter, in the database's own notation."""

    @classmethod
    def of(cls, ids: Iterable[SupportsIndex]) -> "IdList":
        listed = json.dumps(ids.tolist() if isinstance(ids, np.ndarray) else list(ids), default=operator.index)
        return cls(listed if connection.vendor == "sqlite" else "{" + listed[1:-1] + "}")


@IntegerField.register_lookup
class Among(Lookup):
    """`id__among=ids` is `id__in` as one parameter, so it has no limit and costs nothing per id to build."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, Row]:
        column, params = self.process_lhs(compiler, connection)
        ids = self.rhs if isinstance(self.rhs, Parameter) and self.rhs.kind is IdList else IdList.of(self.rhs)
        test = "IN (SELECT value FROM json_each(%s))" if connection.vendor == "sqlite" else "= ANY(%s::bigint[])"
        return f"{column} {test}", (*params, ids)


class Parameter(Expression):
    """Stays in the compiled query's parameters, to be replaced by an argument at each call."""

    def __init__(self, position: int, kind: type) -> None:
        super().__init__(IntegerField() if kind is int else CharField())
        self.position, self.kind = position, kind

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Row]:
        if self.kind is IdList:
            raise TypeError("A collection of ids is only for the `among` lookup.")
        return "%s", [self]


class Placeholder:
    """Django takes it for an expression. It has no value yet, so Python can neither calculate with it nor test it."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter = parameter

    def resolve_expression(self, *args: object, **kwargs: object) -> Parameter:
        return self.parameter

    def refuse(self, *args: object) -> NoReturn:
        raise TypeError("A prepared query's positional argument has no value yet. Make it a keyword argument.")

    __bool__ = __eq__ = __hash__ = __str__ = refuse


class prepared(Generic[P]):
    def __init__(self, build: Callable[P, Query]) -> None:
        self.build: Callable[..., Query] = build
        self.compiled: Callable[..., Statement] = cache(self.compile)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[Row]:
        return fetch(*self.filled(args, kwargs)[1:])

    def records(self, *args: P.args, **kwargs: P.kwargs) -> list[Row]:
        """Model instances, for a query that selects all of a model's own columns."""
        model, sql, params = self.filled(args, kwargs)
        if connection.vendor == "sqlite":
            return list(model._default_manager.raw(sql, params))
        # In binary, PostgreSQL's driver gives finished values. Through `raw`, the query would be planned every time.
        names = [field.attname for field in model._meta.concrete_fields]
        return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in fetch(sql, params)]

    def filled(self, args: Iterable[object], shape: dict[str, object]) -> Statement:
        values = [as_parameter(each) for each in args]
        model, sql, params = self.compiled(*(None if each is None else type(each) for each in values), **shape)
        return model, sql, [values[each.position] if type(each) is Parameter else each for each in params]

    def compile(self, /, *kinds: type | None, **shape: object) -> Statement:
        query = self.build(*(kind and Placeholder(Parameter(at, kind)) for at, kind in enumerate(kinds)), **shape)
        sql, params = query.query.sql_with_params()
        if " LIKE " in sql:
            raise TypeError("A prepared query cannot match a pattern: a plan made for any pattern uses no index.")
        return query.model, sql, params


def as_parameter(value: object) -> int | str | None:
    if value is None or isinstance(value, str):
        return value if value is None else str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Iterable):
        return IdList.of(value)
    raise TypeError(f"A prepared query takes whole numbers, text and collections of ids, not {value!r}.")
