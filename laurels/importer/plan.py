"""Everything that an import would do, worked out without saving anything."""

import datetime as dt
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.importer import doubles, keys, placing
from laurels.importer.clubs import Moves, day_of
from laurels.importer.confines import Confines
from laurels.importer.events import (
    Calendar,
    EventComparison,
    EventOutcome,
    Seasons,
    awaits_standings,
    group_games,
    has_places,
    shares_entrants,
)
from laurels.importer.filling import fill_details
from laurels.importer.games import GameComparison, GameOutcome
from laurels.importer.names import Matches
from laurels.importer.outcomes import AnyOutcome, Outcome, Source, State, differences
from laurels.importer.sentences import Sentences
from leagues import limits
from leagues.errors import Refused
from leagues.files.contents import Contents, FileEvent
from leagues.files.findings import Stop
from leagues.files.packing import in_turn
from leagues.history.log import items_about
from leagues.models import Action, Board, Faction, League, Player, Scheme, Season
from leagues.names.matching import name_faults
from leagues.placings.following import barred
from leagues.progress import Progress
from leagues.results.checks import DateCheck, date_faults, event_faults, game_faults, range_faults
from leagues.results.entries import Entry, EventEntry, GameEntry, entrants_of
from leagues.seasons.dates import require_open, season_holding
from leagues.seasons.games import locking_seasons
from leagues.services.editing import Actor
from leagues.services.guards import owners
from leagues.text import name_key

NEW_SEASON = -1  # The id of one that is yet to be made.


class Survey(NamedTuple):
    """Of the results that are to be saved: the ids that they use, and the games that count nowhere."""

    players: set[int | None]
    factions: set[int | None]
    boards: set[int | None]
    uncounted: list[GameOutcome]


