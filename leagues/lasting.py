"""What no game can change, such as a season's points or the order of players' names, is kept from page to page.

    @lasting
    def alphabetical(league: League) -> Array: ...

Such a function raises if it reads games, their seats or `Ratings`, and so if it asks whether a name is public. Its
arguments are saved records, or values whose `repr` says all about them.
"""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from django.core.cache import caches
from django.db import connection
from django.db.models import Model

from leagues.models import Game, League, PendingWork, Seat
from leagues.models.league import new_token

P = ParamSpec("P")
T = TypeVar("T")
FOLLOW_GAMES = [f'"{model._meta.db_table}"' for model in (Game, Seat, PendingWork)]  # `Ratings` begins with the last.
in_use: ContextVar[str] = ContextVar("lasting_revision", default="")


@contextmanager
def keeping(league: League) -> Iterator[None]:
    """Inside the `snapshot()` in which the league was read. Elsewhere nothing is kept, so a write sees its own work."""
    outer = in_use.set(f"{league.pk} {league.lasting_revision}")
    try:
        yield
    finally:
        in_use.reset(outer)


def lasting(read: Callable[P, T]) -> Callable[P, T]:
    name = new_token()  # The cache is this process's own.

    def kept(*args: P.args, **kwargs: P.kwargs) -> T:
        if not (revision := in_use.get()):
            return read(*args, **kwargs)
        key, cache = f"{revision} {name} {key_of([*args, *kwargs.items()])}", caches["pages"]
        found: tuple[T] | None = cache.get(key)
        if found is None:
            with connection.execute_wrapper(refuse_games):
                cache.set(key, found := (read(*args, **kwargs),), timeout=None)
        return found[0]

    return kept


def refuse_games(execute: Callable[..., object], sql: str, *arguments: object) -> object:
    if any(table in sql for table in FOLLOW_GAMES):
        raise RuntimeError(f"A lasting function would go stale with the next game: {sql}")
    return execute(sql, *arguments)


def key_of(value: object) -> object:
    if value is None or isinstance(value, int | str | dt.date | type):
        return value
    if isinstance(value, list | tuple):
        return [key_of(each) for each in value]
    if isinstance(value, Model) and value.pk:
        return type(value), value.pk
    raise TypeError(f"A lasting function cannot tell {value!r} from another argument.")
