"""Making and revoking a league's API tokens."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from laurels.accounts.forms import TokenForm
from laurels.desk.access import DeskRequest, desk_view
from laurels.models import Token
from laurels.web.links import in_full
from leagues.models import League, Role


@desk_view(Role.STAFF)
def tokens(request: DeskRequest, league: League) -> HttpResponse:
    """The secret is in this one response only. A redirect would need it kept somewhere on the way."""
    form, secret = TokenForm(league, request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        secret = Token.issue(league, form.cleaned_data["name"], request.actor.name)
    context = {
        "form": form,
        "secret": secret,
        "tokens": league.tokens.order_by(F("revoked_at").desc(nulls_first=True), "-id"),
        "games_address": in_full(request, f"/api/leagues/{league.slug}/games"),
    }
    return render(request, "desk/tokens.html", context)


@desk_view(Role.STAFF)
@require_POST
def revoke(request: DeskRequest, league: League, id: int) -> HttpResponse:
    token = get_object_or_404(league.tokens, pk=id)
    league.tokens.filter(pk=id, revoked_at=None).update(revoked_at=timezone.now())
    messages.success(request, _("“%(name)s” is revoked. The results that it sent stay.") % {"name": token.name})
    return redirect("desk:tokens", league.slug)
