"""How an event's points come about, in its own numbers. The event page and the calculator share it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from leagues.models import SeasonRules
from ratings.formulas import season as formula
from ratings.seasons.totals import rules_of


@dataclass
class Explanation:
    rules: formula.Rules
    field: formula.Field

    @classmethod
    def of(cls, rules: SeasonRules, field: formula.Field) -> "Explanation":
        return cls(rules_of(rules), field)

    @property
    def why_unranked(self) -> list[str]:
        reasons = []
        if formula.has_too_few_players(self.rules, self.field):
            message = _("An event needs at least %(least)s players to be ranked, and this has %(count)s.")
            reasons.append(message % {"least": self.rules.minimum_players, "count": self.field.entrants})
        if formula.has_too_few_rounds(self.rules, self.field):
            message = _("An event needs at least %(least)s rounds to be ranked, and this has %(count)s.")
            reasons.append(message % {"least": self.rules.minimum_rounds, "count": self.field.rounds})
        return reasons

    @property
    def maximum(self) -> int:
        return formula.maximum(self.rules, self.field)

    @property
    def attendance_points(self) -> int:
        return formula.attendance_points(self.rules, self.field)

    def points(self, *places: int) -> list[int]:
        return formula.points(self.rules, self.field, [(place, None) for place in places])
