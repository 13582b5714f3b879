"""What a change did to some records, as rows of before and after."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.text import capfirst
from pydantic_core import from_json

from laurels.desk.history.facts import Describer, entrants_of, kind_name
from leagues.history.log import Step
from leagues.models import League
from leagues.services.editing import as_json

# Where a page has several records, each shows only this many rows.
MOST_ROWS = 14


class Difference(NamedTuple):
    step: Step
    kind: str
    title: str
    rows: list[tuple[str, str, str]]
    more: int


def differences(league: League, steps: Sequence[Step]) -> list[Difference]:
    is_alone = len(steps) == 1
    shortened = [(step, 0) if is_alone or step.kind != "event" else abridged(step) for step in steps]
    describer, found = Describer(league, (step for step, _left_out in shortened)), []
    for step, left_out in shortened:
        before, after = (describer.facts(step.kind, state) for state in (step.before, step.after))
        every = [(label, before.get(label, ""), after.get(label, "")) for label in before | after]
        rows = [row for row in every if row[1] != row[2]]
        shown = rows if is_alone else rows[:MOST_ROWS]
        kind = capfirst(kind_name(step.kind))
        found.append(Difference(step, kind, describer.title(step), shown, len(rows) - len(shown) + left_out))
    return found


def abridged(step: Step) -> tuple[Step, int]:
    """An event with only the first few of its changed placings, which may be 5,000, and how many that leaves out."""
    states = [from_json(logged or "{}") for logged in (step.logged_before, step.logged_after)]
    before, after = ({placing["player_id"]: placing for placing in entrants_of(state)} for state in states)
    changed = [player for player in before | after if before.get(player) != after.get(player)]
    logged = (
        as_json(state | {"placings": [placings[each] for each in changed[:MOST_ROWS] if each in placings]})
        if state
        else ""
        for state, placings in zip(states, (before, after), strict=True)
    )
    return Step(step.kind, step.pk, *logged), len(changed[MOST_ROWS:])
