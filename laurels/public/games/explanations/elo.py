from decimal import Decimal

import numpy as np
from django.utils.translation import gettext as _

from laurels.public.games.explanations.steps import Explanation, Step, plainly
from ratings.engine.records import Array
from ratings.formulas import elo
from ratings.formulas.numbers import scaled, two_places
from ratings.stats.explain import Moved
from ratings.systems.elo import elo_successes
from ratings.titles import elo_title

MOST_LISTED = 8


def figure(rating: float) -> str:
    return plainly(two_places(scaled(np.float64(rating), 100)))


def elo_working(seats: Array, moved: Moved, seat: int, k: Decimal) -> Explanation:
    ratings, size = moved.before["elo"].tolist(), len(seats)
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

    old, new = ratings[seat], float(moved.after["elo"][seat])
    played_like = f"{figure(level)} {'−' if success < 0 else '+'} {figure(abs(success))}"
    words = _("New rating: %(k)s%% from this game, and the rest from the old rating") % {"k": plainly(100 * k)}
    steps.append(Step(words, f"{plainly(k)} × ({played_like}) + {plainly(1 - k)} × {figure(old)}", figure(new)))
    notes = [surprise(seats, seat, old, level + success), new_title(old, new)]
    return Explanation(steps, [note for note in notes if note])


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
