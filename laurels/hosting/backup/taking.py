"""Taking a backup: every table as it was at one moment, while the site carries on."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from django.db import connection, models
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.hosting.backup import file, schema
from laurels.hosting.backup.automatic import backups_folder
from leagues.db import snapshot
from leagues.db.locks import exclusive
from leagues.errors import Refused
from leagues.progress import Progress, quietly

# A session is a key to an account, and restoring one would undo a sign-out. An upload is only passing through.
LEFT_OUT = ("django_session", "laurels_upload")

Row = TypeVar("Row")


def back_up(path: Path, progress: Progress = quietly) -> file.Header:
    check_target(path)
    with snapshot():
        if not (migrations := schema.applied_migrations()):
            raise Refused(_("There is no site here to back up. Check LAURELS_DATA and DATABASE_URL."))
        schema.require_own_database()
        schema.require_known(migrations)
        stored = {name: model for name, model in schema.models_after(migrations).items() if name not in LEFT_OUT}
        header = file.Header(
            laurels_backup=file.FORMAT,
            taken_at=timezone.now(),
            migrations=migrations,
            last_ids=schema.last_ids(),
            tables=[describe(model) for model in stored.values()],
        )
        rows = (row for model in stored.values() for row in rows_of(model))
        file.write(path, header, counted(rows, header.rows, progress))
    return header


def check_target(path: Path) -> None:
    in_use = [Path(f"{connection.settings_dict['NAME']}{suffix}") for suffix in ("", "-wal", "-shm")]
    if path.resolve() in in_use or (os.path.exists(path) and not file.is_replaceable(path)):
        message = _("%(path)s is not an earlier backup, so it stays as it is. Name a new file.")
        raise Refused(message % {"path": path})


def describe(model: type[models.Model]) -> file.TableHeader:
    columns = [str(field.column) for field in model._meta.fields]
    return file.TableHeader(name=model._meta.db_table, columns=columns, rows=model._base_manager.count())


def rows_of(model: type[models.Model]) -> Iterator[tuple[object, ...]]:
    fields = model._meta.fields
    kinds = {field.get_internal_type() for field in fields}
    # Fewer at a time where a row can be large, to bound memory.
    at_a_time = 10 if "BinaryField" in kinds else 200 if kinds & {"TextField", "JSONField"} else 5_000
    return model._base_manager.order_by("pk").values_list(*(field.attname for field in fields)).iterator(at_a_time)


def counted(rows: Iterator[Row], total: int, progress: Progress) -> Iterator[Row]:
    for done, row in enumerate(rows):
        if done % 10_000 == 0:
            progress(done, total)
        yield row


def upgrade(progress: Progress = quietly, only_if_new: bool = False) -> Path | None:
    """Apply any new migrations, one process at a time. On SQLite a backup comes first, and its path is returned."""
    with exclusive("migrate"):
        applied, path = schema.applied_migrations(), None
        schema.require_own_database()
        schema.require_known(applied)
        file.clear_unfinished(backups_folder())
        if waiting := schema.unapplied_migrations():
            if applied and only_if_new:
                raise Refused(_("The database is from an earlier release. Run `serve` to upgrade it."))
            if applied and connection.vendor == "sqlite":
                # Named for the migration, so that one which fails at every restart cannot fill the disk.
                path = backups_folder() / f"before-{'-'.join(waiting[0])}.jsonl.gz"
                path.parent.mkdir(exist_ok=True)
                back_up(path, progress)
            schema.migrate()
        return path
