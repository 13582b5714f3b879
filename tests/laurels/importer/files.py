"""Importing through the real command, and reading back what it stored."""

import csv
import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlwt
from django.core.management import CommandError, call_command

from leagues.files import packing
from leagues.models import Change, Event, Game, Placing, Player, Seat


def treat_as_large(monkeypatch):
    """Any file's games are then packed."""
    monkeypatch.setattr(packing, "MOST_UNPACKED", 0)
    monkeypatch.setattr(packing, "PAGE", 1)


def run(league, content, *options):
    """The command's report. `content` is text, bytes or a path."""
    report = io.StringIO()
    with tempfile.NamedTemporaryFile() as file:
        if not isinstance(content, Path):
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
        path = content if isinstance(content, Path) else file.name
        call_command("import_results", league.slug, str(path), *options, stderr=report)
    return report.getvalue()


def stored():
    return [model.objects.count() for model in (Game, Seat, Event, Placing, Player, Change)]


def refusal(league, content, *options):
    before = stored()
    with pytest.raises(CommandError) as raised:
        run(league, content, *options)
    assert stored() == before
    return str(raised.value)


def places(rows):
    return {row.player.name if row.player else f"guest {row.guest_name}".strip(): row.place for row in rows}


def games(league):
    """{name: place} for each, in the order of play."""
    return [places(game.seats.all()) for game in league.games.in_order()]


def standings(league, table, *options):
    out = io.StringIO()
    call_command("standings", league.slug, table, *options, stdout=out)
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def event_sheet(names, event="Open", date="2025-03-15"):
    rows = (f"{event},{date},{name},{place}\n" for place, name in enumerate(names, 1))
    return "event,date,player,place\n" + "".join(rows)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(rows, **more_sheets):
    book = openpyxl.Workbook()
    for sheet, own in [(book.active, rows), *((book.create_sheet(name), own) for name, own in more_sheets.items())]:
        for row in own:
            sheet.append(row)
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Results")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell, xlwt.easyxf(num_format_str="dd/mm/yyyy" if hasattr(cell, "year") else ""))
    return saved(book)


def ods_cell(cell):
    if hasattr(cell, "year"):
        return f'<table:table-cell office:value-type="date" office:date-value="{cell.isoformat()}"/>'
    if isinstance(cell, str):
        return f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{cell}"/>'


def ods(rows, more=""):
    table = "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Results">'
        f"{table}{more}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()
