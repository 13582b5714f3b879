"""A plan in words and plain values, for the preview page and the command alike."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from laurels.importer.basis import Horizon
from laurels.importer.describing import Describer, Result
from laurels.importer.names import Matches
from laurels.importer.outcomes import Outcome, State
from laurels.importer.plan import Plan
from leagues import text
from leagues.files.contents import Contents, FileEvent
from leagues.files.findings import Problem, Question
from leagues.files.layouts.mapping import Layout
from leagues.results.entries import entrants_of

MOST_LISTED = 1_000
MOST_GAMES_SHOWN = 100
MOST_PLACINGS_SHOWN = 5_000
MOST_LINES_NAMED = 12
T = TypeVar("T")
MOST_READ_OUT = 5


@dataclass
class Listing:
    """The first of what may be very many."""

    items: list[str] = field(default_factory=list)
    count: int = 0

    @classmethod
    def of(cls, things: Sequence[T], describe: Callable[[T], str]) -> "Listing":
        return cls([describe(each) for each in things[:MOST_LISTED]], len(things))

    @property
    def more(self) -> int:
        return self.count - len(self.items)


@dataclass
class Report:
    layout: str
    encoding: str
    columns: list[tuple[str, str, str]]  # Header, field, a few of its cells.
    problems: list[Problem]
    questions: list[Question]
    notes: list[str]
    is_blocked: bool
    as_drafts: bool
    header_line: int = 0
    top_lines: list[tuple[int, str]] = field(default_factory=list)
    reading: list[str] = field(default_factory=list)  # The file's first results, as sentences.
    counts: dict[str, int] = field(default_factory=dict)  # By state.
    to_save: int = 0
    results: list[Result] = field(default_factory=list)  # Changes first; unchanged ones are only counted.
    new_players: Listing = field(default_factory=Listing)
    new_boards: Listing = field(default_factory=Listing)
    new_factions: Listing = field(default_factory=Listing)
    grouping: Listing = field(default_factory=Listing)
    uncounted: Listing = field(default_factory=Listing)
    skipped: Listing = field(default_factory=Listing)
    dropped: Listing = field(default_factory=Listing)
    season: str = ""  # Of the latest event.
    # For a preview: what it rests on, and why the last confirmation saved nothing.
    basis: str = ""
    horizon: Horizon = Horizon()  # noqa: RUF009
    outdated: list[str] = field(default_factory=list)

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def changes(self) -> tuple[int, list[list[str]]]:
        return self.counts.get(State.CHANGED, 0), [result.changes for result in self.results if result.changes]

    @property
    def results_not_shown(self) -> int:
        return self.counts[State.NEW] + self.counts[State.CHANGED] - len(self.results)

    @property
    def listings(self) -> list[tuple[str, Listing]]:
        titled = [
            (_("Skipped"), self.skipped),
            (_("No longer in the sheet, but still in the league"), self.dropped),
            (_("Games that count nowhere"), self.uncounted),
            (_("Games by event"), self.grouping),
            (_("New players"), self.new_players),
            (_("New boards"), self.new_boards),
            (_("New factions"), self.new_factions),
        ]
        return [(title, listing) for title, listing in titled if listing.count]

    @property
    def summary(self) -> str:
        what = _("Events") if self.layout == Layout.STANDINGS else _("Games")
        return _("%(what)s: %(new)s new, %(changed)s changed, %(unchanged)s unchanged.") % {"what": what, **self.counts}

    @property
    def faults(self) -> list[tuple[str, str]]:
        """Where, and what."""
        line = _("Play %(line)s") if self.layout == Layout.BG_STATS else _("Line %(line)s")
        column = _("column “%(column)s”")
        return [
            (", ".join([line] * bool(each.line) + [column] * bool(each.column)) % each._asdict(), each.message)
            for each in self.problems
        ]


def report_of(plan: Plan) -> Report:
    contents, findings = plan.contents, plan.findings
    report = Report(
        contents.layout or "",
        contents.encoding,
        [
            (column.header, column.field, ", ".join(list(dict.fromkeys(column.samples))[:3]))
            for column in contents.columns
        ],
        sorted(dict.fromkeys(findings.problems), key=lambda problem: problem.line or float("inf")),
        findings.questions,
        [*findings.notes, *skips(contents)],
        findings.is_blocked,
        findings.options.as_drafts,
        contents.header_line,
        contents.top_lines,
    )
    report.skipped = skipped_rows(contents)
    if plan.is_complete:
        read_out(report, plan)
        describe_results(report, plan, Describer(plan))
    return report


def skips(contents: Contents) -> list[str]:
    message = (
        _("Skipped %(count)s (%(reason)s): play %(lines)s.")
        if contents.layout == Layout.BG_STATS
        else _("Skipped %(count)s (%(reason)s): line %(lines)s.")
    )
    return [
        message
        % {
            "count": len(lines),
            "reason": reason,
            "lines": text.first_few(sorted(lines), MOST_LINES_NAMED),
        }
        for reason, lines in contents.findings.skipped.items()
    ]


def skipped_rows(contents: Contents) -> Listing:
    """In full, where the notes name only the first few."""
    if all(len(lines) <= MOST_LINES_NAMED for lines in contents.findings.skipped.values()):
        return Listing()
    message = _("Play %(line)s: %(reason)s") if contents.layout == Layout.BG_STATS else _("Line %(line)s: %(reason)s")
    rows = sorted((line, reason) for reason, lines in contents.findings.skipped.items() for line in lines)
    return Listing.of(rows, lambda row: message % {"line": row[0], "reason": row[1]})


def read_out(report: Report, plan: Plan) -> None:
    outcomes: list[Any] = plan.games or plan.events
    first = [each.source.entry for each in nsmallest(MOST_READ_OUT, outcomes, key=lambda each: each.source.line)]
    say = plan.sentences([*first, *plan.dropped[:MOST_LISTED]]).of
    report.reading, report.dropped = [say(each) for each in first], Listing.of(plan.dropped, say)


def describe_results(report: Report, plan: Plan, describer: Describer) -> None:
    outcomes: list[Any] = plan.games or plan.events
    states, saved = Counter(each.state for each in outcomes), plan.saved(outcomes)
    report.counts, report.to_save = {state.value: states[state] for state in State}, len(saved)
    changed, new = ([each for each in outcomes if each.state == state] for state in (State.CHANGED, State.NEW))
    if plan.games:
        shown = [*changed[:MOST_LISTED], *new[:MOST_GAMES_SHOWN]]
        uncounted = [each for each in saved if each.source.entry.why_uncounted()]
        describer.learn_names([*shown, *uncounted[:MOST_LISTED]])
        report.results = [describer.game(each) for each in shown]
        report.uncounted = Listing.of(uncounted, describer.uncounted)
        sizes = Counter(each.source.entry.event_id for each in saved if each.source.event)
        report.grouping = Listing.of(list(sizes.items()), describer.group)
    elif plan.events:
        shown = within_budget([*changed, *new])
        describer.learn_names(shown)
        report.results = [describer.event(each) for each in shown]
        report.season = plan.seasons.on(max(each.source.entry.date for each in outcomes)).name
    entrants = [each for outcome in saved for each in entrants_of(outcome.source.entry)]
    report.new_players = new_names(plan.players, {each.player_id for each in entrants})
    report.new_factions = new_names(plan.factions, {each.faction_id for each in entrants})
    report.new_boards = new_names(plan.boards, {each.source.entry.board_id for each in plan.saved(plan.games)})


def within_budget(events: list[Outcome[FileEvent]]) -> list[Outcome[FileEvent]]:
    rows = 0
    return [each for each in events if (rows := rows + max(len(each.source.entry.placings), 1)) <= MOST_PLACINGS_SHOWN]


def new_names(matches: Matches, used: set[int | None]) -> Listing:
    return Listing.of([pk for pk in matches.new if pk in used], lambda pk: matches.names[pk].name)
