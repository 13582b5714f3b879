"""What an organiser is told after saving: which names are new, and whether the result will count."""

import datetime as dt
from collections.abc import Iterator

from django.contrib import messages
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html

from laurels.desk.access import DeskRequest
from laurels.desk.results.form import E, ResultForm
from leagues import text
from leagues.models import Board, Faction, Player, Scheme, Season
from leagues.results.entries import EventEntry, GameEntry, entrants_of
from leagues.words import gettext as _
from ratings.seasons.explanation import scores_nothing

MOST_NAMED = 10
MOST_RESPELT = 3
LONG_AGO = dt.timedelta(days=300)


def tell_saved(request: DeskRequest, form: ResultForm[E], pk: int) -> None:
    if (stored := form.load(request.league, pk)) is None:
        return
    entry, slug = stored.entry, request.league.slug
    if isinstance(entry, GameEntry):
        words = _("The game is saved.")
        warnings: Iterator[str] = game_warnings(entry)
        link = "" if entry.is_draft or entry.is_private or entry.bye else reverse("game", args=[slug, pk])
        if entry.bye:
            words, warnings = _("It is saved as a round that was not played, and moves no rating."), iter(())
    else:
        words = _("The event is saved.")
        warnings = event_warnings(entry, Season.objects.get(events=pk))
        link = "" if entry.is_draft else reverse("event", args=[slug, entry.slug])
        if form.stored and form.stored.entry.game_points and not entry.game_points:
            messages.warning(request, _("You typed over the placings, so they no longer follow the games."))
    if form.stored and form.cleaned_data["version"] == stored.version:
        words = _("Nothing was changed.")
    words = " ".join([words, *new_names(form)])
    messages.success(request, with_link(words, link, _("See its page")) if link else words)
    for warning in [*(respellings(request, form, form.stored.entry) if form.stored else ()), *warnings]:
        messages.warning(request, warning)
    if "date" in form.changed_data and request.league.today() - form.cleaned_data["date"] > LONG_AGO:
        # A result with last year's date is far down its list, where nobody would notice it.
        words = _("It is dated %(day)s.") % {"day": date_format(form.cleaned_data["date"], "j F Y")}
        messages.info(request, with_link(words, form.address_of(pk), _("Wrong year?")))


def with_link(words: str, link: str, label: str) -> str:
    return format_html('{} <a href="{}">{}</a>', words, link, label)


def new_names(form: ResultForm[E]) -> Iterator[str]:
    sentences = {Player: _("New players: %s."), Board: _("New board: %s."), Faction: _("New factions: %s.")}
    for each in form.names:
        if each.made:
            yield sentences[each.model] % text.first_few(each.made, MOST_NAMED)


def respellings(request: DeskRequest, form: ResultForm[E], before: GameEntry | EventEntry) -> Iterator[str]:
    """A name retyped in a correction is still that name, as it is spelt in every other result."""
    for each in form.names:
        kind = str(each.model._meta.model_name)
        held = {getattr(part, f"{kind}_id", None) for part in (before, *entrants_of(before))}
        typed = {ids[0]: name for name, ids in each.meant.items() if len(ids) == 1 and ids[0] in held}
        spelt = each.model.objects.filter(id__among=typed).values_list("pk", "name")
        for pk, name in [(pk, name) for pk, name in spelt if typed[pk] not in (name, f"{name} #{pk}")][:MOST_RESPELT]:
            words = _("“%(typed)s” is “%(name)s”, whose name stays as it is.") % {"typed": typed[pk], "name": name}
            if request.actor.is_staff:
                link = reverse(f"desk:{kind}_edit", args=[request.league.slug, pk])
                yield with_link(words, link, _("Rename"))
            else:
                yield f"{words} {_('Staff can rename it.')}"


def game_warnings(game: GameEntry) -> Iterator[str]:
    if (reason := game.why_uncounted()) and (game.is_draft or game.is_private or not game.cooperative):
        yield _("This game does not count. %(reason)s") % {"reason": reason}
    if game.sides < 2 and not game.cooperative:
        yield _("If it was co-operative or solo, edit it to say whether it was won or lost.")


def event_warnings(event: EventEntry, season: Season) -> Iterator[str]:
    if event.is_draft:
        yield _("This event does not count while it is a draft.")
    yield from scores_nothing(event, season)
    if season.scheme != Scheme.PUBLISHED and any(each.season_points is not None for each in event.placings):
        message = _("Season %(season)s works out its own points, so the season points you typed are not used.")
        yield message % {"season": season.name}
