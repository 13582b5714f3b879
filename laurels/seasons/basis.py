"""What a preview of a rollover, or of new dates and rules, is based on."""

from django.utils.translation import gettext as _

from laurels.seasons.previews import Comparison, FinalTable, listed
from leagues.models import Event, Season, SeasonRules
from leagues.seasons.next_season import Rollover
from leagues.seasons.plans import Plan
from leagues.services.basis import Basis
from ratings.previews import current_outcome, planned_outcome
from ratings.seasons.honours import Outcome

SEASON_FIELDS = ["name", "first_day", "last_day", *(field.name for field in SeasonRules._meta.fields)]


class PlannedTables:
    """The tables that a plan may alter: those of seasons whose rules change, or that gain or lose an event."""

    def __init__(self, plan: Plan, apart_from: Season | None = None) -> None:
        self.plan = plan
        seasons = (each for each in plan.seasons if each is not apart_from and plan.alters_table(each))
        self.outcomes = [(season, planned_outcome(plan, season)) for season in seasons]

    def comparisons(self) -> list[tuple[Season, Comparison]]:
        return [(season, Comparison.of_outcomes(self.before(season), after)) for season, after in self.outcomes]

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


def rollover_basis(rollover: Rollover, final: FinalTable, others: PlannedTables) -> Basis:
    """Games are no part of it, nor are other seasons' results unless the rollover alters those seasons' tables."""
    outcome, basis = final.outcome, Basis()
    events = Event.objects.filter(id__among=rollover.plan.event_ids(rollover.closing))
    latest = events.order_by("id").last()
    unfinished = dict(rollover.unfinished().values_list("id", "name"))
    champions = sorted(each.player_id for each in outcome.champions)
    basis.add("champion", _("Champion"), champions, final.champions or _("nobody"))
    basis.add("qualifiers", _("Qualifiers"), sorted(outcome.qualified), len(outcome.qualified))
    basis.add("final", _("The final tables"), figures_of(outcome))
    basis.add("latest", _("The last event entered"), latest and latest.pk, latest or _("none"))
    basis.add("unfinished", _("Unfinished events"), list(unfinished), listed(unfinished.values()) or _("none"))
    basis.add_fields(rollover.closing, SEASON_FIELDS, "closing-", _("This season"))
    basis.add_fields(rollover.following, SEASON_FIELDS, "next-", _("The next season"))
    return others.add_to(basis)


def check_rollover(carried: str | None, rollover: Rollover) -> None:
    others = PlannedTables(rollover.plan, apart_from=rollover.closing)
    rollover_basis(rollover, FinalTable(rollover), others).require(carried)
