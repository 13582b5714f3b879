"""Names that a new one may be a misspelling of."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from leagues.names.duplicates import WORDS, likeness

LEAST_LIKENESS = 82
MOST_OFFERED = 3
AT_A_TIME = 128


def nearest(wanted: Sequence[str], known: Sequence[str]) -> list[list[int]]:
    """For each plain name, the indexes of the likest among the known ones, best first."""
    turned = [" ".join(reversed(WORDS.findall(name))) or name for name in wanted]  # As in “Smith, John”.
    close = close_to([*wanted, *turned], known)
    found = []
    for name, straight, reversed_ in zip(wanted, close, close[len(wanted) :], strict=False):
        scored = sorted((-likeness(name.replace(",", ""), known[index]), index) for index in {*straight, *reversed_})
        found.append([index for score, index in scored if score][: MOST_OFFERED + 1])
    return found


def close_to(wanted: Sequence[str], known: Sequence[str]) -> list[list[int]]:
    close = []
    for start in range(0, len(wanted), AT_A_TIME):
        some = wanted[start : start + AT_A_TIME]
        for scores in process.cdist(some, known, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, dtype=np.uint8):
            indexes = np.flatnonzero(scores)
            close.append(indexes[np.argsort(scores[indexes])[-10:]].tolist())
    return close
