"""A season's invitations, its wildcards and its final."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.typed_names import NameField
from laurels.web.forms import refusals_on
from leagues import text
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.models import Action, Answer, Event, League, Player, Role, Season
from leagues.services.editing import editing
from ratings.seasons import invitations as service


class WildcardForm(forms.Form):
    def __init__(self, league: League, data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["player"] = NameField(
            league, Player, label=_("Player"), help_text=_("Their name is shown in public.")
        )

    def clean_player(self) -> object:
        if not self.cleaned_data["player"]:
            raise forms.ValidationError(_("A name is needed."))
        return self.cleaned_data["player"]


class FinalForm(forms.Form):
    def __init__(self, season: Season, data: QueryDict | None) -> None:
        super().__init__(data, initial={"final": season.finals.first()})
        words = _("It scores nothing, and its winner enters the hall of fame. Leave blank for none.")
        self.fields["final"] = NameField(season.league, Event, label=_("Event"), required=False, help_text=words)


@desk_view(Role.STAFF)
def invitations(request: DeskRequest, league: League, id: int) -> HttpResponse:
    season, posted = get_object_or_404(league.seasons, pk=id), request.POST
    wildcard = WildcardForm(league, posted if "wildcard" in posted else None)
    final = FinalForm(season, posted if "final" in posted else None)
    if "answer" in posted or "remove" in posted:
        return answer(request, season)
    if wildcard.is_valid():
        with refusals_on(wildcard), editing(league, request.actor, Action.ADD) as edit:
            service.add_wildcard(edit, id, wildcard.cleaned_data["player"])
            return redirect(request.path)
    if final.is_valid():
        with refusals_on(final), editing(league, request.actor) as edit:
            service.set_final(edit, id, final.cleaned_data["final"])
            messages.success(request, _("The final is saved."))
            return redirect(request.path)
    with snapshot():
        field = service.Field.of(season)
        offered = field.offered()
        context = {
            "season": season,
            "offered": offered,
            "unmarked": [each.player for each in offered if not each.answer],
            "waiting": field.next_in_line(),
            "lapsed": field.lapsed(),
        }
    context |= {"wildcard": wildcard, "final": final, "answers": Answer.choices}
    return render(request, "desk/seasons/invitations.html", context)


def answer(request: DeskRequest, season: Season) -> HttpResponse:
    ids = [pk for pk in map(text.whole_number, request.POST.getlist("player")) if pk]
    given = request.POST.get("answer", "")
    try:
        if not ids or given not in ("", *Answer.values):
            raise Refused(_("Choose a player and an answer."))
        with editing(request.league, request.actor) as edit:
            if "remove" in request.POST:
                service.remove(edit, season.pk, ids[0])
            else:
                service.mark(edit, season.pk, ids, given)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(request.path)
    return redirect(f"{request.path}#player-{ids[0]}")
