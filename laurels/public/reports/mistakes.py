"""Report a mistake."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from laurels.public.rendering import form_page, show
from laurels.public.reports.sending import SenderForm
from laurels.web.links import here, url
from leagues import limits, text
from leagues.history.labels import event_label, game_label
from leagues.models import Event, Game, League, Player


class MistakeForm(SenderForm):
    message = forms.CharField(
        label=_("What is wrong, and what should it be?"),
        max_length=limits.NOTE_LENGTH,
        widget=forms.Textarea({"rows": 5}),
    )


@form_page
def report(request: HttpRequest, league: League) -> HttpResponse:
    subject = subject_of(request, league)
    form = MistakeForm(request.POST if request.method == "POST" else None)
    if form.may_be_sent(request, league):
        about: dict[str, object] = {"game": None, "event": None, "player": None, "is_submission": False}
        about |= {str(subject._meta.model_name): subject} if subject else {}
        if not league.reports.waiting().filter(**about, **form.cleaned_data).exists():
            league.reports.create(**about, **form.cleaned_data)
        return HttpResponseRedirect(here(request, sent=1))
    label, back = link_to(league, subject)
    return show(request, "reports/mistake.html", form=form, label=label, back=back)


def subject_of(request: HttpRequest, league: League) -> Game | Event | Player | None:
    """Only what is public, so that the form gives nothing away."""
    if game := request.GET.get("game"):
        return get_object_or_404(league.games.public(), pk=text.whole_number(game) or 0)
    if event := request.GET.get("event"):
        return get_object_or_404(league.events.public(), slug=event)
    if player := request.GET.get("player"):
        return get_object_or_404(league.players.public(), slug=player)
    return None


def link_to(league: League, subject: Game | Event | Player | None) -> tuple[str, str]:
    if isinstance(subject, Game):
        return game_label(subject), url("game", league.slug, subject.pk)
    if isinstance(subject, Event):
        return event_label(subject), url("event", league.slug, subject.slug)
    if subject:
        return subject.name, url("player", league.slug, subject.slug)
    return league.name, url("league", league.slug)
