from collections.abc import Sequence
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

T = TypeVar("T")


def page_of(request: HttpRequest, items: Sequence[T] | QuerySet[Model, T], per_page: int = 25) -> Page[T]:
    """The page that `?page=` asks for. Nonsense gives the first page; too far, the last."""
    return Paginator(items, per_page).get_page(request.GET.get("page"))
