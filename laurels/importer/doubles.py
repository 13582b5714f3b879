"""Finding, and asking about, whatever could make one result count twice."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.importer.events import EventComparison
from laurels.importer.games import GameComparison, GameOutcome, Pair, has_same_seats
from laurels.importer.likeness import Likeness, Shape
from laurels.importer.outcomes import AnyOutcome
from laurels.importer.sentences import Sentences
from leagues.db import raw_rows
from leagues.files.findings import Findings
from leagues.files.packing import in_turn
from leagues.models import Action, ChangeItem, League
from leagues.names.matching import FEW
from leagues.results.entries import Entry
from leagues.results.repeats import differ, game_key

# Earlier imports are read, the latest first, up to this many games more than a few times the file's own.
MOST_RECALLED = 5_000
# So many of an import's games are tried, to tell whether the rest are worth loading.
SAMPLE = 50
# A file of fewer seats than this, played again on another day, is a rematch unless its scores or date say otherwise.
TELLING_SEATS = 4
NEAR_DAYS = 3
MOST_DETAILS = 20
REPLACE, ADD, EACH = "replace", "add", "each"
HINT = "--update | --add"
Speaker: TypeAlias = Callable[[Iterable[Entry]], Sentences]


def earlier_imports(league: League, rows: int) -> list[list[int]]:
    """The games that each added, where it was small enough for these rows to be another version of it."""
    changes, room = [], MOST_RECALLED + 3 * rows
    for pk, tally in league.changes.filter(action=Action.IMPORT).order_by("-id").values_list("id", "tally")[:room]:
        if 0 < (size := tally.get("game", [0])[0]) <= min(2 * rows, room):
            changes.append(pk)
            room -= size
    items = ChangeItem.objects.filter(change__id__among=changes, kind="game", before="")
    added = defaultdict(list)
    for change, game in raw_rows(items.values_list("change", "object_id")):
        added[change].append(game)
    return list(added.values())


def is_misdated(one: dt.date, other: dt.date) -> bool:
    """Whether one could be a slip for the other: the wrong month or year, or day and month swapped."""
    is_swapped = (one.year, one.month, one.day) == (other.year, other.day, other.month)
    is_one_part = one.day == other.day and (one.year == other.year or one.month == other.month)
    return is_swapped or is_one_part


class CopySearch:
    """Which of a file's new games may be corrected copies of ones that the league has and the file does not.

    The same people often play again, so a loose likeness counts only against an earlier version of the same sheet.
    """

    def __init__(self, comparison: GameComparison, has_dates: bool) -> None:
        self.has_dates = has_dates  # Or else the person has just said which day this is.
        self.comparison, self.rows = comparison, comparison.unpaired() if comparison.has_games else []
        self.is_known = bool(comparison.claimed)  # The league has part of this file.
        self.found: dict[GameOutcome, int] = {}

    def copies(self) -> tuple[list[Pair], list[int]]:
        """With the games of an earlier version of the sheet that are like none of its rows.

        The closest likenesses first, so that each game goes to the row that is most like it.
        """
        if not self.rows:
            return [], []
        comparison, same_days = self.comparison, self.comparison.same_days
        imported, dropped = [pk for pk in same_days if comparison.is_imported(pk)], self.dropped()
        typed = [pk for pk in same_days if not comparison.is_imported(pk)]
        referring, referred_to = comparison.sift(
            self.rows, comparison.referred_to(self.rows), Shape.same_reference_and_players
        )
        revised, _ids = comparison.sift(self.rows, dropped, Shape.anything_in_a_sheet)
        close = {*comparison.close_rows, *referring, *revised}
        self.rows = [each for each in self.rows if each in close]
        self.find(imported, Shape.same_result_that_day)
        self.find_renumbered(imported)
        self.find(dropped, Shape.same_result)
        self.find(imported, Shape.same_players_round_and_board)
        self.find(referred_to, Shape.same_reference_and_players)
        self.find(dropped, Shape.one_name_differs_that_day)
        self.find(imported, Shape.only_one_name_differs, comparison.is_a_slip)
        self.find(imported, Shape.same_players_that_day)
        self.find(imported, Shape.all_scores_but_one_that_day, lambda row, game: len(row.seats) != len(game.seats))
        self.find_entered(typed)
        self.find(same_days, Shape.same_reference, Shape.shares_a_player)
        self.find(dropped, Shape.same_scores_that_day)
        self.find(dropped, Shape.one_name_differs)
        self.find(dropped, Shape.same_players, lambda row, game: abs(row.day - game.day).days <= NEAR_DAYS)
        self.find(dropped, Shape.a_player_that_day)
        return sorted(self.found.items(), key=lambda pair: pair[0].source.line), self.free(dropped)

    def find(self, ids: list[int], keys: Likeness, fits: Callable[[Shape, Shape], bool] = lambda *_: True) -> None:
        rows = (each for each in self.rows if each not in self.found)
        self.found.update(self.comparison.alike(rows, self.free(ids), keys, fits))

    def find_renumbered(self, imported: list[int]) -> None:
        """A row put in above others between the same players seems to change each game, and to add the last."""
        comparison, shape = self.comparison, self.comparison.shape
        holders = {
            each.pk: each
            for each in in_turn(each for each in comparison.outcomes if each.pk)
            if each.source.entry.reference and not each.source.entry.uid
            if not has_same_seats(each.source.entry, each.before) and shape(each).seats != shape(each.pk).seats
        }
        if not holders:
            return
        by_result = defaultdict(list)
        for pk in [*holders, *(pk for pk in self.free(imported) if pk not in comparison.claimed)]:
            by_result[shape(pk).day, shape(pk).seats].append(pk)
        rows = [each for each in self.rows if each not in self.found]
        for row in [*rows, *holders.values()]:
            if like := by_result[shape(row).day, shape(row).seats]:
                self.found[row] = like.pop()

    def find_entered(self, ids: list[int]) -> None:
        """Games that came by another route, and that nothing tells from a row."""
        stored, league = self.comparison.stored, self.comparison.league
        by_key = defaultdict(list)
        for pk in (pk for pk in self.free(ids) if pk not in self.comparison.claimed):
            by_key[game_key(league, stored[pk])].append(pk)
        for outcome in in_turn(each for each in self.rows if each not in self.found) if by_key else ():
            like = by_key.get(game_key(league, game := outcome.source.entry), [])
            if pk := next((pk for pk in like[:FEW] if not differ(game, stored[pk])), 0):
                self.found[outcome] = pk
                like.remove(pk)

    def free(self, ids: list[int]) -> list[int]:
        taken = set(self.found.values())
        return [pk for pk in ids if pk not in taken]

    def dropped(self) -> list[int]:
        """The games of earlier versions of this sheet that it no longer holds."""
        comparison = self.comparison
        imports = earlier_imports(comparison.league, len(comparison.outcomes))
        missing = [(len(ids), gone) for ids in imports if (gone := [pk for pk in ids if pk not in comparison.claimed])]
        twins = dict(self.twins([pk for _, gone in missing for pk in gone[:SAMPLE]]))
        return comparison.load(pk for size, gone in missing if self.is_a_version(size, gone, twins) for pk in gone)

    def twins(self, ids: list[int]) -> Iterator[tuple[int, Shape]]:
        """Those of the games that a row repeats but for its date or for one name, each with such a row."""
        shape = self.comparison.shape
        for keys in [Shape.same_result, *[Shape.one_name_differs_that_day] * self.is_known]:
            rows, like = self.comparison.sift(self.rows, ids, keys)
            by_key = {key: row for row in map(shape, in_turn(rows)) for key in keys(row)}
            yield from ((pk, by_key[key]) for pk in like for key in keys(shape(pk)) if key in by_key)

    def is_a_version(self, size: int, gone: list[int], twins: dict[int, Shape]) -> bool:
        """Whether the file holds half of what that import added, as it was or nearly so."""
        rows = {pk: twins[pk] for pk in gone[:SAMPLE] if pk in twins}
        nearly = len(rows) * len(gone) / len(gone[:SAMPLE])
        if 2 * (size - len(gone) + nearly) < size:
            return False
        is_telling = sum(len(row.seats) for row in rows.values()) >= TELLING_SEATS or any(
            (self.has_dates and row.has_telling_scores) or is_misdated(row.day, self.comparison.shape(pk).day)
            for pk, row in rows.items()
        )
        return self.is_known or (is_telling and 2 * nearly >= len(self.rows))


def settle_repeats(comparison: GameComparison, findings: Findings, speaker: Speaker) -> None:
    """One reference twice for the same players is a match that was replayed or retyped, or else two games."""
    if not (groups := [group for group in comparison.repeats if not all(each.pk for each in group)]):
        return
    rows = [each for group in groups for each in group][:MOST_DETAILS]
    say = speaker(each.source.entry for each in rows).of
    details = [
        _("Line %(line)s, game %(reference)s: %(result)s.")
        % {"line": each.source.line, "reference": each.source.entry.reference, "result": say(each.source.entry)}
        for each in rows
    ]
    question = _("The same players have one game reference more than once. Does the later row replace the earlier?")
    choices = [(REPLACE, _("Replace: only the last counts")), (ADD, _("Add: they are different games"))]
    typed = findings.options.answers.get("copies", "") if findings.options.is_typed else ""
    answer = typed or (REPLACE if all(is_settled(group) for group in groups) else "")
    if findings.ask("repeats", question, HINT, choices, details=details, answer=answer) == REPLACE:
        replaced = {each for group in groups for each in keep_the_last(group, comparison)}
        comparison.outcomes = [each for each in comparison.outcomes if each not in replaced]
        for line in sorted(each.source.line for each in replaced):
            findings.skip(_("replaced by a later row"), line)


def is_settled(group: list[GameOutcome]) -> bool:
    """An earlier import of these rows kept only the last."""
    *earlier, last = group
    return not any(each.pk for each in earlier) and bool(last.pk) and "-" in last.before.import_key


def keep_the_last(group: list[GameOutcome], comparison: GameComparison) -> list[GameOutcome]:
    """Returns the rows to leave out. The last corrects one that the league has, and no other is deleted."""
    *earlier, last = group
    if not last.pk and (known := [each for each in earlier if each.pk]):
        comparison.pair(last, known[-1].pk)
        last.is_copy, known[-1].pk = True, 0
    return [each for each in earlier if not each.pk]


def settle_copies(
    comparison: GameComparison | EventComparison,
    copies: Sequence[tuple[AnyOutcome, int]],
    findings: Findings,
    speaker: Speaker,
) -> None:
    if not copies:
        return
    shown = [(each.source, comparison.stored[pk]) for each, pk in copies[:MOST_DETAILS]]
    say = speaker(result for source, stored in shown for result in (source.entry, stored)).of
    details = [
        _("Line %(line)s: %(row)s. The league has: %(result)s.")
        % {"line": source.line, "row": say(source.entry), "result": say(stored)}
        for source, stored in shown
    ]
    answer = ask_about_copies(len(copies), details, findings)
    for index, (outcome, pk) in enumerate(copies):
        choices = [(REPLACE, _("Replace it")), (ADD, _("Add this one"))]
        own = findings.ask(f"copies:{outcome.source.line}", details[index], HINT, choices) if answer == EACH else answer
        if own == REPLACE:
            comparison.pair(outcome, pk)
            outcome.is_copy = True
    # A row whose number has gone to another is new.
    replaced = {each.pk for each, _pk in copies if each.is_copy}
    for each in (each for each in comparison.outcomes if each.pk in replaced and not each.is_copy):
        each.pk = 0


def ask_about_copies(count: int, details: list[str], findings: Findings) -> str:
    question = ngettext(
        "%(count)s result looks like a corrected copy of one that the league has. Replace it, or add this one?",
        "%(count)s results look like corrected copies of ones that the league has. Replace those, or add these?",
        count,
    )
    choices = [(REPLACE, _("Replace: the file corrects them")), (ADD, _("Add: they are different results"))]
    if 1 < count <= MOST_DETAILS and not findings.options.is_typed:
        choices.append((EACH, _("Some of each: let me choose")))
    return findings.ask("copies", question % {"count": count}, HINT, choices, details=details)
