"""Any two players' record against each other."""

from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.games.picking import pick_players
from laurels.public.paging import page_of
from laurels.public.rendering import contents, league_page, show
from laurels.public.results import game_lines
from leagues.models import Board, League
from ratings.engine.reading import Ratings
from ratings.engine.scopes import OVERALL
from ratings.outcomes import Outcome, outcome_of
from ratings.stats.rivals import Meetings, Tally, meetings

MOST_BOARDS = 10
GAMES_FOR = {"score": "scored_games", "h-rating": "scored_games", "elo": "rated_games", "pgp": "games"}


@league_page
@costly
def head_to_head(request: HttpRequest, league: League) -> HttpResponse:
    ratings = Ratings(league)
    picks = pick_players(ratings, request.GET, "ab")
    first, second = (pick.player for pick in picks)
    record = compare(request, ratings, first.pk, second.pk) if first and second else {}
    return show(request, "games/head_to_head.html", picks=picks, a=first, b=second, **record)


def compare(request: HttpRequest, ratings: Ratings, first_id: int, second_id: int) -> dict[str, Any]:
    met, standings = meetings(ratings, first_id, second_id), ratings.standings_of(OVERALL, 0, [first_id, second_id])
    pager, is_duel = page_of(request, met.first["game"][::-1].tolist(), 15), met.first["size"] == 2
    listed = ratings.league.games.filter(id__among=list(pager))
    return {
        "tally": met.tally(),
        "duels": met.where(is_duel).tally(),
        "crowds": met.where(~is_duel).tally(),
        "has_teams": not met.first["scored"].all(),
        "wins": [int((outcome_of(career) == Outcome.WIN).sum()) for career in met],
        "boards": by_board(met),
        "values": [
            (table.label, np.where(standings[GAMES_FOR[table.name]], table.values(standings), "–"))
            for table in contents(request).tables
            if table.name in GAMES_FOR
        ],
        "pager": pager,
        "games": game_lines(ratings.league, listed.newest_first()),
    }


def by_board(met: Meetings) -> list[tuple[Board, Tally]]:
    """Those on which they have met most."""
    ids, counts = np.unique(met.first["board"][met.first["board"] > 0], return_counts=True)
    boards = Board.objects.filter(id__among=ids[np.argsort(-counts, kind="stable")[:MOST_BOARDS]])
    tallies = [(board, met.where(met.first["board"] == board.pk).tally()) for board in boards]
    return sorted(tallies, key=lambda line: (-line[1].games, line[0].plain_name))