class Plan:
    """It uses up the contents, whose entries it completes in place."""

    def __init__(
        self,
        league: League,
        actor: Actor,
        contents: Contents,
        checksum: int,
        progress: Progress,
        confines: Confines | None,
    ) -> None:
        self.confines = confines
        self.league, self.actor, self.contents, self.findings = league, actor, contents, contents.findings
        self.games: list[GameOutcome] = []
        self.events: list[EventOutcome] = []
        self.events_of_games: dict[int, EventEntry] = {}
        self.dropped: list[GameEntry] = []  # From an earlier version of the sheet, and like none of its rows.
        self.filled: dict[int, GameEntry] = {}  # Stored games that gain only a length or a location.
        self.scored_boards: set[int | None] = set()  # Those on which a game's scores matter.
        self.checksum = checksum  # Of the file.
        self.update = False
        self.is_complete = False
        with suppress(Stop):
            if not contents.is_cut_short:
                if confines:
                    confines.apply(contents)
                self.match_names()
                self.complete_entries()
                self.check(progress)
                self.compare()
                self.is_complete = True

    @property
    def outcomes(self) -> Sequence[AnyOutcome]:
        return self.games or self.events

    @property
    def matches(self) -> list[Matches]:
        return [self.players, self.boards, self.factions, *self.moves.matches.values()]

    def saved(self, outcomes: Sequence[Outcome[Source]]) -> list[Outcome[Source]]:
        return [each for each in outcomes if each.is_saved(self.update)]

    @cached_property
    def survey(self) -> Survey:
        survey = Survey(set(), set(), set(), [])
        for outcome in in_turn(self.saved(self.outcomes)):
            result = outcome.source.entry
            for entrant in entrants_of(result):
                survey.players.add(entrant.player_id)
                survey.factions.add(entrant.faction_id)
            if isinstance(result, GameEntry):
                survey.boards.add(result.board_id)
                if result.why_uncounted():
                    survey.uncounted.append(outcome)
        return survey

    def sentences(self, results: Iterable[Entry]) -> Sentences:
        return Sentences(results, self.players, self.boards, self.league.zone)

    def match_names(self) -> None:
        league, contents = self.league, self.contents
        as_imported = partial(keys.players_as_imported, league, contents)
        self.players = Matches(league, Player, contents.players, self.findings, self.confines, as_imported)
        self.boards = Matches(league, Board, contents.boards, self.findings, self.confines)
        self.factions = Matches(league, Faction, contents.factions, self.findings, self.confines)
        if contents.groups and self.confines and (self.confines.is_outsider or not self.actor.is_staff):
            contents.groups.clear()
            self.findings.notes.append(_("Only the league's staff can change clubs and regions."))
        self.moves = Moves(league, contents, self.players)
        if self.findings.options.is_typed:
            self.check_answers()

    def complete_entries(self) -> None:
        """With their keys and the league's ids. Each pass over a large file is slow, so it notes what others need."""
        contents = self.contents
        players, boards, factions = self.players.ids.get, self.boards.ids.get, self.factions.ids.get
        for game in keys.with_keys(self.league, contents):
            entry = game.entry
            entry.board_id = boards(entry.board_id)
            for seat in entry.seats:
                seat.player_id, seat.faction_id = players(seat.player_id), factions(seat.faction_id)
            if entry.board_id not in self.scored_boards and placing.scores_matter(game, contents):
                self.scored_boards.add(entry.board_id)
            contents.note_numbering(entry)
        for each in (each for event in contents.events for each in event.entry.placings):
            each.player_id, each.faction_id = self.players.ids[each.player_id], factions(each.faction_id)

    def check_answers(self) -> None:
        by_prefix = {each.kind: each for each in self.matches}
        for prefix, matches in (by_prefix | {"direction": self.boards}).items():
            if asked := self.findings.options.under(f"{prefix}:").keys() - {""}:
                known = {key for name in matches.names.values() for key in (name.key, name_key(name.uid))}
                for name in sorted(asked - known):
                    message = _("The file has no %(kind)s “%(name)s”.")
                    self.findings.fault(message % {"kind": matches.kind, "name": name})

    def check(self, progress: Progress) -> None:
        contents = self.contents
        self.lowest_wins = placing.directions(contents, self.boards, self.scored_boards)
        for done, game in enumerate(placing.with_places(contents, self.lowest_wins)):
            if not done % 4096:
                progress(done, len(contents.games))
            for fault in game_faults(game.entry):
                contents.locate(fault, game)
            game.entry.normalise_places()
        for event in contents.events:
            self.check_final(event)
            for fault in event_faults(event.entry):
                contents.locate(fault, event)
        for matches in self.matches:
            self.check_new(matches)
        # Comparing on a guess at the dates or the players would only raise false questions.
        if self.findings.is_blocked:
            self.check_dates(Outcome(game, {}) for game in contents.games)
            self.check_dates(Outcome(event, {}) for event in contents.events)
            raise Stop
        for event in contents.events:
            event.entry.normalise_places()

    def check_final(self, event: FileEvent) -> None:
        if event.final_of and not self.confines:
            faults = [fault.message for fault in date_faults(event.final_of)]
            if not faults:
                event.entry.final_of_id = season_holding(self.league, event.final_of).pk or NEW_SEASON
            if not self.actor.is_staff:
                faults.append(_("Only the league's staff can make an event a final. Ignore the column."))
            for message in faults:
                self.findings.fault(message, event.line, self.contents.header_of("final_of"))

    def check_new(self, matches: Matches) -> None:
        for pk in matches.new:
            difficulty = matches.fields.get(pk, {}).get("difficulty")
            faults = range_faults("board_difficulty", difficulty, 1, limits.DIFFICULTY)
            for fault in [*name_faults(matches.model, matches.names[pk].name), *faults]:
                self.findings.fault(fault.message, matches.names[pk].line, self.contents.header_of(fault.field))

    def check_dates(self, outcomes: Iterable[AnyOutcome]) -> None:
        dates = DateCheck(self.league)
        for each in outcomes:
            if isinstance(each.source, FileEvent) or not dates.allows(each.source.played_at):
                for fault in dates.faults(each.source.entry, each.before):
                    self.contents.locate(fault, each.source)

    def pair(self) -> None:
        comparison: EventComparison | GameComparison
        if self.calendar and self.contents.events:
            comparison = EventComparison(self.calendar, self.contents)
            doubles.settle_copies(comparison, comparison.copies(), self.findings, self.sentences)
            self.events = comparison.outcomes
        else:
            comparison = GameComparison(self.league, self.contents, self.players, self.confines)
            doubles.settle_repeats(comparison, self.findings, self.sentences)
            copies, dropped = doubles.CopySearch(comparison, has_dates=bool(self.contents.header_of("date"))).copies()
            doubles.settle_copies(comparison, copies, self.findings, self.sentences)
            self.games, self.dropped = comparison.outcomes, [comparison.stored[pk] for pk in dropped]
            if self.confines:
                self.confines.drop_taken_keys([each.source for each in self.games])
        for outcome in in_turn(each for each in self.outcomes if each.pk):
            comparison.keep_what_the_file_lacks(outcome)

    def compare(self) -> None:
        events = self.league.events.filter(pk=self.confines.event.pk) if self.confines else self.league.events.all()
        self.calendar = Calendar(self.league, events) if self.contents.fields & {"event", "event_uid"} else None
        if self.confines:
            self.confines.place_from_games(self.contents)
        self.pair()
        self.skip_late_byes()
        known = [each for each in self.outcomes if each.pk]
        for outcome in in_turn(self.outcomes) if self.findings.options.as_drafts else ():
            if not outcome.pk or state_of(outcome) == State.NEW:
                outcome.source.entry.is_draft = True
        if self.calendar:
            self.events_of_games = group_games(self.calendar, (each.source for each in self.games))
        if self.games and (filled := fill_details([each for each in known if not each.is_copy], self.may_fill)):
            message = _("Games that the league has, and that gain a length or a location: %(count)s.")
            self.findings.notes.append(message % {"count": len(filled)})
            self.filled = filled
        for outcome in in_turn(known):
            outcome.state = state_of(outcome)
        self.offer_changes([each for each in known if each.state == State.CHANGED and not each.is_copy])
        self.check_replacements(self.saved(known))
        self.check_events_joined(self.saved(self.games))
        self.check_dates(self.saved(self.outcomes))
        self.check_seasons()
        self.moves.work_out(self.outcomes)

    @cached_property
    def closed_seasons(self) -> list[Season]:
        return list(self.league.seasons.exclude(closed_at=None))

    @cached_property
    def locking_seasons(self) -> list[Season]:
        """Those in which the file's kind of result cannot change."""
        return self.closed_seasons if self.events else list(locking_seasons(self.league))

    def days_of(self, outcome: AnyOutcome) -> list[dt.date]:
        """Its own, and that of what it would replace."""
        if not (before := outcome.before):
            return [day_of(outcome)]
        return [day_of(outcome), before.date if self.events else self.league.day_of(before.played_at)]

    def is_locked(self, outcome: AnyOutcome) -> bool:
        return any(season.holds(day) for season in self.locking_seasons for day in self.days_of(outcome))

    def may_fill(self, outcome: GameOutcome) -> bool:
        return self.actor.may_change(outcome.before.entered_by_id) and not self.is_locked(outcome)

    def skip_late_byes(self) -> None:
        """They can place nothing now, and must not block a sheet that was imported before byes were kept."""
        closed = (each for season in self.closed_seasons for each in self.games if season.holds(each.source.day))
        if late := {each for each in in_turn(closed) if each.source.entry.bye and not each.pk}:
            for line in sorted(each.source.line for each in late):
                self.findings.skip(_("a bye or a walkover in a closed season"), line)
            self.games = [each for each in self.games if each not in late]

    def check_events_joined(self, games: list[GameOutcome]) -> None:
        for at, fault in islice(barred(self.actor, ((each.source.entry, each.before) for each in in_turn(games))), 1):
            self.contents.locate(fault, games[at].source)

    def label(self, result: Entry) -> str:
        if isinstance(result, EventEntry):
            return _("%(name)s on %(day)s") % {"name": result.name, "day": result.date}
        values = {"reference": result.reference, "day": self.league.day_of(result.played_at)}
        return (_("game %(reference)s on %(day)s") if result.reference else _("a game on %(day)s")) % values

    def offer_changes(self, changed: list[AnyOutcome]) -> None:
        """Someone looking at a preview has brought a corrected sheet. A command overwrites only when told to."""
        if count := len(changed):
            question = ngettext(
                "%(count)s result differs from the league's.", "%(count)s results differ from the league's.", count
            ) % {"count": count}
            choices = [("update", _("Apply the file's changes")), ("leave", _("Leave the league's as they are"))]
            doubt = "" if self.findings.options.is_typed else self.reason_to_leave(changed)
            # Left alone, a sheet would never reach staff, or would be thrown away when they approve it.
            is_for_staff = self.confines and (self.league.approves_links or not self.confines.is_outsider)
            usual = "leave" if self.findings.options.is_typed or (doubt and not is_for_staff) else "update"
            answer = self.findings.ask("changes", question, "--update", choices, usual, [doubt] if doubt else [])
            self.update = answer == "update"

    def reason_to_leave(self, changed: list[AnyOutcome]) -> str:
        if not all(self.actor.may_change(*owners(each.pk, each.before)) for each in changed):
            return _("Only the league's staff can change what someone else entered.")
        edits = items_about("event" if self.events else "game", [each.pk for each in changed])
        if edits.filter(change__action=Action.EDIT).exclude(before="").exists():
            return _("There are corrections made on the site, which the file would overwrite.")
        if self.events and not all(shares_entrants(each.before, each.source.entry) for each in changed):
            return _("Most of the entrants differ. If this is another event, give it another name.")
        if self.events and any(has_places(each.before) and not has_places(each.source.entry) for each in changed):
            return _("An event would lose all its places, and so its season points.")
        if self.events and any(each.source.entry.teams and not each.before.teams for each in changed):
            return _("An event of single players would become a team event, which changes its season points.")
        if any(map(self.is_locked, changed)):
            return _("Results in a closed season cannot be changed until staff reopen it.")
        return ""

    def check_replacements(self, outcomes: list[AnyOutcome]) -> None:
        """They are the file's values together with the league's, so they are checked again."""
        for outcome in in_turn(outcomes):
            source = outcome.source
            if not self.actor.may_change(*owners(outcome.pk, outcome.before)):
                message = _("Someone else entered %(result)s. Only they or the league's staff can change it.")
                self.findings.fault(message % {"result": self.label(outcome.before)}, source.line)
            for fault in event_faults(source.entry) if self.events else game_faults(source.entry):
                self.contents.locate(fault, source)

    def check_seasons(self) -> None:
        saved = self.saved(self.outcomes)
        last_first = in_turn(each for each in reversed(self.saved(self.games)) if each.source.event)
        first_lines = {each.source.entry.event_id: each.source.line for each in last_first}
        self.events_of_games = {pk: event for pk, event in self.events_of_games.items() if pk in first_lines}
        with_points = [each.source for each in self.saved(self.events) if each.source.has_season_points]
        days_with_points = (each.entry.date for each in with_points if not self.confines)  # They may set its scheme.
        days = {event.date for event in self.events_of_games.values()}
        if self.events or self.league.has_game_seasons:
            days.update(day for each in saved for day in self.days_of(each))
        self.seasons = Seasons(self.league, days, days_with_points)
        for pk, event in self.events_of_games.items():
            self.check_open(self.closed_seasons, [event.date], first_lines[pk])
        for each in saved if self.locking_seasons else ():
            self.check_open(self.locking_seasons, self.days_of(each), each.source.line)
        for source in with_points:
            season = self.seasons.by_day[source.entry.date]
            if season.scheme != Scheme.PUBLISHED:
                message = _(
                    "These season points would go unused: season %(season)s is scored by “%(scheme)s”. "
                    "Ignore the column, or have staff change the season to “Points as published”."
                )
                values = {"season": season.name, "scheme": season.get_scheme_display()}
                self.findings.fault(message % values, source.line, self.contents.header_of("season_points"))

    def check_open(self, seasons: list[Season], days: list[dt.date], line: int) -> None:
        for season in seasons:
            try:
                if any(map(season.holds, days)):
                    require_open(season)
            except Refused as refusal:
                self.findings.fault(str(refusal), line, self.contents.header_of("date"))


def state_of(outcome: AnyOutcome) -> State:
    entry = outcome.source.entry
    if not differences(entry, outcome.before):
        return State.UNCHANGED
    is_filling = isinstance(entry, EventEntry) and awaits_standings(outcome.before, entry)
    return State.NEW if is_filling else State.CHANGED
