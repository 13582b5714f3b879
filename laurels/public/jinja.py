"""The public pages are Jinja templates, which render a table several times faster than Django's."""

from collections.abc import Iterable, MutableMapping
from functools import cache, lru_cache
from typing import Any

from django.templatetags.static import static
from django.utils import translation
from jinja2 import Environment
from markupsafe import Markup, escape, soft_str

from laurels.public.namesakes import namesakes
from laurels.web import wording
from laurels.web.colours import shades_of
from laurels.web.links import here, in_full, url
from leagues import words
from ratings.formulas.numbers import two_places


@lru_cache(maxsize=4096)
def translated(language: str | None, own: words.Words, message: str, context: str = "") -> Markup:
    return Markup(translation.pgettext(context, message) if context else words.gettext(message))


def gettext(message: str, **values: object) -> Markup:
    """As Jinja's own `_`, which escapes the values, but without looking through the catalogues each time."""
    text = translated(words.language(), words.in_use.get(), message)
    return text % values if "%" in text else text


def pgettext(context: str, message: str) -> Markup:
    return translated(words.language(), words.USUAL, message, context)


def as_options(options: Iterable[tuple[object, object]], chosen: object) -> Markup:
    """Written here because a page's menus can have hundreds, and the same ones come again."""
    picked = str(chosen)
    return Markup("".join([option(str(value), soft_str(text), str(value) == picked) for value, text in options]))


@lru_cache(maxsize=4096, typed=True)
def option(value: str, text: str, is_chosen: bool) -> str:
    return f'<option value="{escape(value)}"{" selected" * is_chosen}>{escape(text)}</option>'


class SettledEnvironment(Environment):
    """Its globals are all set before a template is loaded. Jinja copies them for every import, slowly from a chain."""

    def make_globals(self, own: MutableMapping[str, object] | None) -> MutableMapping[str, object]:
        return {**self.globals, **(own or {})}


def environment(**options: Any) -> Environment:  # Whatever Django hands on to Jinja.
    jinja = SettledEnvironment(extensions=["jinja2.ext.i18n"], trim_blocks=True, lstrip_blocks=True, **options)
    jinja.install_gettext_callables(words.gettext, words.ngettext, newstyle=True)  # type: ignore[attr-defined]
    jinja.policies["ext.i18n.trimmed"] = True
    jinja.globals.update(_=gettext, pgettext=pgettext, language=words.language)
    jinja.globals.update(url=url, here=here, in_full=in_full, static=cache(static), shades_of=cache(shades_of))
    filters = (wording.day, wording.place, wording.whole, wording.signed, wording.figure, wording.medal)
    others = (wording.tie_break, two_places, namesakes, as_options)
    jinja.filters.update({each.__name__: each for each in (*filters, *others)})
    return jinja
