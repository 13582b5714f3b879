"""Namesakes as visitors see them: by their addresses, and by their public results alone."""

from collections import Counter
from collections.abc import Iterable, Sequence

from laurels.web.namesakes import results_of
from leagues import text
from leagues.models import League, Placing
from leagues.names.search import Match
from leagues.words import gettext as _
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
    facts = results_of(ids, ratings.games_played(ids), Placing.objects.filter(event__is_draft=False))
    return {player.id: " · ".join([*(facts[player.id] or [_("No counted games")]), player.slug]) for player in players}
