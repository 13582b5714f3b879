"""Propose an event for the calendar."""

import datetime as dt

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.translation import gettext_lazy as _

from laurels.handover.calendar import PROPOSED, as_proposal
from laurels.public.rendering import form_page, show
from laurels.public.reports.mistakes import SenderForm, remark_field
from laurels.web.forms import DayInput, posted
from laurels.web.links import here
from leagues import limits, text
from leagues.models import League
from leagues.results.checks import event_faults
from leagues.results.entries import EventEntry

FURTHEST = dt.timedelta(days=3 * 365)


class ProposalForm(SenderForm):
    name = forms.CharField(label=_("The event's name"), max_length=limits.NAME_LENGTH)
    date = forms.DateField(label=_("First day"), widget=DayInput)
    days = forms.IntegerField(label=_("Days"), initial=1, min_value=1, max_value=limits.DAYS)
    rounds = forms.IntegerField(label=_("Rounds"), required=False, min_value=1, max_value=limits.ROUNDS)
    venue = forms.CharField(label=_("Venue"), required=False, max_length=limits.NAME_LENGTH)
    link = forms.URLField(label=_("Website"), required=False, assume_scheme="https", widget=forms.TextInput)
    message = remark_field()

    def __init__(self, league: League, data: QueryDict | None) -> None:
        super().__init__(data)
        self.league = league

    def clean_date(self) -> dt.date:
        date: dt.date = self.cleaned_data["date"]
        if not self.league.today() <= date <= self.league.today() + FURTHEST:
            raise forms.ValidationError(_("Give a day from today on, and within three years."))
        return date

    def clean(self) -> None:
        if not self.errors:
            self.event = EventEntry(**{name: self.cleaned_data[name] for name in PROPOSED})
            self.event.name, self.event.venue = text.tidy(self.event.name), text.tidy(self.event.venue)
            for fault in event_faults(self.event):
                self.add_error(fault.field, fault.message)


@form_page
def propose(request: HttpRequest, league: League) -> HttpResponse:
    if not league.accepts_proposals:
        raise Http404
    form = ProposalForm(league, posted(request))
    if not form.may_be_sent(request, league):
        return show(request, "reports/propose.html", form=form)
    words, proposal = {name: form.cleaned_data[name] for name in ("message", "sender")}, as_proposal(form.event)
    alike = league.reports.waiting().filter(**words, proposal__date=proposal["date"])
    if proposal not in alike.values_list("proposal", flat=True):  # Or it is a second tap.
        league.reports.create(**words, proposal=proposal)
    return HttpResponseRedirect(here(request, sent=1))
