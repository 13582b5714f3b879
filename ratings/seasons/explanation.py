"""How an event's points come about, in its own numbers, or why there are none."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from leagues.models import Scheme, Season, SeasonRules
from leagues.results.entries import EventEntry
from ratings.formulas import season as formula
from ratings.seasons.totals import field_of, rules_of


@dataclass
class Explanation:
    rules: formula.Rules
    field: formula.Field

    @classmethod
    def of(cls, rules: SeasonRules, field: formula.Field) -> "Explanation":
        return cls(rules_of(rules), field)

    @property
    def why_unranked(self) -> list[str]:
        if self.field.is_final:
            return [_("It is a season's final, whose winner enters the hall of fame.")]
        reasons = []
        if formula.has_too_few_players(self.rules, self.field):
            message = _("An event needs at least %(least)s players to be ranked, and this has %(count)s.")
            if self.field.is_of_teams:
                message = _("A team event needs at least %(least)s teams to be ranked, and this has %(count)s.")
            reasons.append(message % {"least": self.rules.minimum_players, "count": self.field.entrants})
        if formula.has_too_few_rounds(self.rules, self.field):
            message = _("An event needs at least %(least)s rounds to be ranked, and this has %(count)s.")
            reasons.append(message % {"least": self.rules.minimum_rounds, "count": self.field.rounds})
        return reasons

    @property
    def team_limit(self) -> str:
        return team_limit(self.rules.best_team_events)

    @property
    def maximum(self) -> int:
        return formula.maximum(self.rules, self.field)

    @property
    def attendance_points(self) -> int:
        return formula.attendance_points(self.rules, self.field)

    def points(self, *places: int) -> list[int]:
        return formula.points(self.rules, self.field, [(place, None) for place in places])


def team_limit(most: int | None) -> str:
    if not most:
        return "" if most is None else _("Team events do not count towards a total.")
    words = ngettext("At most %(most)s team event counts.", "At most %(most)s team events count.", most)
    return words % {"most": most}


def field_in(event: EventEntry) -> formula.Field:
    return field_of(
        len(event.placings), event.attendance, event.rounds, event.days, event.weight, event.teams, event.final_of_id
    )


def scores_nothing(event: EventEntry, season: Season) -> Iterator[str]:
    """The warning, if one is due, for whoever enters or imports this event."""
    if event.placings and event.final_of_id:
        yield _("It is a season's final, so it scores no points.")
    if not event.placings or event.final_of_id:
        return
    facts = {"season": season.name, "players": season.minimum_players, "rounds": season.minimum_rounds}
    if not formula.is_ranked(rules_of(season), field_in(event)):
        if event.teams:
            yield _("It scores no points: season %(season)s needs %(players)s teams and %(rounds)s rounds.") % facts
        else:
            yield _("It scores no points: season %(season)s needs %(players)s players and %(rounds)s rounds.") % facts
    if season.scheme == Scheme.PUBLISHED and all(each.season_points is None for each in event.placings):
        yield _("Season %(season)s uses points as published, and this event has none yet.") % facts
