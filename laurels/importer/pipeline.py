"""Previewing a file, or importing it: all of it or none, as one change in the history."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from laurels.importer.confines import Confines
from laurels.importer.names import Ids
from laurels.importer.plan import NEW_SEASON, Plan
from laurels.importer.report import Report, report_of
from leagues import limits, text
from leagues.db import snapshot
from leagues.errors import Stale
from leagues.files.contents import Contents, FileEvent
from leagues.files.findings import Options
from leagues.files.reading import read
from leagues.files.sheets.source import Source, checksum
from leagues.models import Action, League
from leagues.progress import Progress, batches, collector_paused, quietly
from leagues.results.entries import Entry, GameEntry, entrants_of
from leagues.seasons.dates import season_for
from leagues.services import events, games
from leagues.services.editing import Actor, Edit, editing

Stage = Callable[[str, str], AbstractContextManager[Progress]]  # Takes its name and its unit.
GAMES_AT_A_TIME = 4_000
MOST_REMEMBERED = 500


@contextmanager
def unwatched(stage: str, unit: str) -> Iterator[Progress]:
    yield quietly


@dataclass
class Import:
    league: League
    actor: Actor
    data: Source
    options: Options
    name: str = ""
    most_unpacked: int = limits.UNPACKED
    stage: Stage = unwatched
    confines: Confines | None = None

    def contents(self) -> Contents:
        with self.stage(_("Reading"), _("lines")) as progress:
            find, assumed = (self.confines.find, self.confines.facts) if self.confines else (None, {})
            before = checksum(self.data)
            contents = read(self.data, self.league, self.options, progress, self.most_unpacked, find, assumed)
            if checksum(self.data) != before:  # It is read more than once.
                raise Stale(_("The file changed while it was being read. Try again."))
            return contents

    def plan(self, league: League, contents: Contents) -> Plan:
        with self.stage(_("Checking"), _("games")) as progress:
            return Plan(league, self.actor, contents, checksum(self.data), progress, self.confines)

    def preview(self) -> Report:
        with collector_paused():
            contents = self.contents()
            with snapshot():
                plan = self.plan(self.league, contents)
                return report_of(plan).resting_on(plan)

    def run(
        self,
        objections: Callable[[Plan, Report], list[str]] = lambda plan, report: [],
        finish: Callable[[Report, int | None], None] = lambda report, change: None,
        save: Callable[[Edit, Plan, Progress], None] | None = None,
    ) -> Report:
        """Saves nothing if the report is blocked or outdated, and is then a new preview.

        The hooks run in the transaction; `finish` gets the change's id. `save` stands in for `commit`.
        """
        with collector_paused():
            contents = self.contents()
            # Planned only now that it is this import's turn, so that two of the same file never both add it.
            with editing(self.league, self.actor, Action.IMPORT, text.tidy(self.name)[: limits.NAME_LENGTH]) as edit:
                plan = self.plan(edit.league, contents)
                report = report_of(plan)
                if edit.league.time_zone != self.league.time_zone:  # In which the file's dates were read.
                    raise Stale(_("The league's time zone changed while the file was being read. Try again."))
                report.outdated = objections(plan, report) if plan.is_complete else []
                if report.is_blocked or report.outdated:
                    report.resting_on(plan)
                    transaction.set_rollback(True)
                else:
                    with self.stage(_("Saving"), _("games")) as progress:
                        (save or commit)(edit, plan, progress)
                    finish(report, edit.change.pk)
        return report


class Made(NamedTuple):
    """From the negative id of each thing that the import has made, to the id that it was given."""

    players: Ids
    factions: Ids
    boards: Ids
    events: Ids

    def complete(self, result: Entry) -> None:
        player, faction = self.players.get, self.factions.get
        for each in entrants_of(result):
            each.player_id = player(each.player_id, each.player_id)
            each.faction_id = faction(each.faction_id, each.faction_id)
        if isinstance(result, GameEntry):
            result.board_id = self.boards.get(result.board_id, result.board_id)
            result.event_id = self.events.get(result.event_id, result.event_id)


def commit(edit: Edit, plan: Plan, progress: Progress) -> None:
    """The plan must have been made inside this edit, so that it has seen every earlier import. It is used up."""
    made, held = save_names(edit, plan), plan.saved(plan.events)
    plan.seasons.save(edit)
    make_finals_seasons(edit, [each.source for each in held])
    if plan.events_of_games:
        added = events.add_events(edit, list(plan.events_of_games.values()))
        made.events.update(zip(plan.events_of_games, (event.pk for event in added), strict=True))
    for each in held:
        made.complete(each.source.entry)
    if new := [each.source.entry for each in held if not each.pk]:
        events.add_events(edit, new)
    if corrected := {each.pk: each.source.entry for each in held if each.pk}:
        events.change_events(edit, corrected)
    save_games(edit, plan, made, progress)
    for some in batches(list(plan.filled)):
        games.restate_games(edit, {pk: plan.filled[pk] for pk in some})
    if not plan.confines:
        remember_mapping(edit.league, plan.contents.mapping_to_remember)


def save_names(edit: Edit, plan: Plan) -> Made:
    used = plan.survey
    players = plan.players.save(edit, used.players)
    plan.moves.save(edit, players)
    return Made(players, plan.factions.save(edit, used.factions), plan.boards.save(edit, used.boards), {})


def save_games(edit: Edit, plan: Plan, made: Made, progress: Progress) -> None:
    """Each leaves the plan, and so the memory, as it is saved."""
    waiting = plan.saved(plan.games)
    for holder in plan.games, plan.contents.games, plan.survey.uncounted:
        holder.clear()
    count = len(waiting)
    while waiting:
        progress(count - len(waiting), count)
        batch = [(each.pk, each.source.entry) for each in waiting[:GAMES_AT_A_TIME]]
        del waiting[:GAMES_AT_A_TIME]
        for _pk, game in batch:
            made.complete(game)
        if changed := {pk: game for pk, game in batch if pk}:
            games.correct_games(edit, changed)
        games.add_sound_games(edit, [game for pk, game in batch if not pk])


def make_finals_seasons(edit: Edit, held: list[FileEvent]) -> None:
    for final in held:
        if final.final_of and final.entry.final_of_id == NEW_SEASON:
            final.entry.final_of_id = season_for(edit, final.final_of).pk


def remember_mapping(league: League, chosen: dict[str, str]) -> None:
    """A convenience that no table rests on, so it stays out of the history."""
    if chosen:
        older = [(header, field) for header, field in league.column_mapping.items() if header not in chosen]
        League.objects.filter(pk=league.pk).update(column_mapping=dict([*older, *chosen.items()][-MOST_REMEMBERED:]))
