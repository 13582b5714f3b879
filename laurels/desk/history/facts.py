"""Logged records in words, before and after: names for ids, and only what somebody would want to read."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Field, ForeignKey
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import TypeAdapter
from pydantic_core import from_json

from laurels.desk.results.lines import finishers
from laurels.web.wording import place
from leagues import text
from leagues.history.kinds import KINDS, RESULTS
from leagues.history.log import Step, names_of
from leagues.models import League, Status
from leagues.models.history import State
from leagues.services.editing import as_json

ENTRY: TypeAdapter[object] = TypeAdapter(object)  # Many times as fast as `asdict`, which copies every value.
# Where a page has several records, each shows only this many rows.
MOST_ROWS = 14


def as_state(logged: object) -> State:
    return {} if logged is None else logged if isinstance(logged, dict) else ENTRY.dump_python(logged)


def entrants_of(state: State) -> list[State]:
    return sorted(state.get("seats") or state.get("placings") or [], key=lambda each: each["place"] or float("inf"))


def kind_name(kind: str, count: int = 1) -> str:
    return KINDS[kind].called(count) if kind in KINDS else kind


@cache
def shown_fields(kind: str) -> list["Field[object, object]"]:
    """A later release may have logged a kind that this one lacks."""
    if kind not in KINDS:
        return []
    unshown = ("id", "league", *KINDS[kind].unshown)
    fields = (field for field in KINDS[kind].model._meta.fields if field.attname in KINDS[kind].logged)
    return [field for field in fields if field.name not in unshown and (field.editable or field.name == "closed_at")]


@cache
def shown_keys(kind: str) -> dict[str, str]:
    """For each id that the kind shows, the kind of record that it stands for."""
    keys = (field for field in shown_fields(kind) if isinstance(field, ForeignKey))
    return {key.attname: str(key.related_model._meta.model_name) for key in keys}


class Describer:
    """Looks up every name that some steps need, at once."""

    def __init__(self, league: League, steps: Iterable[Step]) -> None:
        self.league = league
        wanted = defaultdict(set)
        for kind, state in ((step.kind, as_state(each)) for step in steps for each in (step.before, step.after)):
            for part, record in [(kind, state), *((KINDS[kind].part.name, each) for each in entrants_of(state))]:
                for key, target in shown_keys(part).items():
                    if pk := record.get(key):
                        wanted[target].add(pk)
        self.names = {kind: look_up(kind, ids) for kind, ids in wanted.items()}

    def name(self, kind: str, pk: int | None) -> str:
        return self.names[kind].get(pk, _("a deleted account")) if pk else ""

    def referred_to(self, kind: str, state: State, but: str = "") -> list[str]:
        keys = shown_keys(kind).items()
        return [self.name(target, state[key]) for key, target in keys if state.get(key) and key != but]

    def title(self, step: Step) -> str:
        state = as_state(step.after or step.before)
        if step.kind == "game":
            name = self.drafted if state.get("is_draft") else self.entrant
            return finishers([(seat["place"], name(seat)) for seat in entrants_of(state)], state.get("cooperative", ""))
        return str(state.get("name") or ", ".join(self.referred_to(step.kind, state)))

    def entrant(self, entrant: State) -> str:
        guest = {"name": entrant.get("guest_name") or "?"}
        return self.name("player", entrant["player_id"]) or _("%(name)s (guest)") % guest

    def drafted(self, seat: State) -> str:
        """In a submitted game, a name that the league does not know yet is held as a guest's."""
        return str(seat["guest_name"] or self.entrant(seat))

    def facts(self, kind: str, logged: object) -> dict[str, str]:
        """By label. Whatever is blank is left out."""
        state = as_state(logged)
        found = {
            capfirst(str(field.verbose_name)): self.value(kind, field, state)
            for field in shown_fields(kind)
            if field.attname in state and is_shown(kind, field, state[field.attname])
        }
        seen: Counter[str] = Counter()
        for entrant in entrants_of(state):
            seen[name := self.entrant(entrant)] += 1
            # The space keeps a player called “Note” apart from the note.
            label = f"{name} ({seen[name]})" if seen[name] > 1 else f"{name} "
            found[label] = ", ".join(self.showing(KINDS[kind].part.name, entrant))
        return found

    def value(self, kind: str, field: "Field[object, object]", state: State) -> str:
        value = state[field.attname]
        if target := shown_keys(kind).get(field.attname):
            return self.name(target, value)
        if isinstance(value, dt.datetime):
            local = value.astimezone(self.league.zone)
            return date_format(local, "j M Y, H:i" if state.get("has_time", True) else "j M Y")
        if isinstance(value, dt.date):
            return date_format(value)
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return figure(value) if isinstance(value, Decimal) else str(dict(field.flatchoices).get(value, value))

    def showing(self, kind: str, entrant: State) -> Iterator[str]:
        yield place(entrant["place"]) if entrant["place"] else _("no place")
        if entrant.get("status", Status.FINISHED) != Status.FINISHED:
            yield Status(entrant["status"]).label.lower()
        yield from filter(None, [*self.referred_to(kind, entrant, but="player_id"), entrant.get("award", "")])
        phrases = {
            "score": _("score %s"),
            "season_points": _("%s season points"),
            "team": _("team %s"),
            "turns_submitted": _("%s turns submitted"),
        }
        for field in shown_fields(kind):
            is_said = field.is_relation or field.name in ("guest_name", "place", "status", "award")
            if not is_said and (value := entrant.get(field.name)) not in (None, ""):
                yield phrases.get(field.name, f"{field.verbose_name} %s") % figure(value)


