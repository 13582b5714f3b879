"""What new dates or rules would do to seasons and their tables, with names put to the ids."""

from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.web.wording import day, figure
from leagues.models import Club, Faction, Player, Region, Reopening, Scheme, Season, SeasonRules
from leagues.seasons.plans import Plan
from leagues.services.basis import Basis
from ratings.previews import Differences, current_outcome, planned_outcome, standings_of
from ratings.seasons.explanation import team_limit
from ratings.seasons.honours import Outcome, Position

MOST_LISTED = 50
SEASON_FIELDS = ["name", "first_day", "last_day", *(field.name for field in SeasonRules._meta.fields)]


def names_of(model: type[Player | Faction | Club | Region], ids: Iterable[int | None]) -> dict[int | None, str]:
    wanted = {pk for pk in ids if pk}
    found = dict(model.objects.filter(id__among=wanted).values_list("id", "name"))
    return {pk: found.get(pk) or _("(since merged or deleted)") for pk in wanted}


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = _(" and %(count)s more") % {"count": len(every) - MOST_LISTED} if len(every) > MOST_LISTED else ""
    return ", ".join(every[:MOST_LISTED]) + more


class Comparison:
    """For desk/seasons/comparison.html."""

    def __init__(self, differences: Differences, notes: Sequence[str] = ()) -> None:
        self.differences, self.notes = differences, notes
        names = names_of(Player, (line.player_id for line in differences.top))
        self.rows = [(names[pk], before, after) for pk, before, after in differences.top]


def compared(before: Outcome, after: Outcome) -> Comparison:
    differences = Differences.between(standings_of(before.table), standings_of(after.table))
    return Comparison(differences, honour_changes(before, after))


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
    table, leaders = ([Position(*row) for row in reopening.record[name]] for name in ("table", "faction_leaders"))
    return reopening, compared(Outcome(table, leaders, reopening.record["qualified"]), now or current_outcome(season))


class PlannedTables:
    """The tables that a plan may alter: those of seasons whose rules change, or that gain or lose an event."""

    def __init__(self, plan: Plan, apart_from: Season | None = None) -> None:
        self.plan = plan
        seasons = (each for each in plan.seasons if each is not apart_from and plan.alters_table(each))
        self.outcomes = [(season, planned_outcome(plan, season)) for season in seasons]

    def comparisons(self) -> list[tuple[Season, Comparison]]:
        return [(season, compared(self.before(season), after)) for season, after in self.outcomes]

    def before(self, season: Season) -> Outcome:
        return current_outcome(self.plan.stored[season.pk]) if season.pk else Outcome([], [], [])

    def add_to(self, basis: Basis) -> Basis:
        moves = sorted((move.event.pk, move.target.first_day) for move in self.plan.moves)
        moving = listed(move.event.name for move in self.plan.moves) or _("none")
        basis.add("moves", _("Events that move"), moves, moving)
        for season, outcome in self.outcomes:
            label = _("The table of season %(name)s") % {"name": season.name}
            basis.add(f"table-{season.pk or season.first_day}", label, figures_of(outcome))
        return basis


def figures_of(outcome: Outcome) -> object:
    """In one order, whether the lines were stored or worked out."""
    return [sorted(outcome.table), sorted(outcome.faction_leaders), sorted(outcome.qualified)]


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
                if plan.league.has_game_seasons:
                    message = _("A new season, %(name)s, holds the results left out. It runs from %(dates)s.")
            notes.append(message % {"name": season.name, "dates": dates(season)})
    for move in plan.moves[:MOST_LISTED]:
        facts = {"event": move.event.name, "day": day(move.event.date), "old": move.source, "new": move.target}
        notes.append(_("%(event)s (%(day)s) moves from %(old)s to %(new)s.") % facts)
    if (more := len(plan.moves) - MOST_LISTED) > 0:
        notes.append(ngettext("%(count)s more event moves.", "%(count)s more events move.", more) % {"count": more})
    return [*notes, *games_that_move(plan)]


def games_that_move(plan: Plan) -> Iterator[str]:
    for old in plan.stored.values() if plan.redated_from else ():
        for new in (each for each in plan.seasons if each.pk != old.pk):
            first, last = max(old.first_day, new.first_day), min(old.last_day, new.last_day)
            if first <= last and (count := plan.league.games.between(plan.league, first, last).count()):
                yield ngettext(
                    "%(count)s game moves from %(old)s to %(new)s.",
                    "%(count)s games move from %(old)s to %(new)s.",
                    count,
                ) % {"count": count, "old": old, "new": new}


def in_words(rules: SeasonRules) -> str:
    scheme = rules.get_scheme_display()
    if rules.scheme == Scheme.TABLE:
        scheme += f" ({', '.join(map(figure, rules.points_by_place))})"
    best = rules.best_overall
    counting = ngettext("the best result counts", "the best %(best)s results count", best) if best else None
    words = _("%(scheme)s; %(counting)s; the top %(qualifiers)s qualify.") % {
        "scheme": scheme,
        "counting": counting % {"best": best} if counting else _("every result counts"),
        "qualifiers": rules.qualifiers,
    }
    return f"{words} {team_limit(rules.best_team_events)}".rstrip()
