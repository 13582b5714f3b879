"""Names as they are typed into the desk's forms.

A name that several share is followed by a number, as in “Jo Smith #12”, so that the same text works with and without
JavaScript. “Jo Smith #new” asks for one more player of that name.
"""

import re
from collections.abc import Collection, Iterable
from typing import Any

from django import forms
from django.db.models import Model
from django.http import Http404, JsonResponse
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest, desk_view
from laurels.web.namesakes import all_results_of
from leagues import limits, text
from leagues.history.kinds import NAMED
from leagues.models import Event, League, Named, Player, Role
from leagues.names import matching
from leagues.names.search import likeliest

Record = Named | Event
KINDS: dict[str, type[Record]] = {**NAMED, "event": Event}
NEW = "new"
NUMBERED = re.compile(rf"(.+) #([0-9]{{1,10}}|{NEW})")
LONGEST = limits.NAME_LENGTH + 12
MOST_SUGGESTED = 8


def split(typed: str) -> tuple[str, str]:
    """The name, and what follows its “#”."""
    numbered = NUMBERED.fullmatch(typed)
    return (numbered[1], numbered[2]) if numbered else (typed, "")


def going_by(league: League, model: type[Record], wanted: Collection[str]) -> dict[str, list[int]]:
    if not issubclass(model, Event):
        return matching.find(league, model, wanted)
    plain = {name: text.plain(name) for name in wanted}
    found = list(league.events.filter(plain_name__in=plain.values()).order_by("date").values_list("pk", "plain_name"))
    return {name: [pk for pk, its in found if its == plain[name]] for name in wanted}


def look_up(league: League, model: type[Record], typed: Collection[str]) -> dict[str, list[int]]:
    """The ids that each text may mean. A name that really ends in “#12” is taken as it stands."""
    if not typed:
        return {}
    found = going_by(league, model, {*typed, *(split(each)[0] for each in typed)})
    meant = {}
    for each in typed:
        name, number = split(each)
        meant[each] = found[each] or [pk for pk in found[name] if str(pk) == number]
    return meant


def labels(league: League, model: type[Record], ids: Iterable[int | None]) -> dict[int | None, str]:
    """For each id, the shortest text that means it and no other."""
    records = model._default_manager.filter(league=league, pk__among=set(ids) - {None})
    spelt = dict(records.values_list("pk", "name"))
    found = going_by(league, model, set(spelt.values()))
    return {None: "", **{pk: name if found[name] == [pk] else f"{name} #{pk}" for pk, name in spelt.items()}}


def hints(league: League, model: type[Record], ids: Collection[int]) -> dict[int, str]:
    """What tells namesakes apart."""
    if model is Event:
        return {pk: date_format(day) for pk, day in Event.objects.filter(id__among=ids).values_list("pk", "date")}
    if model is not Player or not ids:
        return dict.fromkeys(ids, "")
    return {pk: "; ".join(each) or _("no results yet") for pk, each in all_results_of(league, ids).items()}


def name_input(league: League, model: type[Model]) -> forms.TextInput:
    """A text box that suggests the league's names as one types."""
    source = reverse("desk:names", args=[league.slug, model._meta.model_name])
    return forms.TextInput({"data-names": source, "autocomplete": "off", "spellcheck": "false"})


class NameField(forms.CharField):
    """One of the league's players, boards, factions or events. It cleans to the record, or None if left blank."""

    def __init__(self, league: League, model: type[Record], **options: Any) -> None:  # Those of any field.
        super().__init__(max_length=LONGEST, widget=name_input(league, model), **options)
        self.league, self.model = league, model

    def prepare_value(self, value: object) -> object:
        return labels(self.league, self.model, [value.pk])[value.pk] if isinstance(value, Model) else value

    def clean(self, value: object) -> Record | None:
        typed = text.tidy(super().clean(value))
        if not typed:
            return None
        ids = look_up(self.league, self.model, [typed])[typed]
        if not ids:
            raise forms.ValidationError(_("“%(name)s” is not in this league.") % {"name": typed})
        if len(ids) > 1:
            alike = hints(self.league, self.model, ids[-10:])
            options = [f"“{split(typed)[0]} #{pk}” ({hint})" for pk, hint in alike.items()]
            message = _("More than one goes by that name. Type one of these: %(options)s.")
            raise forms.ValidationError(message % {"options": ", ".join(options)})
        return self.model._default_manager.get(pk=ids[0])


@desk_view(Role.ORGANISER)
def suggest(request: DeskRequest, league: League, kind: str) -> JsonResponse:
    """For a name that is being typed."""
    if kind not in KINDS:
        raise Http404
    model = KINDS[kind]
    typed = split(text.tidy(request.GET.get("q", "")[:LONGEST]))[0]
    records = model._default_manager.filter(league=league)
    found = {each.id: each.name for each in likeliest(league, records, typed, MOST_SUGGESTED)}
    shown = labels(league, model, found)
    in_doubt = [pk for pk, name in found.items() if shown[pk] != name or model is Event]
    hinted = hints(league, model, in_doubt)
    return JsonResponse({"names": [{"value": shown[pk], "hint": hinted.get(pk, "")} for pk in found]})
