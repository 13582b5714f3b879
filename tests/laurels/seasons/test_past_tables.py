"""A season's tables on any day, against adding up each player's scores by hand."""

import datetime as dt
import random
from collections import defaultdict

import pytest

from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.seasons import invitations
from tests.factories import entrants, hold_event, lines, make_league
from tests.leagues.history.helpers import do, named
from tests.ratings.by_the_rules import ranked

pytestmark = pytest.mark.django_db

POINTS = {1: 3, 2: 2, 3: 2, 4: 1}  # Few values, so that many are level.
FACTIONS = ("Elves", "Orcs")


def merit(scores, best):
    """From a player's points, each with whether it was in a team event, of which one may count."""
    of_teams = [points for points, in_a_team in scores if in_a_team]
    allowed = [points for points, in_a_team in scores if not in_a_team] + sorted(of_teams)[-1:]
    return sum(sorted(allowed)[-best:]), *sorted((points for points, _ in scores if points), reverse=True)


@pytest.mark.parametrize("seed", [1, 2])
def test_each_days_ranks_and_faction_leaders_follow_from_the_scores_until_then(seed):
    rules = {"best_overall": 3, "best_per_faction": 2, "best_team_events": 1}
    league, chance, held = make_league(scheme="table", points_table="3, 2, 2, 1", **rules), random.Random(seed), []
    for day in (dt.date(2025, 1, number) for number in range(1, 9)):
        in_teams, placings = day.day % 2 == 0, []
        for at, name in enumerate(chance.sample(entrants(14), 8)):
            place, faction = 1 + (at // 2 if in_teams else at), chance.choice([*FACTIONS, None])
            placings.append((name, place, {"faction": faction, "team": f"Team {place}" * in_teams}))
            held.append((day, faction, name, (POINTS.get(place, 0), in_teams)))
        hold_event(league, *placings, on=str(day))
    for day in (dt.date(2024, 12, 31), dt.date(2025, 1, 1), dt.date(2025, 1, 4), dt.date(2025, 1, 7), None):
        leaders = set()
        for table in ("", *FACTIONS):
            scores = defaultdict(list)
            for on, faction, name, score in held:
                if on <= (day or on) and table in ("", faction):
                    scores[name].append(score)
            merits = {name: merit(own, 2 if table else 3) for name, own in scores.items()}
            expected = {name: (rank, 100 * merits[name][0], len(scores[name])) for name, rank in ranked(merits).items()}
            found = lines(league, "season", faction=table, as_of=day)
            assert {line["name"]: (line["rank"], line["value"], line["events"]) for line in found} == expected
            leaders |= {(table, name) for name, (rank, total, _) in expected.items() if table and total and rank == 1}
        outcome = Ratings(league, day).points_in(league.seasons.get()).outcome()
        factions, players = league.factions.in_bulk(), league.players.in_bulk()
        assert {(factions[it.faction_id].name, players[it.player_id].name) for it in outcome.faction_leaders} == leaders


def test_places_pass_far_down_a_long_table():
    league, names = make_league(qualifiers=2, faction_threshold=0), entrants(30)
    hold_event(league, *((name, at, {"faction": {3: "Elves", 30: "Orcs"}.get(at)}) for at, name in enumerate(names, 1)))
    catch_up(league)
    season = league.seasons.get()
    for name in (names[0], names[1], *names[3:10]):
        do(league, invitations.mark, season.pk, [named(league, name).pk], "declined")
    do(league, invitations.add_wildcard, season.pk, named(league, names[28]))
    field = invitations.Field.of(season)
    assert [each.rank for each in field.offered() if not each.answer] == [3, 11, 12, 29, 30]
    assert [each.rank for each in field.next_in_line()] == [13, 14, 15, 16, 17]
