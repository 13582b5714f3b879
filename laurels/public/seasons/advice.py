"""What result would improve a player's season total, found by asking the formula."""

import datetime as dt
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from laurels.web.wording import day, figure, place
from leagues.models import League, Scheme, Season
from ratings.choosing import season_after
from ratings.formulas import season as formula
from ratings.seasons.totals import Score, rules_of

USUAL_ENTRANTS = 20


def advice_for(league: League, played: Season, scores: Sequence[Score]) -> str:
    """From a player's latest season and their scores in it, highest first. Play may have moved on since."""
    today, following = league.today(), season_after(league, played)
    if following is None:
        return "" if played.is_closed else what_would_help(played, scores, today)
    facts = {"name": following.name, "day": day(following.first_day)}
    if following.first_day > today:
        return _("Season %(name)s starts on %(day)s.") % facts
    if following.is_closed or following.last_day < today:
        return _("You have no scores in season %(name)s.") % facts
    return _("You have no scores in season %(name)s yet, so your next is added in full.") % facts


def what_would_help(season: Season, scores: Sequence[Score], today: dt.date) -> str:
    best = season.best_overall
    if best is None:
        advice = _("Every result counts this season, so any points you score are added to your total.")
    elif len(scores) < best:
        message = _("You have %(count)s of your %(best)s counting scores, so your next is added in full.")
        advice = message % {"count": len(scores), "best": best}
    else:
        lowest = scores[best - 1][2]
        message = _("Your lowest counting score is %(lowest)s; %(remedy)s.")
        advice = message % {"lowest": figure(lowest / 100), "remedy": remedy(rules_of(season), lowest)}
    if season.last_day < today:
        return advice + " " + _("The season has ended, so only a result not yet entered can change it.")
    return advice


def remedy(rules: formula.Rules, lowest: int) -> str:
    if rules.scheme == Scheme.PUBLISHED:
        return _("any result worth more improves your total")
    for field, event in examples(rules):
        if (places := formula.places_beating(rules, field, lowest)) == 1:
            return _("winning %(event)s improves your total") % {"event": event}
        if places:
            return _("%(place)s or better at %(event)s improves your total") % {"place": place(places), "event": event}
    return _("no event of ordinary weight can beat it")


def examples(rules: formula.Rules) -> Iterator[tuple[formula.Field, str]]:
    """Events worth ever more, from the most common kind."""
    if rules.scheme == Scheme.TABLE:
        yield formula.Field(len(rules.table)), _("any event")
        return
    usual = max(USUAL_ENTRANTS, rules.minimum_players)
    largest = max(usual, rules.attendance_cap)
    for size in (usual, largest):
        yield formula.Field(size), _("a %(size)s-player one-day event") % {"size": size}
    rounds = max(formula.WEEKEND_ROUNDS, rules.minimum_rounds)
    weekend = _("a %(size)s-player two-day event of %(rounds)s rounds") % {"size": largest, "rounds": rounds}
    yield formula.Field(largest, rounds, formula.WEEKEND_DAYS), weekend
