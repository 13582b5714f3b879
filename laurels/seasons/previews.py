"""Previews with names put to their ids, for the desk's pages and the rollover command."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.web.wording import day, figure
from leagues.models import Faction, League, Player, Reopening, Scheme, Season, SeasonRules
from leagues.seasons.next_season import Rollover
from leagues.seasons.plans import Plan
from ratings.previews import Differences, Standing, current_outcome, planned_outcome, standings_of
from ratings.seasons.honours import Outcome, Position
from ratings.seasons.rollover import record_of
from ratings.systems.pgp import pgp_title

MOST_LISTED = 50
FEWEST_IN_THE_TABLE = 20


def names_of(model: type[Player] | type[Faction], ids: Iterable[int | None]) -> dict[int | None, str]:
    wanted = {pk for pk in ids if pk}
    found = dict(model.objects.filter(id__among=wanted).values_list("id", "name"))
    return {pk: found.get(pk) or _("(since merged or deleted)") for pk in wanted}


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = _(" and %(count)s more") % {"count": len(every) - MOST_LISTED} if len(every) > MOST_LISTED else ""
    return ", ".join(every[:MOST_LISTED]) + more


class Cell(NamedTuple):
    rank: int | None
    value: str
    title: str


def cell(standing: Standing | None) -> Cell:
    if standing is None:
        return Cell(None, "", "")
    return Cell(standing.rank, figure(standing.total / 100), pgp_title(standing.level) if standing.level else "")


@dataclass
class Comparison:
    """For desk/seasons/comparison.html."""

    differences: Differences
    rows: list[tuple[str, Cell, Cell]]
    notes: list[str]

    @classmethod
    def of(cls, differences: Differences, notes: Iterable[str] = ()) -> "Comparison":
        names = names_of(Player, (line.player_id for line in differences.top))
        return cls(
            differences, [(names[pk], cell(before), cell(after)) for pk, before, after in differences.top], list(notes)
        )

    @classmethod
    def of_outcomes(cls, before: Outcome, after: Outcome) -> "Comparison":
        differences = Differences.between(standings_of(before.table), standings_of(after.table))
        return cls.of(differences, honour_changes(before, after))


def winners(outcome: Outcome) -> dict[int | None, dict[int, int]]:
    """By faction, or None for the whole table: each leader's total."""
    found: dict[int | None, dict[int, int]] = {}
    for position in (*outcome.champions, *outcome.faction_leaders):
        found.setdefault(position.faction_id, {})[position.player_id] = position.total
    return found


def honour_changes(before: Outcome, after: Outcome) -> list[str]:
    old, new = winners(before), winners(after)
    tables = [faction for faction in old | new if old.get(faction) != new.get(faction)][:MOST_LISTED]
    if old.get(None, {}).keys() == new.get(None, {}).keys():  # The champion's new total is in the table itself.
        tables = [faction for faction in tables if faction]
    joined, left = set(after.qualified) - set(before.qualified), set(before.qualified) - set(after.qualified)
    leaders = (player for side in (old, new) for faction in tables for player in side.get(faction, ()))
    players, factions = names_of(Player, [*joined, *left, *leaders]), names_of(Faction, tables)

    def who(totals: dict[int, int]) -> str:
        return listed(f"{players[pk]} ({figure(total / 100)})" for pk, total in totals.items()) or _("nobody")

    notes = [
        _("%(table)s: %(before)s → %(after)s")
        % {
            "table": factions[faction] if faction else _("Top of the table"),
            "before": who(old.get(faction, {})),
            "after": who(new.get(faction, {})),
        }
        for faction in tables
    ]
    for message, ids in ((_("Now qualifying: %(names)s"), joined), (_("No longer qualifying: %(names)s"), left)):
        if ids:
            notes.append(message % {"names": listed(sorted(players[pk] for pk in ids))})
    return notes


def since_reopening(season: Season, now: Outcome | None = None) -> tuple[Reopening, Comparison] | None:
    reopening = Reopening.objects.filter(season=season).select_related("change").first()
    if reopening is None:
        return None
    return (reopening, Comparison.of_outcomes(record_of(reopening), now or current_outcome(season)))


class Row(NamedTuple):
    rank: int
    player: str
    total: str
    qualifies_by: str  # "rank", "faction" or nothing.
    faction: str


