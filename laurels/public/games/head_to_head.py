"""Any two players' record against each other."""

from django.http import HttpRequest, HttpResponse

from laurels.hosting.throttle import costly
from laurels.public.games.picking import pick_players
from laurels.public.paging import page_of
from laurels.public.rendering import contents, league_page, show
from laurels.public.results import game_lines
from leagues.models import Board, League
from ratings.stats.rivals import meetings, side_by_side

MOST_BOARDS = 10


@league_page
@costly
def head_to_head(request: HttpRequest, league: League) -> HttpResponse:
    ratings = contents(request).ratings()
    picks = pick_players(ratings, request.GET, "ab")
    first, second = (pick.player for pick in picks)
    if not (first and second):
        return show(request, "games/head_to_head.html", picks=picks, a=first, b=second)
    met = meetings(ratings, first, second)
    pager, by_board = page_of(request, met.first[::-1].game_ids, 15), met.by_board(MOST_BOARDS)
    boards = [(board, by_board[board.pk]) for board in Board.objects.filter(id__among=by_board)]
    return show(
        request,
        "games/head_to_head.html",
        picks=picks,
        a=first,
        b=second,
        met=met,
        tally=met.tally(),
        boards=sorted(boards, key=lambda line: (-line[1].games, line[0].plain_name)),
        values=side_by_side(ratings, contents(request).tables, [first.pk, second.pk]),
        pager=pager,
        games=game_lines(league, league.games.filter(id__among=list(pager)).newest_first()),
    )
