"""Who may see a members-only league.

Ask outside a `snapshot()`: reading `request.user` ends a session whose password has changed, which is a write.
"""

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from laurels.accounts.players import claims_of
from leagues.models import League, Membership, Visibility


def leagues_seen_by(request: HttpRequest) -> QuerySet[League]:
    user, seen = request.user, Q(visibility=Visibility.PUBLIC)
    if user.is_superuser:
        return League.objects.all()
    if user.is_authenticated:
        seen |= Q(pk__in=Membership.objects.filter(user=user).values("league"))
        seen |= Q(pk__in=claims_of(user).values("league"))
    return League.objects.filter(seen)


def may_see(request: HttpRequest, slug: str) -> bool:
    return leagues_seen_by(request).filter(slug=slug).exists()
