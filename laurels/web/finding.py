"""The league that an address names."""

from django.db.models import QuerySet
from django.http import Http404

from leagues.db.prepared import prepared
from leagues.models import League


@prepared
def leagues_at(slug: str) -> QuerySet[League]:
    return League.objects.filter(slug=slug).order_by()


def league_at(slug: str) -> League:
    found: list[League] = leagues_at.records(slug)
    if not found:
        raise Http404
    return found[0]
