"""A player's scores in a season: those that count and those that are dropped, each with its event."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.db.models import QuerySet
from markupsafe import Markup

from laurels.web.wording import figure
from leagues.db.prepared import prepared
from leagues.models import Event
from ratings.seasons.scores import Score


class Earned(NamedTuple):
    points: int  # In hundredths.
    place: int | None
    event: str
    slug: str


class Scores(NamedTuple):
    counting: list[Earned]
    dropped: list[Earned]
    more: int  # How many are not shown.

    def links(self, events_url: str) -> Markup:
        """Written here because a table has hundreds, and a template takes three times as long over each."""
        counting = [score_link(events_url, each, False) for each in self.counting]
        return Markup(" ".join(counting + [score_link(events_url, each, True) for each in self.dropped]))


@lru_cache(maxsize=4096)
def score_link(events_url: str, score: Earned, is_dropped: bool) -> str:
    points = figure(score.points / 100)
    shown = f'<del class="dropped">{points}</del>' if is_dropped else points
    return f'<a href="{events_url}{score.slug}/" title="{escape(score.event)}">{shown}</a>'


@prepared
def public_events(ids: set[int]) -> QuerySet[Event, tuple[int, str, str]]:
    return Event.objects.public().filter(id__among=ids).values_list("id", "name", "slug")


def event_names(scores: Iterable[Score]) -> dict[int, tuple[str, str]]:
    return {pk: (name, slug) for pk, name, slug in public_events({score[0] for score in scores})}


def split(scores: list[Score], count: int, counting: int, events: dict[int, tuple[str, str]]) -> Scores:
    """An event that was just hidden or deleted keeps its score, without a name, until the recompute."""
    shown = [Earned(points, place, *events.get(event, ("", ""))) for event, place, points in scores]
    return Scores(shown[:counting], shown[counting:], count - len(shown))
