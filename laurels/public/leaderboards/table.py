"""A ranking as a django-tables2 table.

ranking_table.html draws it from `drawn_rows`, which works out each column's attributes and renderer once. The stock
template does so for every cell, which takes ten times as long.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

import django_tables2 as tables
from django.core.paginator import EmptyPage, PageNotAnInteger
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django_tables2.columns import BoundColumn
from django_tables2.data import TableData
from markupsafe import Markup, escape

from laurels.public.leaderboards.filters import Selection
from laurels.web.wording import medal
from leagues.words import language
from ratings.outcomes import Outcome, outcomes
from ratings.ranking import Line, Ranking
from ratings.systems.base import System
from ratings.tables import Cell, Column

OUTCOMES = {Outcome.WIN: _("Won"), Outcome.DRAW: _("Drew"), Outcome.LOSS: _("Lost")}
NEEDS_NO_ESCAPING = (int, Markup, SafeString, Decimal)
ON_A_PHONE = ("games", "boards", "played")  # Besides the value, and the column that the table is sorted by.


class RankingData(TableData):
    """Only the slice that is asked for is ever built."""

    sort = "rank"

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, rows: slice) -> list[Line]:
        ranking: Ranking = self.data
        return ranking.lines(rows.start or 0, rows.stop, self.sort, with_movement="movement" in self.table.columns)

    def order_by(self, aliases: Sequence[str]) -> None:
        self.sort = str(aliases[0]) if aliases else "rank"


class FigureColumn(tables.Column):
    def __init__(self, column: Column, th: str = "num", td: str = "num") -> None:
        attrs = {"th": {"class": th}, "td": {"class": td}}
        super().__init__(column.label, attrs=attrs, initial_sort_descending=True)  # type: ignore[no-untyped-call]
        self.shown = column.shown

    def render(self, record: Line) -> Cell:
        return self.shown(record.figures)


def figures_of(table: System) -> dict[str, Column]:
    """A title is no column of its own: it goes beside the name, where a phone has room for it."""
    return {column.name: column for column in (*table.columns, *table.page_columns) if column.name != "title"}


def as_html(cell: object) -> object:
    """Most cells need no escaping, which takes longer than all else that is done to them."""
    return cell if isinstance(cell, NEEDS_NO_ESCAPING) else escape(cell)


class RankingTable(tables.Table):
    """Rank and name alone, in the order that is asked for."""

    rank = tables.Column(_("Rank"))
    name = tables.Column(_("Player"))

    @cached_property
    def lines(self) -> list[Line]:
        return [row.record for row in self.paginated_rows]

    @property
    def names(self) -> list[str]:
        return [line.name for line in self.lines]

    @cached_property
    def drawn_columns(self) -> list[tuple[BoundColumn, str, str]]:
        """Each with the class of its heading and of its cells."""
        attributes = ((column, column.attrs) for column in self.columns)
        return [(column, attrs["th"]["class"] or "", attrs["td"]["class"] or "") for column, attrs in attributes]

    def drawn_rows(self) -> Iterator[tuple[Line, Markup, str, str, Markup]]:
        """Each line with its cells before the name, its record and title, which go with that, and its other cells."""
        at = [column.name for column in self.columns].index("name")
        others = [(column, css) for column, _th, css in self.drawn_columns if column.name != "name"]
        columns = [(column.render, css) for column, css in others]  # type: ignore[attr-defined]
        for line in self.lines:
            cells = [f'<td class="{css}">{as_html(render(line))}</td>' for render, css in columns]
            before, after = Markup("".join(cells[:at])), Markup("".join(cells[at:]))
            yield line, before, self.record_of(line), self.title_of(line), after

    def turn_to(self, page: str | int, per_page: int) -> None:
        """Nonsense gives the first page; too far, the last."""
        try:
            self.paginate(page=page, per_page=per_page)  # type: ignore[no-untyped-call]
        except PageNotAnInteger:
            self.turn_to(1, per_page)
        except EmptyPage:
            self.turn_to(self.paginator.num_pages, per_page)

    def render_rank(self, record: Line) -> Markup:
        return medal(record.rank)

    def record_of(self, line: Line) -> str:
        return ""

    def title_of(self, line: Line) -> str:
        return ""


class Leaderboard(RankingTable):
    name = tables.Column(_("Player"), attrs={"cell": {"class": "name"}})
    movement = tables.Column(_("Movement"), orderable=False, attrs={"cell": {"class": "move"}})
    form = tables.Column(_("Form"), orderable=False, attrs={"cell": {"class": "num"}})

    class Meta:
        sequence = ("rank", "movement", "name", "...", "form")
        attrs = {"class": "leaderboard"}

    def __init__(self, selection: Selection, sort: str) -> None:
        self.titles = next((column for column in selection.table.columns if column.name == "title"), None)
        figures = []
        for name, column in figures_of(selection.table).items():
            css = "num value" if name == "value" else "num" if name in ON_A_PHONE else "num wide"
            figures.append((name, FigureColumn(column, css, css)))
        exclude = () if selection.ranking.earlier else ("movement", "form")
        data, self.language = RankingData(selection.ranking), language()  # type: ignore[no-untyped-call]
        super().__init__(data, order_by=[sort], extra_columns=figures, exclude=exclude)  # type: ignore[no-untyped-call]

    def get_column_class_names(self, classes_set: set[str], bound_column: BoundColumn) -> set[str]:
        return classes_set - {"wide"} if bound_column.is_ordered else classes_set

    def record_of(self, line: Line) -> str:
        """On a phone the league table has no room for the columns that explain its order, so they go under the name."""
        if "drawn" not in line.figures:
            return ""
        record = _("W%(won)s D%(drawn)s L%(lost)s") % line.figures
        difference = f"{'+' * bool(line['difference'] > 0)}{self.columns['difference'].column.shown(line)}"
        return f"{record} · {difference}" if line["for"] or line["against"] else record

    def title_of(self, line: Line) -> str:
        return str(self.titles.value(line.figures)) if self.titles else ""

    def render_movement(self, record: Line) -> str:
        return arrow(record.movement, self.language)

    def render_form(self, record: Line) -> str:
        return form_guide(record.figures["form"], self.language)


class Embed(RankingTable):
    """The value and, where it is another, the figure that the table is sorted by. Only then does it need headings."""

    def __init__(self, selection: Selection, sort: str) -> None:
        figures = figures_of(selection.table)
        main = figures.get(sort.removeprefix("-"), figures["value"])
        columns = {"value": FigureColumn(figures["value"]), main.name: FigureColumn(main, td="num value")}
        super().__init__(RankingData(selection.ranking), order_by=[sort], extra_columns=columns.items())  # type: ignore[no-untyped-call]
        self.show_header = len(columns) > 1
        self.orderable = False  # It stays sorted, but its headings are no links.


@lru_cache(maxsize=2048)
def arrow(moved: int | None, language: str | None) -> str:
    if moved is None:
        return format_html('<span class="muted">{}</span>', _("new"))
    css, sign = ("up", "▲") if moved > 0 else ("down", "▼")
    return format_html('<span class="{}">{}{}</span>', css, sign, abs(moved)) if moved else ""


@lru_cache(maxsize=2048)
def form_guide(form: int, language: str | None) -> str:
    """The last five results as bars. There are few enough patterns to keep each once it is drawn."""
    results = outcomes(form)
    bars = format_html_join("", '<i class="{}"></i>', ((result.name.lower(),) for result in results))
    words = ", ".join(str(OUTCOMES[result]) for result in results)
    return format_html('<span class="form" role="img" aria-label="{0}" title="{0}">{1}</span>', words, bars)
