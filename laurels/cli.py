"""The `laurels` command, which is also manage.py."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError, connection

from laurels.hosting.processes import when_told_to_stop


def main(arguments: list[str] | None = None) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "laurels.settings"
    when_told_to_stop(lambda number: sys.exit(128 + number))  # Unwinding removes whatever is half written.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As exports are. The locale's may lack a letter of someone's name.
    try:
        import laurels.settings  # noqa: F401  Django would hide a wrong setting behind "Unknown command".

        with while_read():
            run(arguments or sys.argv[1:])
    except ImproperlyConfigured as problem:
        sys.exit(str(problem))
    except DatabaseError as problem:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"The database reported: {str(problem).strip()}\n{advice(problem)}")
    except KeyboardInterrupt:
        sys.exit(130)


@contextmanager
def while_read() -> Iterator[None]:
    """A reader that has had enough, such as `head`, ends the command quietly, as it does any Unix program."""
    outputs = [each for each in (sys.stdout, sys.stderr) if each]
    try:
        try:
            yield
        finally:
            for each in outputs:
                each.flush()
    except BrokenPipeError:
        for each in outputs:  # Python would try once more to write what is left, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), each.fileno())
        sys.exit(128 + signal.SIGPIPE)


def run(arguments: list[str]) -> None:
    """Django's own overview would bury Laurels's few commands among dozens that an operator never needs."""
    if arguments not in ([], ["help"], ["--help"], ["-h"]):
        execute_from_command_line([sys.argv[0], *arguments])
        return
    django.setup()
    print(f"Usage: {Path(sys.argv[0]).name} COMMAND [--help]\n")
    ours = {name for name, app in get_commands().items() if app == "laurels"} - {"makemessages"}
    for name in sorted(ours):
        print(f"  {name:16}{load_command_class('laurels', name).help}")
    print("\nDjango's commands, such as check and shell, work too: `help --commands` lists them.")


def advice(problem: DatabaseError) -> str:
    from leagues.db import is_lock_timeout

    if is_lock_timeout(problem):
        return "Another process is saving something large, such as an import. Run this again when it has finished."
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return (
            f"Check that {name} is Laurels's SQLite file and that its disk has room. "
            "LAURELS_DATA or DATABASE_URL chooses the file; if it is damaged, move it aside and `restore` a backup."
        )
    return (
        f"Check that PostgreSQL is running, that the database “{name}” exists and belongs to this user, "
        "as does any schema in its search_path, and the host, port, user and password in DATABASE_URL."
    )
