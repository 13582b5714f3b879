"""Settings as NAME=VALUE, for `configure`. The Settings form says which there are, and checks them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches

from django import forms
from django.utils.translation import gettext as _

from laurels.configuring.consequences import consequences
from laurels.configuring.form import SWITCHES, SettingsForm, table_settings
from laurels.web.forms import Values
from leagues import text
from leagues.errors import Refused
from leagues.models import League
from leagues.services.editing import Edit
from leagues.services.league import change_settings
from ratings.systems import SYSTEMS, shown_by

TABLES = "tables"
IN_TABLES = [*SWITCHES, "main_table"]
FLAGS = dict.fromkeys(["yes", "true", "on", "1"], True) | dict.fromkeys(["no", "false", "off", "0"], False)
MOST_CHOICES_LISTED = 20


def lines_of(league: League) -> Iterator[str]:
    """Each can be given back as it is."""
    yield f"{TABLES}={','.join(system.name for system in shown_by(league))}"
    for field in SettingsForm(league):
        if field.name not in IN_TABLES:
            yield f"{field.name}={written(field.initial)}"


def written(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    words = "" if value is None else text.trimmed(value) if isinstance(value, Decimal) else str(value)
    fits_a_line = len(f"{words}.".splitlines()) == 1 and not words.startswith('"')
    return words if fits_a_line else json.dumps(words)


def unquoted(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(value))
    return value


def pairs_in(arguments: Sequence[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for argument in arguments:
        name, sign, value = argument.partition("=")
        name, value = name.strip(), unquoted(value.strip())
        if not sign:
            raise Refused(_("“%(given)s” has no =. Write a setting as NAME=VALUE.") % {"given": argument})
        if name in pairs:
            raise Refused(_("%(name)s is given twice.") % {"name": name})
        if value.encode(errors="replace").decode() != value:
            raise Refused(_("%(name)s: this is not Unicode text.") % {"name": name})
        pairs[name] = value
    return pairs


def configure(edit: Edit, pairs: Mapping[str, str]) -> list[str]:
    """All of them or none. Returns sentences that say what was done."""
    stored = SettingsForm(edit.league)
    typed: Values = {name: value_for(stored, name, value) for name, value in pairs.items() if name != TABLES}
    if TABLES in pairs:
        if clash := typed.keys() & IN_TABLES:
            raise Refused(_("Give tables or %(name)s, but not both.") % {"name": min(clash)})
        typed |= tables_in(edit.league, pairs[TABLES])
    form = SettingsForm(edit.league, {**stored.initial, **typed})
    if not form.is_valid():
        raise Refused(*faults_of(form))
    if not (changes := form.changes()):
        return [_("Nothing needed changing.")]
    notes = consequences(edit.league, changes)
    change_settings(edit, **changes)
    return [
        _("Changed %s.") % ", ".join(dict.fromkeys(TABLES if name in IN_TABLES else name for name in changes)),
        *notes,
    ]


def value_for(form: SettingsForm, name: str, value: str) -> str | bool:
    if name not in form.fields:
        near = get_close_matches(name, [TABLES, *form.fields], 1)
        advice = _("Did you mean %s?") % near[0] if near else _("With no NAME=VALUE, configure lists them all.")
        raise Refused(_("There is no setting “%(name)s”. %(advice)s") % {"name": name, "advice": advice})
    if not isinstance(form.fields[name], forms.BooleanField):
        return value
    if value.lower() not in FLAGS:
        raise Refused(_("%(name)s: “%(value)s” is neither yes nor no.") % {"name": name, "value": value})
    return FLAGS[value.lower()]


def tables_in(league: League, listed: str) -> Values:
    names = list(dict.fromkeys(listed.replace(",", " ").split()))
    if "clubs" in names[1:] and "season" in names:  # It comes with the season's table anyway.
        names.remove("clubs")
    if "clubs" in names:
        raise Refused(_("tables: the clubs table comes with season, and cannot be the main one."))
    if unknown := [name for name in names if name not in SYSTEMS]:
        message = _("tables: there is no table “%(name)s”. Tables: %(known)s.")
        raise Refused(message % {"name": unknown[0], "known": ", ".join(SYSTEMS)})
    if names == [system.name for system in shown_by(league)]:  # Given back, so a league with no main table gains none.
        return {}
    if not names:
        raise Refused(_("tables: name at least one of %(known)s.") % {"known": ", ".join(SYSTEMS)})
    return table_settings(names)


def faults_of(form: SettingsForm) -> Iterator[str]:
    for name, errors in form.errors.items():
        choices = [str(value) for value, _label in getattr(form.fields.get(name), "choices", ()) if value]
        is_listed = form.has_error(name, "invalid_choice") and len(choices) <= MOST_CHOICES_LISTED
        offer = [_("Choices: %s.") % ", ".join(choices)] * is_listed
        yield " ".join([*[f"{name}:"] * (name in form.fields), *map(str, errors), *offer])
