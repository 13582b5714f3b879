"""What is typed or sent through a link. Each form ends as a sheet, so that the importer alone looks up its names."""

from collections.abc import Iterable, Mapping, Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from laurels.desk.imports.forms import StartForm
from laurels.desk.results.event_form import EventForm
from laurels.desk.results.form import Stored
from laurels.desk.results.questions import TypedNames
from laurels.desk.results.rows import cell_of
from laurels.handover.sending import MOST_BYTES
from laurels.importer.confines import Confines
from laurels.web import rows
from leagues import limits
from leagues.files.spreadsheet import csv_chunks
from leagues.history.kinds import EVENT, PLACING
from leagues.history.log import names_of
from leagues.models import Player
from leagues.results.entries import EventEntry

FACTS = ("days", "rounds", "attendance")
GAMES_AT_A_TIME, MOST_GAMES = 6, 200


def as_sheet(header: Sequence[str], lines: Iterable[Sequence[object]]) -> bytes:
    return "".join(csv_chunks([header, *lines])).encode()


class SheetForm(StartForm):
    most_bytes, too_large = MOST_BYTES, _("The limit is 2 MB. Send the rounds one at a time.")
    file = forms.FileField(
        label=_("Or choose a file"), help_text=_("CSV, TSV, xlsx, xls or ods, up to 2 MB."), required=False
    )


class PlacingsForm(EventForm):
    """The desk's form, without the fields that are the league's to set."""

    def __init__(self, confines: Confines, data: QueryDict | None, sources: dict[str, str]) -> None:
        self.confines, self.sources = confines, sources
        super().__init__(confines.league, data, self.load(confines.league, confines.event.pk))
        for name, field in self.fields.items():
            field.disabled = name not in (*FACTS, "pasted", "close_gaps", "token")

    def rows_from(self, stored: Stored[EventEntry]) -> list[rows.Row]:
        """Without the numbers that tell namesakes apart, since the other may be hidden."""
        placings = stored.entry.placings
        names = names_of("player", [each.player_id for each in placings])
        pairs = zip(super().rows_from(stored), placings, strict=True)
        return [row | {"player": names[placing.player_id]} for row, placing in pairs]

    def players_called(self, names: Sequence[str]) -> Mapping[str, list[int]]:
        return self.confines.find(Player, names)

    def typed_names(self, cells: Mapping[int, rows.Row]) -> list[TypedNames]:
        return []

    def name_sources(self) -> dict[str, str]:
        return self.sources

    def check_result(self) -> None:
        if not self.values:
            raise forms.ValidationError(gettext("Type at least one player."))
        super().check_result()
        for fault in self.remarks.faults.pop("date", ()):  # Its field is not on the page.
            self.add_error(None, fault)

    def sheet(self) -> bytes:
        """A column that was emptied is sent too, so that it is emptied in the event."""
        used = {"place"} | rows.columns_used([*self.shown_rows, *self.stored_rows])
        columns = [column for column in self.columns if column.name in used]
        facts = {EVENT.exported[name]: getattr(self.event, name) or "" for name in FACTS}
        lines = []
        for at, placing in zip(self.values, self.event.placings, strict=True):
            cells = (
                self.shown_rows[at][each.name] if each.is_a_name else cell_of(placing, each.name) for each in columns
            )
            lines.append([*cells, *facts.values()])
        return as_sheet([*(PLACING.exported.get(each.name, each.name) for each in columns), *facts], lines)


class RoundForm(forms.Form):
    round = forms.IntegerField(label=_("Round"), min_value=1, max_value=limits.ROUNDS)


class PairForm(forms.Form):
    player_1 = forms.CharField(label=_("Player"), max_length=limits.NAME_LENGTH)
    score_1 = forms.DecimalField(label=_("Score"), required=False, max_digits=12)
    player_2 = forms.CharField(label=_("Opponent"), max_length=limits.NAME_LENGTH)
    score_2 = forms.DecimalField(label=_("Score"), required=False, max_digits=12)

    def __init__(self, *, source: str, **options: object) -> None:
        super().__init__(**options)  # type: ignore[arg-type]
        for name in ("player_1", "player_2"):
            self.fields[name].widget.attrs |= {"data-names": source, "autocapitalize": "words", "spellcheck": "false"}


Pairs = forms.formset_factory(PairForm, extra=GAMES_AT_A_TIME, max_num=MOST_GAMES, absolute_max=MOST_GAMES)


def with_more_games(posted: QueryDict, count: int) -> QueryDict:
    more = posted.copy()
    more["form-TOTAL_FORMS"] = str(min(count + GAMES_AT_A_TIME, MOST_GAMES))
    return more


def round_sheet(round: int, pairs: Iterable[PairForm]) -> bytes:
    typed = ([round, *(each.cleaned_data[name] for name in each.fields)] for each in pairs if each.cleaned_data)
    return as_sheet(["Round", "Player 1", "Score 1", "Player 2", "Score 2"], typed)
