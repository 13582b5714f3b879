"""A plan in words and plain values, for the preview page and the command alike."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nsmallest
from typing import TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.importer.basis import Horizon, basis_of
from laurels.importer.clubs import Moves
from laurels.importer.events import EventOutcome
from laurels.importer.games import GameOutcome
from laurels.importer.names import Matches
from laurels.importer.outcomes import AnyOutcome, State, differences
from laurels.importer.plan import Plan
from laurels.importer.sentences import Sentences, in_order
from leagues import text
from leagues.files.contents import MOST_LINES_NAMED, Contents
from leagues.files.findings import Problem, Question
from leagues.files.layouts.mapping import Layout
from leagues.files.packing import in_turn
from leagues.models import Season
from leagues.results.entries import EventEntry, GameEntry, entrants_of
from ratings.formulas import season as formula
from ratings.formulas.numbers import two_places
from ratings.seasons.explanation import field_in, scores_nothing
from ratings.seasons.totals import rules_of

MOST_ENTRANTS_NAMED = 12
MOST_LISTED = 1_000
MOST_GAMES_SHOWN = 100
MOST_PLACINGS_SHOWN = 5_000
MOST_READ_OUT = 5
T = TypeVar("T")


@dataclass
class Result:
    line: int
    state: str
    title: str
    details: list[str]
    changes: list[str] = field(default_factory=list)
    # Place, player, faction, points, is new.
    placings: list[tuple[str, str, str, str, bool]] = field(default_factory=list)
    is_left: bool = False  # As the league has it, which is what is shown: the changes are not applied.


class Describer(Sentences):
    """Puts these games or events of the plan into words."""

    def __init__(self, plan: Plan, outcomes: Sequence[AnyOutcome]) -> None:
        results = [result for each in outcomes for result in (each.source.entry, each.before) if result]
        super().__init__(results, plan.players, plan.boards, plan.league.zone)
        factions = plan.factions.called(each.faction_id for result in results for each in entrants_of(result))
        held = plan.calendar.shown if plan.calendar else {}
        events: dict[int | None, str] = {pk: f"{name} ({day})" for pk, (name, day) in held.items()}
        self.plan = plan
        self.names = {"player_id": self.players, "board_id": self.boards, "faction_id": factions, "event_id": events}

    def shown(self, row: object, attribute: str) -> str:
        value = getattr(row, attribute)
        if attribute in self.names:
            return self.names[attribute].get(value, "")
        if isinstance(value, dt.datetime):
            has_time = isinstance(row, GameEntry) and row.has_time
            return value.astimezone(self.zone).strftime("%Y-%m-%d %H:%M" if has_time else "%Y-%m-%d")
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)

    def result(self, outcome: AnyOutcome, title: str, details: list[str]) -> Result:
        is_left = not outcome.is_saved(self.plan.update)
        return Result(outcome.source.line, outcome.state, title, details, self.changes(outcome), is_left=is_left)

    def game(self, outcome: GameOutcome) -> Result:
        game = outcome.afterwards(self.plan.update)
        seats = [f"{self.shown(seat, 'place') or '–'}. {self.who(seat)}" for seat in in_order(game.seats)]
        detail = self.together(game) if game.cooperative else text.first_few(seats, MOST_ENTRANTS_NAMED)
        return self.result(outcome, self.title(game), [detail])

    def title(self, game: GameEntry) -> str:
        reference = game.reference and _("game %(reference)s") % {"reference": game.reference}
        round = _("round %(round)s") % {"round": game.round} if game.round else ""
        return ", ".join(filter(None, [self.shown(game, "played_at"), round, reference, self.shown(game, "board_id")]))

    def uncounted(self, outcome: GameOutcome) -> str:
        game = outcome.source
        return f"{self.title(game.entry)} ({_('line %(line)s') % {'line': game.line}}): {game.entry.why_uncounted()}"

    def group(self, size: tuple[int, int]) -> str:
        pk, count = size
        games = ngettext("%(count)s game", "%(count)s games", count) % {"count": count}
        return f"{self.names['event_id'][pk]}: {games}, {_('a new event') if pk < 0 else _('an existing event')}"

    def changes(self, outcome: AnyOutcome) -> list[str]:
        if outcome.state != State.CHANGED:
            return []
        entry, before = outcome.source.entry, outcome.before
        names = [name for name in differences(entry, before) if name not in ("seats", "placings", "has_time")]
        changes = [self.change(name, before, entry) for name in names]
        old, new = ({self.who(each): each for each in entrants_of(result)} for result in (before, entry))
        for name in {**old, **new}:
            if name not in old or name not in new:
                changes.append((_("%(name)s is added") if name in new else _("%(name)s is removed")) % {"name": name})
            elif altered := differences(new[name], old[name]):
                changes.append(f"{name}: {', '.join(self.change(each, old[name], new[name]) for each in altered)}")
        return changes

    def change(self, attribute: str, before: object, after: object) -> str:
        label = attribute.removesuffix("_id").removeprefix("is_").replace("played_at", "date").replace("_", " ")
        return f"{label} {self.shown(before, attribute) or '–'} → {self.shown(after, attribute) or '–'}"

    def event(self, outcome: EventOutcome) -> Result:
        event = outcome.afterwards(self.plan.update)
        season = self.plan.seasons.on(event.date)
        rules, shape, placings = rules_of(season), field_in(event), in_order(event.placings)
        points = formula.points(rules, shape, [(each.place, each.season_points) for each in placings])
        rows = []
        for each, earned in zip(placings, points, strict=True):
            place, faction = self.shown(each, "place"), self.shown(each, "faction_id")
            rows.append((place, self.who(each), faction, text.trimmed(two_places(earned)), each.player_id < 0))
        size = (
            _("Teams (N): %(count)s. Season %(season)s.")
            if event.teams
            else _("Entrants (N): %(count)s. Season %(season)s.")
        )
        details = [size % {"count": shape.entrants, "season": season.name}]
        details += warnings(event, season)
        return replace(self.result(outcome, f"{event.name}, {event.date}", details), placings=rows)


def warnings(event: EventEntry, season: Season) -> Iterator[str]:
    if missing := gaps(
        list({each.team or each.player_id: int(each.place) for each in event.placings if each.place}.values())
    ):
        yield _("Gap: nobody is placed %(places)s. Places stand as typed.") % {"places": ", ".join(missing)}
    yield from scores_nothing(event, season)
    if event.is_draft and event.placings:
        yield _("It is a draft, and counts once it is published.")


def gaps(places: list[int]) -> list[str]:
    """The places, or runs of them, that neither an entrant nor a tie accounts for."""
    found, free = [], 1
    for place, size in sorted(Counter(places).items()):
        if place > free:
            found.append(str(free) if place == free + 1 else f"{free}–{place - 1}")
        free = place + size
    return found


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
    new_groups: Listing = field(default_factory=Listing)
    moves: Listing = field(default_factory=Listing)  # Of players whom the league has, to another club or region.
    moves_left: Listing = field(default_factory=Listing)
    grouping: Listing = field(default_factory=Listing)
    uncounted: Listing = field(default_factory=Listing)
    skipped: Listing = field(default_factory=Listing)
    dropped: Listing = field(default_factory=Listing)
    season: str = ""  # Of the latest event.
    # For a preview: what it rests on, and why the last confirmation saved nothing.
    basis: str = ""
    horizon: Horizon = Horizon()  # noqa: RUF009
    outdated: list[str] = field(default_factory=list)

    def resting_on(self, plan: Plan) -> "Report":
        if plan.is_complete:
            self.horizon = Horizon.now()
            self.basis = str(basis_of(plan, self.horizon))
        return self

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
            (_("New clubs and regions"), self.new_groups),
            (_("Players who join a club or region"), self.moves),
            (_("Left in their club or region, as the row is old, a draft or not applied"), self.moves_left),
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
        [(each.header, each.field, ", ".join(list(dict.fromkeys(each.samples))[:3])) for each in contents.columns],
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
        describe_results(report, plan)
        describe_moves(report, plan.moves)
    return report


def skips(contents: Contents) -> list[str]:
    message = _("Skipped %(count)s (%(reason)s): line %(lines)s.")
    if contents.layout == Layout.BG_STATS:
        message = _("Skipped %(count)s (%(reason)s): play %(lines)s.")
    return [
        message % {"count": len(lines), "reason": reason, "lines": text.first_few(sorted(lines), MOST_LINES_NAMED)}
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
    first = [each.source.entry for each in nsmallest(MOST_READ_OUT, plan.outcomes, key=lambda each: each.source.line)]
    say = plan.sentences([*first, *plan.dropped[:MOST_LISTED]]).of
    report.reading, report.dropped = [say(each) for each in first], Listing.of(plan.dropped, say)


def describe_results(report: Report, plan: Plan) -> None:
    outcomes = plan.outcomes
    states, saved = Counter(each.state for each in outcomes), plan.saved(outcomes)
    report.counts, report.to_save = {state.value: states[state] for state in State}, len(saved)
    changed, new = ([each for each in outcomes if each.state == state] for state in (State.CHANGED, State.NEW))
    if plan.games:
        shown = [*changed[:MOST_LISTED], *new[:MOST_GAMES_SHOWN]]
        uncounted = plan.survey.uncounted
        describer = Describer(plan, [*shown, *uncounted[:MOST_LISTED]])
        report.results = [describer.game(each) for each in shown]
        report.uncounted = Listing.of(uncounted, describer.uncounted)
        sizes = Counter(each.source.entry.event_id for each in in_turn(saved) if each.source.event)
        report.grouping = Listing.of(list(sizes.items()), describer.group)
    elif plan.events:
        shown = within_budget([*changed, *new])
        report.results = list(map(Describer(plan, shown).event, shown))
        report.season = plan.seasons.on(max(each.source.entry.date for each in outcomes)).name
    report.new_players = new_names(plan.players, plan.survey.players)
    report.new_factions = new_names(plan.factions, plan.survey.factions)
    report.new_boards = new_names(plan.boards, plan.survey.boards)


def describe_moves(report: Report, moves: Moves) -> None:
    known = [move for move in moves.taken if move.player > 0]
    report.moves = Listing(moves.in_words(known[:MOST_LISTED]), len(known))
    report.moves_left = Listing(moves.in_words(moves.left[:MOST_LISTED]), len(moves.left))
    new = sorted({(move.kind, moves.matches[move.kind].names[move.new].name) for move in moves.taken if move.new < 0})
    report.new_groups = Listing.of(new, lambda group: group[1])


def within_budget(events: list[EventOutcome]) -> list[EventOutcome]:
    rows = 0
    return [each for each in events if (rows := rows + max(len(each.source.entry.placings), 1)) <= MOST_PLACINGS_SHOWN]


def new_names(matches: Matches, used: set[int | None]) -> Listing:
    return Listing.of([pk for pk in matches.new if pk in used], lambda pk: matches.names[pk].name)
