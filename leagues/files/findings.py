"""What an import has to say about a file, and what the person has said in return."""

import re
import shlex
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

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


def order_answer(headers: Iterable[str]) -> str:
    """As an answer to ORDER_BY. Headers match whatever their punctuation, so they can do without their commas."""
    return ",".join(header.replace(",", " ") for header in headers)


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

    def spans_left_out(self) -> set[tuple[int, int]]:
        """The first and last line of each."""
        typed = self.options.answers.get(SKIP_LINES, "").replace(",", " ").split()
        found = [re.fullmatch("([0-9]{1,9})(?:-([0-9]{1,9}))?", each) for each in typed]
        if not all(found):
            raise self.fatal(_("Give the lines to leave out as numbers, such as 3, 7 or 10-12."))
        return {(int(each[1]), int(each[2] or each[1])) for each in found if each}

    def leave_out(self, lines: Iterable[int]) -> set[int]:
        """Those of the file's lines that were asked to be left out. Asking for one that it lacks is a fault."""
        spans = self.spans_left_out()
        every = sorted(lines) if spans else []
        left_out: set[int] = set()
        for first, last in sorted(spans):
            if not (own := every[bisect_left(every, first) : bisect_right(every, last)]):
                self.fault(_("There is nothing on line %(line)s to leave out.") % {"line": first})
            left_out.update(own)
        for line in sorted(left_out):
            self.skip(_("left out as asked"), line)
        return left_out

    def refuse_unasked(self) -> None:
        if self.options.is_typed and not self.is_blocked:
            asked = {question.key for question in self.questions}
            for topic in self.options.under(READING):
                if READING + topic not in asked:
                    self.fault(
                        _("The file raises no question “%(topic)s”, so --answer is of no use.") % {"topic": topic}
                    )

    def for_audience(self, advice: str) -> str:
        """The options that it gives in brackets mean nothing in the admin."""
        return advice if self.options.is_typed else re.sub(r" \(--[^()]*\)", "", advice)

    def ask(
        self,
        key: str,
        text: str,
        hint: str,
        choices: list[tuple[str, str]],
        answer: str = "",
        details: Iterable[str] = (),
        suggestion: str = "",
    ) -> str:
        """The answer, or blank while there is none."""
        question = Question(key, text, hint, choices, answer, list(map(self.for_audience, details)), suggestion)
        given = self.options.answers.get(key, "")
        if given and (not choices or given in dict(choices)):
            question.answer = given
        self.questions.append(question)
        return question.answer

    def choose(self, topic: str, text: str, choices: Mapping[str, str], details: Iterable[str] = ()) -> str:
        """Ask what the file means, where the command has no option of its own for the answer."""
        hint = " | ".join(f"--answer {topic}={choice}" for choice in choices)
        return self.ask(READING + topic, text, hint, list(choices.items()), details=details)

    def ask_order(
        self, text: str, orders: Iterable[Sequence[str]], details: Iterable[str] = (), names: Mapping[str, str] = {}
    ) -> None:
        """Offer lists of headers, any of which could decide the order. `names` has better words for some headers."""
        choices = {
            order_answer(order): _("By %(columns)s")
            % {"columns": _(", then ").join(names.get(each, each) for each in order)}
            for order in orders
        }
        hint = " | ".join(f"--order-by {quoted(answer)}" for answer in choices)
        self.ask(ORDER_BY, text, hint, list(choices.items()), details=details)
