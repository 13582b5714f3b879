"""Report a mistake, and what submitting a game shares with it: the sender, and the limits on a flood."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from laurels.hosting.throttle import Limit, visitor
from laurels.public.rendering import form_page, show
from laurels.web.forms import posted
from laurels.web.links import here, url
from leagues import limits, text
from leagues.history.labels import event_label, game_label
from leagues.models import League

# A hall of 200 players may be behind one address, each sending a game for three rounds an hour.
FROM_ONE_VISITOR = Limit("report", 600, seconds=3600)
TO_ONE_LEAGUE = Limit("reports to a league", 3000, seconds=24 * 3600)


class SenderForm(forms.Form):
    sender = forms.CharField(
        label=_("Your name, and how to reach you"),
        help_text=_("Optional. Only the organisers see it."),
        required=False,
        max_length=limits.NAME_LENGTH,
    )

    def clean_sender(self) -> str:
        return text.tidy(self.cleaned_data["sender"])

    def may_be_sent(self, request: HttpRequest, league: League) -> bool:
        """Whether it is valid. Raises TooMany in a flood."""
        if self.is_valid():
            FROM_ONE_VISITOR.take(visitor(request))
            TO_ONE_LEAGUE.take(str(league.pk))
        return self.is_valid()


def remark_field() -> forms.CharField:
    return forms.CharField(
        label=_("Anything else that the organisers should know"),
        required=False,
        max_length=limits.NOTE_LENGTH,
        widget=forms.Textarea({"rows": 2}),
    )


class MistakeForm(SenderForm):
    message = forms.CharField(
        label=_("What is wrong, and what should it be?"),
        max_length=limits.NOTE_LENGTH,
        widget=forms.Textarea({"rows": 5}),
    )


@form_page
def report(request: HttpRequest, league: League) -> HttpResponse:
    about, label, back = subject_of(request, league)
    form = MistakeForm(posted(request))
    if form.may_be_sent(request, league):
        said = {"game": None, "event": None, "player": None, "is_submission": False, **about, **form.cleaned_data}
        if not league.reports.waiting().filter(**said).exists():
            league.reports.create(**said)
        return HttpResponseRedirect(here(request, sent=1))
    return show(request, "reports/mistake.html", form=form, label=label, back=back)


def subject_of(request: HttpRequest, league: League) -> tuple[dict[str, object], str, str]:
    """The report's field for it, its label and its page. Only what is public, so that the form gives nothing away."""
    if asked := request.GET.get("game"):
        game = get_object_or_404(league.games.public(), pk=text.whole_number(asked) or 0)
        return {"game": game}, game_label(game), url("game", league.slug, game.pk)
    if asked := request.GET.get("event"):
        event = get_object_or_404(league.events.public(), slug=asked)
        return {"event": event}, event_label(event), url("event", league.slug, event.slug)
    if asked := request.GET.get("player"):
        player = get_object_or_404(league.players.public(), slug=asked)
        return {"player": player}, player.name, url("player", league.slug, player.slug)
    return {}, league.name, url("league", league.slug)
