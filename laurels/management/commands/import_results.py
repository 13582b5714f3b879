import sys
from argparse import ArgumentTypeError
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from django.core.management import CommandError, CommandParser

from laurels.importer.pipeline import Import
from laurels.importer.report import Report
from laurels.management.base import LaurelsCommand, league_named, progress_bar
from laurels.web.forms import Values
from leagues import limits, text
from leagues.errors import Refused
from leagues.files.findings import HEADER_LINE, LAYOUT, ORDER_BY, READING, SKIP_LINES, Options, quoted
from leagues.files.layouts.mapping import LAYOUTS, Layout
from leagues.files.sheets.source import Source
from leagues.services.editing import COMMAND_LINE
from ratings.engine.recompute import catch_up

# A real import's report is short. A dry run lists all that the preview page does.
SHORT = 10
OTHER_NAMES = ("board", "faction", "club", "region")


def pair(argument: str) -> tuple[str, str]:
    field, sign, value = argument.partition("=")
    if not sign:
        raise ArgumentTypeError(f"“{argument}” needs an = between its two parts")
    return field.strip(), value.strip()


def line_number(argument: str) -> str:
    if text.whole_number(argument) is None:
        raise ArgumentTypeError(f"“{argument}” is not a line's number")
    return argument


def match(argument: str) -> tuple[str, str]:
    """Split at the last sign, because a name may hold one and an address cannot."""
    pair(argument)
    name, _, target = argument.rpartition("=")
    return text.name_key(name), target.strip()


class Command(LaurelsCommand):
    help = "Import games or event standings from CSV, TSV, xlsx, xls, ods or BG Stats: all of the file or none."

    def add_arguments(self, parser: CommandParser) -> None:
        repeated = partial(parser.add_argument, action="append", default=[])
        parser.add_argument("slug")
        parser.add_argument("file", help="or - for standard input")
        parser.add_argument("--dry-run", action="store_true", help="show what would happen, and save nothing")
        copies = parser.add_mutually_exclusive_group()
        copies.add_argument("--update", action="store_true", help="apply changes, and let corrected copies replace")
        copies.add_argument("--add", action="store_true", help="add what looks like a corrected copy")
        repeated("--column", type=pair, metavar="FIELD=HEADER", help="which column holds a field; FIELD= for none")
        repeated("--set", type=pair, metavar="FIELD=VALUE", help="a field that the file lacks, such as event or date")
        parser.add_argument("--dates", choices=["dmy", "mdy", "ymd"], help="day, month or two-digit year first")
        parser.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark")
        parser.add_argument("--encoding", default="", metavar="E", help="default: Unicode, or the league's code page")
        parser.add_argument("--sheet", metavar="NAME", help="which sheet of a workbook")
        parser.add_argument("--header-line", type=line_number, metavar="N", help="which line is the header; 0 for none")
        repeated("--skip-line", metavar="N", help="a line to leave out; also 3,7 or 10-12")
        parser.add_argument("--layout", choices=[each.value for each in LAYOUTS], help="default: as the headers show")
        repeated("--order-by", metavar="HEADER,…", help="which columns decide the order; HEADER:lowest counts upwards")
        repeated("--answer", type=pair, metavar="TOPIC=CHOICE", help="the answer to a question, as it offers it")
        parser.add_argument("--teams", action="store_true", help="give team-mates their best place")
        repeated("--lowest-wins", metavar="BOARD", help='for a new board; "" for games on none')
        repeated("--match", type=match, metavar="NAME=PLAYER", help="who a name is: a name, an address, or new")
        for kind in OTHER_NAMES:
            repeated(f"--match-{kind}", type=match, metavar=f"NAME={kind.upper()}")

    def handle(self, *args: str, slug: str, file: str, dry_run: bool, **options: object) -> None:
        league = league_named(slug)
        job = Import(
            league, COMMAND_LINE, source_of(file), options_from(options), Path(file).name, limits.FILE, progress_bar
        )
        report = job.preview() if dry_run else job.run()
        for line in lines_of(report, None if dry_run else SHORT):
            self.stderr.write(line)
        if report.is_blocked:
            raise CommandError("\n".join(["Nothing was imported.", *obstacles(report)]))
        if dry_run:
            self.stderr.write("This was a dry run: nothing was saved.")
        else:
            with progress_bar("Ranking") as progress:
                catch_up(league, progress)


