"""The chess formula, with a league's own start and K."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from operator import itemgetter

import numpy as np
from django.utils.translation import pgettext_lazy

from leagues.models import League
from leagues.models.game_rules import Counts, k_steps
from leagues.words import gettext as _
from leagues.words import gettext_lazy
from ratings.engine.batch import Batch, game_by_game
from ratings.engine.records import Array
from ratings.explanations import Explanation, Grid, Passage, Step, Strength, plainly
from ratings.formulas import classic_elo, elo
from ratings.formulas.classic_elo import SPREAD
from ratings.formulas.numbers import scaled
from ratings.systems.base import EVERY_GAME, Field, Played
from ratings.systems.elo import MOST_LISTED, Elo, figure
from ratings.tables import GAMES, column, hundredths

RESULTS = {1: "1", 0.5: "½", 0: "0"}


def k_for(league: League, nth_game: Array) -> Array:
    ks, last_games = k_steps(league.classic_k)
    return np.array(ks, float)[np.searchsorted(last_games, nth_game)]


class ClassicElo(Elo):
    name, label = "classic-elo", gettext_lazy("Classic Elo")
    fields = (Field("classic_elo", "<f8", "classic_start", in_careers=True),)
    counted = EVERY_GAME
    reads = ("side",)
    settings = ("classic_start", "classic_k", "classic_counts")
    called, short_label = gettext_lazy("classic Elo"), pgettext_lazy("short for classic Elo", "Classic")
    precedence = 4
    usual_scale = classic_elo.SCALE
    # It gives no titles, but has Elo's columns so that one program can read either table.
    columns = (
        hundredths("value", label)._replace(shown=itemgetter("shown")),
        column("title", gettext_lazy("Title"), lambda rating: "", reads="shown"),
        GAMES,
    )

    def step(self, batch: Batch) -> None:
        counted = self.counted.among(batch.seats)
        ks = k_for(batch.league, batch.after[self.counted.games][batch.game_order])
        play = partial(classic_elo.play, batch.league.classic_counts == Counts.PLACES, iter(ks.tolist()))
        games, ratings = batch.games(counted), batch.standings[self.figure].tolist()
        seats = zip(games.each(batch.seats["side"].tobytes()), games.each(batch.seats["place"].tobytes()), strict=True)
        batch.set(self.figure, counted, game_by_game(play, ratings, games.tables, seats))

    def explain(self, played: Played, seat: int) -> Explanation:
        ratings, places = played.before[self.figure].tolist(), played.seats["place"].tolist()
        sides, counts_places = played.seats["side"].tolist(), played.league.classic_counts == Counts.PLACES
        levels, own = classic_elo.side_ratings(ratings, sides), sides[seat]
        gain = fine(classic_elo.gains(counts_places, levels, places)[own])
        steps = list(team_steps([rating for rating, side in zip(ratings, sides, strict=True) if side == own]))
        steps += (against_each if counts_places else against_the_table)(played, levels, own, gain)
        nth = played.after[self.counted.games][seat]
        k, new = figure(float(k_for(played.league, nth))), figure(played.after[self.figure][seat])
        words = _("New rating: K is %(k)s for their game number %(nth)s in this table") % {"k": k, "nth": nth}
        sign = "−" if gain.startswith("−") else "+"
        return Explanation([*steps, Step(words, f"{figure(ratings[seat])} {sign} {k} × {gain.lstrip('−')}", new)])

    def strength(self, before: Array) -> Strength:
        level = elo.table_level(before[self.figure].tolist())
        return Strength(_("Mean classic Elo"), int(scaled(level)), _("Beforehand"))

    def how(self, league: League) -> Iterator[Passage]:
        opening = _(
            "The chess formula. Everyone starts on %(start)s, and gains by doing better than the ratings expected. A "
            "lead of %(spread)s points makes a player ten times as likely to win as to lose."
        )
        facts = {"start": league.classic_start, "spread": SPREAD}
        yield Passage(opening % facts, formulas=[_("new rating = old rating + K × gain")])
        if league.classic_counts == Counts.PLACES:
            words = _(
                "Every place counts. Your result against each other side is 1 for finishing ahead, ½ for level and 0 "
                "for behind. Your gain is the mean, over those sides, of:"
            )
            formula = _("result − 1 ÷ (1 + 10^((their rating − yours) ÷ %(spread)s))")
        else:
            words = _("Only the winner counts. The winning sides share a result of 1, and the others get 0.")
            formula = _("gain = result − 10^(your rating ÷ %(spread)s) ÷ the sum of that for every side")
        yield Passage(words, formulas=[formula % facts])
        details = _(
            "Every game that counts is rated. A team is one side, at its members’ mean rating, and each member moves "
            "by their own K. That goes by how many games they have in the table:"
        )
        ks, last_games = k_steps(league.classic_k)
        firsts = [1, *(last + 1 for last in last_games)]
        spans = [f"{first}–{last}" for first, last in zip(firsts, last_games, strict=False)]
        spans.append(_("%(first)s onwards") % {"first": firsts[-1]})
        yield Passage(details, grid=Grid([_("Games"), "K"], list(zip(spans, map(plainly, ks), strict=True))))


CLASSIC_ELO = ClassicElo()


def fine(gain: float) -> str:
    return plainly(Decimal(int(scaled(gain, 100_000))).scaleb(-5))


def operand(written: str) -> str:
    return f"({written})" if written.startswith("−") else written


def team_steps(members: list[float]) -> Iterator[Step]:
    if len(members) > 1:
        listed = " + ".join(operand(figure(rating)) for rating in members)
        total = f"({listed})" if len(members) <= MOST_LISTED else figure(sum(members))
        yield Step(
            _("The team’s rating: its members’ mean"), f"{total} ÷ {len(members)}", figure(elo.table_level(members))
        )


def against_each(played: Played, levels: dict[int, float], own: int, gain: str) -> Iterator[Step]:
    places, others = played.seats["place"].tolist(), [side for side in levels if side != own]
    results = [classic_elo.result(places[own], places[side]) for side in others]
    expected = [classic_elo.expected(levels[own], levels[side]) for side in others]
    if len(others) > MOST_LISTED:
        words = _("Gain: the results against the other sides, less what the ratings expected, for each side")
        yield Step(words, f"({fine(sum(results))} − {fine(sum(expected))}) ÷ {len(others)}", gain)
        return
    terms = [fine(result - share) for result, share in zip(results, expected, strict=True)]
    for side, result, term in zip(others, results, terms, strict=True):
        is_team = np.count_nonzero(played.seats["side"] == side) > 1
        name = _("%(name)s’s team") % {"name": played.names[side]} if is_team else played.names[side]
        lead = f"{figure(levels[side])} − {operand(figure(levels[own]))}"
        words = _("Against %(name)s: the result, less what the ratings expected") % {"name": name}
        yield Step(words, f"{RESULTS[result]} − 1 ÷ (1 + 10^(({lead}) ÷ {SPREAD}))", term)
    if len(others) > 1:
        yield Step(_("Gain: the mean of those"), f"({' + '.join(map(operand, terms))}) ÷ {len(others)}", gain)


def against_the_table(played: Played, levels: dict[int, float], own: int, gain: str) -> Iterator[Step]:
    """Weights are against the side's own, which gives the same shares as the formula in smaller numbers."""
    places = [int(played.seats["place"][side]) for side in levels]
    share = classic_elo.shares(list(levels.values()))[list(levels).index(own)]
    ours = operand(figure(levels[own]))
    weights = [f"10^(({figure(level)} − {ours}) ÷ {SPREAD})" for side, level in levels.items() if side != own]
    total = " + ".join(weights) if len(weights) <= MOST_LISTED else fine(1 / share - 1)
    yield Step(_("The share of the win that the ratings expected"), f"1 ÷ (1 + {total})", fine(share))
    won = "0" if played.seats["place"][own] > 1 else "1" if places.count(1) == 1 else f"1 ÷ {places.count(1)}"
    yield Step(_("Gain: the share of the win, less what was expected"), f"{won} − {fine(share)}", gain)
