"""What a preview was based on. Its confirmation carries this, and saves nothing unless it all still holds.

One function builds the basis. The preview hands out `str(basis)`; the write builds it again, inside its own
transaction, and calls `basis.require(carried)`. Only what the outcome depends on goes in, so that other work in a
busy league never holds a confirmation up.
"""

from collections.abc import Iterable
from decimal import Decimal
from hashlib import blake2b
from typing import NamedTuple

from django.db import models
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from leagues import text
from leagues.errors import Stale

MOST_CHARACTERS = 200


class Fact(NamedTuple):
    label: str
    digest: str
    words: str


FACTS = TypeAdapter(dict[str, Fact])


class Outdated(Stale):
    """The preview no longer holds. `differences` has a sentence for each thing that has changed."""

    def __init__(self, differences: list[str]) -> None:
        self.differences = differences
        super().__init__(_("Nothing is saved, because this is no longer what you were shown."), *differences)


class Basis:
    def __init__(self) -> None:
        self.facts: dict[str, Fact] = {}

    def add(self, key: str, label: object, value: object, words: object = "") -> "Basis":
        """Only `value` is compared, as JSON, so it must come in a fixed order. `words` shows it to a person."""
        digest = blake2b(to_json(value), digest_size=12).hexdigest()
        self.facts[key] = Fact(capfirst(str(label)), digest, Truncator(str(words)).chars(MOST_CHARACTERS))
        return self

    def add_fields(self, record: models.Model, names: Iterable[str], key: str = "", of: str = "") -> "Basis":
        """`key` and `of` tell this record's facts from another's, to the comparison and to a person."""
        for name in names:
            label = getattr(record._meta.get_field(name), "verbose_name", name)
            words = field_words(record, name, getattr(record, name))
            self.add(key + name, f"{of}, {label}" if of else label, words, words)
        return self

    def __str__(self) -> str:
        """For a hidden field, a job's arguments or a column."""
        return to_json(self.facts).decode()

    def differences(self, carried: str | None) -> list[str]:
        """Of the facts that matter now, those that were otherwise in the preview, or not in it.

        None is for a change that nobody previewed.
        """
        if carried is None:
            return []
        try:
            previewed = FACTS.validate_json(carried)
        except ValidationError:
            return [_("The preview could not be read.")]
        pairs = ((previewed.get(key), fact) for key, fact in self.facts.items())
        return [difference(old, new) for old, new in pairs if old is None or old.digest != new.digest]

    def require(self, carried: str | None) -> None:
        if differences := self.differences(carried):
            raise Outdated(differences)


def difference(old: Fact | None, new: Fact) -> str:
    if old and old.words and new.words and old.words != new.words:
        return _("%(what)s: was %(old)s, is now %(new)s.") % {"what": new.label, "old": old.words, "new": new.words}
    return _("%(what)s: changed.") % {"what": new.label}


def field_words(record: models.Model, name: str, value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, Decimal):
        return text.trimmed(value)
    choices = dict(getattr(record._meta.get_field(name), "flatchoices", ()))
    return _("(blank)") if value in (None, "") else str(choices.get(value, value))
