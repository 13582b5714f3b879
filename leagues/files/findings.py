"""What an import has to say about a file, and what the person has said in return."""

import re
import shlex
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

MOST_PROBLEMS = 1_000
# The keys of answers that may be given unasked, each named as the command's option is.
HEADER_LINE = "header-line"  # A line's number, or 0 for a sheet with no header.
SKIP_LINES = "skip-line"  # Numbers, with commas between.
LAYOUT = "layout"
ORDER_BY = "order-by"  # Headers, with commas between. One may end in ":lowest".
# Starts the key of every other question about what the file says.
READING = "reading:"


def quoted(value: str) -> str:
    """As it would be typed in a shell."""
    return shlex.quote(value) if re.search(r'["$`\\!]', value) else f'"{value}"'


@dataclass
class Options:
    # By question key. "set:FIELD" gives a field that the file lacks.
    answers: dict[str, str] = field(default_factory=dict)
    # (field, header). With no field the header is ignored; with no header the field has no column.
    columns: list[tuple[str, str]] = field(default_factory=list)
    encoding: str = ""
    as_drafts: bool = False  # For the results that are new.
    # Typed on a command line, where an answer that fits nothing in the file is a slip worth stopping for.
    is_typed: bool = False

    def under(self, prefix: str) -> dict[str, str]:
        return {
            key.removeprefix(prefix): answer
            for key, answer in self.answers.items()
            if key.startswith(prefix) and answer
        }


class Problem(NamedTuple):
    message: str
    line: int = 0
    column: str = ""


@dataclass
class Question:
    """One that starts with an answer is only an offer. One without holds up the import."""

    key: str
    text: str
    hint: str  # The command's option that answers it.
    choices: list[tuple[str, str]] = field(default_factory=list)  # (answer, label); none for a typed answer.
    answer: str = ""
    details: list[str] = field(default_factory=list)
    suggestion: str = ""


class Stop(Exception):
    """There is no point in going on. The findings say why."""


@dataclass
class Findings:
    options: Options
    problems: list[Problem] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The lines left out, by reason.
    skipped: dict[str, list[int]] = field(default_factory=dict)

    @property
    def is_blocked(self) -> bool:
        return bool(self.problems) or not all(question.answer for question in self.questions)

    def fault(self, message: str, line: int = 0, column: str = "") -> None:
        self.problems.append(Problem(message, line, column))
        if len(self.problems) == MOST_PROBLEMS:
            raise self.fatal(_("Reading stopped after %(count)s faults.") % {"count": MOST_PROBLEMS})

    def fatal(self, message: str, line: int = 0) -> Stop:
        self.problems.append(Problem(message, line))
        return Stop()

    def skip(self, reason: str, line: int) -> None:
        self.skipped.setdefault(reason, []).append(line)

    def ask(self, key: str, text: str, hint: str, choices: list[tuple[str, str]], **more: Any) -> str:
        """The answer, or blank while there is none."""
        question = Question(key, text, hint, choices, **more)
        given = self.options.answers.get(key, "")
        if given and (not choices or given in dict(choices)):
            question.answer = given
        self.questions.append(question)
        return question.answer
