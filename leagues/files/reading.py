"""From a file's bytes to its games or events, whatever its format and layout."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import partial

from django.utils.translation import gettext as _

from leagues.files.contents import Contents
from leagues.files.findings import HEADER_LINE, LAYOUT, ORDER_BY, SKIP_LINES, Findings, Options, Stop, quoted
from leagues.files.layouts.bgstats import read_bg_stats
from leagues.files.layouts.choosing import chosen_layout, reads, settle
from leagues.files.layouts.cooperative import cooperative_boards
from leagues.files.layouts.headers import LABELS, seat_of
from leagues.files.layouts.long_games import read_long_games
from leagues.files.layouts.mapping import SHARED, Layout, apply_choices, columns_for, known_field
from leagues.files.layouts.standings import read_standings
from leagues.files.layouts.wide_games import read_wide_games
from leagues.files.packing import is_large
from leagues.files.questions.columns import refuse_unused_columns, require_columns, settle_rivals
from leagues.files.questions.names import check_names
from leagues.files.questions.ordering import named_columns, order_keys
from leagues.files.questions.sense import check_sense
from leagues.files.sheets import cells
from leagues.files.sheets.rows import Sheet, Text, is_workbook, text_sheet, workbook_sheets
from leagues.files.sheets.source import Source, whole
from leagues.files.sheets.table import COUNTS, FieldCounter, Table, glimpse
from leagues.files.sheets.values import PARSERS, Reader
from leagues.models import League
from leagues.names import matching
from leagues.names.matching import Find
from leagues.progress import Progress

LINES_SHOWN = 20


def read(
    source: Source,
    league: League,
    options: Options,
    progress: Progress,
    most_unpacked: int,
    find: Find | None = None,
    assumed: Mapping[str, str] = {},
) -> Contents:
    """Never raises for a bad file: its findings say what is wrong, or what must be asked.

    `find` is for a reader who may not know all of the league's names.
    """
    contents, find = Contents(Findings(options), league.zone, assumed=assumed), find or partial(matching.find, league)
    findings = contents.findings
    with suppress(Stop):
        known = FieldCounter(league.column_mapping, findings)
        if is_workbook(source):
            refuse_unused(findings, _("A workbook"), "encoding")
            sheet = choose_sheet(workbook_sheets(whole(source), most_unpacked, findings), known, findings)
            read_sheet(sheet, known, league, find, contents, progress)
        else:
            refuse_unused(findings, _("A file that is no workbook"), "sheet")
            text = Text.of(source, league.code_page, findings)
            contents.encoding = text.encoding
            if text.read(1000).lstrip("\ufeff \t\r\n").startswith(("{", "[{", "[\n")):
                read_json(text, contents)
            else:
                read_sheet(text_sheet(text, findings, known), known, league, find, contents, progress)
        findings.refuse_unasked()
        # A league may have no games, or no events, to export.
        if not (contents.games or contents.events or findings.is_blocked or findings.skipped or contents.is_an_export):
            findings.fault(_("The file holds no results."))
        contents.is_cut_short = False
    return contents


def refuse_unused(findings: Findings, kind: str, *names: str) -> None:
    options = findings.options
    given: dict[str, object] = {**options.answers, "encoding": options.encoding, "column": options.columns}
    for name in names if options.is_typed else ():
        if given.get(name):
            raise findings.fatal(_("%(kind)s has no use for --%(option)s.") % {"kind": kind, "option": name})


def read_json(text: Text, contents: Contents) -> None:
    findings = contents.findings
    refuse_unused(findings, _("A BG Stats export"), HEADER_LINE, LAYOUT, ORDER_BY, "column", "teams", "decimal")
    given = {}
    for field, value in given_values(findings).items():
        if field not in ("event", "draft", "private"):
            raise findings.fatal(_("A BG Stats export can be given only event, draft or private."))
        try:
            given[field] = PARSERS.get(field, cells.words)(value)
        except cells.BadCell as fault:
            raise findings.fatal(str(fault) % {"value": value}) from None
    given = {field: value for field, value in given.items() if value}
    read_bg_stats(text.read().removeprefix("\ufeff"), given, contents)


def given_values(findings: Findings) -> dict[str, str]:
    typed = findings.options.under("set:")
    return {known_field(name, findings): value.strip() for name, value in typed.items() if value.strip()}


def choose_sheet(sheets: list[Sheet], known: FieldCounter, findings: Findings) -> Sheet:
    """The one that looks like results. Where several do, it is a question."""
    if not sheets:
        raise findings.fatal(_("The file is empty."))
    is_named = "sheet" in findings.options.answers
    if len(sheets) == 1 and not is_named:
        return sheets[0]
    named = {sheet.name: sheet for sheet in sheets}
    likely = [sheet for sheet in sheets if any(known(row) > 1 for _, row in sheet.top())] or sheets
    usual = likely[0].name if len(likely) == 1 and not is_named else ""
    choices, hint = [(name, name) for name in named], " | ".join(f"--sheet {quoted(name)}" for name in named)
    if not (name := findings.ask("sheet", _("Which sheet holds the results?"), hint, choices, answer=usual)):
        raise Stop
    return named[name]


def read_sheet(
    sheet: Sheet, known: FieldCounter, league: League, find: Find, contents: Contents, progress: Progress
) -> None:
    findings = contents.findings
    table, given = table_in(sheet, known, contents), given_values(findings)
    layout = map_columns(league, given, contents)
    complete_given(layout, given, contents)
    if findings.is_blocked:
        raise Stop
    contents.is_large = is_large(sheet.lines, is_by_seat=layout == Layout.LONG)
    reader = Reader(table, contents, given)
    if not contents.is_an_export:
        check_names(reader, find)
        contents.cooperative_boards = cooperative_boards(league)
    read_rows = {Layout.LONG: read_long_games, Layout.STANDINGS: read_standings}.get(layout, read_wide_games)
    read_rows(table.rows(progress), reader)
    # A cell at fault leaves a gap, which would only raise false doubts.
    if not contents.is_an_export and not findings.problems:
        check_sense(contents)
    if contents.kept_byes:
        contents.games = sorted([*contents.games, *contents.kept_byes], key=lambda game: game.line)


def table_in(sheet: Sheet, known: FieldCounter, contents: Contents) -> Table:
    findings = contents.findings
    contents.top_lines = [(line, glimpse(row)) for line, row in sheet.top()[:LINES_SHOWN]]
    if findings.options.answers.get(SKIP_LINES):
        sheet = sheet.without(findings.leave_out(line for line, _row in sheet.rows()))
    if not (top := sheet.top()):
        raise findings.fatal(_("The file is empty."))
    table = Table.of(sheet, top, known, findings)
    contents.columns, contents.header_line, contents.facts = table.columns, table.header_line, table.facts
    if findings.is_blocked:
        raise Stop
    return table


def map_columns(league: League, given: dict[str, str], contents: Contents) -> Layout:
    columns, findings = contents.columns, contents.findings
    contents.mapping_to_remember = apply_choices(columns, league.column_mapping, findings)
    unsettled, ordering = [copy(column) for column in columns], named_columns(columns, findings)
    layout = contents.layout = settle(columns, given, chosen_layout(findings), findings)
    if not (teams := columns_for(columns, "team")):
        refuse_unused(findings, _("A file with no Team column"), "teams")
    for column in teams if findings.options.answers.get("teams") == "ignore" else ():
        column.field = ""
    refuse_unused_columns(layout, contents)
    settle_rivals(columns, layout, list(ordering), findings)
    contents.order = order_keys(ordering, layout, contents)
    contents.fields = {column.stem for column in columns} | {seat_of(field)[0] for field in given}
    contents.fields |= {"player"} if layout == Layout.PLAYER_COLUMNS and any(each.owner for each in columns) else set()
    contents.fields |= {seat_of(column.figure)[0] for column in columns if column.figure}
    contents.fields |= {"team"} if "partner" in contents.fields else set()
    require_columns(layout, contents, unsettled)
    return layout


def complete_given(layout: Layout, given: dict[str, str], contents: Contents) -> None:
    """Check the values given for whole columns, ask for those still needed, and offer what is above the header."""
    findings, in_columns = contents.findings, {column.stem for column in contents.columns}
    for field in given:
        if not reads(layout, field) or seat_of(field)[0] in SHARED:
            raise findings.fatal(_("A file laid out like this one has no use for “%(field)s”.") % {"field": field})
        if field in in_columns:
            findings.notes.append(
                _("The file has its own “%(field)s”, so the value given fills only its blanks.") % {"field": field}
            )
    for field in contents.assumed.keys() - in_columns:
        given.setdefault(field, contents.assumed[field])
        contents.fields.add(field)
    for field in ("event", "date") if layout == Layout.STANDINGS else ("date",):
        if field not in in_columns and field not in contents.assumed:
            ask_for(field, given, contents)
    for field in COUNTS if layout == Layout.STANDINGS else ():
        if field in contents.facts and field not in in_columns:
            offer_fact(field, given, contents)


def ask_for(field: str, given: dict[str, str], contents: Contents) -> None:
    if field == "event":
        question, example = _("What is the event called?"), "NAME"
        details = [_("If these rows are games, give the game column or the layout (--layout long).")]
    else:
        question, example, details = _("On what date was it played?"), "YYYY-MM-DD", []
    fact = contents.facts.get(field, "")
    hint = f"--set {field}={quoted(fact) if fact else example}"
    answer = given.get(field, "")
    contents.findings.ask(f"set:{field}", question, hint, [], answer=answer, details=details, suggestion=fact)


def offer_fact(field: str, given: dict[str, str], contents: Contents) -> None:
    """It is taken unless another value is given, or a blank one."""
    findings, fact = contents.findings, contents.facts[field]
    if field not in given and f"set:{field}" not in findings.options.answers:
        given[field] = fact
        contents.fields.add(field)
        message = _("%(label)s: %(value)s, as written above the header (--set %(field)s=).")
        findings.notes.append(findings.for_audience(message % {"label": LABELS[field], "value": fact, "field": field}))
    if field in given:
        hint = f"--set {field}={fact}"
        findings.ask(f"set:{field}", str(LABELS[field]), hint, [], answer=given[field], suggestion=fact)
