"""The page that a one-time link opens. Only a POST uses the link up, so a chat's link preview does no harm."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.db import transaction
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from laurels.accounts.forms import NewAccountForm, with_short_help
from laurels.accounts.invitations import invitation_with, use_up
from laurels.hosting.throttle import WRONG_SECRETS, Limit, visitor
from laurels.models import Invitation
from laurels.web.forms import refusals_on
from leagues.models import Action, Role
from leagues.services.editing import actor_for, editing
from leagues.services.members import admit

# The form says when a username is taken, so a link must not become a way to list the site's accounts.
TRIES_AT_A_LINK = Limit("link form", 20, seconds=600, is_strict=True)


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitation_with(secret)
    if invitation is None:
        WRONG_SECRETS.take(visitor(request))
        return render(request, "desk/dead_link.html", {"is_for_an_account": True}, status=404)
    form = with_short_help(form_for(request, invitation))
    if form.is_bound:
        TRIES_AT_A_LINK.take(invitation.digest)
    if form.is_valid():
        with refusals_on(form):
            login(request, accept(request, invitation, form))
            request.session.set_expiry(None)  # A player's long session ends when they gain a role.
            messages.success(request, _("You are signed in as %(name)s.") % {"name": request.user.get_username()})
            return redirect("desk:home", invitation.league.slug) if invitation.league else redirect("admin:index")
    return render(request, "desk/join.html", {"invitation": invitation, "form": form})


def form_for(request: HttpRequest, invitation: Invitation) -> BaseForm:
    data = request.POST if request.method == "POST" else None
    if invitation.account:
        return SetPasswordForm(invitation.account, data)
    if invitation.league and isinstance(request.user, User) and "new" not in request.GET:
        return Form(data)  # Nothing to fill in: the account is the one that is signed in.
    is_owner = invitation.league is None
    return NewAccountForm(data, instance=User(is_superuser=is_owner, is_staff=is_owner))


@transaction.atomic
def accept(request: HttpRequest, invitation: Invitation, form: BaseForm) -> User:
    use_up(invitation)
    account = form.save() if isinstance(form, SetPasswordForm | NewAccountForm) else cast(User, request.user)
    if invitation.league and invitation.made_by:
        with editing(invitation.league, actor_for(invitation.made_by, invitation.league), Action.ADD) as edit:
            admit(edit, account, Role(invitation.role))
    return account
