"""Names that may be one name spelt twice."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

LEAST_LIKENESS = 75
LEAST_NEARNESS, MOST_OFFERED, AT_A_TIME = 82, 3, 128  # For what a new name may be a misspelling of.
# Within a key, each name meets only this many of those that sort after it.
NEIGHBOURS = 3
WORDS, NUMBERS = re.compile("[a-z0-9]+"), re.compile("[0-9]+")


class Pair(NamedTuple):
    one: int
    other: int
    likeness: int  # Out of 100.


def keys_of(words: list[str]) -> set[str]:
    """Shared by names that differ by one slip of a finger, the order of words, a middle name or a shortened first."""
    joined = "".join(words)
    slips = {joined[:at] + joined[at + 1 :] for at in range(min(len(joined), 40))} if len(joined) > 3 else set()
    return {joined, *slips, " ".join(sorted(words)), f"{words[0][:3]}… {words[-1]}" if len(words) > 1 else joined}


def candidates(names: Mapping[int, list[str]]) -> Iterator[tuple[int, int]]:
    """Keys are told apart by their hashes, which sort quickly. A clash would only add a pair to be compared."""
    ids = sorted(names, key=names.__getitem__)
    hashes = [list(map(hash, keys_of(names[pk]))) for pk in ids]
    keys = np.fromiter(chain.from_iterable(hashes), np.int64)
    order = np.argsort(keys, kind="stable")
    keys, holders = keys[order], np.repeat(np.array(ids, int), np.array(list(map(len, hashes)), int))[order]
    for gap in range(1, NEIGHBOURS + 1):
        shared = np.flatnonzero((keys[:-gap] == keys[gap:]) & (holders[:-gap] != holders[gap:]))
        yield from zip(holders[shared].tolist(), holders[shared + gap].tolist(), strict=True)


def likeness(one: str, other: str) -> int:
    numbers = NUMBERS.findall(one), NUMBERS.findall(other)
    if all(numbers) and numbers[0] != numbers[1]:  # “Table 1” and “Table 2” differ on purpose.
        return 0
    return round(max(fuzz.ratio(one, other), fuzz.token_sort_ratio(one, other)))


def likely_duplicates(plain_names: Mapping[int, str]) -> list[Pair]:
    """Likeliest first, then the latest added. Only names that share a key are compared, so the work is linear."""
    words = {pk: WORDS.findall(name) or [name] for pk, name in plain_names.items()}
    spaced = {pk: " ".join(each) for pk, each in words.items()}
    pairs = (Pair(min(ids), max(ids), likeness(spaced[ids[0]], spaced[ids[1]])) for ids in set(candidates(words)))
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
    for start in range(0, len(wanted), AT_A_TIME):
        some = wanted[start : start + AT_A_TIME]
        for scores in process.cdist(some, known, scorer=fuzz.ratio, score_cutoff=LEAST_NEARNESS, dtype=np.uint8):
            indexes = np.flatnonzero(scores)
            close.append(indexes[np.argsort(scores[indexes])[-10:]].tolist())
    return close
