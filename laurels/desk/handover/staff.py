"""Assigning an event, sending its link, and answering what comes back."""

import datetime as dt

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from laurels.accounts import invitations
from laurels.desk.access import DeskRequest, desk_view
from laurels.handover import links
from laurels.handover.calendar import missing_results
from laurels.handover.sending import waiting_sheets
from laurels.importer import uploads
from laurels.models import SentSheet
from laurels.web.forms import DayInput, refusals_on
from laurels.web.links import in_full
from leagues import limits, text
from leagues.models import Action, Event, League, Role
from leagues.placings.placing import awaiting_placings
from leagues.services.editing import Actor, editing

LONGEST = dt.timedelta(days=365)
MOST_LISTED = 20


class AssignForm(forms.Form):
    def __init__(self, event: Event, data: QueryDict | None) -> None:
        super().__init__(data, initial={"organiser": event.organiser_id})
        members = User.objects.filter(memberships__league=event.league, is_active=True).order_by("username")
        self.fields["organiser"] = forms.ModelChoiceField(
            members, label=_("Organiser"), required=False, empty_label=_("Nobody")
        )


class LinkForm(forms.Form):
    note = forms.CharField(label=gettext_lazy("Who is it for?"), max_length=limits.NAME_LENGTH, required=False)
    last_day = forms.DateField(label=gettext_lazy("It works until the end of"), widget=DayInput)

    def __init__(self, event: Event, data: QueryDict | None) -> None:
        super().__init__(data, initial={"last_day": links.usual_last_day(event)})
        self.event = event

    def clean_note(self) -> str:
        return text.tidy(self.cleaned_data["note"])

    def clean_last_day(self) -> dt.date:
        day: dt.date = self.cleaned_data["last_day"]
        today = self.event.league.today()
        if not today <= day <= max(today, self.event.date) + LONGEST:
            raise forms.ValidationError(_("Give a day from today on, and within a year of the event."))
        return day


@desk_view(Role.STAFF)
def hand_over(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    event, posted, link = get_object_or_404(league.events, pk=pk), request.POST, ""
    assigning = AssignForm(event, posted if "assign" in posted else None)
    linking = LinkForm(event, posted if "link" in posted else None)
    if "revoke" in posted:
        with editing(league, request.actor, Action.DELETE) as edit:
            links.revoke(edit, text.whole_number(posted["revoke"]) or 0)
        messages.success(request, _("That link no longer works."))
        return redirect(request.path)
    if assigning.is_valid():
        with refusals_on(assigning):
            return assign(request, event, assigning.cleaned_data["organiser"])
    if linking.is_valid():
        with refusals_on(linking):
            link, linking = new_link(request, event, linking), LinkForm(event, None)
    context = {
        "event": event,
        "assigning": assigning,
        "linking": linking,
        "once": invitations.new_secret(),
        "link": link,
        "links": links.working().filter(league=league, event=event).select_related("made_by").order_by("-pk"),
        "sheets": waiting_sheets(league).filter(event=event),
    }
    return render(request, "desk/handover/hand_over.html", context)


def assign(request: DeskRequest, event: Event, organiser: User | None) -> HttpResponse:
    with editing(request.league, request.actor) as edit:
        links.assign(edit, event.pk, organiser)
    done = _("%(name)s can now enter and correct this event.") if organiser else _("The event is assigned to nobody.")
    messages.success(request, done % {"name": organiser})
    return redirect(request.path)


def new_link(request: DeskRequest, event: Event, form: LinkForm) -> str:
    secret = invitations.secret_for(request, "event", event.pk, form.cleaned_data, find=links.link_with)
    with editing(request.league, request.actor, Action.ADD) as edit:
        links.make_link(edit, event, secret, **form.cleaned_data)
    return in_full(request, reverse("desk:event_link", args=[secret]))


@desk_view(Role.STAFF)
@require_POST
def answer_sheet(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    """Approving is an import like any other, kept to the event, with every name in view."""
    if not SentSheet.objects.filter(pk=pk).exists():
        messages.info(request, _("Those results no longer wait: they were answered, withdrawn or sent again."))
        return redirect("desk:home", league.slug)
    sheet = get_object_or_404(waiting_sheets(league), pk=pk)
    if "dismiss" in request.POST:
        sheet.delete()
        messages.success(request, _("Those results are dismissed. Nothing was saved."))
        return redirect("desk:home", league.slug)
    options = uploads.OPTIONS.validate_json(sheet.options)
    upload = uploads.receive(league, request.user, "", sheet.text.encode(), options, sent=sheet)
    return redirect("desk:import_preview", league.slug, upload.pk)


def on_the_front_page(league: League, actor: Actor) -> dict[str, object]:
    """For desk/handover/front.html."""
    own = league.events.filter(id__among=actor.events, season__closed_at=None).order_by("-date")
    handed, missing = list(own[:MOST_LISTED]) if actor.events else [], missing_results(league)
    listed = [each.pk for each in (*handed, *missing) if actor.may_change(each.entered_by_id, each.pk)]
    return {
        "sheets": waiting_sheets(league)[:MOST_LISTED] if actor.is_staff else (),
        "handed": handed,
        "missing": missing,
        "placeable": awaiting_placings(listed) if listed else (),
    }
