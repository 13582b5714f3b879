"""Names that may be one name spelt twice."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from leagues.progress import batches

LEAST_LIKENESS = 75
LEAST_NEARNESS, MOST_OFFERED, AT_A_TIME = 82, 3, 128  # For what a new name may be a misspelling of.
# Within a key, each name meets only this many of those that sort after it.
NEIGHBOURS = 3
WORDS, NUMBERS = re.compile("[a-z0-9]+"), re.compile("[0-9]+")


class Pair(NamedTuple):
    one: int
    other: int
    likeness: int  # Out of 100.


def candidates(names: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """Names that differ by one slip of a finger, the order of words, a middle name or a shortened first share a key.

    Keys are told apart by their hashes, which sort quickly. A clash would only add a pair to be compared.
    """
    ids = sorted(names, key=names.__getitem__)
    in_order = [names[pk] for pk in ids]
    keys, holders = np.hstack([slips([name.replace(" ", "") for name in in_order]), word_keys(in_order)])
    order = np.argsort(keys)
    repeats = np.flatnonzero(np.diff(keys[order]) == 0)
    shared = order[np.union1d(repeats, repeats + 1)]
    shared = shared[np.lexsort((holders[shared], keys[shared]))]
    keys, holders = keys[shared], np.array(ids, int)[holders[shared]]
    for gap in range(1, NEIGHBOURS + 1):
        near = np.flatnonzero((keys[:-gap] == keys[gap:]) & (holders[:-gap] != holders[gap:]))
        yield from zip(holders[near].tolist(), holders[near + gap].tolist(), strict=True)


def word_keys(names: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """As `slips`, for names of several words: their words in any order, and their last word with their start."""
    holders = [at for at, name in enumerate(names) if " " in name]
    several = [names[at] for at in holders]
    counts = np.array([name.count(" ") + 1 for name in several], int)
    words, ends = hashes(" ".join(several).split()), counts.cumsum()
    in_any_order = np.add.reduceat(words, ends - counts)
    shortened = hashes(name[:3] for name in several) - words[ends - 1]
    return np.append(in_any_order, shortened), np.tile(np.array(holders, int), 2)


def hashes(texts: Iterable[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, texts), np.int64)


def slips(names: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Hashes of each name, whole and with any one letter left out, and the index of the name that each is of.

    A hash adds up the letters, each times a weight for its position, so running totals give them all at once.
    """
    lengths = np.array(list(map(len, names)), int)
    starts, holders = lengths.cumsum() - lengths, np.repeat(np.arange(len(names)), lengths)
    letters = np.frombuffer("".join(names).encode("utf-32-le"), np.int32)
    positions = np.arange(len(letters)) - starts[holders]
    weights = np.random.default_rng(0).integers(2**63, size=lengths.max(initial=0) + 1)
    in_place, moved_up = (np.append(0, (letters * weights[positions + shift]).cumsum()) for shift in (1, 0))
    whole = in_place[starts + lengths] - in_place[starts]
    less_one = (in_place[:-1] - in_place[starts][holders]) + (moved_up[starts + lengths][holders] - moved_up[1:])
    # Leaving out either of a double letter is the same slip.
    wanted = (lengths[holders] > 3) & ((positions == 0) | (letters != np.roll(letters, 1)))
    return np.append(whole, less_one[wanted]), np.append(np.arange(len(names)), holders[wanted])


def likeness(one: str, other: str) -> int:
    numbers = NUMBERS.findall(one), NUMBERS.findall(other)
    if all(numbers) and numbers[0] != numbers[1]:  # “Table 1” and “Table 2” differ on purpose.
        return 0
    return round(max(fuzz.ratio(one, other), fuzz.token_sort_ratio(one, other)))


def likely_duplicates(plain_names: Mapping[int, str]) -> list[Pair]:
    """Likeliest first, then the latest added. Only names that share a key are compared, so the work is linear."""
    spaced = {pk: " ".join(WORDS.findall(name) or name.split()) for pk, name in plain_names.items()}
    pairs = (Pair(min(ids), max(ids), likeness(spaced[ids[0]], spaced[ids[1]])) for ids in set(candidates(spaced)))
    likely = [pair for pair in pairs if pair.likeness >= LEAST_LIKENESS]
    return sorted(likely, key=lambda pair: (-pair.likeness, -pair.other, pair.one))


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
    for some in batches(wanted, AT_A_TIME):
        for scores in process.cdist(some, known, scorer=fuzz.ratio, score_cutoff=LEAST_NEARNESS, dtype=np.uint8):
            indexes = np.flatnonzero(scores)
            close.append(indexes[np.argsort(scores[indexes])[-10:]].tolist())
    return close
