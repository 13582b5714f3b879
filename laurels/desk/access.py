"""Who may open which page of the desk."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from leagues import words
from leagues.errors import NotAllowed, Refused
from leagues.models import League, Role
from leagues.services.editing import Actor, actor_for

View = Callable[..., HttpResponseBase]


class DeskRequest(HttpRequest):
    user: User
    league: League
    actor: Actor


def leagues_of(user: User) -> QuerySet[League]:
    return League.objects.all() if user.is_superuser else League.objects.filter(memberships__user=user)


def desk_view(least: Role) -> Callable[[View], View]:
    """For `view(request, league, ...)`, at an address with a `slug`. Times are shown and read in the league's zone.

    Someone else's league is a 404, just as if there were none. A refusal that the view lets through becomes a page.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: DeskRequest, slug: str, **arguments: object) -> HttpResponseBase:
            request.league = get_object_or_404(leagues_of(request.user), slug=slug)
            request.actor = actor_for(request.user, request.league)
            with timezone.override(request.league.zone), words.using(request.league.words):
                try:
                    if least == Role.STAFF and not request.actor.is_staff:
                        raise NotAllowed(_("Only the league's staff can do this."))
                    return view(request, request.league, **arguments)
                except Refused as refusal:
                    return refused(request, refusal)

        return never_cache(login_required(guarded))

    return decorate


def refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    status = 403 if isinstance(refusal, NotAllowed) else 409
    return render(request, "desk/refused.html", {"refusal": refusal}, status=status)