def is_shown(kind: str, field: "Field[object, object]", value: object) -> bool:
    """A result's usual values go without saying."""
    return value not in (None, "") and (kind not in RESULTS or not field.has_default() or value != field.default)


def figure(value: object) -> str:
    return text.trimmed(Decimal(str(value))) if isinstance(value, float | Decimal) else str(value)


def look_up(kind: str, ids: set[int]) -> dict[int, str]:
    if kind == "user":
        return dict(User.objects.filter(id__among=ids).values_list("id", "username"))
    return names_of(kind, ids)


class Difference(NamedTuple):
    step: Step
    kind: str
    title: str
    rows: list[tuple[str, str, str]]
    more: int


def differences(league: League, steps: Sequence[Step], placings: slice | None = None) -> list[Difference]:
    """With `placings` the page is about one record, and shows all of it but for an event's other changed placings."""
    shortened = [abridged(step, placings or slice(MOST_ROWS)) if step.kind == "event" else (step, 0) for step in steps]
    describer, found = Describer(league, (step for step, _left_out in shortened)), []
    for step, left_out in shortened:
        before, after = (describer.facts(step.kind, state) for state in (step.before, step.after))
        every = [(label, before.get(label, ""), after.get(label, "")) for label in before | after]
        rows = [row for row in every if row[1] != row[2]]
        shown, more = (rows, 0) if placings else (rows[:MOST_ROWS], len(rows[MOST_ROWS:]) + left_out)
        found.append(Difference(step, capfirst(kind_name(step.kind)), describer.title(step), shown, more))
    return found


def states_of(step: Step) -> list[State]:
    return [from_json(logged or "{}") for logged in (step.logged_before, step.logged_after)]


def changed_placings(states: Sequence[State]) -> list[tuple[State | None, State | None]]:
    """Each before and after."""
    before, after = ({placing["player_id"]: placing for placing in entrants_of(state)} for state in states)
    pairs = ((before.get(player), after.get(player)) for player in before | after)
    return [(old, new) for old, new in pairs if old != new]


def abridged(step: Step, part: slice) -> tuple[Step, int]:
    """An event with only a part of its changed placings, which may be 5,000, and how many that leaves out."""
    states = states_of(step)
    changed = changed_placings(states)
    logged = (
        as_json(state | {"placings": [pair[side] for pair in changed[part] if pair[side]]}) if state else ""
        for side, state in enumerate(states)
    )
    return Step(step.kind, step.pk, *logged), len(changed) - len(changed[part])
