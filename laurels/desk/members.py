"""A league's organisers and staff, and inviting more. Nothing here reaches an account itself, only its role."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from laurels.accounts import invitations
from laurels.desk.access import DeskRequest, desk_view
from laurels.web.forms import refusals_on
from laurels.web.links import in_full
from leagues import limits
from leagues.errors import Refused
from leagues.models import Action, League, Role
from leagues.services.editing import editing
from leagues.services.members import change_role


class InvitationForm(forms.Form):
    note = forms.CharField(label=gettext_lazy("Who is it for?"), max_length=limits.NAME_LENGTH, required=False)
    role = forms.ChoiceField(label=gettext_lazy("Role"), choices=Role.choices)


@desk_view(Role.STAFF)
def members(request: DeskRequest, league: League) -> HttpResponse:
    form, link = InvitationForm(request.POST or None), ""
    if form.is_valid():
        with refusals_on(form):
            secret = invitations.secret_for(request, league.pk, form.cleaned_data)
            path = invitations.invite(league, made_by=request.user, secret=secret, **form.cleaned_data)
            form, link = InvitationForm(), in_full(request, path)
    every = league.memberships.select_related("user").order_by("-role", "user__username")
    context = {
        "form": form,
        "once": invitations.new_secret(),
        "link": link,
        "members": every.filter(user__is_active=True),
        "switched_off": every.filter(user__is_active=False),
        "tokens": league.tokens.filter(revoked_at=None).order_by("name"),
        "invitations": invitations.unexpired().filter(league=league).order_by("-pk"),
    }
    return render(request, "desk/members.html", context)


@desk_view(Role.STAFF)
@require_POST
def member(request: DeskRequest, league: League, member_id: int) -> HttpResponse:
    role = request.POST.get("role")
    with editing(league, request.actor, Action.DELETE if role == "none" else Action.EDIT) as edit:
        membership = get_object_or_404(league.memberships, pk=member_id)
        if role not in ("none", *Role.values):
            raise Refused(_("Choose a role."))
        change_role(edit, membership, None if role == "none" else Role(role))
        invitations.end_lapsed_rights(request, membership.user)
    done = _("%(name)s no longer organises this league.") if role == "none" else _("%(name)s's role is now %(role)s.")
    messages.success(request, done % {"name": membership.user, "role": membership.get_role_display().lower()})
    return redirect("desk:members", league.slug)


@desk_view(Role.STAFF)
@require_POST
def revoke(request: DeskRequest, league: League, invitation_id: int) -> HttpResponse:
    get_object_or_404(league.invitations, pk=invitation_id).delete()
    messages.success(request, _("That link no longer works."))
    return redirect("desk:members", league.slug)
