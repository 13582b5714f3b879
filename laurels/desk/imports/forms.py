"""What is sent to start an import, and what is said in answer to its preview."""

import re
from typing import NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.importer.report import Report
from laurels.web.forms import token_field
from leagues import limits, text
from leagues.files.findings import HEADER_LINE, LAYOUT, ORDER_BY, SKIP_LINES, Options, Question, order_answer
from leagues.files.layouts.headers import LABELS, seat_of
from leagues.files.layouts.mapping import LAYOUTS, Layout
from leagues.models.league import CodePage

ENCODINGS = [("", gettext_lazy("Work it out")), ("utf-8", "UTF-8"), *CodePage.choices]
# What a sheet often leaves out, and may be typed beside it.
EVENT_EXTRAS, GAME_EXTRAS = ("rounds", "days", "players", "weight"), ("event", "board")
INPUT_TYPES = {"date": "date", "rounds": "number", "days": "number", "players": "number"}
SEAT_STEMS = ("player", "partner", "score", "place", "result", "faction", "team")
FEWEST_SEATS_OFFERED, MOST_SEATS_OFFERED = 4, 13
LONGEST_ANSWER = 500
LEAST_ORDERING = 3
LOWEST = ":lowest"
LEAVE_OUT = "leave-out"  # The tick beside a fault.


class StartForm(forms.Form):
    most_bytes = limits.UPLOAD
    too_large = gettext_lazy("The limit is 20 MB. Split the file, or have it imported by command.")
    token = token_field()
    pasted = forms.CharField(
        label=gettext_lazy("Paste from a spreadsheet"),
        help_text=gettext_lazy("Copy the rows together with their headers, such as Rank, Player and Faction."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "wrap": "off", "spellcheck": "false"}),
    )
    file = forms.FileField(
        label=gettext_lazy("Or choose a file"),
        help_text=gettext_lazy("CSV, TSV, xlsx, xls, ods or a BG Stats export, up to 20 MB."),
        required=False,
    )

    def clean(self) -> None:
        pasted, file = self.cleaned_data.get("pasted", ""), self.cleaned_data.get("file")
        if not self.errors and bool(pasted.strip()) == bool(file):
            raise forms.ValidationError(_("Either paste the results or choose a file."))
        if (file.size if file else len(pasted.encode())) > self.most_bytes:
            self.data = QueryDict()  # Or it would all be sent back.
            raise forms.ValidationError(self.too_large)

    def upload(self) -> tuple[str, bytes, Options]:
        if file := self.cleaned_data["file"]:
            return file.name, file.read(), Options()
        return "", self.cleaned_data["pasted"].encode(), Options(encoding="utf-8")


class TypedField(NamedTuple):
    key: str
    label: str
    type: str
    value: str
    is_needed: bool


def typed_fields(report: Report, options: Options) -> list[TypedField]:
    asked = {each.key.removeprefix("set:"): each for each in report.questions if each.key.startswith("set:")}
    in_file, given = {field for _header, field, _cells in report.columns}, options.under("set:")
    possible = {"": (), Layout.BG_STATS: (), Layout.STANDINGS: EVENT_EXTRAS}.get(report.layout, GAME_EXTRAS)
    extras = [field for field in possible if field not in in_file]
    return [
        TypedField(
            f"set:{field}",
            asked[field].text if field in asked else label_of(field),
            INPUT_TYPES.get(field, "text"),
            options.answers.get(f"set:{field}", asked[field].suggestion if field in asked else ""),
            field in asked,
        )
        for field in dict.fromkeys([*asked, *extras, *given])
    ]


def field_choices(report: Report) -> list[tuple[str, str]]:
    """Every field, with numbered seats to one more than the file has."""
    fields = [field for _header, field, _cells in report.columns]
    last_seat = max([seat_of(field)[1] for field in fields], default=0)
    seats = min(max(last_seat + 1, FEWEST_SEATS_OFFERED), MOST_SEATS_OFFERED)
    numbered = [f"{stem}_{seat}" for seat in range(1, seats + 1) for stem in SEAT_STEMS]
    offered = dict.fromkeys([*LABELS, *numbered, *filter(None, fields)])
    return [("", _("Ignore")), *((field, label_of(field)) for field in offered)]


def label_of(field: str) -> str:
    stem, seat = seat_of(field)
    label = _("Player in place") if stem == "placed" else LABELS.get(stem) or stem.replace("_", " ").capitalize()
    return f"{label} {seat}" if seat else str(label)


