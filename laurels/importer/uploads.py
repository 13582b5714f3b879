"""A file that waits in the database between its preview and its confirmation, where any process can reach it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, takewhile

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BinaryField, QuerySet
from django.db.models.functions import Substr
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import TypeAdapter
from pydantic_core import to_json

from laurels.handover import sending
from laurels.handover.links import actor_of
from laurels.importer.basis import basis_of
from laurels.importer.confines import Confines
from laurels.importer.pipeline import Import, Stage, unwatched
from laurels.importer.plan import Plan
from laurels.importer.report import Report
from laurels.jobs import tasks
from laurels.models import EventLink, Job, SentSheet, Upload
from leagues import limits, text
from leagues.db import snapshot
from leagues.errors import Stale
from leagues.files.findings import Options
from leagues.files.sheets.rows import unpacked_size
from leagues.files.sheets.source import Scratch, Source
from leagues.models import League
from leagues.progress import Progress
from leagues.services.editing import actor_for

# Anything larger would keep the page waiting, so the worker does it.
MOST_BYTES_AT_ONCE = 300_000
MOST_WAITING = 10
PART = 2 * limits.MB
OPTIONS, REPORT = TypeAdapter(Options), TypeAdapter(Report)


def options_of(upload: Upload) -> Options:
    return OPTIONS.validate_json(upload.options or "{}")


def stored_report(upload: Upload) -> Report | None:
    return REPORT.validate_json(upload.report) if upload.report else None


def receive(
    league: League,
    user: User | None,
    name: str,
    content: bytes,
    options: Options,
    link: EventLink | None = None,
    sent: SentSheet | None = None,
) -> Upload:
    older = league.uploads.filter(user=user, link=link).order_by("-id").values_list("id", flat=True)[MOST_WAITING - 1 :]
    Upload.objects.filter(id__among=list(older)).delete()
    name = text.tidy(name)[: limits.NAME_LENGTH]
    upload = Upload.objects.create(
        league=league, user=user, link=link, sent=sent, name=name, content=content, is_large=is_large(content)
    )
    proceed(upload, options, confirmed=False)
    return upload


def is_large(content: bytes) -> bool:
    return max(len(content), unpacked_size(content)) > MOST_BYTES_AT_ONCE


def rewrite(upload: Upload, content: bytes) -> None:
    upload.is_large = is_large(content)
    waiting(upload.pk).update(content=content, is_large=upload.is_large, job=None)


def proceed(upload: Upload, options: Options, confirmed: bool, basis: str = "") -> None:
    """Preview it again with these options, or import it if the preview with that basis still holds."""
    with transaction.atomic():
        is_waiting = waiting(upload.pk).update(
            user=upload.user, options=to_json(options).decode(), touched_at=timezone.now()
        )
        if is_waiting and upload.is_large:
            arguments = {"upload": upload.pk, "confirmed": confirmed, "basis": basis}
            waiting(upload.pk).update(job=tasks.start(upload.league, upload.user, in_the_worker, **arguments))
    if not upload.is_large:
        work(upload.pk, confirmed, basis)


def waiting(pk: int) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=pk, receipt__isnull=True)


@tasks.registered("import")
def in_the_worker(job: Job) -> None:
    @contextmanager
    def stage(name: str, unit: str) -> Iterator[Progress]:
        tasks.report_progress(job, name, 0, 0)
        yield partial(tasks.report_progress, job, name)

    work(job.arguments["upload"], job.arguments["confirmed"], job.arguments.get("basis", ""), stage=stage)


def work(pk: int, confirmed: bool, basis: str, stage: Stage = unwatched) -> None:
    """Safe to repeat: the receipt is written in the import's own transaction."""
    with snapshot():
        if not (upload := waiting(pk).select_related("league", "user").defer("content").first()):
            return
        file, shown = import_of(upload, stage), stored_report(upload)
    save = partial(sending.send, upload.link, file) if upload.link else None
    report = (
        file.run(partial(objections, pk, shown, basis), partial(finish, upload), save) if confirmed else file.preview()
    )
    report.notes[:0] = newly_ignored(report, shown, file.options)
    waiting(pk).update(report=to_json(report).decode())


def import_of(upload: Upload, stage: Stage) -> Import:
    if upload.link:
        actor = actor_of(upload.link)
    else:
        assert upload.user
        actor = actor_for(upload.user, upload.league)
    file = Import(upload.league, actor, content_of(upload), options_of(upload), upload.name, stage=stage)
    if source := upload.link or upload.sent:
        if not (event := upload.league.events.filter(pk=source.event_id).first()):
            raise Stale(_("That event has been deleted."))
        file.confines, file.most_unpacked = Confines(event, is_outsider=bool(upload.link)), sending.MOST_UNPACKED
        file.name, file.options.as_drafts = _("results sent through a link"), False
    return file


def content_of(upload: Upload) -> Source:
    """A large one goes to disk, a part at a time, since a connection keeps room for the most that it ever carried."""
    if not upload.is_large:
        return bytes(upload.content)
    parts = (Substr("content", start, PART, output_field=BinaryField()) for start in count(1, PART))
    return Scratch(takewhile(bool, (Upload.objects.values_list(part, flat=True).get(pk=upload.pk) for part in parts)))


def objections(pk: int, shown: Report | None, basis: str, plan: Plan, report: Report) -> list[str]:
    """How this differs from what was confirmed. A second confirmation finds the first one's receipt."""
    if not (shown and shown.counts and waiting(pk).exists()):
        return [_("These results have not been previewed yet.")]
    changes = [_("The changes are not those that you last saw, so look at them again.")]
    if not basis:  # An earlier release made the preview.
        return changes * ((shown.counts, shown.changes) != (report.counts, report.changes))
    differences = basis_of(plan, shown.horizon).differences(basis)
    return differences and differences + changes * (shown.changes != report.changes)


def newly_ignored(report: Report, shown: Report | None, options: Options) -> list[str]:
    """A column that was chosen, or was being read, never goes back to Ignore without a word."""
    meant = {header: field for header, field, _cells in shown.columns} if shown else {}
    meant |= {header: field for field, header in options.columns}
    holders = {field: header for header, field, _cells in report.columns}
    replaced = _("“%(header)s” is now ignored, because “%(other)s” is read as %(field)s.")
    unused = _("“%(header)s” is now ignored, because the sheet as it is read has no use for %(field)s.")
    return [
        (replaced if lost in holders else unused)
        % {"header": header, "other": holders.get(lost), "field": lost.replace("_", " ")}
        for header, field, _cells in report.columns
        if not field and (lost := meant.get(header))
    ]


def finish(upload: Upload, report: Report, change: int | None) -> None:
    receipt = {
        "change": change,
        "added": report.counts["new"],
        "updated": report.to_save - report.counts["new"],
        "left": sum(report.counts.values()) - report.to_save,
        "season": report.season,
        "as_drafts": report.as_drafts,
    }
    waiting(upload.pk).update(name="", content=b"", options="", report="", sent=None, receipt=receipt)
    if upload.sent_id:
        SentSheet.objects.filter(pk=upload.sent_id).delete()


def discard_stale_uploads() -> None:
    if Upload.objects.stale().exists():  # Asked first, so that an idle site never takes SQLite's write lock.
        Upload.objects.stale().delete()