def source_of(file: str) -> Source:
    """What comes through a pipe can be read only once, so that is held in memory."""
    too_large = Refused(f"The file is larger than the limit of {limits.FILE // limits.MB // 1024} GB. Split it.")
    try:
        if file != "-" and Path(file).stat().st_size > limits.FILE:
            raise too_large
        with sys.stdin.buffer if file == "-" else open(file, "rb") as stream:
            if file != "-" and Path(file).is_file():
                return Path(file)
            # A little at a time, because asking for the limit at once sets that much memory aside.
            data = BytesIO()
            while data.tell() <= limits.FILE and (chunk := stream.read(limits.MB)):
                data.write(chunk)
    except (OSError, ValueError) as error:
        raise Refused(f"“{file}” cannot be read: {getattr(error, 'strerror', error)}.") from None
    if data.tell() > limits.FILE:
        raise too_large
    return data.getvalue()


def options_from(given: Values) -> Options:
    single = ("dates", "decimal", "sheet", HEADER_LINE, LAYOUT)
    answers = {key: own for key in single if (own := given[key.replace("-", "_")])}
    answers |= {key: ",".join(own) for key in (SKIP_LINES, ORDER_BY) if (own := given[key.replace("-", "_")])}
    answers |= {READING + topic: choice for topic, choice in given["answer"]}
    answers |= {f"set:{field}": value for field, value in given["set"]}
    answers |= {f"direction:{text.name_key(board)}": "lowest" for board in given["lowest_wins"]}
    for kind, option in ("player", "match"), *((kind, f"match_{kind}") for kind in OTHER_NAMES):
        answers |= {f"{kind}:{name}": target for name, target in given[option]}
    for option, meaning in [
        ("teams", {"teams": "share"}),
        ("update", {"changes": "update", "copies": "replace"}),
        ("add", {"copies": "add"}),
    ]:
        answers |= meaning if given[option] else {}
    return Options(answers, given["column"], given["encoding"], is_typed=True)


def lines_of(report: Report, most: int | None) -> Iterator[str]:
    if report.encoding:
        yield f"Read as {report.encoding}."
    if used := [header if header == field else f"{header} ({field})" for header, field, _ in report.columns if field]:
        yield f"Columns: {', '.join(used)}"
    if ignored := [header for header, field, _ in report.columns if not field]:
        yield f"Ignored columns: {', '.join(ignored)}"
    yield from report.notes
    if report.reading:
        yield from ["The file's first results:", *(f"  {sentence}" for sentence in report.reading)]
    if report.is_blocked:
        return
    yield from result_lines(report, most)
    for title, listing in report.listings:
        yield f"{title}: {listing.count}"
        yield from shortened([f"  {item}" for item in listing.items], listing.count, most)
    offers = [question for question in report.questions if not question.key.startswith("set:")]
    yield from shortened(
        [f"{each.text} {dict(each.choices).get(each.answer, each.answer)}. ({each.hint})" for each in offers],
        len(offers),
        most,
    )
    yield report.summary


def result_lines(report: Report, most: int | None) -> Iterator[str]:
    results = [each for each in report.results if not most or each.changes or each.placings][:most]
    for result in results:
        yield f"{'Play' if report.layout == Layout.BG_STATS else 'Line'} {result.line}, {result.state}: {result.title}"
        left = ["It stays so. The file's changes, which --update applies:"] * result.is_left
        yield from (f"  {detail}" for detail in [*result.details, *left, *result.changes])
        for place, player, _, points, _ in () if most else result.placings:
            yield f"  {place or '–':>5}  {player:<30} {points:>7}"


def shortened(lines: list[str], count: int, most: int | None) -> list[str]:
    shown = lines[:most]
    return shown + [f"  … and {count - len(shown)} more"] * (count > len(shown))


def obstacles(report: Report) -> Iterator[str]:
    for where, message in report.faults:
        yield f"{where}: {message}" if where else message
    if lines := [problem.line for problem in report.problems if problem.line]:
        yield f"Put the file right, or leave a line out: --skip-line {lines[0]}"
    for header, count in Counter(problem.column for problem in report.problems if problem.column).most_common(1):
        if count > SHORT:
            yield f"If “{header}” holds something else, ignore it: --column ={quoted(header)}"
    for question in report.open_questions:
        yield question.text
        yield from (f"  {line}" for line in [*question.details, *(label for _, label in question.choices)])
        yield f"  Answer with: {question.hint}"
