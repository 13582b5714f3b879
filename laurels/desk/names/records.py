"""Adding and editing one player, board or faction."""

from contextlib import suppress

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import carried_basis
from laurels.desk.names.kinds import activity, page, record_at, stored_fields
from laurels.desk.waiting import perform, size_of
from laurels.jobs import tasks
from laurels.web.editing import EditForm
from laurels.web.forms import Values, refusals_on
from leagues import limits, text
from leagues.history.kinds import NAMED, kind_of
from leagues.models import Action, Board, Club, Faction, League, Named, Player, Region, Role
from leagues.names import changing
from leagues.progress import collector_paused
from leagues.services.basis import Basis, Outdated
from leagues.services.editing import Actor, editing
from leagues.services.league import games_placed_by_scores


class NameForm(EditForm, forms.Form):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME_LENGTH)
    keep_old = forms.BooleanField(
        label=_("If renamed, keep the old name as an alias"),
        help_text=_("Then older files still import. The address stays the same either way."),
        required=False,
        initial=True,
    )
    as_namesake = forms.BooleanField(label=_("This is a different person with the same name"), required=False)

    def __init__(self, data: QueryDict | None, record: Named) -> None:
        super().__init__(data, initial=forms.model_to_dict(record, stored_fields(record)))
        self.is_player = record._meta.model_name == "player"
        if not record.pk:
            del self.fields["keep_old"]
        self.fields |= forms.fields_for_model(type(record), stored_fields(record)[1:])
        for name, field in list(self.fields.items()):
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                field.queryset = field.queryset.filter(league=record.league_id).order_by("plain_name")
                if not field.queryset.exists():  # As in a league without clubs.
                    del self.fields[name], self.initial[name]
        if isinstance(record, Board):
            self.fields["lowest_wins"].help_text = _("Changing this puts right the places that came from scores.")
        if record.pk:
            self.track_changes()

    def shown(self) -> list[forms.BoundField]:
        """Namesakes are offered only once a player's name has been refused."""
        is_offered = self.is_player and "name" in self.errors
        return [field for field in self if field.name != "as_namesake" or is_offered]


@desk_view(Role.STAFF)
def add(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    form = NameForm(request.POST or None, NAMED[kind](league=league))
    if form.is_valid():
        values = dict(form.cleaned_data)
        as_namesake = values.pop("as_namesake")
        with refusals_on(form), editing(league, request.actor, Action.ADD) as change:
            record = changing.add(change, NAMED[kind](**values), as_namesake)
        if not form.errors:
            messages.success(request, gettext("Added %(name)s.") % {"name": record})
            return redirect(f"desk:{kind}_edit", league.slug, record.pk)
    return page(request, "add", kind, form=form)


@desk_view(Role.STAFF)
def edit(request: DeskRequest, league: League, kind: str, pk: int) -> HttpResponse:
    record = record_at(request, kind, pk)
    form = NameForm(request.POST if "name" in request.POST else None, record)
    alias_form = forms.Form(request.POST if "alias-name" in request.POST else None, prefix="alias")
    alias_form.fields["name"] = forms.CharField(label=_("Add an alias"), max_length=limits.NAME_LENGTH)
    carried = carried_basis(request) if form.is_bound else None
    if form.is_valid():
        with refusals_on(form), suppress(Outdated):
            return save(request, record, form, carried)
    elif request.method == "POST" and not form.is_bound and save_aliases(request, record, alias_form):
        messages.success(request, gettext("Saved."))
        return redirect(request.path)
    record = record_at(request, kind, pk)
    context: dict[str, object] = {
        # Any field may yet be changed, but only those that were can clash with a colleague's.
        "basis": str(Basis().add_fields(record, form.initial)),
        "outdated": Basis().add_fields(record, form.touched).differences(carried),
        "aliases": [alias for alias in changing.aliases_of(record) if alias.name],
        "activity": activity(kind, [pk])[pk],
        "is_public": is_public(record),
    }
    return page(request, "edit", kind, record=record, form=form, alias_form=alias_form, **context)


def is_public(record: Named) -> bool:
    """These are the kinds that have public pages."""
    if not isinstance(record, Player | Board | Faction | Club | Region):
        return False
    return type(record).objects.public().filter(pk=record.pk).exists()


def save(request: DeskRequest, record: Named, form: NameForm, carried: str | None) -> HttpResponse:
    changes, size = form.changes(), 0
    Basis().add_fields(record, changes).require(carried)
    if isinstance(record, Board) and "lowest_wins" in changes:
        size = size_of(games_placed_by_scores(record))
    options = {name: form.cleaned_data[name] for name in ("keep_old", "as_namesake")}
    which = {"kind": kind_of(record), "pk": record.pk}
    return perform(request, save_record, size, request.path, **which, typed=changes, basis=carried, **options)


@tasks.registered("save_record")
def save_record(
    league: League, actor: Actor, kind: str, pk: int, typed: Values, basis: str | None, **options: bool
) -> str:
    with editing(league, actor) as change, collector_paused():
        record = changing.stored(change, NAMED[kind], pk)
        Basis().add_fields(record, [name for name in typed if typed[name] != getattr(record, name)]).require(basis)
        changing.change(change, record, **{"name": record.name, **typed, **options})
    return gettext("Saved.")


def save_aliases(request: DeskRequest, record: Named, alias_form: forms.Form) -> bool:
    league, actor = request.league, request.actor
    if alias_form.is_valid():
        with refusals_on(alias_form), editing(league, actor, Action.ADD) as change:
            changing.add_alias(change, record, alias_form.cleaned_data["name"])
    elif removed := text.whole_number(request.POST.get("remove", "")):
        with editing(league, actor, Action.DELETE) as change:
            changing.remove_alias(change, record, removed)
    return not alias_form.errors
