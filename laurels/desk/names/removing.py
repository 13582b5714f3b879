"""Merging, deleting and anonymising. Each says what it will do before it does it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from django import forms
from django.http import HttpResponse
from django.urls import reverse

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, carried_basis
from laurels.desk.names.kinds import activity, page, record_at, result_ids, stored_fields
from laurels.desk.waiting import perform
from laurels.hosting.backup.automatic import backups_naming
from laurels.jobs import tasks
from laurels.web.forms import refusals_on
from leagues.db import snapshot
from leagues.history.anonymising import forget, passages_to_erase
from leagues.history.erasure import Erasure
from leagues.history.kinds import NAMED, kind_of
from leagues.models import Action, Board, League, Named, Player, Role
from leagues.names import changing, merging
from leagues.services.basis import Basis, Outdated
from leagues.services.editing import Actor, editing
from leagues.words import gettext as _
from ratings.seasons.rollover import relabel_closed

MOST_PASSAGES = 20
# Anonymising reads the whole history, at about this many records for the cost of changing one.
READ_FOR_ONE_CHANGED = 20


@desk_view(Role.STAFF)
def merge(request: DeskRequest, league: League, kind: str, pk: int) -> HttpResponse:
    """The one to keep is in the address, so that what is confirmed is what was shown."""
    duplicate = record_at(request, kind, pk)
    form = forms.Form(request.GET if "into" in request.GET else None)
    form.fields["into"] = typed_names.NameField(league, typed_names.KINDS[kind], label=_("The one to keep"))
    if not form.is_valid():
        return page(request, "merge", kind, record=duplicate, form=form)
    kept = form.cleaned_data["into"]
    results, carried = activity(kind, [pk, kept.pk]), carried_basis(request)
    with refusals_on(form), suppress(Outdated):
        merging.require_mergeable(duplicate, kept)
        if request.method == "POST":
            merge_basis(duplicate, kept).require(carried)
            onward = reverse(f"desk:{kind}_edit", args=[league.slug, kept.pk])
            which = {"duplicate": pk, "kept": kept.pk}
            return perform(request, merge_them, results[pk].size, onward, kind=kind, basis=carried, **which)
    context = {"kept": kept, "moving": results[pk], "staying": results[kept.pk]}
    context |= basis_context(merge_basis(duplicate, kept), carried)
    notes = list(board_notes(duplicate, kept)) if isinstance(duplicate, Board) else []
    return page(request, "merge", kind, record=duplicate, form=form, notes=notes, **context)


def removal_basis(record: Named) -> Basis:
    """Who or what is about to go, and the results that name it."""
    kind = kind_of(record)
    results = activity(kind, [record.pk])[record.pk]
    label = _("Results of %(name)s") % {"name": record}
    return Basis().add_fields(record, stored_fields(record)).add("results", label, result_ids(record), results)


def merge_basis(duplicate: Named, kept: Named) -> Basis:
    """The results of the one that is kept do not move, so it may go on playing."""
    basis = removal_basis(duplicate).add("kept", _("The one to keep"), [kept.pk, kept.name], kept)
    return basis.add_fields(kept, [name for name in stored_fields(kept) if name != "name"], "kept-", kept.name)


def board_notes(duplicate: Board, kept: Board) -> Iterator[str]:
    if duplicate.difficulty != kept.difficulty:
        yield _("The games that move keep their difficulty of %s%%.") % duplicate.difficulty
    if duplicate.lowest_wins != kept.lowest_wins:
        message = _(
            "These boards count scores in opposite directions. The games that move keep their places. "
            "If those are the wrong way round, change the direction of %(name)s before you merge."
        )
        yield message % {"name": duplicate}


@tasks.registered("merge")
def merge_them(league: League, actor: Actor, kind: str, duplicate: int, kept: int, basis: str | None = None) -> str:
    with editing(league, actor, Action.MERGE) as edit:
        going, staying = (changing.stored(edit, NAMED[kind], pk) for pk in (duplicate, kept))
        merge_basis(going, staying).require(basis)
        merging.merge(edit, going, staying, relabel_closed)
    return _("Merged. You can undo this from the history.")


@desk_view(Role.STAFF)
def delete(request: DeskRequest, league: League, kind: str, pk: int) -> HttpResponse:
    record, results = record_at(request, kind, pk), activity(kind, [pk])[pk]
    carried = carried_basis(request)
    if request.method == "POST":
        with suppress(Outdated):
            removal_basis(record).require(carried)
            onward = reverse(f"desk:{kind}s", args=[league.slug])
            return perform(request, delete_it, results.size, onward, kind=kind, pk=pk, basis=carried)
    shown = basis_context(removal_basis(record), carried)
    return page(request, "delete", kind, record=record, activity=results, **shown)


@tasks.registered("delete_record")
def delete_it(league: League, actor: Actor, kind: str, pk: int, basis: str | None = None) -> str:
    with editing(league, actor, Action.DELETE) as edit:
        record = changing.stored(edit, NAMED[kind], pk)
        removal_basis(record).require(basis)
        changing.delete(edit, record)
    return _("Deleted. You can undo this from the history.")


@desk_view(Role.STAFF)
def anonymise(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    player = changing.require_named(record_at(request, "player", pk))
    assert isinstance(player, Player)
    carried = carried_basis(request)
    if "sure" in request.POST:
        with suppress(Outdated):
            size = league.games.count() // READ_FOR_ONE_CHANGED
            onward = reverse("desk:player_edit", args=[league.slug, pk])
            return perform(request, forget_them, size, onward, pk=pk, basis=carried)
    with snapshot():
        erasure = Erasure(player)
        passages = passages_to_erase(erasure)
    context = {
        "passages": list(passages.items())[:MOST_PASSAGES],
        "backups": backups_naming(erasure),
        "has_more": len(passages) > MOST_PASSAGES,
        **basis_context(erasure_basis(erasure, passages), carried),
    }
    return page(request, "anonymise", "player", record=player, erasure=erasure, **context)


def erasure_basis(erasure: Erasure, passages: Mapping[str, str]) -> Basis:
    """It has no words, since it may be kept with a job."""
    basis = Basis().add("names", _("Names that go"), erasure.names)
    return basis.add("passages", _("Text that is reworded"), sorted(passages))


@tasks.registered("anonymise")
def forget_them(league: League, actor: Actor, pk: int, basis: str | None = None) -> str:
    def check(player: Player) -> None:
        erasure = Erasure(player)
        erasure_basis(erasure, passages_to_erase(erasure)).require(basis)

    return _("The player is now %(name)s.") % {"name": forget(league, actor, Player(pk=pk), check)}
