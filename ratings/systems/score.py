"""WarGear's score: every loser pays the winner."""

from collections.abc import Iterator
from fractions import Fraction

from leagues.models import League
from leagues.words import gettext as _
from leagues.words import gettext_lazy
from ratings.engine.batch import Batch, game_by_game
from ratings.engine.records import Array, Fields
from ratings.explanations import Explanation, Passage, Step, Strength, digits
from ratings.formulas import h_rating, score
from ratings.formulas.numbers import half_up
from ratings.systems.base import WITHOUT_TEAMS, Field, Played, System
from ratings.systems.h_rating import H_RATING
from ratings.tables import GAMES, WINS, Measures, column, hundredths

# Many joint winners at a big table make thousands of payments. Past this, they are listed for one seat at a time.
MOST_PAYMENTS = 200


def score_order(standings: Fields) -> list[Array]:
    return [standings["score"], h_rating.hundredths(standings["won"], standings["lost"]), standings["last_scored"]]


class Score(System):
    name, label = "score", gettext_lazy("Score")
    fields = (Field("score", "<i4", score.START, in_careers=True), Field("last_scored", "<i8"))
    counted = WITHOUT_TEAMS
    needs = (H_RATING,)  # It breaks ties.
    called, precedence = gettext_lazy("score"), 2
    has_minimum = True
    columns = (column("value", label), hundredths("h_rating", H_RATING.label), GAMES, WINS)
    order = ("value", "h_rating", "last_scored")

    def step(self, batch: Batch) -> None:
        counted = self.counted.among(batch.seats)
        bounds, tables = batch.games(counted)
        winners = batch.seats["winners"][counted][bounds[:-1]].tolist()
        batch.set("score", counted, game_by_game(score.play, batch.standings["score"].tolist(), tables, winners))
        batch.set("last_scored", counted, batch.seats["moment"][counted])

    def merits(self, standings: Fields) -> Measures:
        return dict(zip(self.order, score_order(standings), strict=True))

    def measures(self, standings: Fields) -> Measures:
        return {**self.merits(standings), "wins": standings["wins"]}

    def explain(self, played: Played, seat: int) -> Explanation:
        size, winners = len(played.seats), int(played.seats["winners"][seat])
        if winners == size:
            return Explanation(notes=[_("A draw moves no score: there is no loser to pay.")])
        scores, won = played.before["score"].tolist(), seat < winners
        pairs = [(loser, seat) for loser in range(winners, size)] if won else [(seat, each) for each in range(winners)]
        paid = [score.payment(scores[loser], scores[winner], winners) for loser, winner in pairs]
        is_abridged = seat != played.opened and winners * (size - winners) > MOST_PAYMENTS
        steps = [] if is_abridged else [step for pair in pairs for step in payment_steps(played, winners, *pair)]
        terms = map(str, [scores[seat], *([sum(paid)] if is_abridged else paid)])
        steps.append(Step(_("New score"), (" + " if won else " − ").join(terms), str(played.after["score"][seat])))
        return Explanation(steps, list(payment_notes(played.seats["place"], winners, seat)), is_abridged)

    def strength(self, before: Array) -> Strength:
        return Strength(_("Mean score"), half_up(int(before["score"].sum()), len(before)), _("Beforehand"))

    def how(self, league: League) -> Iterator[Passage]:
        opening = _(
            "Everyone starts on %(start)s. After a game each loser pays the winner, so beating stronger players earns "
            "more. Only winning matters: second place pays like last."
        )
        formula = _("payment = %(stake)s × loser’s score ÷ winner’s score") % {"stake": score.STAKE}
        yield Passage(opening % {"start": score.START}, formulas=[formula])
        details = _(
            "Joint winners split each payment. Payments are rounded to whole numbers, and never take a score below 1. "
            "A draw moves nothing, and team games are left out."
        )
        yield Passage(details)
        yield Passage(_("Level scores are split by H rating, and then by who played more recently."))


SCORE = Score()


def payment_steps(played: Played, winners: int, loser: int, winner: int) -> Iterator[Step]:
    who = {"loser": played.names[loser], "winner": played.names[winner]}
    losing, winning = int(played.before["score"][loser]), int(played.before["score"][winner])
    shared, paid = f" ÷ {winners}" if winners > 1 else "", score.payment(losing, winning, winners)
    words, written = _("%(loser)s pays %(winner)s"), f"{score.STAKE} × {losing} ÷ {winning}{shared}"
    exact = Fraction(score.STAKE * losing, winning * winners)
    if paid < half_up(*exact.as_integer_ratio()):
        yield Step(_("%(loser)s would owe %(winner)s") % who, written, digits(exact))
        words, written = _("No score falls below 1, so %(loser)s pays only"), f"({losing} − 1){shared}"
        exact = Fraction(losing - 1, winners)
    yield Step(words % who, written, digits(exact), None if exact == paid else paid)


def payment_notes(places: Array, winners: int, seat: int) -> Iterator[str]:
    yield _("Each loser pays %(stake)s × their score ÷ the winner’s score.") % {"stake": score.STAKE}
    if winners > 1:
        yield _("With %(count)s joint winners, each payment is divided by %(count)s.") % {"count": winners}
    if seat >= winners and places[seat] < places[-1]:
        yield _("Only winning matters here: every other place pays like last.")
