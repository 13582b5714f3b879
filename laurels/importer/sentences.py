"""A result as a sentence, so that a person sees a misreading at a glance."""

import datetime as dt
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from django.utils.formats import date_format
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from laurels.importer.names import Matches
from leagues.models import Bye, Status
from leagues.results.cooperative import sentence_of
from leagues.results.entries import Entrant, Entry, EventEntry, GameEntry, PlacingEntry, SeatEntry, entrants_of

MOST_SIDES, MOST_RUNNERS_UP = 8, 3
Side = list[SeatEntry]
Row = TypeVar("Row", SeatEntry, PlacingEntry)


def in_order(entrants: Sequence[Row]) -> list[Row]:
    return sorted(entrants, key=lambda each: (each.place is None, each.place))


def sides_of(game: GameEntry) -> list[Side]:
    sides: dict[object, Side] = {}
    for row, seat in enumerate(in_order(game.seats)):
        sides.setdefault(seat.team or row, []).append(seat)
    return list(sides.values())


def score_of(side: Side) -> str:
    """Blank for a team whose members have scores of their own."""
    scores = {seat.score for seat in side if seat.score is not None}
    return f"{scores.pop():.15g}" if len(scores) == 1 else ""


def in_words(names: Sequence[str], most: int) -> str:
    if len(names) > most + 1:
        names = [*names[:most], _("%(count)s more") % {"count": len(names) - most}]
    return str(get_text_list(list(names), _("and")))


class Sentences:
    """For these results, which may be the file's or the league's."""

    def __init__(self, results: Iterable[Entry], players: Matches, boards: Matches, zone: dt.tzinfo) -> None:
        results, self.zone = list(results), zone
        self.players = players.called(each.player_id for result in results for each in entrants_of(result))
        self.boards = boards.called(each.board_id for each in results if isinstance(each, GameEntry))

    def of(self, result: Entry) -> str:
        if isinstance(result, EventEntry):
            return f"{self.standings(result)}, {date_format(result.date, 'j F Y')}"
        when = date_format(result.played_at.astimezone(self.zone), "j F Y, H:i" if result.has_time else "j F Y")
        board = _("on %(board)s") % {"board": self.boards[result.board_id]} if result.board_id else ""
        if result.bye:
            sentence = _("%(who)s had a bye") if result.bye == Bye.BYE else _("%(who)s had a walkover")
            return f"{sentence % {'who': self.side(result.seats, False)}}, {when}"
        outcome = self.together(result) if result.cooperative else self.outcome(sides_of(result))
        return ", ".join(filter(None, [outcome, when, board]))

    def together(self, game: GameEntry) -> str:
        return sentence_of(game.cooperative, in_words(list(map(self.who, game.seats)), MOST_SIDES), len(game.seats))

    def who(self, entrant: Entrant) -> str:
        return self.players.get(entrant.player_id) or getattr(entrant, "guest_name", "") or _("guest")

    def side(self, side: Side, with_score: bool) -> str:
        statuses = [Status(seat.status).label.lower() for seat in side if not seat.finished][:1]
        asides = ", ".join(filter(None, [score_of(side) * with_score, *statuses]))
        return " & ".join(map(self.who, side)) + f" ({asides})" * bool(asides)

    def outcome(self, sides: list[Side]) -> str:
        scoreline = "–".join(map(score_of, sides)) if len(sides) == 2 and all(map(score_of, sides)) else ""
        names = [self.side(side, not scoreline) for side in sides]
        first = len(list(next(groupby(side[0].place for side in sides))[1]))
        if len(sides) == 1 or sides[0][0].place is None:
            sentence = _("%(all)s played, with no winner")
        elif first == len(sides):
            sentence = _("%(one)s drew with %(others)s")
        else:
            sentence = _("%(winners)s beat %(losers)s") if first == 1 else _("%(winners)s tied, ahead of %(losers)s")
        parts = {"all": names, "one": names[:1], "others": names[1:], "winners": names[:first], "losers": names[first:]}
        return f"{sentence % {part: in_words(each, MOST_SIDES) for part, each in parts.items()}} {scoreline}".rstrip()

    def standings(self, event: EventEntry) -> str:
        placed = [each for each in in_order(event.placings) if each.place]
        teams: dict[tuple[bool, object], list[str]] = {}
        for each in placed:
            teams.setdefault((each.place == 1, each.team or each.player_id), []).append(self.who(each))
        winners, rest = ([" & ".join(own) for key, own in teams.items() if key[0] == won] for won in (True, False))
        if not placed:
            sentence = _("%(event)s has no places")
        elif not winners:
            sentence = _("%(event)s has no winner, and lists %(rest)s")
        else:
            sentence = _("%(winners)s won %(event)s, ahead of %(rest)s") if rest else _("%(winners)s won %(event)s")
        values = {
            "winners": in_words(winners, MOST_SIDES),
            "rest": in_words(rest, MOST_RUNNERS_UP),
            "event": event.name,
        }
        return sentence % values
