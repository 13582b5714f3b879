"""The preview's controls for a sheet that was misread: its header, layout, order, and lines to leave out."""

import re

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from laurels.importer.report import Report
from leagues.files.findings import HEADER_LINE, LAYOUT, ORDER_BY, SKIP_LINES, Options, order_answer
from leagues.files.layouts.mapping import LAYOUTS, Layout

LEAST_ORDERING = 3
LOWEST = ":lowest"
LEAVE_OUT = "leave-out"  # The tick beside a fault.


class SheetForm(forms.Form):
    """Where the preview asks about one of these, its question takes the control's place."""

    def __init__(self, report: Report, options: Options, posted: QueryDict | None = None) -> None:
        self.order = [each for each in options.answers.get(ORDER_BY, "").split(",") if each]
        super().__init__(posted, initial=options.answers | dict(zip(self.order_names(), self.order, strict=False)))
        self.ticked = posted.getlist(LEAVE_OUT) if posted else []
        asked = {question.key for question in report.questions}
        is_a_sheet = report.layout != Layout.BG_STATS
        if is_a_sheet and HEADER_LINE not in asked:
            self.offer(HEADER_LINE, _("The headers are on"), header_choices(report))
        if is_a_sheet and LAYOUT not in asked:
            self.offer(
                LAYOUT,
                _("Layout"),
                [("", worked_out(report.layout and LAYOUTS[Layout(report.layout)])), *LAYOUTS.items()],
            )
        for number, name in enumerate(self.order_names()) if is_a_sheet and ORDER_BY not in asked else ():
            choices = [("", _("Nothing more") if number else _("Work it out")), *order_choices(report)]
            self.offer(name, _("Then by") if number else _("The order is decided by"), choices)
        self.fields[SKIP_LINES] = forms.CharField(
            label=_("Lines to leave out") if is_a_sheet else _("Plays to leave out"),
            help_text=_("Their numbers, such as 3, 7, 10-12."),
            required=False,
        )

    def order_names(self) -> list[str]:
        """Always with one to spare."""
        return [f"{ORDER_BY}-{number}" for number in range(max(LEAST_ORDERING, len(self.order) + 1))]

    def offer(self, name: str, label: str, choices: list[tuple[str, object]]) -> None:
        """What was chosen stays on offer even if it no longer fits, so that it is seen and can be taken back."""
        chosen = self.initial.get(name, "")
        stale = [(chosen, chosen)] * (chosen not in dict(choices))
        self.fields[name] = forms.ChoiceField(label=label, choices=[*choices, *stale], required=False)

    def answers(self) -> dict[str, str]:
        """Of the controls that were sent."""
        self.is_valid()
        sent = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        if order := [sent.pop(name) for name in self.order_names() if name in sent]:
            sent[ORDER_BY] = ",".join(dict.fromkeys(filter(None, order)))
        typed = re.sub(r"\s*[-–]\s*", "-", sent.get(SKIP_LINES, self.initial.get(SKIP_LINES, "")))
        ticked = [line for line in self.ticked if line.isdecimal()]
        return sent | {SKIP_LINES: ",".join(dict.fromkeys([*re.findall(r"[^,;\s]+", typed), *ticked]))}


def worked_out(found: object) -> str:
    return _("Work it out (%(found)s)") % {"found": found} if found else _("Work it out")


def header_choices(report: Report) -> list[tuple[str, object]]:
    line = _("Line %(line)s")
    lines = [(str(at), f"{line % {'line': at}}: {Truncator(cells).chars(40)}") for at, cells in report.top_lines]
    found = report.header_line and line % {"line": report.header_line}
    return [("", worked_out(found)), *lines, ("0", _("No line: the sheet has no headers"))]


def order_choices(report: Report) -> list[tuple[str, object]]:
    headers = [order_answer([header]) for header, _field, _cells in report.columns]
    lowest = [(header + LOWEST, _("%(header)s, lowest first") % {"header": header}) for header in headers]
    return [*((header, header) for header in headers), *lowest]
