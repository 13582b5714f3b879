"""Pages that cost the same however deep they are. A cursor says where the last one ended; clients only pass it on."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query

from laurels.web.links import in_full

USUAL, MOST = 50, 100
CURSOR = "Taken from the previous page's `next`."

Limit: TypeAlias = Annotated[int, Query(ge=1, le=MOST, description="Items on a page.")]
Offset: TypeAlias = Annotated[int, Query(ge=0, lt=2**31, description="Items to skip.")]
After: TypeAlias = Annotated[str, Query(pattern="^[-a-zA-Z0-9_]*$", max_length=100, description=CURSOR)]
Before: TypeAlias = Annotated[str, Query(pattern="^(-?[0-9]{1,14}_[0-9]{1,10})?$", description=CURSOR)]
Text: TypeAlias = Annotated[str, Query(pattern=r"^[^\x00]*$", max_length=200)]


def page(request: HttpRequest, items: Sequence[object], more: bool, **cursor: object) -> dict[str, object]:
    query = request.GET.copy()
    for name, value in cursor.items():
        query[name] = str(value)
    return {"items": items, "next": in_full(request, f"{request.path}?{query.urlencode()}") if more else None}


def by_slug(
    request: HttpRequest, rows: QuerySet[Any], after: str, limit: int, show: Callable[[Any], Any]
) -> dict[str, object]:
    found = list(rows.filter(slug__gt=after).order_by("slug")[: limit + 1])
    shown = found[:limit]
    return page(request, [show(row) for row in shown], len(found) > limit, after=shown and shown[-1].slug)
