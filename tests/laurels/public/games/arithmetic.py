"""Doing a page's sums as a player with a calculator would."""

import re
from fractions import Fraction
from functools import cache
from html import unescape
from math import floor

from ratings.explanations import Step

NUMBER = re.compile(r"[\d.]+…?")
AS_PYTHON = str.maketrans({"×": "*", "÷": "/", "−": "-", "²": "**2"})
# Elo and H are shown to two decimals, so a sum of shown figures can miss by a little. Score and PGP are exact.
LEEWAY = {"score": 0, "pgp": 0, "elo": 0.011, "h-rating": 0.011}


@cache
def compiled(shape):
    return compile(shape.translate(AS_PYTHON).replace("#", "next(numbers)"), "sum", "eval")


@cache
def exact(written):
    return Fraction(written.rstrip("…").translate(AS_PYTHON))


def calculate(system, steps):
    """Checks each step, and returns the last one's result. A number cut short stays in the calculator's memory."""
    memory, number = {}, float if LEEWAY[system] else Fraction
    for step in steps:
        numbers = (number(memory.get(each) or exact(each)) for each in NUMBER.findall(step.sum))
        value, shown = eval(compiled(NUMBER.sub("#", step.sum)), {"numbers": numbers}), exact(step.result)
        if step.result.endswith("…") and not LEEWAY[system]:
            assert shown < value < shown + Fraction(1, 100), step
            memory[step.result] = value
        else:
            assert abs(value - number(shown)) <= LEEWAY[system], step
        if step.rounded is not None:
            assert step.rounded == floor(value if "pays only" in step.words else value + Fraction(1, 2)), step
    return shown


def used(step):
    return step.result if step.rounded is None else str(step.rounded)


def check(system, steps, before, after):
    """The sums are right, each feeds the next, and together they lead from `before` to `after`."""
    if not steps:
        assert before == after
        return
    assert abs(calculate(system, steps) - Fraction(after)) <= (0.00501 if system == "elo" else 0), steps
    *earlier, last = steps
    terms = NUMBER.findall(last.sum)
    if system == "score":
        assert terms == [str(before), *(used(step) for step in earlier if "would owe" not in step.words)]
    elif system == "pgp":
        assert [NUMBER.match(step.sum)[0] for step in earlier] == ["100", *map(used, earlier[:-1])]
        assert terms == [str(before), used(earlier[-1])]
    elif system == "elo":
        assert terms[1:3] == [earlier[0].result, earlier[-1].result.lstrip("−")]
        assert abs(float(terms[-1]) - before) <= 0.00501
    else:
        assert {step.result for step in earlier} <= set(terms)


STEP = re.compile(r'<li>(.*?) <span class="sum">(.*?) = (?:(\S+) → )?<b>(.*?)</b>')
SYSTEMS = {"Score": "score", "H rating": "h-rating", "Elo": "elo", "PGP": "pgp"}


def workings_on(html):
    """{(player's slug, system, whether on the board): steps}, from a game's page."""
    found = {}
    for seat in html.split('<li id="seat-')[1:]:
        for label, on_board, inside in re.findall(
            r"<h3>(Score|H rating|Elo|PGP)( on this board)?(.*?)</section>", seat, re.S
        ):
            found[seat.partition('"')[0], SYSTEMS[label], bool(on_board)] = [
                Step(unescape(words), sum, unrounded or result, int(result) if unrounded else None)
                for words, sum, unrounded, result in STEP.findall(inside)
            ]
    return found
