"""Django's makemessages, taught to read the Jinja templates of the public pages."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from django.core.management.commands import makemessages
from django.template import engines

JINJA_FOLDER = "templates/public/"


class BuildFile(makemessages.BuildFile):
    def preprocess(self) -> None:
        if self.is_templatized and JINJA_FOLDER in Path(self.path).as_posix():
            Path(self.work_path).write_text(as_python(Path(self.path).read_text("utf-8")), "utf-8")
        else:
            super().preprocess()


def as_python(template: str) -> str:
    """The template's messages as calls that xgettext understands, each on the line it came from."""
    jinja: Any = engines["jinja2"]  # No stub knows what the i18n extension adds to its `env`.
    calls = defaultdict(list)
    for line, function, strings in jinja.env.extract_translations(template):
        arguments = strings if isinstance(strings, tuple) else (strings,)
        calls[line].append(f"{function}({', '.join(map(repr, arguments))})")
    return "\n".join("; ".join(calls[line]) for line in range(1, max(calls, default=0) + 1)) + "\n"


class Command(makemessages.Command):
    build_file_class = BuildFile
