"""A logged record in words: names for ids, and only what somebody would want to read."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Field, Model
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from laurels.desk.results.lines import finishers
from laurels.web.wording import place
from leagues import text
from leagues.history.log import MODELS, RESULTS, Step, names_of
from leagues.models import League, Membership, Status

# The ids that a record can hold.
REFERENCES = ("player", "board", "faction", "event", "user")
UNSHOWN = ("id", "league", "uid", "import_key", "entered_by", "has_time", "places_from")
DESCRIBED: dict[str, type[Model]] = {**MODELS, "membership": Membership}
ENTRY: TypeAdapter[Any] = TypeAdapter(Any)  # Many times as fast as `asdict`, which copies every value.
State = dict[str, Any]


def as_state(logged: Any) -> State:
    return {} if logged is None else logged if isinstance(logged, dict) else ENTRY.dump_python(logged)


def entrants_of(state: State) -> list[State]:
    return sorted(state.get("seats") or state.get("placings") or [], key=lambda each: each["place"] or float("inf"))


def kind_name(kind: str, count: int = 1) -> str:
    if kind not in DESCRIBED:
        return kind
    options = DESCRIBED[kind]._meta
    return (
        _("aliases")
        if kind == "alias" and count != 1
        else str(options.verbose_name if count == 1 else options.verbose_name_plural)
    )


class Describer:
    """Looks up every name that some steps need, at once."""

    def __init__(self, league: League, steps: Iterable[Step]) -> None:
        self.league = league
        wanted = defaultdict(set)
        for state in (as_state(each) for step in steps for each in (step.before, step.after)):
            for record in (state, *entrants_of(state)):
                for kind in REFERENCES:
                    wanted[kind].add(record.get(f"{kind}_id"))
        self.names = {kind: look_up(kind, ids - {None}) for kind, ids in wanted.items() if ids - {None}}

    def name(self, kind: str, state: State) -> str:
        pk = state.get(f"{kind}_id")
        return self.names[kind].get(pk, _("a deleted account")) if pk else ""

    def title(self, step: Step) -> str:
        state = as_state(step.after or step.before)
        if step.kind == "game":
            name = self.drafted if state.get("is_draft") else self.entrant
            return finishers([(seat["place"], name(seat)) for seat in entrants_of(state)])
        return str(state.get("name") or self.name("user", state) or self.name("player", state))

    def entrant(self, entrant: State) -> str:
        return self.name("player", entrant) or _("%(name)s (guest)") % {"name": entrant["guest_name"] or "?"}

    def drafted(self, seat: State) -> str:
        """In a submitted game, a name that the league does not know yet is held as a guest's."""
        return str(seat["guest_name"] or self.entrant(seat))

    def facts(self, kind: str, logged: Any) -> dict[str, str]:
        """By label. Whatever is blank is left out."""
        state = as_state(logged)
        fields = DESCRIBED[kind]._meta.fields if kind in DESCRIBED else []
        found = {
            capfirst(str(field.verbose_name)): self.value(field, state)
            for field in fields
            if field.attname in state and is_shown(kind, field, state[field.attname])
        }
        seen: Counter[str] = Counter()
        for entrant in entrants_of(state):
            seen[name := self.entrant(entrant)] += 1
            # The space keeps a player called “Note” apart from the note.
            found[f"{name} ({seen[name]})" if seen[name] > 1 else f"{name} "] = ", ".join(self.showing(entrant))
        return found

    def value(self, field: "Field[Any, Any]", state: State) -> str:
        value = state[field.attname]
        if field.name in REFERENCES:
            return self.name(field.name, state)
        if isinstance(value, dt.datetime):
            local = value.astimezone(self.league.zone)
            return date_format(local, "j M Y, H:i" if state.get("has_time", True) else "j M Y")
        if isinstance(value, dt.date):
            return date_format(value)
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return figure(value) if isinstance(value, Decimal) else str(dict(field.flatchoices).get(value, value))

    def showing(self, entrant: State) -> Iterator[str]:
        yield place(entrant["place"]) if entrant["place"] else _("no place")
        if entrant.get("status", Status.FINISHED) != Status.FINISHED:
            yield Status(entrant["status"]).label.lower()
        yield from filter(None, [self.name("faction", entrant), entrant.get("award", "")])
        phrases = {
            "score": _("score %s"),
            "season_points": _("%s season points"),
            "team": _("team %s"),
            "turns_submitted": _("%s turns submitted"),
        }
        yield from (
            phrase % figure(entrant[name]) for name, phrase in phrases.items() if entrant.get(name) not in (None, "")
        )


def is_shown(kind: str, field: "Field[Any, Any]", value: Any) -> bool:
    """A result's usual values go without saying."""
    if value in (None, "") or field.name in UNSHOWN or not (field.editable or field.name == "closed_at"):
        return False
    return kind not in RESULTS or not field.has_default() or value != field.default


def figure(value: Any) -> str:
    return text.trimmed(Decimal(str(value))) if isinstance(value, float | Decimal) else str(value)


def look_up(kind: str, ids: set[Any]) -> dict[int, str]:
    if kind == "user":
        return dict(User.objects.filter(id__among=ids).values_list("id", "username"))
    return names_of(kind, ids)
