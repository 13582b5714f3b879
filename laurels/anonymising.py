"""Anonymising a player everywhere that the site keeps words."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from laurels.models import Job, Report
from leagues.history.anonymising import anonymise
from leagues.history.anonymising.erasure import Erasure
from leagues.models import Action, League, Player
from leagues.names.changing import current, require_named
from leagues.services.editing import Actor, editing


def forget(league: League, actor: Actor, player: Player, check: Callable[[Player], None] | None = None) -> str:
    """Returns what the player is called now. `check` sees them as they stand, and may refuse."""
    with editing(league, actor, Action.ANONYMISE) as edit:
        if check:
            check(require_named(current(edit, player)))
        erasure = anonymise(edit, player)
        erase_from_reports(erasure)
        erase_from_jobs(erasure)
        erase_from_labels(erasure, league.invitations.all(), "note")
        erase_from_labels(erasure, league.tokens.all(), "name")
        # A workbook cannot be searched or edited here, and whoever was importing it still has the file.
        league.uploads.all().delete()
    return erasure.stand_in


def erase_from_reports(erasure: Erasure) -> None:
    for report in erasure.league.reports.all():
        stored = (report.message, report.sender, report.new_names)
        new_names = report.new_names and report.new_names | {
            "players": [erasure.name(name) for name in report.new_names["players"]]
        }
        erased = (erasure.passage(report.message), erasure.name(report.sender), new_names)
        if erased != stored:
            Report.objects.filter(pk=report.pk).update(message=erased[0], sender=erased[1], new_names=erased[2])


def erase_from_labels(erasure: Erasure, records: QuerySet[Any], field: str) -> None:
    longest = records.model._meta.get_field(field).max_length
    for pk, label in records.values_list("pk", field):
        if (erased := erasure.name(label)) != label:
            records.filter(pk=pk).update(**{field: erased[:longest]})


def erase_from_jobs(erasure: Erasure) -> None:
    """What a job answered may name anyone."""
    for job in erasure.league.jobs.all():
        erased = {
            "arguments": erased_arguments(erasure, job.arguments),
            "result": without_name(erasure, job.result),
            "error": erasure.passage(job.error),
        }
        if changed := {name: value for name, value in erased.items() if value != getattr(job, name)}:
            Job.objects.filter(pk=job.pk).update(**changed)


def erased_arguments(erasure: Erasure, arguments: dict[str, Any]) -> dict[str, Any]:
    """They are ids, but for a form's text and a preview's. A preview that named the player no longer holds."""
    erased = dict(arguments)
    for name, value in arguments.items():
        if name in ("typed", "outdated"):
            erased[name] = without_name(erasure, value)
        elif name == "basis" and value and erasure.may_be_in(value):
            erased[name] = ""
        elif name in ("back", "onward"):
            erased[name] = value.partition("?")[0]
        elif name == "ids":
            erased[name] = erased_arguments(erasure, value)
    return erased


def without_name(erasure: Erasure, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_name(erasure, each) for key, each in value.items()}
    if isinstance(value, list):
        return [without_name(erasure, each) for each in value]
    return erasure.passage(value) if isinstance(value, str) else value
