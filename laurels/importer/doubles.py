"""Asking about whatever could make one result count twice."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.importer import events, games
from laurels.importer.outcomes import Outcome
from laurels.importer.sentences import Sentences
from leagues.files.findings import Findings
from leagues.results.entries import EventEntry, GameEntry

MOST_DETAILS = 20
REPLACE, ADD, EACH = "replace", "add", "each"
HINT = "--update | --add"
Speaker: TypeAlias = Callable[[Iterable[GameEntry | EventEntry]], Sentences]


def settle_repeats(comparison: games.Comparison, findings: Findings, speaker: Speaker) -> None:
    """One reference twice for the same players is a match that was replayed or retyped, or else two games."""
    if not (groups := [group for group in comparison.repeats if not all(each.pk for each in group)]):
        return
    rows = [each for group in groups for each in group][:MOST_DETAILS]
    say = speaker(each.source.entry for each in rows).of
    details = [
        _("Line %(line)s, game %(reference)s: %(result)s.")
        % {"line": each.source.line, "reference": each.source.entry.reference, "result": say(each.source.entry)}
        for each in rows
    ]
    question = _("The same players have one game reference more than once. Does the later row replace the earlier?")
    choices = [(REPLACE, _("Replace: only the last counts")), (ADD, _("Add: they are different games"))]
    typed = findings.options.answers.get("copies", "") if findings.options.is_typed else ""
    answer = typed or (REPLACE if all(is_settled(group) for group in groups) else "")
    if findings.ask("repeats", question, HINT, choices, details=details, answer=answer) == REPLACE:
        replaced = {each for group in groups for each in keep_the_last(group, comparison)}
        comparison.outcomes = [each for each in comparison.outcomes if each not in replaced]
        for line in sorted(each.source.line for each in replaced):
            findings.skip(_("replaced by a later row"), line)


def is_settled(group: list[games.GameOutcome]) -> bool:
    """An earlier import of these rows kept only the last."""
    *earlier, last = group
    return not any(each.pk for each in earlier) and bool(last.pk) and "-" in last.before.import_key


def keep_the_last(group: list[games.GameOutcome], comparison: games.Comparison) -> list[games.GameOutcome]:
    """Returns the rows to leave out. The last corrects one that the league has, and no other is deleted."""
    *earlier, last = group
    if not last.pk and (known := [each for each in earlier if each.pk]):
        comparison.pair(last, known[-1].pk)
        last.is_copy, known[-1].pk = True, 0
    return [each for each in earlier if not each.pk]


def settle_copies(
    comparison: games.Comparison | events.Comparison,
    copies: Sequence[tuple[Outcome[Any], int]],
    findings: Findings,
    speaker: Speaker,
) -> None:
    if not copies:
        return
    shown = [(each.source, comparison.stored[pk]) for each, pk in copies[:MOST_DETAILS]]
    say = speaker(result for source, stored in shown for result in (source.entry, stored)).of
    details = [
        _("Line %(line)s: %(row)s. The league has: %(result)s.")
        % {"line": source.line, "row": say(source.entry), "result": say(stored)}
        for source, stored in shown
    ]
    answer = ask_about_copies(len(copies), details, findings)
    for index, (outcome, pk) in enumerate(copies):
        choices = [(REPLACE, _("Replace it")), (ADD, _("Add this one"))]
        own = findings.ask(f"copies:{outcome.source.line}", details[index], HINT, choices) if answer == EACH else answer
        if own == REPLACE:
            comparison.pair(outcome, pk)
            outcome.is_copy = True
    # A row whose number has gone to another is new.
    replaced = {each.pk for each, _pk in copies if each.is_copy}
    for each in (each for each in comparison.outcomes if each.pk in replaced and not each.is_copy):
        each.pk, each.before = 0, None


def ask_about_copies(count: int, details: list[str], findings: Findings) -> str:
    question = ngettext(
        "%(count)s result looks like a corrected copy of one that the league has. Replace it, or add this one?",
        "%(count)s results look like corrected copies of ones that the league has. Replace those, or add these?",
        count,
    )
    choices = [(REPLACE, _("Replace: the file corrects them")), (ADD, _("Add: they are different results"))]
    if 1 < count <= MOST_DETAILS and not findings.options.is_typed:
        choices.append((EACH, _("Some of each: let me choose")))
    return findings.ask("copies", question % {"count": count}, HINT, choices, details=details)
