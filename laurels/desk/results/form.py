"""What the game form and the event form share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.core.paginator import Page
from django.db.models import QuerySet
from django.forms.utils import ErrorDict
from django.http import QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.desk.results import paging
from laurels.desk.results.questions import TypedNames
from laurels.desk.results.rows import Opened, finishing_order, stored_rows, unpacked, who_is_in
from laurels.reports.submissions import UnknownNames
from laurels.web import rows
from laurels.web.forms import Remarks, Values, add_refusal, token_field
from leagues import limits
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.models import Event, Faction, Game, League, Player
from leagues.models.league import new_token
from leagues.results.checks import DateCheck
from leagues.results.entries import EventEntry, GameEntry, entrants_of
from leagues.services.editing import Edit

E = TypeVar("E", GameEntry, EventEntry)
SEE_BELOW = gettext_lazy("Nothing is saved yet. See what is marked below, then save again.")


@dataclass
class Stored(Generic[E]):
    pk: int
    version: int
    entry: E
    unknown: UnknownNames | None = None  # For a submitted game that is waiting.


class NoteField(forms.CharField):
    widget = forms.Textarea({"rows": 3})

    def to_python(self, value: object) -> str:
        """A browser sends every line break as CR LF, which is no change."""
        return str(super().to_python(value)).replace("\r\n", "\n")

    def has_changed(self, initial: object, data: object) -> bool:
        return self.to_python(initial) != self.to_python(data)


class ResultForm(forms.Form, Generic[E]):
    kind: ClassVar[str]
    model: ClassVar[type[Game] | type[Event]]
    columns: Sequence[rows.Column]
    most_rows: ClassVar[int]
    rows_at_a_time: ClassVar[int]
    # The fields that are folded away, and those that “save and add another” keeps.
    rare: Sequence[str]
    kept: ClassVar[Sequence[str]]
    only_wants_rows = False

    token = token_field()
    opened = forms.CharField(widget=forms.HiddenInput, required=False)
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    note = NoteField(
        label=gettext_lazy("Note"),
        required=False,
        max_length=limits.NOTE_LENGTH,
        help_text=gettext_lazy("Shown on its public page."),
    )
    is_draft = forms.BooleanField(
        label=gettext_lazy("Keep as a draft"), required=False, help_text=gettext_lazy("Hidden, and not counted yet.")
    )

    def __init__(self, league: League, data: QueryDict | None, stored: Stored[E] | None) -> None:
        self.posted = QueryDict(mutable=True) if data is None else data.copy()
        self.league, self.remarks = league, Remarks(self.posted)
        self.stored: Stored[E] | None = stored
        self.order = finishing_order(entrants_of(stored.entry)) if stored else []
        in_order_of_entry = self.rows_from(stored) if stored else []
        self.stored_rows = [in_order_of_entry[index] for index in self.order]
        self.rows = list(self.stored_rows) if data is None else rows.posted_rows(data, self.columns, self.carried())
        # Switching a column off empties it, which must not reach rows that were out of sight.
        unseen = (row for index, row in enumerate(self.rows) if not rows.is_posted(self.posted, index))
        self.switched_on = rows.columns_used(unseen) | set(self.posted.getlist("show"))
        self.sought, self.page_number = self.posted.get("sought", ""), self.posted.get("page")
        initial = self.initial_from(stored) if stored else {"date": league.today()}
        super().__init__(None if data is None else self.posted, initial=initial)
        if stored and data is None:
            self.initial.update(self.based_on(stored))

    @classmethod
    def load(cls, league: League, pk: int) -> Stored[E] | None:
        found = cls.model.objects.filter(league=league, pk=pk)
        with snapshot():
            version = found.values_list("version", flat=True).first()
            return Stored(pk, version, cls.entries(found)[pk]) if version else None

    @staticmethod
    def entries(found: QuerySet[Any], /) -> dict[int, E]:
        """Of games or of events: `model` says which, and no type can."""
        raise NotImplementedError

    def rows_from(self, stored: Stored[E]) -> list[rows.Row]:
        return stored_rows(self.league, entrants_of(stored.entry), self.columns)

    def carried(self) -> list[rows.Row]:
        """A row that nobody has touched follows any name that was changed while the form was open."""
        carried = paging.carried_rows(self.posted, self.columns)
        is_current = self.stored and self.posted.get("version") == str(self.stored.version)
        if carried and is_current and (opened := unpacked(self.posted.get("opened", ""))):
            for index, (row, then, now) in enumerate(zip(carried, opened.rows, self.stored_rows, strict=False)):
                carried[index] = now if row == then else row
        return carried

    def initial_from(self, stored: Stored[E]) -> dict[str, object]:
        return {name: getattr(stored.entry, name) for name in self.base_fields if hasattr(stored.entry, name)}

    def check_result(self) -> None:
        """Asks about whatever looks like a slip, once every input has been read."""
        raise NotImplementedError

    def check_date(self, entry: E) -> None:
        for fault in DateCheck(self.league).faults(entry, self.stored.entry if self.stored else None):
            self.remarks.faults["date"].append(fault.message)

    def twins(self, entry: E) -> list[int]:
        """The stored results that this one may repeat."""
        raise NotImplementedError

    def entry(self, edit: Edit) -> E:
        """Makes any new names, so it runs inside the edit."""
        raise NotImplementedError

    def complete(self, edit: Edit, entry: E) -> int | None:
        """Saves a new result in a stored one that was waiting for it, if there is one, and returns that one's id."""
        return None

    def add(self, edit: Edit, entry: E) -> int:
        raise NotImplementedError

    def change(self, edit: Edit, pk: int, entry: E) -> None:
        raise NotImplementedError

    def add_rows(self, how_many: int) -> None:
        self.rows += rows.numbered([{}] * min(how_many, self.most_rows - len(self.rows)), len(self.rows) + 1)
        self.only_wants_rows = True

    def change_rows_shown(self) -> bool:
        """Does so, if the button that was pressed asks for that and not for a save."""
        if "more" in self.posted:
            self.add_rows(self.rows_at_a_time)
            self.sought, self.page_number = "", str(len(self.rows))  # The last, since there cannot be so many.
        elif "turn" in self.posted:
            self.page_number, self.only_wants_rows = self.posted.get("turn"), True
        return self.only_wants_rows

    @property
    def errors(self) -> ErrorDict:
        return ErrorDict() if self.only_wants_rows else super().errors

    def hidden_columns(self) -> set[str]:
        return {column.name for column in self.columns if column.switch} - self.switched_on

    def clean(self) -> None:
        self.shown_rows = rows.without(self.rows, self.hidden_columns())
        values = rows.read_rows(self.shown_rows, self.columns, self.remarks)
        if len(values) > self.most_rows:
            raise forms.ValidationError(_("There can be at most %(most)s players.") % {"most": self.most_rows})
        self.values = {index: values[index] for index in self.in_stored_order(list(values))}
        cells = {index: self.shown_rows[index] for index in values}
        self.names = self.typed_names(cells)
        for each in self.names:
            each.check(self.remarks)
        if not self.errors and not self.remarks.faults:
            self.check_result()
        for name in self.remarks.faults.keys() & self.fields.keys():
            self.add_error(name, forms.ValidationError(self.remarks.faults[name]))
        if self.remarks:
            raise forms.ValidationError(SEE_BELOW)

    def in_stored_order(self, indexes: list[int]) -> list[int]:
        """Players keep the order that they were entered in, so that an untouched result is unchanged."""
        entered = dict(zip(who_is_in(self.stored_rows), self.order, strict=True))
        who = dict(zip(indexes, who_is_in([self.rows[index] for index in indexes]), strict=True))
        return sorted(indexes, key=lambda index: entered.get(who[index], len(entered)))

    def typed_names(self, cells: Mapping[int, rows.Row]) -> list[TypedNames]:
        players = {f"player-{index}": row["player"] for index, row in cells.items() if not row.get("guest")}
        factions = {f"faction-{index}": row.get("faction", "") for index, row in cells.items()}
        names = [TypedNames(self.league, Player, players), TypedNames(self.league, Faction, factions)]
        return names + self.other_names()

    def other_names(self) -> list[TypedNames]:
        return []

    def ids(self, edit: Edit) -> dict[str, int]:
        return {box: pk for each in self.names for box, pk in each.ids(edit).items()}

    def typed_over(self, *names: str) -> Values:
        """A stored value stays exactly as it is unless its field was changed."""
        return {name: self.cleaned_data[name] for name in names if not self.stored or name in self.changed_data}

    def uid(self) -> str:
        """The same for one form sent twice, but not for a form that was gone back to and filled in afresh."""
        sent = sorted(each for each in self.posted.items() if each[0] not in ("csrfmiddlewaretoken", "another"))
        return sha256(repr((sent, self.rows)).encode()).hexdigest()[:32] if self.cleaned_data["token"] else new_token()

    def show_refusal(self, refusal: Refused) -> None:
        indexes = list(self.values)
        for fault in refusal.faults:
            if fault.row is not None:
                column = "player" if fault.field == "guest" else fault.field
                self.remarks.faults[f"{column}-{indexes[fault.row]}"].append(fault.message)
        add_refusal(self, Refused(*(fault for fault in refusal.faults if fault.row is None)))
        if not self.errors:
            self.add_error(None, SEE_BELOW)

    def based_on(self, stored: Stored[E]) -> dict[str, str]:
        opened = Opened(stored.entry.uid, self.stored_fields(), self.stored_rows)
        return {"version": str(stored.version), "opened": opened.packed()}

    def stored_fields(self) -> dict[str, str]:
        """As a browser would send them."""
        given = {name: "" if value is None or value is False else value for name, value in self.initial.items()}
        return {name: "on" if value is True else str(value) for name, value in given.items()}

    def address_of(self, pk: int) -> str:
        return reverse(f"desk:{self.kind}_edit", args=[self.league.slug, pk])

    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.rare]

    def is_unfolded(self) -> bool:
        return any(each.errors or each.value() not in (None, "", False) for each in self.rare_fields())

    def name_sources(self) -> dict[str, str]:
        return {kind: reverse("desk:names", args=[self.league.slug, kind]) for kind in ("player", "faction")}

    def is_paged(self) -> bool:
        return paging.is_long(self.rows)

    def was_turned(self) -> bool:
        return self.is_bound and self.only_wants_rows and "restored" not in self.posted

    def every_row(self) -> str:
        return paging.packed(self.rows)

    @cached_property
    def page(self) -> Page[int]:
        return paging.page_of(self.rows, self.sought, self.page_number)

    def drawn_rows(self) -> dict[int, rows.Row]:
        """By index: the page's, any other that has a fault or a question, and any that repeats such a row's name."""
        if not self.is_paged():
            return dict(enumerate(self.rows))
        ends = (box.rpartition("-")[2] for box in (*self.remarks.faults, *self.remarks.questions))
        marked = {int(end) for end in ends if end.isdecimal()}
        if marked:
            names = [name for name, _count in who_is_in(self.rows)]
            at_fault = {name for index, name in enumerate(names) if name and index in marked}
            marked |= {index for index, name in enumerate(names) if name in at_fault}
        return {index: self.rows[index] for index in sorted(marked.union(self.page))}

    def rows_html(self) -> SafeString:
        """Through Jinja, which is several times quicker than Django's templates."""
        drawn = self.drawn_rows()
        context = {
            "columns": self.columns,
            "rows": drawn,
            "most": self.most_rows if len(self.rows) - 1 in drawn else 0,  # A script may add rows only at the end.
            "fixed": rows.columns_used(row for index, row in enumerate(self.rows) if index not in drawn),
            "shown": self.switched_on,
            "remarks": self.remarks,
            "sources": self.name_sources(),
        }
        return mark_safe(render_to_string("desk/rows.html", context, using="jinja2"))
