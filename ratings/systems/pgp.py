"""Planetsserver's PGP and its fifteen ranks."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

import numpy as np
from django.utils.translation import gettext_noop

from leagues import limits
from leagues.models import League
from leagues.words import gettext as _
from leagues.words import gettext_lazy
from ratings.engine.arrays import first_of_run, highest_so_far, so_far
from ratings.engine.batch import Batch, wide
from ratings.engine.records import Array, Fields
from ratings.engine.scopes import OVERALL
from ratings.explanations import Explanation, Grid, Passage, Step, Strength, day, digits, plainly, sentences
from ratings.formulas import pgp
from ratings.formulas.numbers import half_up, two_places
from ratings.moments import START, moment_of
from ratings.systems.base import Field, Played, System
from ratings.tables import GAMES, Measures, column, hundredths

TITLES = (
    gettext_noop("Spaceman Recruit"),
    gettext_noop("Spaceman Apprentice"),
    gettext_noop("Spaceman"),
    gettext_noop("Petty Officer"),
    gettext_noop("Chief Petty Officer"),
    gettext_noop("Senior Chief Petty Officer"),
    gettext_noop("Ensign"),
    gettext_noop("Lieutenant Junior Grade"),
    gettext_noop("Lieutenant"),
    gettext_noop("Lieutenant Commander"),
    gettext_noop("Commander"),
    gettext_noop("Captain"),
    gettext_noop("Rear Admiral"),
    gettext_noop("Vice Admiral"),
    gettext_noop("Admiral"),
)


def pgp_title(level: int) -> str:
    return _(TITLES[level - 1])


def pgp_factors(seats: Array) -> pgp.Factors:
    return pgp.factors(*wide(seats, "place", "size", "difficulty", "turns", "submitted"))


def is_before(seats: Array, league: League, day: dt.date | None) -> Array:
    return np.asarray(seats["moment"] < (moment_of(league.start_of(day)) if day else START.moment))


def pgp_stake(seats: Array, league: League) -> pgp.Stake:
    for_turns = seats["submitted"].astype(np.int64) * int(100 * league.points_per_turn)
    return pgp.stake(pgp_factors(seats), seats["finished"], for_turns, is_before(seats, league, league.old_games_date))


def totals_and_levels(batch: Batch, allowed: Array) -> tuple[Array, Array]:
    """For each row of `batch.after`. All that a seat's PGP needs of its opponents is their levels, which seldom change.

    So every game is played at once on a guess at the levels, and again on the levels that this gave, until they agree.
    A pass always puts right the earliest game that was wrong, so the answer is that of playing them one by one.
    """
    order, first = batch.order, batch.first
    place, tied, size = (column[order] for column in wide(batch.seats, "place", "tied", "size"))
    game = first_of_run(batch.seats["game"])[order]
    first_beaten, end = game + place + tied - 1, game + size
    stake, is_first = pgp.Stake(*(part[order] for part in pgp_stake(batch.seats, batch.league))), first == batch.index
    opening_total, opening_level = wide(batch.after, "pgp", "level")
    levels = opening_level
    while True:
        running = np.append(0, np.cumsum(levels[batch.game_order]))
        rate = pgp.player_rate(running[end] - running[first_beaten], levels, size)
        totals = opening_total + so_far(pgp.earned(stake, rate), first)
        after = np.maximum(opening_level, highest_so_far(pgp.level_reached(totals, allowed), first))
        guess, levels = levels, np.where(is_first, opening_level, np.roll(after, 1))
        if np.array_equal(guess, levels):
            return totals, after


class Pgp(System):
    name, label = "pgp", gettext_lazy("PGP")
    fields = (
        Field("pgp", "<i8", in_careers=True),
        Field("level", "u1", 1, in_careers=True),
        Field("played_turns", "<i4"),
        # Both since the amnesty date.
        Field("turns_submitted", "<i4"),
        Field("turns_due", "<i4"),
    )
    scopes = (OVERALL,)
    settings = ("points_per_turn", "old_games_date", "amnesty_date")
    topic, precedence = gettext_lazy("PGP and ranks"), 1
    has_peak, uses_turns = False, True
    columns = (
        column("value", label),
        column("title", gettext_lazy("Title"), pgp_title, reads="level"),
        GAMES,
        column("played_turns", gettext_lazy("Played turns")),
        hundredths("turn_rate", gettext_lazy("Turn rate")),
    )

    def step(self, batch: Batch) -> None:
        turns, submitted = wide(batch.seats, "turns", "submitted")
        since_amnesty = ~is_before(batch.seats, batch.league, batch.league.amnesty_date)
        batch.add("played_turns", submitted)
        batch.add("turns_submitted", submitted * since_amnesty)
        batch.add("turns_due", turns * since_amnesty)
        rate = pgp.turn_rate(*wide(batch.after, "turns_submitted", "turns_due"))
        allowed = pgp.level_allowed(batch.after["played_turns"], rate)
        batch.after["pgp"], batch.after["level"] = totals_and_levels(batch, allowed)

    def measures(self, standings: Fields) -> Measures:
        rate = pgp.turn_rate(standings["turns_submitted"], standings["turns_due"])
        as_stored = {name: standings[name] for name in ("level", "played_turns")}
        return {**self.merits(standings), "turn_rate": rate, **as_stored}

    def explain(self, played: Played, seat: int) -> Explanation:
        before, after = played.before[seat], played.after[seat]
        if not played.seats["finished"][seat]:
            note = _("Only a seat that finishes earns PGP. Its turns still count towards a rank.")
            return Explanation(notes=[note, *rank_notes(before, after)])
        *steps, last = earning_steps(played, seat)
        earned = int(after["pgp"] - before["pgp"])
        steps.append(last if last.result == str(earned) else last._replace(rounded=earned))
        steps.append(Step(_("New total"), f"{before['pgp']} + {earned}", str(after["pgp"])))
        return Explanation(steps, list(rank_notes(before, after)))

    def strength(self, before: Array) -> Strength:
        title = pgp_title(half_up(int(before["level"].sum()), len(before)))
        return Strength(_("Mean rank level"), plainly(Decimal(f"{before['level'].mean():.2f}")), title)

    def promotion(self, before: np.void, after: np.void) -> str:
        return pgp_title(after["level"]) if after["level"] > before["level"] else ""

    def how(self, league: League) -> Iterator[Passage]:
        opening = _(
            "A career total over all boards, team games included. Every seat that finishes earns some, and nobody "
            "loses any."
        )
        formula = _("PGP = 100 × position × difficulty × player rate × reliability × turn factor")
        yield Passage(opening, formulas=[formula], terms=list(factors_in_words()))
        per_turn, old, amnesty = league.points_per_turn, league.old_games_date, league.amnesty_date
        extras = sentences(
            per_turn and _("Each turn that you submit adds %(points)s more.") % {"points": plainly(per_turn)},
            old and _("Games before %(day)s earn half.") % {"day": day(old)},
            _("What a game earns is rounded to a whole number."),
        )
        yield Passage(extras)
        rising = _(
            "After each game you rise to the highest rank whose three minimums you meet, and later games never demote "
            "you. Your turn rate is the share of all your turns that you submitted."
        )
        forgiven = amnesty and _("It leaves out games before %(day)s.") % {"day": day(amnesty)}
        headings = [_("Level"), _("Rank"), _("PGP"), _("Turn rate"), _("Played turns")]
        rows = [(level, pgp_title(level), total, f"{rate}%", turns) for level, total, rate, turns in pgp.RANKS[::-1]]
        yield Passage(sentences(rising, forgiven), grid=Grid(headings, rows, names=1))


PGP = Pgp()


def factors_in_words() -> Iterator[tuple[str, str]]:
    facts = {"table": pgp.factors(1, 1, 1, 1, 1).position[1], "points": ", ".join(map(str, pgp.POINTS))}
    facts |= {"base": pgp.RATE_BASE, "full": pgp.FULL_LENGTH, "usual": limits.USUAL_TURNS}
    position = _(
        "The points for your place × the number of seats ÷ %(table)s. From first place down, the points are "
        "%(points)s; later places get the last of these."
    )
    rate = _("(The rank levels of those you beat + %(base)s) ÷ (your level × your opponents + %(base)s).")
    length = _("The game’s turns ÷ %(full)s, and at most 1. A game with no turn count is %(usual)s turns long.")
    yield _("Position"), position % facts
    yield _("Difficulty"), _("The game’s percentage, or else its board’s, or else 100%.")
    yield _("Player rate"), rate % facts
    yield _("Reliability"), _("The share of the turns that you submitted, squared.")
    yield _("Turn factor"), length % facts


def earning_steps(played: Played, seat: int) -> Iterator[Step]:
    """A running total, from 100."""
    total, record, league = Fraction(100), played.seats[seat], played.league
    for words, written, (above, below) in factors(played, seat):
        so_far, total = digits(total), total * Fraction(int(above), int(below))
        yield Step(words, f"{so_far} × {written}", digits(total))
    if league.points_per_turn:
        each = Fraction(league.points_per_turn)
        so_far, total = digits(total), total + each * int(record["submitted"])
        words = _("Plus %(points)s for each turn submitted") % {"points": digits(each)}
        yield Step(words, f"{so_far} + {record['submitted']} × {digits(each)}", digits(total))
    if is_before(record, league, league.old_games_date):
        yield Step(_("Halved, as a game from before the old games date"), f"{digits(total)} ÷ 2", digits(total / 2))


def factors(played: Played, seat: int) -> Iterator[tuple[str, str, pgp.Ratio]]:
    """Each in words, as a sum, and as the formula gives it."""
    record, levels = played.seats[seat], played.before["level"].tolist()
    fixed = pgp_factors(record)
    facts = {field: int(record[field]) for field in ("place", "size", "difficulty", "turns", "submitted")}
    facts |= {"points": int(pgp.place_points(facts["place"])), "full": pgp.FULL_LENGTH, "level": levels[seat]}
    facts["beaten"] = sum(levels[facts["place"] + int(record["tied"]) - 1 :])
    size, base = facts["size"], pgp.RATE_BASE
    yield (
        _("Position: place %(place)s is worth %(points)s, scaled to a table of %(size)s") % facts,
        f"{facts['points']} × {size} ÷ {fixed.position[1]}",
        fixed.position,
    )
    yield _("Difficulty: %(difficulty)s%%") % facts, "{} ÷ {}".format(*fixed.difficulty), fixed.difficulty
    yield (
        _("Player rate: the rank levels of those beaten add up to %(beaten)s, against an own level of %(level)s")
        % facts,
        f"({facts['beaten']} + {base}) ÷ ({levels[seat]} × {size - 1} + {base})",
        pgp.player_rate(facts["beaten"], levels[seat], size),
    )
    yield (
        _("Reliability: %(submitted)s of %(turns)s turns submitted") % facts,
        f"({facts['submitted']} ÷ {facts['turns']})²",
        fixed.reliability,
    )
    yield (
        _("Turn factor: a game of %(turns)s turns, where %(full)s earn in full") % facts,
        "{} ÷ {}".format(*fixed.turn_factor),
        fixed.turn_factor,
    )


def rank_notes(before: np.void, after: np.void) -> Iterator[str]:
    level = int(after["level"])
    if level > before["level"]:
        message = _(
            "Promoted to %(title)s, which needs %(pgp)s PGP, %(turns)s played turns and a turn rate of %(rate)s%%. "
            "They now have %(own_pgp)s, %(own_turns)s and %(own_rate)s%%."
        )
        yield message % minimums(pgp.RANKS[level - 1], after)
    if level < len(pgp.RANKS) and after["pgp"] >= pgp.RANKS[level].pgp:
        message = _(
            "That is enough PGP for %(title)s, but it also needs %(turns)s played turns and a turn rate of %(rate)s%%. "
            "They have %(own_turns)s and %(own_rate)s%%."
        )
        yield message % minimums(pgp.RANKS[level], after)


def minimums(rank: pgp.Rank, standing: np.void) -> dict[str, object]:
    rate = pgp.turn_rate(standing["turns_submitted"], standing["turns_due"])
    needed = {"title": pgp_title(rank.level), "pgp": rank.pgp, "turns": rank.turns, "rate": rank.turn_rate}
    return needed | {"own_pgp": standing["pgp"], "own_turns": standing["played_turns"], "own_rate": two_places(rate)}
