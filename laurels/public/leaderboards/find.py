"""“Find a player” on a leaderboard: who is meant, and why someone who exists is not listed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from laurels.public.leaderboards.filters import Selection
from laurels.public.namesakes import about_namesakes
from laurels.web.wording import day, place
from leagues.models import League, Player
from leagues.names.search import Match, matches, same_as
from leagues.words import gettext as _
from ratings.systems.base import System
from ratings.tables import Choice

MOST = 6


class Absent(NamedTuple):
    player: Match
    reason: str
    is_filtered_out: bool


@dataclass
class Found:
    listed: list[Match] = field(default_factory=list)  # The first is shown.
    absent: list[Absent] = field(default_factory=list)
    about: dict[int, str] = field(default_factory=dict)
    position: int = 0  # How many lines come before the one shown.


def find(selection: Selection, typed: str) -> Found:
    if not typed:
        return Found()
    league, in_table = selection.ratings.league, set(selection.ranking.players())
    if anyone := at_slug_with_namesakes(league, typed):
        listed = [match for match in anyone if match.id in in_table]
    else:
        anyone = matches(league, "player", typed, MOST)
        listed = [match for match in anyone if match.id in in_table]
        if len(listed) < len(anyone) == MOST:  # There may be more who are in the table.
            listed = matches(league, "player", typed, MOST, among=in_table)
        anyone = same_as(typed, anyone) if listed else anyone
    missing = [match for match in anyone if match.id not in in_table]
    absent = [why_absent(selection, match) for match in missing]
    position = selection.ranking.position_of(listed[0].id) if listed else None
    return Found(listed, absent, about_namesakes(league, [*listed, *missing]), position or 0)


def at_slug_with_namesakes(league: League, slug: str) -> list[Match]:
    """A link gives an address, but so does someone who types “ann”."""
    players = league.players.public()
    for pk, name, key in players.filter(slug=slug).values_list("id", "name", "key"):
        others = players.filter(key=key).exclude(pk=pk).order_by("id").values_list("id", "name", "slug")
        return [Match(pk, name, slug), *(Match(*row) for row in others[: MOST - 1])]
    return []


def why_absent(selection: Selection, player: Match) -> Absent:
    if line := selection.ranking.line_of(Player(player.id)):
        reason = _("They are %(place)s, but the filters leave them out.") % {"place": place(line.rank)}
        return Absent(player, reason if line.rank else _("They are provisional, and the filters leave them out."), True)
    reason = what_is_lacking(selection.table, selection.choice)
    if as_of := selection.ratings.as_of:
        reason = _("As of %(day)s: %(reason)s") % {"day": day(as_of), "reason": reason}
    return Absent(player, reason, False)


def what_is_lacking(table: System, choice: Choice) -> str:
    if choice.region:
        return _("This table has only the ranked players of %(region)s in season %(season)s.") % choice._asdict()
    if choice.faction:
        return _("They have no ranked event with %(faction)s in season %(season)s.") % choice._asdict()
    if choice.season and table.is_played:
        facts = {"season": choice.season, "system": table.label}
        return _("They have no game in season %(season)s that counts for %(system)s.") % facts
    if choice.season:
        return _("They have no ranked event in season %(season)s.") % choice._asdict()
    if table.unlisted:
        return str(table.unlisted)
    names = {"system": table.label, "board": choice.board}
    if choice.board:
        return _("They have no game on %(board)s that counts for %(system)s.") % names
    return _("They have no game that counts for %(system)s.") % names
