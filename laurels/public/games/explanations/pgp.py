from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _

from laurels.public.games.explanations.steps import Explanation, Step, digits
from ratings.formulas import pgp
from ratings.formulas.numbers import two_places
from ratings.stats.explain import Played
from ratings.systems.pgp import is_before, pgp_factors
from ratings.titles import pgp_title


def pgp_working(played: Played, seat: int) -> Explanation:
    before, after = played.overall.before[seat], played.overall.after[seat]
    if not played.seats["finished"][seat]:
        note = _("Only a seat that finishes earns PGP. Its turns still count towards a rank.")
        return Explanation(notes=[note, *rank_notes(before, after)])
    *steps, last = earning_steps(played, seat)
    earned = int(after["pgp"] - before["pgp"])
    steps.append(last if last.result == str(earned) else last._replace(rounded=earned))
    steps.append(Step(_("New total"), f"{before['pgp']} + {earned}", str(after["pgp"])))
    return Explanation(steps, list(rank_notes(before, after)))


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
    record, levels = played.seats[seat], played.overall.before["level"].tolist()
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


def rank_notes(before: Any, after: Any) -> Iterator[str]:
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


def minimums(rank: pgp.Rank, standing: Any) -> dict[str, Any]:
    rate = pgp.turn_rate(standing["turns_submitted"], standing["turns_due"])
    needed = {"title": pgp_title(rank.level), "pgp": rank.pgp, "turns": rank.turns, "rate": rank.turn_rate}
    return needed | {"own_pgp": standing["pgp"], "own_turns": standing["played_turns"], "own_rate": two_places(rate)}
