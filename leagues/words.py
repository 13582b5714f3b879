"""A league's own words for a game, a board and a faction: a club has plays of games, and a circuit has armies.

A message that is translated with these functions takes the words of the league whose page is being made. That happens
before any value is put into it, so no name is ever reworded. A translation keeps its translator's words.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import NamedTuple

from django.utils import translation
from django.utils.functional import lazy

# Not in a placeholder, an option, a file's name, “Board Game Arena” or “game server”.
USUAL_WORD = re.compile(
    r"(?<![-/\w])(?<!%\()(?:(?P<article>[Aa]) )?(?P<word>[Gg]ame|[Bb]oard|[Ff]action)(?P<plural>s?)\b"
    r"(?!\.\w| Game Arena| Arena| server)"
)
IRREGULAR_PLURALS = {"army": "armies", "match": "matches"}


class Words(NamedTuple):
    game: str = "game"
    board: str = "board"
    faction: str = "faction"


USUAL = Words()
in_use: ContextVar[Words] = ContextVar("words", default=USUAL)
# Asking Django for the language costs more than most of what is done with it, so a page asks once.
page_language: ContextVar[str | None] = ContextVar("page_language", default=None)


@contextmanager
def using(words: Words) -> Iterator[None]:
    outer = in_use.set(words)
    try:
        yield
    finally:
        in_use.reset(outer)


@contextmanager
def one_language() -> Iterator[None]:
    """Around the making of a page, during which no other language may be activated."""
    outer = page_language.set(language())
    try:
        yield
    finally:
        page_language.reset(outer)


def language() -> str | None:
    return page_language.get() or translation.get_language()


@lru_cache(maxsize=4096)
def reworded(message: str, words: Words) -> str:
    def own(found: re.Match[str]) -> str:
        word: str = getattr(words, found["word"].lower())
        article = f"{found['article']}{'n' * (word[0] in 'aeiou')} " if found["article"] else ""
        word = IRREGULAR_PLURALS.get(word, f"{word}s") if found["plural"] else word
        return article + (word.capitalize() if found["word"].istitle() else word)

    return USUAL_WORD.sub(own, message)


def worded(message: object) -> str:
    """For a label that is already translated, and holds nothing that a user typed."""
    words = in_use.get()
    is_reworded = words != USUAL and (language() or "en").startswith("en")
    return reworded(str(message), words) if is_reworded else str(message)


def gettext(message: str) -> str:
    return translated(language(), in_use.get(), message)


@lru_cache(maxsize=4096)
def translated(language: str | None, words: Words, message: str) -> str:
    """Kept, since Django looks through every app's catalogue for a message that none of them has."""
    return worded(translation.gettext(message))


def ngettext(singular: str, plural: str, number: int) -> str:
    return counted(language(), in_use.get(), singular, plural, number)


@lru_cache(maxsize=4096)
def counted(language: str | None, words: Words, singular: str, plural: str, number: int) -> str:
    return worded(translation.ngettext(singular, plural, number))


gettext_lazy = lazy(gettext, str)
