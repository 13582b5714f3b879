"""Telling apart players who share a name."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db.models import Count, Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.web.wording import day
from leagues import text
from leagues.models import League, Placing
from leagues.names.search import Match
from ratings.engine.reading import Ratings


def namesakes(names: Iterable[str]) -> set[str]:
    """Those that are there more than once. Pages put each one's address beside it."""
    return {name for name, count in Counter(names).items() if count > 1}


def about_namesakes(league: League, players: Sequence[Match]) -> dict[int, str]:
    shared = namesakes(text.plain(player.name) for player in players)
    alike = [player for player in players if text.plain(player.name) in shared]
    return about_players(Ratings(league), alike) if alike else {}


def about_players(ratings: Ratings, players: Sequence[Match]) -> dict[int, str]:
    """By id: what each has played and when, and their address, since even that much can be the same."""
    ids = [player.id for player in players]
    facts: dict[int, list[str]] = {pk: [] for pk in ids}
    for pk, (count, last) in ratings.games_played(ids).items():
        words = ngettext("%(num)s game, on %(day)s", "%(num)s games, the last on %(day)s", count)
        facts[pk].append(words % {"num": count, "day": day(last)})
    placings = Placing.objects.filter(player__id__among=ids, event__is_draft=False).values_list("player_id")
    for pk, count, last in placings.annotate(Count("id"), Max("event__date")):
        words = ngettext("%(num)s event, on %(day)s", "%(num)s events, the last on %(day)s", count)
        facts[pk].append(words % {"num": count, "day": day(last)})
    return {player.id: " · ".join([*(facts[player.id] or [_("No counted games")]), player.slug]) for player in players}
