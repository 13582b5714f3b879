"""Season points, from events' placings. ratings.seasons works them out; the replay has no part in it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from django.db.models import Model, QuerySet

from leagues.db.planning import is_in_any
from leagues.models import League, Scheme, Season, SeasonRules
from leagues.names.belonging import belongs_to
from leagues.words import gettext as _
from leagues.words import gettext_lazy, ngettext
from ratings.explanations import Passage, day, plainly, sentences
from ratings.formulas.season import WEEKEND_DAYS, WEEKEND_ROUNDS
from ratings.models import SeasonStanding
from ratings.ranking import Ranking
from ratings.seasons.explanation import team_limit
from ratings.seasons.invitations import Field
from ratings.systems.base import System
from ratings.tables import Choice, column, hundredths

if TYPE_CHECKING:
    from ratings.engine.reading import Ratings


class SeasonPoints(System):
    name, label, topic = "season", gettext_lazy("Season"), gettext_lazy("Season points")
    scopes = ()
    by_season = True
    columns = (hundredths("value", gettext_lazy("Points")), column("events", gettext_lazy("Events")))

    def results(self, league_id: int) -> QuerySet[Model]:
        return Season.objects.filter(is_in_any(SeasonStanding.objects.all(), "season"), league=league_id)

    def rank(self, ratings: "Ratings", choice: Choice) -> Ranking:
        assert choice.season is not None
        rows = ratings.points_in(choice.season).table(choice.faction.pk if choice.faction else None)
        if choice.region:  # Their order stays, so they are ranked among themselves.
            rows = rows[:, belongs_to(rows[0], choice.season, choice.region)]
        player, rank, total, events = rows
        return Ranking(ratings, {"player": player, "value": total, "events": events, "merit": -rank}, ["merit"])

    def marks(self, ratings: "Ratings", choice: Choice) -> dict[str, Mapping[int, str]]:
        """Staff's marks have no dates, so a table as of a past day has only those who qualified by the rules."""
        assert choice.season is not None
        tables = ratings.points_in(choice.season)
        if not ratings.has_whole(choice.season):
            return {"qualified": tables.outcome().routes, "invitation": {}}
        field = Field.of(choice.season, tables)
        return {"qualified": field.routes, "invitation": field.answers}

    def how(self, league: League) -> Iterator[Passage]:
        season = league.seasons.filter(first_day__lte=league.today()).last()
        opening = _("Season points come from each event’s final placings, and start again each season.")
        whose = _(
            "These are the rules of %(name)s, which runs from %(first)s to %(last)s. Other seasons keep their own."
        )
        facts = season and {"name": season.name, "first": day(season.first_day), "last": day(season.last_day)}
        yield Passage(sentences(opening, facts and whose % facts), _("Final") if season and season.is_closed else "")
        rules = season or league
        yield from (*scoring(rules), totalling(rules), qualifying(rules))


SEASON = SeasonPoints()


def scoring(rules: SeasonRules) -> Iterator[Passage]:
    if rules.scheme == Scheme.MASTERS:
        facts = {"base": rules.base, "cap": rules.attendance_cap, "bonus": rules.weekend_bonus}
        facts |= {"rounds": WEEKEND_ROUNDS, "days": WEEKEND_DAYS}
        maximum = _("maximum = %(base)s + the number of players, counting up to %(cap)s") % facts
        yield Passage(formulas=[maximum, _("points = maximum × (players + 1 − place) ÷ players")])
        bonus = _("An event of %(rounds)s or more rounds over %(days)s or more days adds %(bonus)s to the maximum.")
        small = _("One with fewer than %(players)s players or %(rounds)s rounds is listed, but scores nothing.")
        least = {"players": rules.minimum_players, "rounds": rules.minimum_rounds}
        yield Passage(sentences(rules.weekend_bonus and bonus % facts, small % least))
    elif rules.scheme == Scheme.TABLE:
        points = ", ".join(map(plainly, rules.points_by_place))
        yield Passage(_("From first place down, the points are as follows. Later places score 0."), formulas=[points])
    else:
        yield Passage(_("Each placing scores the points that were published for it."))


def totalling(rules: SeasonRules) -> Passage:
    overall, by_faction = _("All your scores make your total."), _("A faction’s table takes all your scores with it.")
    if best := rules.best_overall:
        words = ngettext("Your best score is your total.", "Your best %(num)s scores make your total.", best)
        overall = words % {"num": best}
    if best := rules.best_per_faction:
        by_faction = ngettext(
            "A faction’s table takes your best score with it.",
            "A faction’s table takes your best %(num)s scores with it.",
            best,
        ) % {"num": best}
    weight = _("Points are multiplied by the event’s weight, which is usually 1.")
    ties = _("Level totals are split by best single score, then second best, and so on.")
    teams = _("In a team event the teams are counted, not the players, and each member scores the team’s points.")
    return Passage(sentences(weight, overall, by_faction, teams, team_limit(rules.best_team_events), ties))


def qualifying(rules: SeasonRules) -> Passage:
    top = _("The top %(count)s qualify. Nobody qualifies on no points.") % {"count": rules.qualifiers}
    leaders = _("Each faction’s leader qualifies with more than %(points)s points.")
    words = ngettext("Qualifiers need %(num)s event.", "Qualifiers need %(num)s events.", rules.minimum_events)
    least = rules.minimum_events and words % {"num": rules.minimum_events}
    link = None if rules.scheme == Scheme.PUBLISHED else ("calculator", _("Score calculator"))
    return Passage(sentences(rules.qualifiers and top, leaders % {"points": rules.faction_threshold}, least), link=link)
