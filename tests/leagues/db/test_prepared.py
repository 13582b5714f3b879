import numpy as np

from leagues.db.prepared import prepared
from leagues.models import Board, Player
from tests.factories import make_league, play


@prepared
def names(league_id, ids, slug, *, model=Player):
    found = model.objects.filter(league=league_id).exclude(slug=slug).order_by("name")
    return (found if ids is None else found.filter(id__among=ids)).values_list("name")


@prepared
def player_at(slug):
    return Player.objects.public().filter(slug=slug)


def test_each_call_of_a_prepared_query_has_its_own_arguments(league):
    other = make_league("other")
    play(league, "Ann", "Bob", "Cat", board="Delta")
    play(other, "Xan", "Yul")
    ann, _, cat = league.players.order_by("name").values_list("id", flat=True)
    assert names(league.pk, None, "bob") == [("Ann",), ("Cat",)]
    assert names(other.pk, None, "' OR %s --") == [("Xan",), ("Yul",)]
    assert names(league.pk, np.array([ann, cat]), "ann") == [("Cat",)]
    assert names(np.int32(league.pk), [], "") == []
    assert names(league.pk, None, "", model=Board) == [("Delta",)]
    assert [player.name for player in player_at.records("cat")] == ["Cat"]