def answered(posted: QueryDict, report: Report, options: Options) -> Options:
    """Only what the preview asked is listened to."""
    asked: list[Question | TypedField] = [*report.questions, *typed_fields(report, options)]
    answers = options.answers | SheetForm(report, options, posted).answers()
    answers |= {each.key: text.tidy(posted.get(each.key, "")[:LONGEST_ANSWER]) for each in asked if each.key in posted}
    chosen = chosen_columns(posted, report)
    if any(seat_of(field)[0] == "team" for field in chosen.values()):
        answers.pop("teams", None)
    columns = [each for each in options.columns if each[1] not in chosen]
    columns += [(field, header) for header, field in chosen.items()]
    shown = options.answers | {each.key: each.answer for each in report.questions}
    header = answers.get(HEADER_LINE, "")
    if answers.get("sheet", shown.get("sheet")) != shown.get("sheet"):
        answers, columns = {"sheet": answers["sheet"]}, []
    elif header not in (shown.get(HEADER_LINE, ""), str(report.header_line)):
        columns = []  # They were the old headers.
    encoding = posted.get("encoding", options.encoding)
    # A blank is kept where it declines a fact that the sheet offers.
    offered = {each.key for each in report.questions if each.suggestion}
    offered |= {key for key, answer in options.answers.items() if not answer}
    answers = {key: answer for key, answer in answers.items() if answer or key in offered}
    return Options(answers, columns, encoding if encoding in dict(ENCODINGS) else "")


def chosen_columns(posted: QueryDict, report: Report) -> dict[str, str]:
    """By header, the fields that were changed."""
    known = dict(field_choices(report))
    return {
        header: chosen
        for index, (header, field, _cells) in enumerate(report.columns)
        if (chosen := posted.get(f"column-{index}", field)) != field and chosen in known
    }


def pasted_lines(pasted: str) -> list[str]:
    """Whichever way a browser ends them."""
    return pasted.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n")


def fit_to_edit(options: Options, old: list[str], new: list[str]) -> bool:
    """Forget the choices that an edited paste has outdated. Returns whether any line's number was among them."""
    edited = "\n".join(new)
    options.columns = [each for each in options.columns if each[1] in edited or each[1].endswith(")")]
    if len(old) == len(new):
        return False
    numbered = [key for key in options.answers if key in (HEADER_LINE, SKIP_LINES) or key.startswith("copies:")]
    for key in numbered:
        del options.answers[key]
    return bool(numbered)


class SheetForm(forms.Form):
    """The preview's controls for a sheet that was misread: its header, layout, order, and lines to leave out.

    Where the preview asks about one of these, its question takes the control's place.
    """

    def __init__(self, report: Report, options: Options, posted: QueryDict | None = None) -> None:
        self.order = [each for each in options.answers.get(ORDER_BY, "").split(",") if each]
        super().__init__(posted, initial=options.answers | dict(zip(self.order_names(), self.order, strict=False)))
        self.ticked = posted.getlist(LEAVE_OUT) if posted else []
        if is_a_sheet := report.layout != Layout.BG_STATS:
            self.offer_readings(report)
        self.fields[SKIP_LINES] = forms.CharField(
            label=_("Lines to leave out") if is_a_sheet else _("Plays to leave out"),
            help_text=_("Their numbers, such as 3, 7, 10-12."),
            required=False,
        )

    def offer_readings(self, report: Report) -> None:
        asked = {question.key for question in report.questions}
        if HEADER_LINE not in asked:
            self.offer(HEADER_LINE, _("The headers are on"), header_choices(report))
        if LAYOUT not in asked:
            found = report.layout and LAYOUTS[Layout(report.layout)]
            self.offer(LAYOUT, _("Layout"), [("", worked_out(found)), *LAYOUTS.items()])
        if ORDER_BY not in asked:
            first, *others = self.order_names()
            self.offer(first, _("The order is decided by"), [("", _("Work it out")), *order_choices(report)])
            for name in others:
                self.offer(name, _("Then by"), [("", _("Nothing more")), *order_choices(report)])

    def order_names(self) -> list[str]:
        """Always with one to spare."""
        return [f"{ORDER_BY}-{number}" for number in range(max(LEAST_ORDERING, len(self.order) + 1))]

    def offer(self, name: str, label: str, choices: list[tuple[str, object]]) -> None:
        """What was chosen stays on offer even if it no longer fits, so that it is seen and can be taken back."""
        chosen = self.initial.get(name, "")
        stale = [] if chosen in dict(choices) else [(chosen, chosen)]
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
