"""The page that a player's link opens. Only a POST uses the link, so a chat's link preview does no harm."""

from typing import NamedTuple, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from laurels.accounts import player_links
from laurels.accounts.forms import NewAccountForm, with_short_help
from laurels.accounts.models import PlayerLink
from laurels.accounts.players import player_of, players_called
from laurels.hosting.throttle import WRONG_SECRETS, Limit, count_as_costly, visitor
from laurels.public.accounts.signing_in import let_in, show_own
from laurels.public.namesakes import about_players
from laurels.public.rendering import link_page, show
from laurels.web.forms import posted, refusals_on
from leagues import text
from leagues.errors import Refused
from leagues.models import Action, League, Player
from leagues.names import matching
from leagues.names.search import Match, matches
from leagues.services import claims
from leagues.services.editing import Actor, Edit, check_fields, editing
from ratings.engine.reading import Ratings

# A hall of 200 may join at once. The form says when a username is taken, so the tries must not be endless.
TRIES_AT_A_LINK = Limit("player's link", 400, seconds=3600, is_strict=True)
MOST_OFFERED = 8


class Candidate(NamedTuple):
    player: Match
    about: str
    has_account: bool


@link_page
@sensitive_post_parameters()
def join(request: HttpRequest, league: League, secret: str) -> HttpResponse:
    link = player_links.link_with(league, secret)
    if link is None:
        WRONG_SECRETS.take(visitor(request))
        return dead_link(request)
    if request.method == "POST":
        TRIES_AT_A_LINK.take(link.digest)
    if link.account:
        return set_password(request, link, link.account)
    if player_of(request.user, league) and "another" not in request.GET and not link.player_id:
        return redirect("own_page", league.slug)
    if player := link.player or chosen(request, league):
        return take_profile(request, link, player)
    return find_profile(request, league)


def dead_link(request: HttpRequest) -> HttpResponse:
    """With nothing of the league, which may be for members only."""
    message = _("It has been used, has run out or was withdrawn. Ask whoever sent it for another.")
    title = _("This link no longer works")
    return show(request, "errors/notice.html", status=404, title=title, message=message, league=None)


def set_password(request: HttpRequest, link: PlayerLink, account: User) -> HttpResponse:
    form = with_short_help(SetPasswordForm(account, posted(request)))
    if form.is_valid():
        with refusals_on(form):
            with transaction.atomic():
                player_links.use(link)
                form.save()
            let_in(request, account)
            return redirect("own_page", link.league.slug)
    return show_own(request, "new_password", form=form, account=account)


def chosen(request: HttpRequest, league: League) -> Player | None:
    """A new player is not saved yet."""
    if slug := request.GET.get("player"):
        return get_object_or_404(league.players, slug=slug, is_anonymised=False)
    return Player(name=name) if (name := request.GET.get("new")) else None


def find_profile(request: HttpRequest, league: League) -> HttpResponse:
    """Those with a like name are offered first, or every “Ann” would become a duplicate of “Ann Lee”."""
    if not (typed := request.GET.get("name", "")):
        return show_own(request, "find_profile")
    count_as_costly(request)
    same = [player.pk for player in players_called(league, [typed])[typed]]
    ids = dict.fromkeys([*same, *(match.id for match in matches(league, "player", typed, MOST_OFFERED))])
    rows = league.players.filter(id__among=ids, is_anonymised=False).values_list("pk", "name", "slug")
    found = sorted((Match(*row) for row in rows), key=lambda match: list(ids).index(match.id))
    about = about_players(Ratings(league), found) if found else {}
    linked = set(league.claims.filter(player__in=ids, is_approved=True).values_list("player", flat=True))
    candidates = [Candidate(match, about[match.id], match.id in linked) for match in found]
    faults = matching.name_faults(Player, typed)
    return show_own(request, "find_profile", typed=typed, candidates=candidates, is_taken=bool(same), faults=faults)


def take_profile(request: HttpRequest, link: PlayerLink, player: Player) -> HttpResponse:
    if request.user.is_authenticated and "another" not in request.GET:
        form: forms.BaseForm = forms.Form(posted(request))
    else:
        form = with_short_help(NewAccountForm(posted(request), initial={"username": text.slug_of(player.name)}))
    needs_approval = bool(player.pk and not link.player_id)
    if form.is_valid():
        with refusals_on(form):
            # Hashing a password takes too long to do while other saves wait.
            account = form.save(commit=False) if isinstance(form, NewAccountForm) else cast(User, request.user)
            claim_profile(link, account, player, needs_approval)
            let_in(request, account)
            if needs_approval:
                messages.info(request, _("Your account is ready. An organiser will check that the profile is yours."))
                return redirect("account")
            messages.success(request, _("Welcome, %(name)s.") % {"name": player.name})
            return redirect("own_page", link.league.slug)
    return show_own(request, "join", form=form, player=player, needs_approval=needs_approval)


def claim_profile(link: PlayerLink, account: User, player: Player, needs_approval: bool) -> None:
    with editing(link.league, Actor(_("a visitor")), Action.ADD) as edit:
        player_links.use(link)
        if account.pk is None:
            check_fields(account)  # A second tap has taken the username since the form looked.
            account.save()
        claims.add_claim(edit, account, player.pk or add_player(edit, player.name), is_approved=not needs_approval)


def add_player(edit: Edit, name: str) -> int:
    if players_called(edit.league, [name])[name]:
        raise Refused(_("The league already has a player called “%(name)s”.") % {"name": name})
    return matching.add_all(edit, [Player(name=name)])[0].pk
