"""Finding a person's name in free text, however it was typed: “Ann Lee”, “LEE, ann”, “ann_lee.csv”."""

import re
import unicodedata
from collections.abc import Iterable

from leagues import text

# A letter of a script that puts spaces between words. In Thai, Chinese or Japanese a name has no edges to look for.
LETTER = r"[^\W\d_\u0e00-\u0eff\u2e80-\U0010ffff]"
APOSTROPHE = re.compile(f"[{text.APOSTROPHES}]")


def spellings(name: str) -> set[tuple[str, ...]]:
    """Each as its words. A name such as “7” or “A” is too like ordinary text to be looked for."""
    if len(name) < 2 or not any(letter.isalpha() for letter in name):
        return set()
    forms = {tuple(form.split()) for form in (text.tidy(name), text.plain(name))}
    if len(slug := text.slug_of(name)) > 1:
        forms.add(tuple(slug.split("-")))
    return {words for form in forms if form for words in (form, (form[-1], *form[:-1]))}


def pattern_of(words: tuple[str, ...]) -> str:
    start, end = edge(words[0][0]), edge(words[-1][-1])
    spelt = APOSTROPHE.sub(APOSTROPHE.pattern, r"[\W_]*".join(map(re.escape, words)))
    return (f"(?<!{start})" if start else "") + spelt + (f"(?!{end})" if end else "")


def edge(character: str) -> str:
    """What cannot stand beside this first or last character without making it part of something longer."""
    return next((kind for kind in (LETTER, r"\d") if re.match(kind, character)), "")


class Mentions:
    def __init__(self, names: Iterable[str], other_names: Iterable[str] = ()) -> None:
        """Longer names that belong to others are spared: hiding “Jo” leaves “Jo Smith” alone."""
        own = {words for name in names for words in spellings(name)}
        self.clues = {max(re.findall(r"\w*", caseless(" ".join(words))), key=len) for words in own}
        self.own = self.any = re.compile(alternatives(own), re.IGNORECASE)
        longer = {words for name in other_names if self.found_in(name) for words in spellings(name)}
        self.any = re.compile(alternatives(own | longer), re.IGNORECASE)

    def may_be_in(self, passage: str) -> bool:
        """Quick, and never wrongly no, even of JSON."""
        folded = caseless(passage)
        return any(clue in folded for clue in self.clues)

    def found_in(self, passage: str) -> bool:
        return self.replaced(passage, "") != passage

    def replaced(self, passage: str, substitute: str) -> str:
        if not self.may_be_in(passage):
            return passage
        composed = unicodedata.normalize("NFC", passage)
        hidden = self.any.sub(lambda found: substitute if self.own.fullmatch(found[0]) else found[0], composed)
        return passage if hidden == composed else hidden


def caseless(passage: str) -> str:
    return unicodedata.normalize("NFC", passage).replace("İ", "i").replace("ı", "i").replace("ʼ", "'").casefold()


def alternatives(forms: Iterable[tuple[str, ...]]) -> str:
    """Longest first, so that the whole of a name is matched."""
    return "|".join(map(pattern_of, sorted(forms, key=lambda words: (-len("".join(words)), words))))
