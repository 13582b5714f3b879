"""How much the database reads, which unlike seconds is the same on every machine."""

import pytest
from django.db import connection, transaction

from benchmarks.generate import Size, generate
from laurels.public.contents import contents_of
from leagues.models import Game
from tests.factories import play

GAMES = 6000


@pytest.fixture(autouse=True)
def no_dead_rows(transactional_db):
    """Those that earlier tests rolled back stay in PostgreSQL's indexes, and would be counted as read."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM FULL leagues_game, leagues_seat")


def reading(work):
    """Games and seats on PostgreSQL. On SQLite, tens of steps, which is about what a row takes."""
    if connection.vendor == "sqlite":
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        work()
        connection.connection.set_progress_handler(None, 10)
        return len(steps)
    so_far = """
        SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class LEFT JOIN pg_index ON indexrelid = oid
        WHERE coalesce(indrelid, oid)::regclass::text IN ('leagues_game', 'leagues_seat')"""
    with transaction.atomic():
        (before,) = connection.connection.execute(so_far).fetchone()
        work()
        return connection.connection.execute(so_far).fetchone()[0] - before


@pytest.mark.django_db(transaction=True)
def test_neither_a_large_league_nor_a_small_one_beside_it_is_read_whole(client):
    large, small = generate("large", Size(GAMES, 100, 10, 10)), generate("small", Size(10, 20, 2, 1))
    ids = list(Game.objects.values_list("pk", flat=True)[:2])

    def show(path):
        assert client.get(path).status_code == 200

    work = {
        "by id": lambda: list(large.games.filter(id__among=ids)),
        **{league.slug: lambda league=league: play(league, "Ann", "Bob") for league in (large, small)},
    }
    pages = ["", "rankings/elo/", "rankings/season/", "games/", "events/", "boards/", "factions/"]
    for path in [*(f"/leagues/small/{page}" for page in pages), "/leagues/large/games/", "/api/leagues/large/games"]:
        work = {path: lambda path=path: show(path), **work}
    assert {name: rows for name, each in work.items() if (rows := reading(each)) > GAMES / 2} == {}


@pytest.mark.django_db(transaction=True)
def test_a_plan_that_is_kept_does_not_read_a_league_to_learn_that_it_has_no_cooperative_games():
    league = generate("large", Size(GAMES, 100, 10, 10))
    with transaction.atomic():
        if connection.vendor == "postgresql":  # As it may choose to, once it has met a query ten times.
            connection.connection.execute("SET LOCAL plan_cache_mode = force_generic_plan")
        assert reading(lambda: contents_of(league)) < GAMES / 10
