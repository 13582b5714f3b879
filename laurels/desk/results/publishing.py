"""Publishing the drafts ticked in a list, and saying what really became of each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.desk.access import DeskRequest
from laurels.desk.results.lines import basis_of, lines_of, require_as_shown
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.results.entries import EventEntry, GameEntry, event_entries, game_entries
from leagues.results.repeats import same_games, similar_events
from leagues.services import events, games
from leagues.services.basis import Outdated
from leagues.services.editing import Edit, editing


class Repeats(Exception):
    """Drafts that look like published results, or like each other: each one's id, with that of its like."""

    def __init__(self, pairs: dict[int, int]) -> None:
        self.pairs = pairs


def publish(request: DeskRequest, kind: str, ids: Sequence[int]) -> HttpResponse | None:
    """Returns the page that asks, if there is a question."""
    try:
        with editing(request.league, request.actor) as edit:
            require_as_shown(edit.league, kind, ids, request.POST.get("basis"))
            published: Mapping[int, Any]
            if kind == "game":
                pairs = games_repeated(edit, published := publish_games(edit, ids))
            else:
                pairs = events_repeated(edit, published := publish_events(edit, ids))
            if not {f"{pk} {like}" for pk, like in pairs.items()} <= set(request.POST.getlist("different")):
                raise Repeats(pairs)
    except Repeats as repeats:
        return ask(request, kind, ids, repeats.pairs)
    except Outdated as outdated:
        messages.error(request, str(outdated))
    else:
        tell(request, kind, ids, published)
    return None


def publish_games(edit: Edit, ids: Sequence[int]) -> dict[int, GameEntry]:
    if edit.league.reports.waiting().filter(is_submission=True, game__in=ids).exists():
        raise Refused(_("A player sent in one of these games. Accept it under Reports, which adds its new names."))
    drafts = game_entries(edit.league.games.filter(id__among=ids, is_draft=True))
    published = {pk: replace(game, is_draft=False) for pk, game in drafts.items()}
    games.correct_games(edit, published)
    return published


def publish_events(edit: Edit, ids: Sequence[int]) -> dict[int, EventEntry]:
    drafts = event_entries(edit.league.events.filter(id__among=ids, is_draft=True))
    published = {pk: replace(event, is_draft=False) for pk, event in drafts.items()}
    events.change_events(edit, published)
    return published


def games_repeated(edit: Edit, published: Mapping[int, GameEntry]) -> dict[int, int]:
    """A game that was typed in may have only the time at which it was saved."""
    counted = {pk: game for pk, game in published.items() if not game.why_uncounted()}
    likes = {pk: same_games(edit.league, game, pk, any_time=not game.import_key) for pk, game in counted.items()}
    others = edit.league.games.counted().filter(id__among={pk for each in likes.values() for pk in each})
    return first_likes(likes, set(others.values_list("pk", flat=True)))


def events_repeated(edit: Edit, published: Mapping[int, EventEntry]) -> dict[int, int]:
    likes = dict(zip(published, similar_events(edit.league, list(published.values())), strict=True))
    others = edit.league.events.public().filter(id__among={pk for each in likes.values() for pk in each})
    return first_likes(likes, set(others.values_list("pk", flat=True)))


def first_likes(likes: Mapping[int, list[int]], live: set[int]) -> dict[int, int]:
    """Of two that are published together, only the later is the repeat."""
    pairs = {}
    for pk, ids in sorted(likes.items()):
        if earlier := [each for each in live.intersection(ids) if each < pk or each not in likes]:
            pairs[pk] = min(earlier)
    return pairs


def ask(request: DeskRequest, kind: str, ids: Sequence[int], pairs: Mapping[int, int]) -> HttpResponse:
    with snapshot():
        shown = [lines_of(request.league, kind, each) for each in (list(pairs), list(pairs.values()))]
        basis = basis_of(lines_of(request.league, kind, ids))
    rest = [pk for pk in ids if pk not in pairs]
    context = {"kind": kind, "ids": ids, "rest": rest, "basis": basis, "pairs": list(zip(*shown, strict=True))}
    return render(request, "desk/results/repeats.html", context)


def tell(request: DeskRequest, kind: str, ids: Sequence[int], published: Mapping[int, Any]) -> None:
    hidden = request.league.games.filter(id__among=ids if kind == "game" else [], is_private=True)
    private = set(hidden.values_list("pk", flat=True))
    shown = [result for pk, result in published.items() if pk not in private]
    if count := len(shown):
        messages.success(request, ngettext("Published %s result.", "Published %s results.", count) % count)
    if count := sum(bool(result.why_uncounted()) for result in shown if isinstance(result, GameEntry)):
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
        messages.info(
            request, ngettext("%s result was public already.", "%s results were public already.", count) % count
        )
