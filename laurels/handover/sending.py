"""What becomes of a sheet that is confirmed through an event's link: it is published, or it waits for staff."""

import csv
import io
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pydantic_core import to_json

from laurels.importer.basis import Horizon, basis_of
from laurels.importer.pipeline import Import, commit
from laurels.importer.plan import Plan
from laurels.models import EventLink, SentSheet
from leagues import limits
from leagues.errors import Refused
from leagues.files.sheets.rows import is_workbook, workbook_sheets
from leagues.files.sheets.source import whole
from leagues.models import League
from leagues.progress import Progress
from leagues.services.editing import Edit

MOST_BYTES, MOST_UNPACKED = 2 * limits.MB, 20 * limits.MB
MOST_WAITING = 20  # From one link.


def waiting_sheets(league: League) -> QuerySet[SentSheet]:
    """Oldest first. Those of a deleted event are out of sight, until an undo brings it back."""
    return league.sent_sheets.select_related("event").defer("text", "options").order_by("id")


def send(link: EventLink, file: Import, edit: Edit, seen: Plan, progress: Progress) -> None:
    """`seen` is the sender's view, in which hidden names are new. So it is never the plan that is saved."""
    if not seen.saved(seen.outcomes):
        return
    if not edit.league.approves_links and file.confines:
        in_full = replace(file, confines=replace(file.confines, is_outsider=False))
        plan = in_full.plan(edit.league, in_full.contents())
        if is_the_same(plan, seen):
            commit(edit, plan, progress)
            drop_replaced(link, seen)
            return
    hold(link, file, seen)


def is_the_same(plan: Plan, seen: Plan) -> bool:
    """Where something hidden makes a difference, only staff can say what is right."""
    if not plan.is_complete or plan.findings.is_blocked:
        return False
    ids, seen_ids = ([each.players.ids, each.boards.ids, each.factions.ids] for each in (plan, seen))
    now = Horizon.now()
    return ids == seen_ids and not basis_of(plan, now).differences(str(basis_of(seen, now)))


def drop_replaced(link: EventLink, seen: Plan) -> None:
    """An event has one set of placings, so the latest stand in for any that wait."""
    if seen.events:
        link.sent_sheets.filter(placings__gt=0).delete()


def hold(link: EventLink, file: Import, seen: Plan) -> None:
    drop_replaced(link, seen)
    text = as_text(file, seen)
    link.sent_sheets.filter(text=text).delete()
    if link.sent_sheets.count() >= MOST_WAITING:
        raise Refused(
            _("%(most)s sheets from this link are waiting already. Withdraw one first.") % {"most": MOST_WAITING}
        )
    options = replace(file.options, encoding="utf-8")
    link.sent_sheets.create(
        league=link.league,
        event_id=link.event_id,
        sender=link.note,
        text=text,
        options=to_json(options).decode(),
        placings=sum(len(each.source.entry.placings) for each in seen.events),
        games=len(seen.games),
    )


def as_text(file: Import, seen: Plan) -> str:
    """Of a workbook, only the sheet that was read, with each row on the line that has its number."""
    if not is_workbook(data := whole(file.data)):
        return data.decode(seen.contents.encoding).removeprefix("\ufeff").replace("\0", "")
    sheets = workbook_sheets(data, file.most_unpacked, seen.findings)
    chosen = next((each.answer for each in seen.findings.questions if each.key == "sheet"), sheets[0].name)
    written, last = io.StringIO(), 0
    writer = csv.writer(written, quoting=csv.QUOTE_ALL)
    for line, row in next(sheet for sheet in sheets if sheet.name == chosen).rows():
        written.write("\n" * (line - last - 1))
        writer.writerow(" ".join(cell.replace("\0", "").splitlines()) for cell in row)
        last = line
    return written.getvalue()