class FinalTable:
    """What a rollover would put on record."""

    def __init__(self, rollover: Rollover) -> None:
        season = rollover.closing
        self.outcome = outcome = planned_outcome(rollover.plan, season)
        top = outcome.table[: min(max(FEWEST_IN_THE_TABLE, season.qualifiers + 1), 2 * MOST_LISTED)]
        shown = [*top, *outcome.champions, *outcome.faction_leaders]
        players = names_of(Player, [*outcome.qualified, *(position.player_id for position in shown)])
        factions = names_of(Faction, (position.faction_id for position in outcome.faction_leaders))
        qualified = set(outcome.qualified)

        def row(each: Position) -> Row:
            name, faction = players[each.player_id], factions.get(each.faction_id, "")
            way = "" if each.player_id not in qualified else "rank" if each.qualifies(season) else "faction"
            return Row(each.rank, name, figure(each.total / 100), "" if faction else way, faction)

        self.rows = sorted(map(row, top))
        self.champions = listed(sorted(players[each.player_id] for each in outcome.champions))
        self.faction_winners = sorted(map(row, outcome.faction_leaders), key=lambda each: (each.faction, each.player))
        self.qualifiers = listed(players[pk] for pk in outcome.qualified)


def dates(season: Season) -> str:
    return _("%(first)s to %(last)s") % {"first": day(season.first_day), "last": day(season.last_day)}


def consequences(plan: Plan, *apart_from: Season) -> list[str]:
    """What the plan does to other seasons, and the events that it moves."""
    notes = []
    for season in plan.changed:
        if not any(season is each for each in apart_from):
            message = _("Season %(name)s now runs from %(dates)s.")
            if season.pk not in plan.stored:
                message = _("A new season, %(name)s, holds the events left out. It runs from %(dates)s.")
            notes.append(message % {"name": season.name, "dates": dates(season)})
    for move in plan.moves[:MOST_LISTED]:
        facts = {"event": move.event.name, "day": day(move.event.date), "old": move.source, "new": move.target}
        notes.append(_("%(event)s (%(day)s) moves from %(old)s to %(new)s.") % facts)
    if (more := len(plan.moves) - MOST_LISTED) > 0:
        notes.append(ngettext("%(count)s more event moves.", "%(count)s more events move.", more) % {"count": more})
    return notes


def warnings(league: League, rollover: Rollover) -> list[str]:
    """Whatever is unfinished. None of it stops a rollover."""
    season, notes = rollover.closing, []
    if season.last_day > league.today():
        message = _("The season runs until %(day)s. Once it is closed, no event up to that day can be entered.")
        notes.append(message % {"day": day(season.last_day)})
    if earlier := [
        each.name for each in rollover.plan.seasons if each.last_day < season.first_day and not each.is_closed
    ]:
        notes.append(_("Earlier seasons are still open: %(names)s.") % {"names": listed(earlier)})
    return notes


def how_it_starts(rollover: Rollover) -> str:
    following = rollover.following
    if following.is_closed:
        return _("It is already closed, and stays as it is.")
    if rollover.plan.moves_events_of(following):
        return (
            _("It already exists.") if following.pk else _("It is new, and starts with the events that move into it.")
        )
    if following.pk:
        return _("It already exists, and keeps its events.")
    return _("It is new, and everyone starts it on no points.")


def outcome_of(rollover: Rollover) -> str:
    message = _("Season %(name)s is closed, and %(next)s is open.")
    if rollover.following.is_closed:
        message = _("Season %(name)s is closed.")
    return message % {"name": rollover.closing.name, "next": rollover.following.name}


def already_closed(season: Season) -> str:
    return _("Season %(name)s is already closed.") % {"name": season.name}


def in_words(rules: SeasonRules) -> str:
    scheme = rules.get_scheme_display()
    if rules.scheme == Scheme.TABLE:
        scheme += f" ({', '.join(map(figure, rules.points_by_place))})"
    best = rules.best_overall
    counting = ngettext("the best result counts", "the best %(best)s results count", best) if best else None
    return _("%(scheme)s; %(counting)s; the top %(qualifiers)s qualify.") % {
        "scheme": scheme,
        "counting": counting % {"best": best} if counting else _("every result counts"),
        "qualifiers": rules.qualifiers,
    }
