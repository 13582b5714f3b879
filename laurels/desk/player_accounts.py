"""Players' accounts: the links that staff hand out, the claims that organisers approve, and unlinking."""

import segno
from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from laurels.accounts import player_links
from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from laurels.web.forms import refusals_on
from laurels.web.links import in_full
from leagues import limits, text
from leagues.errors import Refused, Stale
from leagues.models import Claim, League, Player, PlayerGames, Role
from leagues.names.search import containing
from leagues.services import claims
from leagues.services.editing import editing
from leagues.services.league import change_settings

PER_PAGE = 50


def waiting_claims(league: League) -> QuerySet[Claim]:
    """For desk/accounts/waiting.html."""
    return league.claims.waiting().select_related("player", "account").order_by("pk")[:PER_PAGE]


@desk_view(Role.STAFF)
def accounts(request: DeskRequest, league: League) -> HttpResponse:
    asked = league.players.filter(pk=text.whole_number(request.GET.get("player", "")) or 0).first()
    form = forms.Form(request.POST if "player" in request.POST else None, initial={"player": asked})
    form.fields["player"] = typed_names.NameField(league, typed_names.KINDS["player"], label=_("Player"))
    if form.is_valid():
        with refusals_on(form):
            link = player_links.profile_link(form.cleaned_data["player"], request.user)
            return redirect("desk:player_link", league.slug, link.pk)
    if "everyone" in request.POST:
        return redirect("desk:player_link", league.slug, player_links.league_link(league, request.user).pk)
    if "start" in request.POST:
        with editing(league, request.actor) as edit:
            change_settings(edit, player_games=PlayerGames.CONFIRMATION.value)
        return redirect(request.path)
    context = {
        "form": form,
        "links": player_links.standing(league),
        "claims": waiting_claims(league),
        "page": Paginator(linked(request, asked), PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "desk/accounts/list.html", context)


def linked(request: DeskRequest, asked: Player | None) -> QuerySet[Claim]:
    found = (asked or request.league).claims.filter(is_approved=True)
    if typed := text.tidy(request.GET.get("q", "")[: limits.NAME_LENGTH]):
        found = found.filter(player__in=request.league.players.filter(containing(typed)))
    return found.select_related("player", "account").order_by("player__plain_name", "pk")


@desk_view(Role.STAFF)
def link(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    """Shows it, or revokes it."""
    found = get_object_or_404(player_links.unexpired(league), pk=pk)
    if "revoke" in request.POST:
        found.delete()
        messages.success(request, _("That link no longer works. The accounts that it made stay."))
        return redirect("desk:player_accounts", league.slug)
    if not player_links.still_stands(found):
        raise Http404
    address = (path := player_links.path_of(found)) and in_full(request, path)
    code = address and segno.make_qr(address, error="m").svg_data_uri(scale=8, light="#fff")
    return render(request, "desk/accounts/link.html", {"link": found, "address": address, "code": code})


@desk_view(Role.STAFF)
@require_POST
def account(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    claim = get_object_or_404(league.claims, pk=pk, is_approved=True)
    if "password" in request.POST and claim.account:
        made = player_links.password_link(league, claim.account, request.user)
        return redirect("desk:player_link", league.slug, made.pk)
    if "unlink" in request.POST:
        with editing(league, request.actor) as edit:
            claims.unlink(edit, get_object_or_404(league.claims, pk=pk))
        messages.success(request, _("%(name)s no longer has an account.") % {"name": claim.player})
    return redirect("desk:player_accounts", league.slug)


@desk_view(Role.ORGANISER)
@require_POST
def answer_claim(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    get_object_or_404(league.claims, pk=pk)
    try:
        messages.success(request, decide(request, pk))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("desk:home" if "front" in request.POST else "desk:queue", league.slug)


def decide(request: DeskRequest, pk: int) -> str:
    with editing(request.league, request.actor) as edit:
        if not (claim := edit.league.claims.waiting().filter(pk=pk).first()):
            raise Stale(_("Someone has already dealt with that claim."))
        if request.POST.get("player") != str(claim.player_id):
            raise Stale(_("That claim is not as you were shown it. Look at it again."))
        if "approve" in request.POST:
            claims.approve(edit, claim)
            return _("%(account)s is now %(name)s.") % {"account": claim.account, "name": claim.player}
        claims.unlink(edit, claim)
        return _("The claim is turned down.")
