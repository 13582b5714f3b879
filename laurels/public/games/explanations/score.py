"""Score and H rating."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.public.games.explanations.steps import Explanation, Step, digits
from ratings.engine.records import Array
from ratings.formulas import h_rating, score
from ratings.formulas.numbers import two_places
from ratings.stats.explain import Moved, Payment, payments


def score_working(seats: Array, moved: Moved, seat: int, names: Sequence[str], in_full: bool = True) -> Explanation:
    scores, winners = moved.before["score"].tolist(), int(seats["winners"][seat])
    if winners == len(seats):
        return Explanation(notes=[_("A draw moves no score: there is no loser to pay.")])
    made, sign = payments(scores, winners, seat), " + " if seat < winners else " − "
    amounts = [payment.paid for payment in made]
    working = Explanation(is_abridged=not in_full)
    if in_full:
        working.steps = [step for payment in made for step in payment_steps(payment, scores, winners, names)]
    terms = [scores[seat], *(amounts if in_full else [sum(amounts)])]
    working.steps.append(Step(_("New score"), sign.join(map(str, terms)), str(moved.after["score"][seat])))
    rule = _("Each loser pays %(stake)s × their score ÷ the winner’s score.") % {"stake": score.STAKE}
    working.notes.append(rule)
    if winners > 1:
        working.notes.append(
            _("With %(count)s joint winners, each payment is divided by %(count)s.") % {"count": winners}
        )
    if seat >= winners and seats["place"][seat] < seats["place"][-1]:
        working.notes.append(_("Only winning matters here: every other place pays like last."))
    return working


def payment_steps(payment: Payment, scores: list[int], winners: int, names: Sequence[str]) -> Iterator[Step]:
    who = {"loser": names[payment.loser], "winner": names[payment.winner]}
    shared, loser = f" ÷ {winners}" if winners > 1 else "", scores[payment.loser]
    due = f"{score.STAKE} × {loser} ÷ {scores[payment.winner]}{shared}"
    if payment.is_capped:
        yield Step(_("%(loser)s would owe %(winner)s") % who, due, digits(payment.due))
        words = _("No score falls below 1, so %(loser)s pays only") % who
        yield whole(words, f"({loser} − 1){shared}", Fraction(loser - 1, winners), payment.paid)
    else:
        yield whole(_("%(loser)s pays %(winner)s") % who, due, payment.due, payment.paid)


def whole(words: str, sum: str, exact: Fraction, paid: int) -> Step:
    return Step(words, sum, digits(exact), None if exact == paid else paid)


def h_working(seats: Array, moved: Moved, seat: int) -> Explanation:
    place, size, winners = (int(seats[field][seat]) for field in ("place", "size", "winners"))
    won_before, lost_before, won, lost = (
        digits(Fraction(int(standings[field][seat]), h_rating.WHOLE), 4)
        for standings in moved
        for field in ("won", "lost")
    )
    if place > 1:
        steps = [Step(_("A loss adds 1 to “lost”"), f"{lost_before} + 1", lost)]
    elif winners == 1:
        words = ngettext(
            "A win over %(count)s opponent adds %(count)s to “won”",
            "A win over %(count)s opponents adds %(count)s to “won”",
            size - 1,
        )
        steps = [Step(words % {"count": size - 1}, f"{won_before} + {size - 1}", won)]
    else:
        words = _("A win shared by %(count)s adds that share of the opponents to “won”") % {"count": winners}
        steps = [
            Step(words, f"{won_before} + {size - 1} ÷ {winners}", won),
            Step(_("The rest of it counts as “lost”"), f"{lost_before} + {winners - 1} ÷ {winners}", lost),
        ]
    rating = two_places(h_rating.hundredths(moved.after["won"][seat], moved.after["lost"][seat]))
    steps.append(Step(_("New H rating: “won” as a percentage of both"), f"100 × {won} ÷ ({won} + {lost})", str(rating)))
    return Explanation(steps)
