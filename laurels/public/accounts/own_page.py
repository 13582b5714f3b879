"""A player's own page in a league: what waits for them, their answers, their results and their name."""

from collections.abc import Callable
from functools import wraps

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from laurels.accounts.players import claim_of
from laurels.hosting.throttle import Limit
from laurels.public.accounts.cards import cards_of
from laurels.public.accounts.signing_in import show_own
from laurels.public.rendering import View, form_page
from laurels.reports import logged_games
from laurels.web.downloads import export_response
from leagues import limits, text
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.files.export import FILES
from leagues.models import Claim, League
from leagues.words import gettext as _

DOWNLOADS = Limit("own results", 20, seconds=3600)
# Logging, confirming, disputing and withdrawing: several times what an evening of quick games needs.
SAVES = Limit("player's saves", 120, seconds=3600)
REASON = forms.CharField(required=False, max_length=limits.NOTE_LENGTH)


def player_page(view: Callable[..., HttpResponseBase]) -> View:
    """For `view(request, claim, ...)`."""

    @wraps(view)
    def guarded(request: HttpRequest, league: League, **arguments: object) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path(), "player_sign_in")
        if claim := claim_of(request.user, league):
            return view(request, claim, **arguments)
        is_waiting = league.claims.waiting().filter(account=request.user).exists()
        return show_own(request, "no_player", status=403, is_waiting=is_waiting)

    return form_page(guarded)


@player_page
@require_safe
def own_page(request: HttpRequest, claim: Claim) -> HttpResponse:
    with snapshot():
        cards = cards_of(claim, logged_games.current_games_of(claim))
        is_public = claim.league.players.public().filter(pk=claim.player_id).exists()
    return show_own(request, "own_page", player=claim.player, cards=cards, is_public=is_public)


@player_page
@require_POST
def answer(request: HttpRequest, claim: Claim, pk: int) -> HttpResponse:
    SAVES.take(str(claim.account_id))
    try:
        messages.success(request, act_on(request, claim, pk))
    except Refused as refusal:
        messages.error(request, str(refusal))
    except forms.ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("own_page", claim.league.slug)


def act_on(request: HttpRequest, claim: Claim, pk: int) -> str:
    version = text.whole_number(request.POST.get("version", ""))
    if "confirm" in request.POST:
        logged_games.confirm(claim, pk, version)
        return _("The game is confirmed.")
    if "dispute" in request.POST:
        logged_games.dispute(claim, pk, version, REASON.clean(request.POST.get("reason", "")))
        return _("The game has gone to the organisers, and does not count until one of them accepts it.")
    if "withdraw" in request.POST:
        logged_games.withdraw(claim, pk, version)
        return _("The game is withdrawn.")
    raise Refused(_("Choose whether to confirm the game or to dispute it."))


@player_page
@require_safe
def download(request: HttpRequest, claim: Claim, name: str) -> HttpResponseBase:
    if f"{name}.csv" not in FILES:
        raise Http404
    DOWNLOADS.take(str(claim.account_id))
    return export_response(claim.league, f"{name}.csv", claim.player)


@player_page
def anonymise(request: HttpRequest, claim: Claim) -> HttpResponse:
    """It cannot be undone and rewords other people's text, so staff do it, with its preview."""
    asked = claim.league.reports.waiting().filter(claim=claim, is_submission=False)
    if request.method != "POST":
        return show_own(request, "anonymise", player=claim.player, has_asked=asked.exists())
    SAVES.take(str(claim.account_id))
    if "cancel" in request.POST:
        asked.delete()
    elif not asked.exists():
        claim.league.reports.create(claim=claim)
    return redirect(request.path)
