"""Deleting or publishing the results ticked in a list, all of them or none, and saying what became of each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, carried_basis
from laurels.desk.lists import PER_PAGE
from laurels.desk.results.lines import Line, basis_of, lines_of, require_as_shown
from leagues import text
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.models import Action, Event, Game, League, Role
from leagues.results.entries import EventEntry, GameEntry, event_entries, game_entries
from leagues.results.repeats import same_games, similar_events
from leagues.services import events, games
from leagues.services.basis import Outdated
from leagues.services.editing import Edit, editing
from leagues.words import gettext as _
from leagues.words import ngettext

Published = Mapping[int, GameEntry | EventEntry]


@desk_view(Role.ORGANISER)
def selected(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    """Ticks arrive by GET from a result's own page, and by POST from a list. Only a POST changes anything."""
    with snapshot():
        ids = ticked(league, kind, (request.POST or request.GET).getlist("selected"))
        lines = lines_of(league, kind, ids)
    for line in lines:
        request.actor.require_own(*line.owners)
    if not ids:
        messages.warning(request, _("Nothing was selected, or it has been deleted already."))
        return redirect(f"desk:{kind}s", league.slug)
    question = publish(request, kind, ids) if "publish" in request.POST else delete(request, kind, lines)
    return question or redirect(f"desk:{kind}s", league.slug)


def delete(request: DeskRequest, kind: str, lines: Sequence[Line]) -> HttpResponse | None:
    """Returns the page that asks, until the results are confirmed as they now are."""
    ids, carried = [line.id for line in lines], None
    if "confirmed" in request.POST:
        carried = carried_basis(request)
        with suppress(Outdated):
            with editing(request.league, request.actor, Action.DELETE) as edit:
                require_as_shown(edit.league, kind, ids, carried)
                (games.delete_games if kind == "game" else events.delete_events)(edit, ids)
            messages.success(request, ngettext("Deleted %s result.", "Deleted %s results.", len(ids)) % len(ids))
            return None
    context = {"lines": lines, "kind": kind, **basis_context(basis_of(lines), carried)}
    return render(request, "desk/results/delete.html", context)


def ticked(league: League, kind: str, values: Sequence[str]) -> list[int]:
    if len(values) > PER_PAGE:
        raise Refused(_("Select at most %(most)s at a time.") % {"most": PER_PAGE})
    ids = list(filter(None, map(text.whole_number, values)))
    results = league.games.all() if kind == "game" else league.events.all()
    return list(results.filter(id__among=ids).order_by("-pk").values_list("pk", flat=True))


class Repeats(Exception):
    """Some drafts look like published results, or like each other."""


def publish(request: DeskRequest, kind: str, ids: Sequence[int]) -> HttpResponse | None:
    """Returns the page that asks, if there is a question."""
    try:
        with editing(request.league, request.actor) as edit:
            require_as_shown(edit.league, kind, ids, carried_basis(request))
            published, pairs = publish_games(edit, ids) if kind == "game" else publish_events(edit, ids)
            if not {f"{pk} {like}" for pk, like in pairs.items()} <= set(request.POST.getlist("different")):
                raise Repeats
    except Repeats:
        return ask_about_repeats(request, kind, ids, pairs)
    except Outdated as outdated:
        messages.error(request, str(outdated))
    else:
        tell_published(request, kind, ids, published)
    return None


def publish_games(edit: Edit, ids: Sequence[int]) -> tuple[Published, dict[int, int]]:
    if edit.league.reports.waiting().filter(is_submission=True, game__in=ids).exists():
        raise Refused(_("A player sent in one of these games. Accept it under Reports, which adds its new names."))
    drafts = game_entries(edit.league.games.filter(id__among=ids, is_draft=True))
    published = {pk: replace(game, is_draft=False) for pk, game in drafts.items()}
    games.correct_games(edit, published)
    counted = {pk: game for pk, game in published.items() if not game.why_uncounted()}
    # A game that was typed in may have only the time at which it was saved.
    likes = {pk: same_games(edit.league, game, pk, any_time=not game.import_key) for pk, game in counted.items()}
    return published, repeats_among(likes, edit.league.games.counted())


def publish_events(edit: Edit, ids: Sequence[int]) -> tuple[Published, dict[int, int]]:
    drafts = event_entries(edit.league.events.filter(id__among=ids, is_draft=True))
    published = {pk: replace(event, is_draft=False) for pk, event in drafts.items()}
    events.change_events(edit, published)
    likes = dict(zip(published, similar_events(edit.league, list(published.values())), strict=True))
    return published, repeats_among(likes, edit.league.events.public())


def repeats_among(likes: Mapping[int, list[int]], public: QuerySet[Game] | QuerySet[Event]) -> dict[int, int]:
    """Each repeat, with its first public like. Of two that are published together, only the later is the repeat."""
    live = set(public.filter(id__among={pk for each in likes.values() for pk in each}).values_list("pk", flat=True))
    pairs = {}
    for pk, ids in sorted(likes.items()):
        if earlier := [each for each in live.intersection(ids) if each < pk or each not in likes]:
            pairs[pk] = min(earlier)
    return pairs


def ask_about_repeats(request: DeskRequest, kind: str, ids: Sequence[int], pairs: Mapping[int, int]) -> HttpResponse:
    with snapshot():
        shown = [lines_of(request.league, kind, each) for each in (list(pairs), list(pairs.values()))]
        basis = basis_of(lines_of(request.league, kind, ids))
    rest = [pk for pk in ids if pk not in pairs]
    context = {"kind": kind, "ids": ids, "rest": rest, "basis": basis, "pairs": list(zip(*shown, strict=True))}
    return render(request, "desk/results/repeats.html", context)


def tell_published(request: DeskRequest, kind: str, ids: Sequence[int], published: Published) -> None:
    hidden = request.league.games.filter(id__among=ids if kind == "game" else [], is_private=True)
    private = set(hidden.values_list("pk", flat=True))
    shown = [result for pk, result in published.items() if pk not in private]
    if count := len(shown):
        messages.success(request, ngettext("Published %s result.", "Published %s results.", count) % count)
    contested = [result for result in shown if isinstance(result, GameEntry) and not result.cooperative]
    if count := sum(bool(game.why_uncounted()) for game in contested):
        words = ngettext(
            "%s game does not count, as it has one side or no places.",
            "%s games do not count, as they have one side or no places.",
            count,
        )
        messages.warning(request, words % count)
    if count := len(private):
        words = ngettext(
            "%s game is private, so it stays hidden. To publish it, open it and untick “Private”.",
            "%s games are private, so they stay hidden. To publish one, open it and untick “Private”.",
            count,
        )
        messages.warning(request, words % count)
    if count := len(set(ids) - private - published.keys()):
        words = ngettext("%s result was public already.", "%s results were public already.", count)
        messages.info(request, words % count)
