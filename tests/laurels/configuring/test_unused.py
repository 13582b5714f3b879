"""A league is not shown what it has no use for."""

from leagues.models import Cooperative, Seat
from tests.factories import hold_event, play
from tests.laurels.desk.filling import fill
from tests.leagues.history.helpers import desk, words


def test_byes_and_second_scores_are_offered_once_there_is_an_event(league, staff):
    game = play(league, ("Ann", 1, {"second_score": 7}), "Bob")
    assert fill(staff, desk("game_edit", game.pk), note="Corrected").status_code == 302
    assert Seat.objects.get(player__name="Ann").second_score == 7
    before = words(staff.get(desk("game_add")))
    hold_event(league)
    after = words(staff.get(desk("game_add")))
    assert all(label in after and label not in before for label in ("Second scores", "Played or not"))


def test_co_operative_games_are_explained_where_they_are_played(league, client):
    play(league, "Ann", "Bob")
    assert "won or lost by everyone" not in words(client.get("/leagues/club/how-ranking-works/"))
    play(league, ("Ann", None), cooperative=Cooperative.WON)
    assert "won or lost by everyone" in words(client.get("/leagues/club/how-ranking-works/"))
