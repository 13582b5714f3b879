"""What is sent to start an import, and what is said in answer to its preview."""

from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from laurels.desk.imports.sheet import SheetForm
from laurels.importer.report import Report
from laurels.web.forms import token_field
from leagues import limits, text
from leagues.files.findings import HEADER_LINE, SKIP_LINES, Options, Question
from leagues.files.layouts.headers import LABELS, seat_of
from leagues.files.layouts.mapping import Layout
from leagues.models.league import CodePage

ENCODINGS = [("", _("Work it out")), ("utf-8", "UTF-8"), *CodePage.choices]
# What a sheet often leaves out, and may be typed beside it.
EVENT_EXTRAS, GAME_EXTRAS = ("rounds", "days", "players", "weight"), ("event", "board")
INPUT_TYPES = {"date": "date", "rounds": "number", "days": "number", "players": "number"}
SEAT_STEMS = ("player", "partner", "score", "place", "result", "faction", "team")
LONGEST_ANSWER = 500


class StartForm(forms.Form):
    token = token_field()
    pasted = forms.CharField(
        label=_("Paste from a spreadsheet"),
        help_text=_("Copy the rows together with their headers, such as Rank, Player and Faction."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "wrap": "off", "spellcheck": "false"}),
    )
    file = forms.FileField(
        label=_("Or choose a file"),
        help_text=_("CSV, TSV, xlsx, xls, ods or a BG Stats export, up to 20 MB."),
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        pasted, file = self.cleaned_data.get("pasted", ""), self.cleaned_data.get("file")
        if not self.errors and bool(pasted.strip()) == bool(file):
            raise forms.ValidationError(_("Either paste the results or choose a file."))
        if (file.size if file else len(pasted.encode())) > limits.UPLOAD:
            self.data = QueryDict()  # Or it would all be sent back.
            raise forms.ValidationError(_("The limit is 20 MB. Split the file, or have it imported by command."))
        return self.cleaned_data

    def upload(self) -> tuple[str, bytes, Options]:
        if file := self.cleaned_data["file"]:
            return file.name, file.read(), Options()
        return "", self.cleaned_data["pasted"].encode(), Options(encoding="utf-8")


class Typed(NamedTuple):
    key: str
    label: str
    type: str
    value: str
    is_needed: bool


def typed_fields(report: Report, options: Options) -> list[Typed]:
    asked = {each.key.removeprefix("set:"): each for each in report.questions if each.key.startswith("set:")}
    in_file, given = {field for _header, field, _cells in report.columns}, options.under("set:")
    possible = {"": (), Layout.BG_STATS: (), Layout.STANDINGS: EVENT_EXTRAS}.get(report.layout, GAME_EXTRAS)
    extras = [field for field in possible if field not in in_file]
    return [
        Typed(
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
    seats = range(1, min(max(3, *(seat_of(field)[1] for field in fields), 0), 12) + 2)
    numbered = [f"{stem}_{seat}" for seat in seats for stem in SEAT_STEMS]
    offered = dict.fromkeys([*LABELS, *numbered, *filter(None, fields)])
    return [("", str(_("Ignore"))), *((field, label_of(field)) for field in offered)]


def label_of(field: str) -> str:
    stem, seat = seat_of(field)
    label = _("Player in place") if stem == "placed" else LABELS.get(stem) or stem.replace("_", " ").capitalize()
    return f"{label} {seat}" if seat else str(label)


def answered(posted: QueryDict, report: Report, options: Options) -> Options:
    """Only what the preview asked is listened to."""
    asked: list[Question | Typed] = [*report.questions, *typed_fields(report, options)]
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
    offered = {each.key for each in report.questions if each.suggestion} | {
        key for key, answer in options.answers.items() if not answer
    }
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


def lines_of(pasted: str) -> list[str]:
    """Whichever way a browser ends them."""
    return pasted.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n")


def fit_to_edit(options: Options, old: list[str], new: list[str]) -> bool:
    """Forget the choices that an edited paste has outdated. Returns whether any line's number was among them."""
    edited = "\n".join(new)
    options.columns = [each for each in options.columns if each[1] in edited or each[1].endswith(")")]
    numbered = [key for key in options.answers if key in (HEADER_LINE, SKIP_LINES) or key.startswith("copies:")]
    for key in numbered if len(old) != len(new) else ():
        del options.answers[key]
    return bool(numbered) and len(old) != len(new)
