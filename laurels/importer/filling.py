"""Lengths and locations for games that have none. They overwrite nothing, so they are no change to ask about."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from laurels.importer.games import GameOutcome
from laurels.importer.outcomes import differences
from leagues.files.packing import in_turn
from leagues.history import log
from leagues.models import Action
from leagues.results.entries import GameEntry

DETAILS = ("minutes", "location")


def fill_details(known: Sequence[GameOutcome], may_fill: Callable[[GameOutcome], bool]) -> dict[int, GameEntry]:
    """Returns the stored games that gain some. Their rows no longer differ from what the league has."""
    gaining = {each.pk: each for each in in_turn(known) if only_adds_details(each)}
    edits = log.items_about("game", gaining).filter(change__action=Action.EDIT).exclude(before="") if gaining else None
    # What someone has taken out on the site comes back only if they say so.
    for pk, before in edits.values_list("object_id", "before") if edits is not None else ():
        if pk in gaining and any(getattr(log.read("game", before), name) for name in added_by(gaining[pk])):
            del gaining[pk]
    filled = {}
    for pk, outcome in gaining.items():
        entry, before = outcome.source.entry, outcome.before
        if may_fill(outcome):
            filled[pk] = replace(before, minutes=entry.minutes, location=entry.location)
        entry.minutes, entry.location = before.minutes, before.location
    return filled


def added_by(outcome: GameOutcome) -> list[str]:
    return [name for name in DETAILS if getattr(outcome.source.entry, name) and not getattr(outcome.before, name)]


def only_adds_details(outcome: GameOutcome) -> bool:
    added = added_by(outcome)
    return bool(added) and set(differences(outcome.source.entry, outcome.before)) == set(added)
