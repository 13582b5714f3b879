"""What a sheet's Club and Region columns say of its players, and which of that the league takes.

A player's latest row speaks for them. It fills a blank, and a new result moves them. A row older than their latest
result in the league never does, so that last year's sheet cannot put them back.
"""

import datetime as dt
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.importer.names import Ids, Matches
from laurels.importer.outcomes import AnyOutcome, State
from leagues.files.contents import Contents, FileEvent
from leagues.files.packing import in_turn
from leagues.models import League, Placing, Seat
from leagues.names import belonging
from leagues.results.entries import entrants_of
from leagues.services.editing import Edit


class Move(NamedTuple):
    kind: str
    player: int
    old: int | None
    new: int


class Moves:
    """Ids are the league's, or negative for what is new."""

    def __init__(self, league: League, contents: Contents, players: Matches) -> None:
        self.league, self.contents, self.players = league, contents, players
        self.matches = {
            kind: Matches(league, belonging.GROUPS[kind], roster, contents.findings, None)
            for kind, roster in contents.groups.items()
        }
        self.taken: list[Move] = []
        self.left: list[Move] = []

    def work_out(self, outcomes: Sequence[AnyOutcome]) -> None:
        if not self.matches:
            return
        by_day = in_turn(sorted(outcomes, key=day_of))
        latest = {each.player_id: own for own in by_day for each in entrants_of(own.source.entry)}
        moves = [move for kind in self.matches for move in self.proposed(kind, latest)]
        last_days = last_days_of(self.league, {move.player for move in moves if move.old})
        doubtful = []
        for move in moves:
            outcome = latest[move.player]
            is_older = move.old and day_of(outcome) < last_days.get(move.player, dt.date.min)
            if is_older or (outcome.source.entry.is_draft and move.player > 0):  # A draft changes no table.
                self.left.append(move)
            elif move.old and outcome.state != State.NEW:
                doubtful.append(move)
            else:
                self.taken.append(move)
        (self.taken if doubtful and self.is_wanted(len(doubtful)) else self.left).extend(doubtful)

    def proposed(self, kind: str, latest: Mapping[int | None, AnyOutcome]) -> Iterator[Move]:
        said: dict[int, list[tuple[bool, int, int]]] = {}
        for (own_kind, in_file, group), lines in self.contents.belongings.items():
            if own_kind == kind and (outcome := latest.get(player := self.players.ids[in_file])):
                own = any(holds(lines, line) for line in outcome.source.lines or [outcome.source.line])
                said.setdefault(player, []).append((own, lines[-1], self.matches[kind].ids[group]))
        stored = dict(self.league.players.filter(id__among=said).values_list("id", kind))
        for player, options in said.items():
            if (group := max(options)[-1]) != stored.get(player):
                yield Move(kind, player, stored.get(player), group)

    def is_wanted(self, count: int) -> bool:
        findings = self.contents.findings
        question = ngettext(
            "%(count)s club or region differs from the league's.",
            "%(count)s clubs or regions differ from the league's.",
            count,
        )
        choices = [("update", _("Move the players as the file says")), ("leave", _("Leave them where they are"))]
        usual = findings.options.answers.get("changes", "leave") if findings.options.is_typed else "leave"
        return findings.ask("moves", question % {"count": count}, "--update", choices, usual) == "update"

    def in_words(self, moves: Sequence[Move]) -> list[str]:
        players = self.players.called(move.player for move in moves) if moves else {}
        groups = {
            kind: matches.called(pk for move in moves if move.kind == kind for pk in (move.old, move.new))
            for kind, matches in self.matches.items()
        }
        return [f"{players[who]}: {groups[kind].get(old, '–')} → {groups[kind][new]}" for kind, who, old, new in moves]

    def save(self, edit: Edit, new_players: Ids) -> None:
        for kind, matches in self.matches.items():
            own = {new_players.get(move.player, move.player): move.new for move in self.taken if move.kind == kind}
            own = {player: group for player, group in own.items() if player > 0}
            made = matches.save(edit, own.values())
            belonging.move(edit, kind, {player: made.get(group, group) for player, group in own.items()})


def day_of(outcome: AnyOutcome) -> dt.date:
    return outcome.source.entry.date if isinstance(outcome.source, FileEvent) else outcome.source.day


def holds(lines: Sequence[int], line: int) -> bool:
    at = bisect_left(lines, line)
    return at < len(lines) and lines[at] == line


def last_days_of(league: League, players: Collection[int]) -> dict[int, dt.date]:
    placings = Placing.objects.filter(player__id__among=players, event__is_draft=False).values_list("player")
    seats = Seat.objects.filter(player__id__among=players, game__is_draft=False).values_list("player")
    played = ((player, league.day_of(time)) for player, time in seats.annotate(last=Max("game__played_at")))
    return dict(sorted([*placings.annotate(last=Max("event__date")), *played]))
