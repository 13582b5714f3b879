"""Who a token is, and what it may change."""

import datetime as dt
from contextlib import AbstractContextManager

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer

from laurels.accounts.models import Token, digest_of, maker_is_staff
from laurels.api.base import problem, unknown_token
from laurels.hosting.throttle import WRONG_SECRETS, Limit, visitor
from leagues.errors import NotAllowed
from leagues.models import Action, League
from leagues.services.editing import Actor, Edit, editing

WRITES = Limit("token", 3000, seconds=60)
# How exact "last used" is. Any finer would add a commit to every request.
A_WHILE = dt.timedelta(minutes=1)


class LeagueToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = Token.objects.filter(maker_is_staff(), digest=digest_of(token), revoked_at=None).first()
        if found is None:
            WRONG_SECRETS.take(visitor(request))
            return None
        WRITES.take(found.digest)
        if found.used_at is None or timezone.now() - found.used_at > A_WHILE:
            Token.objects.filter(pk=found.pk).update(used_at=timezone.now())
        return found


def refusal_without_token(request: HttpRequest, slug: str) -> HttpResponse | None:
    """The same whether or not there is such a league."""
    if not isinstance(token := LeagueToken()(request), Token):
        return unknown_token(request, AuthenticationError())
    return None if token.league.slug == slug else problem(request, 403, _("This token is for another league."))


def editing_by_token(request: HttpRequest, slug: str, action: Action) -> AbstractContextManager[Edit]:
    """Like staff, a token may change any of its league's results, whoever entered them."""
    token, league = vars(request)["auth"], get_object_or_404(League, slug=slug)
    if token.league_id != league.pk:
        raise NotAllowed(_("This token is for another league."))
    return editing(league, Actor(f"{token.name} (API)", is_staff=True), action)
