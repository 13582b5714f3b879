import datetime as dt

import numpy as np
import pytest
from django.utils import timezone

from leagues.db.prepared import prepared
from leagues.models import Board, League, Player, Season
from tests.factories import hold_event, make_league, play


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


def test_records_have_the_values_that_the_orm_gives(db):
    league = make_league()
    hold_event(league, "Ann", "Bob")
    League.objects.update(column_mapping={"date": ["When", 1]})
    Season.objects.update(closed_at=timezone.now())
    for model in (League, Season):
        ours, usual = prepared(lambda model=model: model.objects.all()).records()[0], model.objects.get()
        assert vars(ours) | {"_state": None} == vars(usual) | {"_state": None}


MISUSES = {
    "startswith": (lambda slug: {"slug__startswith": slug}, "an"),
    "icontains": (lambda name: {"name__icontains": name}, "an"),
    "sum": (lambda pk: {"pk": pk + 1}, 1),
    "negative": (lambda pk: {"pk": -pk}, 1),
    "truth": (lambda pk: {"pk": pk} if pk else {}, 0),
    "comparison": (lambda slug: {} if slug == "all" else {"slug": slug}, "all"),
    "membership": (lambda slug: {} if slug in {"all"} else {"slug": slug}, "all"),
    "formatting": (lambda slug: {"slug": f"{slug}-2"}, "ann"),
    "length": (lambda ids: {"pk": len(ids)}, [1, 2]),
    "loop": (lambda ids: {"pk__in": list(ids)}, [1, 2]),
    "ids with in": (lambda ids: {"pk__in": ids}, [1, 2]),
    "ids as one id": (lambda ids: {"pk": ids}, [1, 2]),
    "one id as ids": (lambda pk: {"id__among": pk}, 1),
    "a date": (lambda day: {"slug": day}, dt.date(2025, 1, 1)),
}


@pytest.mark.parametrize(("lookups", "argument"), MISUSES.values(), ids=MISUSES)
def test_a_misused_argument_is_an_error_and_never_the_wrong_rows(db, lookups, argument):
    query = prepared(lambda value: Player.objects.filter(**lookups(value)).values_list("name"))
    with pytest.raises(TypeError):
        query(argument)


def test_a_prepared_query_is_built_once_whatever_its_arguments(league):
    play(league, "Ann", "Bob")
    built = []

    @prepared
    def after(slug):
        built.append(1)
        return Player.objects.filter(slug__gt=slug).order_by("slug").values_list("name")

    assert (after(""), after("ann"), len(built)) == ([("Ann",), ("Bob",)], [("Bob",)], 1)
