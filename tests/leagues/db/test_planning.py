"""How much the database reads, which unlike seconds is the same on every machine."""

from functools import partial

import pytest
from django.db import connection, transaction

from benchmarks.generate import Size, generate
from laurels.public.contents import contents_of
from leagues.models import Game
from ratings.engine.recompute import catch_up, rebuild
from tests.factories import play

GAMES = 6000


@pytest.fixture(autouse=True)
def no_dead_rows(transactional_db):
    """Those that earlier tests rolled back stay in PostgreSQL's indexes, and would be counted as read."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM FULL leagues_game, leagues_seat, ratings_page")


def reading(work, tables=("leagues_game", "leagues_seat")):
    """Rows of these tables on PostgreSQL. On SQLite, tens of steps, which is about what a row takes."""
    if connection.vendor == "sqlite":
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        work()
        connection.connection.set_progress_handler(None, 10)
        return len(steps)
    so_far = """
        SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class LEFT JOIN pg_index ON indexrelid = oid
        WHERE coalesce(indrelid, oid)::regclass::text = ANY(%s)"""
    with transaction.atomic():
        (before,) = connection.connection.execute(so_far, [list(tables)]).fetchone()
        work()
        return connection.connection.execute(so_far, [list(tables)]).fetchone()[0] - before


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


@pytest.mark.django_db(transaction=True)
def test_the_desk_finds_games_of_a_rare_sort_without_reading_the_rest(admin_client):
    generate("large", Size(GAMES, 100, 10, 10))

    def show(query):
        assert admin_client.get(f"/admin/leagues/large/games/?{query}").status_code == 200

    queries = ["show=bye", "show=draft", "show=private", "event=Open+1"]
    assert [query for query in queries if reading(partial(show, query)) > GAMES / 5] == []


@pytest.mark.django_db(transaction=True)
def test_a_common_factions_latest_games_are_found_without_its_other_seats(client, monkeypatch):
    monkeypatch.setattr("laurels.public.games.listing.MANY_SEATS", 100)
    monkeypatch.setattr("laurels.public.games.listing.GAMES_TRIED", 400)
    generate("large", Size(GAMES, 100, 10, 10))

    def show():
        assert client.get("/leagues/large/games/?faction=faction-0").status_code == 200

    assert reading(show) < GAMES


@pytest.mark.django_db(transaction=True)
def test_a_rebuilt_league_is_not_read_whole_until_the_database_next_measures_it(client):
    league = generate("large", Size(GAMES, players := 2000, 10, 10))
    rebuild(league)
    if connection.vendor == "postgresql":  # It then knows only this generation, and has room for the next.
        connection.connection.execute("VACUUM ANALYZE ratings_page")
    rebuild(league)
    first, second = league.players.order_by("id")[100:102]
    play(league, first.name, second.name, on="2026-10-31")

    def work():
        catch_up(league)
        assert client.get(f"/leagues/large/players/{first.slug}/").status_code == 200

    assert reading(work, ["ratings_page"]) < players
