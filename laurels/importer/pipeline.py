"""The two things that can be done with a file."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from laurels.importer.basis import Horizon, basis_of
from laurels.importer.commit import commit
from laurels.importer.plan import Plan
from laurels.importer.report import Report, report_of
from leagues import limits, text
from leagues.db import snapshot
from leagues.errors import Stale
from leagues.files.contents import Contents
from leagues.files.findings import Options
from leagues.files.reading import read
from leagues.models import Action, League
from leagues.progress import Progress, collector_paused, quietly
from leagues.services.editing import Actor, editing


@contextmanager
def unwatched(stage: str, unit: str) -> Iterator[Progress]:
    yield quietly


@dataclass
class Import:
    league: League
    actor: Actor
    data: bytes
    options: Options
    name: str = ""
    most_unpacked: int = limits.UNPACKED
    stage: Callable[[str, str], AbstractContextManager[Progress]] = unwatched

    def contents(self) -> Contents:
        with self.stage(_("Reading"), _("lines")) as progress:
            return read(self.data, self.league, self.options, progress, self.most_unpacked)

    def plan(self, league: League, contents: Contents) -> Plan:
        with self.stage(_("Checking"), _("games")) as progress:
            return Plan(league, self.actor, contents, zlib.crc32(self.data), progress)

    def preview(self) -> Report:
        with collector_paused():
            contents = self.contents()
            with snapshot():
                plan = self.plan(self.league, contents)
                return with_basis(report_of(plan), plan)

    def run(
        self,
        objections: Callable[[Plan, Report], list[str]] = lambda plan, report: [],
        finish: Callable[[Report, int | None], None] = lambda report, change: None,
    ) -> Report:
        """Saves nothing if the report is blocked or outdated, and is then a new preview.

        Both hooks run in the transaction; `finish` gets the change's id.
        """
        with collector_paused():
            contents = self.contents()
            # Planned only now that it is this import's turn, so that two of the same file never both add it.
            with editing(self.league, self.actor, Action.IMPORT, text.tidy(self.name)[: limits.NAME_LENGTH]) as edit:
                plan = self.plan(edit.league, contents)
                report = report_of(plan)
                if edit.league.time_zone != self.league.time_zone:  # In which the file's dates were read.
                    raise Stale(_("The league's time zone changed while the file was being read. Try again."))
                report.outdated = objections(plan, report) if plan.is_complete else []
                if report.is_blocked or report.outdated:
                    with_basis(report, plan)
                    transaction.set_rollback(True)
                else:
                    with self.stage(_("Saving"), _("games")) as progress:
                        commit(edit, plan, progress)
                    finish(report, edit.change.pk)
        return report


def with_basis(report: Report, plan: Plan) -> Report:
    if plan.is_complete:
        report.horizon = Horizon.now()
        report.basis = str(basis_of(plan, report.horizon))
    return report
