"""What a rating opens a new season on."""

from ratings.formulas.numbers import Numbers, half_up


def opening(start: Numbers, final: Numbers, percent: int, is_whole: bool) -> Numbers:
    if is_whole:
        return half_up(100 * start + percent * (final - start), 100)
    return start + percent * (final - start) / 100
