"""The latest games and events, as Atom."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from laurels.public.rendering import league_page
from laurels.public.results import GameLine, SeatLine, latest_events, latest_games
from laurels.web.links import in_full, url
from leagues import text
from leagues.history.log import items_about
from leagues.models import League
from leagues.results.cooperative import sentence_of
from ratings.moments import EPOCH

ENTRIES = 30
Record = tuple[str, int | None]  # Its kind and id.
NOT_IN_XML = re.compile("[\ufffe\uffff]")  # Tidying has taken out the others.


class Entry(NamedTuple):
    time: dt.datetime
    title: str
    path: str
    places: list[tuple[int | None, str]]
    records: list[Record]  # All that it shows, since renaming a player changes it too.


class Feed(Atom1Feed):
    def latest_post_date(self) -> dt.datetime:
        """A deletion changes the feed and none of its entries."""
        updated: dt.datetime = self.feed["updated"]
        return updated


@league_page
def feed(request: HttpRequest, league: League) -> HttpResponse:
    name, home = text.tidy(league.name), in_full(request, url("league", league.slug))
    atom = Feed(
        name,
        home,
        None,
        get_language(),
        author_name=name,
        subtitle=text.tidy(league.description) or None,
        feed_url=in_full(request, request.path),
    )
    atom.feed["updated"] = league.changes.order_by("id").values_list("at", flat=True).last() or EPOCH
    entries = sorted(results(league), key=lambda entry: entry.time, reverse=True)[:ENTRIES]
    changed = last_changed(record for entry in entries for record in entry.records)
    for entry in entries:
        link = in_full(request, entry.path)
        # Readers take a summary as HTML.
        summary = escape(", ".join(f"{place}. {who}" if place else who for place, who in entry.places))
        # In UTC, because a zone's offset can have seconds, as London's did until 1847, and Atom's cannot.
        played = entry.time.astimezone(dt.UTC)
        updated = max((changed[record] for record in entry.records if record in changed), default=played)
        atom.add_item(entry.title, link, summary, unique_id=link, pubdate=played, updateddate=updated)
    return HttpResponse(NOT_IN_XML.sub("\ufffd", atom.writeString("utf-8")), atom.content_type)


def results(league: League) -> Iterator[Entry]:
    for event in latest_events(league, ENTRIES):
        yield Entry(
            league.start_of(event.date),
            event.name,
            url("event", league.slug, event.slug),
            [(each.place, each.name) for each in event.podium],
            [("event", event.id), *(("player", each.player_id) for each in event.podium)],
        )
    for game in latest_games(league, league.games.all(), ENTRIES):
        yield Entry(
            game.played_at,
            headline(game),
            url("game", league.slug, game.id),
            [(seat.place, name_of(seat)) for seat in game.seats],
            [("game", game.id), ("board", game.board_id), *(("player", seat.player_id) for seat in game.seats)],
        )


def last_changed(records: Iterable[Record]) -> dict[Record, dt.datetime]:
    """When each was last saved, in UTC, so that feed readers and calendars notice a correction."""
    ids = defaultdict(set)
    for kind, pk in records:
        if pk:
            ids[kind].add(pk)
    return {
        (kind, pk): at
        for kind in ids
        for pk, at in items_about(kind, ids[kind]).values_list("object_id").annotate(Max("change__at"))
    }


def name_of(seat: SeatLine) -> str:
    return seat.name or text.tidy(seat.guest_name) or _("Guest")


def headline(game: GameLine) -> str:
    names = ", ".join(map(name_of, game.winners or game.seats))
    if game.cooperative:
        return ": ".join(filter(None, [game.board, sentence_of(game.cooperative, names, len(game.seats))]))
    outcome = _("%(names)s drew") if game.is_draw else _("%(names)s won") if game.winners else _("%(names)s played")
    return ": ".join(filter(None, [game.board, outcome % {"names": names}]))
