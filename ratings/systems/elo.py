"""Board Game Arena's Elo, and its titles."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import repeat
from operator import itemgetter

import numpy as np
from django.utils.translation import gettext_noop

from leagues.models import League
from leagues.words import gettext as _
from leagues.words import gettext_lazy
from ratings.engine.batch import Batch, game_by_game, wide
from ratings.engine.records import Array, Fields
from ratings.explanations import Explanation, Grid, Passage, Step, Strength, plainly
from ratings.formulas import chances, elo
from ratings.formulas.numbers import scaled, two_places
from ratings.systems.base import WITHOUT_LEAVERS, Field, Played, System
from ratings.tables import GAMES, Measures, column, hundredths

# Each needs a shown rating above its number.
TITLES = ((2000, gettext_noop("Master")), (1800, gettext_noop("Expert")), (1600, gettext_noop("Good player")))
MOST_LISTED = 8  # Ratings in one sum.


def elo_title(shown: int) -> str:
    return next((_(name) for above, name in TITLES if shown > above), "")


def elo_successes(seats: Array) -> Array:
    return np.asarray(elo.success(*wide(seats, "place", "tied", "size")))


class Elo(System):
    name, label = "elo", gettext_lazy("Elo")
    fields = (Field("elo", "<f8", elo.START, in_careers=True),)
    counted = WITHOUT_LEAVERS
    settings: tuple[str, ...] = ("elo_k",)
    precedence, has_minimum = 3, True
    usual_scale = chances.USUAL_SCALE  # For forecasts, until the league's games say otherwise.
    columns = (
        hundredths("value", label)._replace(shown=itemgetter("shown")),
        column("title", gettext_lazy("Title"), elo_title, reads="shown"),
        GAMES,
    )
    order = ("millionths",)  # So that floating point cannot part two equal ratings.

    def step(self, batch: Batch) -> None:
        counted, play = self.counted.among(batch.seats), partial(elo.play, float(batch.league.elo_k))
        tables, successes = batch.games(counted).tables, iter(elo_successes(batch.seats)[counted].tolist())
        ratings = game_by_game(play, batch.standings["elo"].tolist(), tables, repeat(successes, len(tables)))
        batch.set("elo", counted, ratings)

    def shown(self, figures: Array) -> Array:
        return np.asarray(scaled(figures))

    def in_data(self, figures: Array) -> Array:
        return np.asarray(scaled(figures, 100) / 100)

    def merits(self, standings: Fields) -> Measures:
        return {"millionths": scaled(standings[self.figure], 1_000_000)}

    def measures(self, standings: Fields) -> Measures:
        rating = standings[self.figure]
        return {"value": scaled(rating, 100), "shown": scaled(rating), **self.merits(standings)}

    def explain(self, played: Played, seat: int) -> Explanation:
        seats, k, ratings = played.seats, played.league.elo_k, played.before["elo"].tolist()
        size = len(seats)
        level, success = elo.table_level(ratings), float(elo_successes(seats[seat : seat + 1])[0])
        total = f"({' + '.join(map(figure, ratings))})" if size <= MOST_LISTED else figure(level * size)
        steps = [Step(_("Table level: the mean rating of all the seats"), f"{total} ÷ {size}", figure(level))]

        first, tied = int(seats["place"][seat]), int(seats["tied"][seat])
        place = plainly(first + Decimal(tied - 1) / 2)
        if tied > 1:
            words = _("%(count)s seats tied, so each takes the mean of the places that they cover") % {"count": tied}
            steps.append(Step(words, f"({first} + {first + tied - 1}) ÷ 2", place))
        words = _("Success: from +%(spread)s for first place to −%(spread)s for last") % {"spread": elo.SPREAD}
        steps.append(Step(words, f"{elo.SPREAD} × ({size} + 1 − 2 × {place}) ÷ ({size} − 1)", figure(success)))

        old, new = ratings[seat], float(played.after["elo"][seat])
        played_like = f"{figure(level)} {'−' if success < 0 else '+'} {figure(abs(success))}"
        words = _("New rating: %(k)s%% from this game, and the rest from the old rating") % {"k": plainly(100 * k)}
        steps.append(Step(words, f"{plainly(k)} × ({played_like}) + {plainly(1 - k)} × {figure(old)}", figure(new)))
        notes = [surprise(seats, seat, old, level + success), new_title(old, new)]
        return Explanation(steps, [note for note in notes if note])

    def strength(self, before: Array) -> Strength:
        level = elo.table_level(before["elo"].tolist())
        return Strength(_("Table strength"), int(scaled(level)), _("Mean Elo beforehand"))

    def how(self, league: League) -> Iterator[Passage]:
        k, even = league.elo_k, (elo.success(place, 1, 2) for place in (1, 2))
        facts = {"start": figure(elo.START), "spread": elo.SPREAD, "share": plainly(100 * k), "k": plainly(k)}
        facts |= {"kept": plainly(1 - k), "rating": figure(elo.play(float(k), [elo.START] * 2, even)[0])}
        opening = _(
            "Everyone starts on %(start)s, and every place matters. Each game moves your rating %(share)s%% of the way "
            "towards the table’s mean rating plus your success, which runs evenly from +%(spread)s for first to "
            "−%(spread)s for last."
        )
        formula = _("new rating = %(k)s × (table level + success) + %(kept)s × old rating")
        yield Passage(opening % facts, formulas=[formula % facts])
        details = _(
            "So one newcomer who beats another goes to %(rating)s. A winner who is more than %(spread)s above the "
            "table level loses a little. Tied seats take the mean of the places that they cover. Team games are rated, "
            "but a game that someone left is not."
        )
        titles = Grid([_("Title"), _("Rating above")], [(_(title), above) for above, title in TITLES])
        yield Passage(details % facts, grid=titles)
        link = ("forecasts", _("See what a lead is worth in this league"))
        yield Passage(_("This Elo is not on the chess scale."), link=link)


ELO = Elo()


def figure(rating: float) -> str:
    return plainly(two_places(scaled(np.float64(rating), 100)))


def surprise(seats: Array, seat: int, old: float, worth: float) -> str:
    """Why a winner lost points, or the last seat gained some."""
    place, figures = seats["place"][seat], {"old": figure(old), "worth": figure(worth)}
    if place == 1 and worth < old - 0.005:
        message = _(
            "First place lost points here. A rating always moves towards the table level plus the success. "
            "At this table that came to %(worth)s, which is below the old rating of %(old)s."
        )
    elif place == seats["place"][-1] and worth > old + 0.005:
        message = _(
            "Last place gained points here. A rating always moves towards the table level plus the success. "
            "At this table that came to %(worth)s, which is above the old rating of %(old)s."
        )
    else:
        return ""
    return message % figures


def new_title(old: float, new: float) -> str:
    before, after = (elo_title(shown) for shown in scaled(np.array([old, new])))
    if before == after:
        return ""
    if new > old:
        return _("That earns the title %(title)s.") % {"title": after}
    return _("That loses the title %(title)s.") % {"title": before}
