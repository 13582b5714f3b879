"""A real server whose database, disk or Redis fails."""

import os
import resource
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connection
from redis import Redis

from laurels.models import Token
from ratings.engine.recompute import catch_up
from tests.factories import PASSWORD, make_user, play
from tests.limits import Visitor, at_once
from tests.processes import eventually, running, serving

pytestmark = pytest.mark.django_db(transaction=True)
COSTLY = ["/leagues/club/search/?q=ann", "/api/leagues/club/tables/elo?as_of=2025-01-01"]


@pytest.fixture
def token(league):
    play(league, "Ann", "Bob")
    catch_up(league)
    make_user("sam", league, "staff")
    return Token.issue(league, "Bot", "sam")


@contextmanager
def own_postgres():
    """An administrator's connection, and a database that the test may shut."""
    if not (server := os.environ.get("LAURELS_TEST_POSTGRES")):
        pytest.skip("No PostgreSQL: run under scripts/with-services")
    name = f"laurels_outage_{os.getpid()}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield admin, name, urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_without_postgresql_everything_is_a_503_until_it_is_back():
    with own_postgres() as (admin, name, url):
        with running("create_league", "club", DATABASE_URL=url) as command:
            assert command.wait(90) == 0
        with serving(DATABASE_URL=url) as server:
            visitor = Visitor(server.url, session="s" * 32)
            assert {each.status for each in at_once(visitor.ask, ["/leagues/club/"] * 10)} == {200}
            with psycopg.connect(url) as restoring:
                restoring.execute("LOCK TABLE leagues_league, leagues_pendingwork")
                assert all(each.says_when_to_retry(503) for each in at_once(visitor.ask, ["/leagues/club/"] * 20))
                assert visitor.health()["database"] == "down"

            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            admin.execute("SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = %s", [name])
            for path in ("/", "/leagues/club/", "/leagues/club/games/", "/admin/", "/healthz"):
                assert visitor.ask(path).says_when_to_retry(503), path
            for answer in (visitor.ask("/api/leagues"), visitor.post_game("any")):
                assert answer.says_when_to_retry(503) and "database" in answer.json()["detail"]
            for path in ("/leagues/club/report/", "/admin/leagues/club/players/add/"):
                answer = visitor.send_form(path, {"message": "Mine"})
                assert answer.says_when_to_retry(503) and 'value="Mine"' in answer.text

            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            assert {each.status for each in at_once(visitor.ask, ["/leagues/club/", "/api/leagues"] * 10)} == {200}
            assert visitor.health()["database"] == "ok"


NOTE_WHO_RECOMPUTES = """
    CREATE TABLE recomputes (pid int);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN INSERT INTO recomputes VALUES (pg_backend_pid()); RETURN NULL; END';
    CREATE TRIGGER note AFTER UPDATE OF recomputes ON ratings_tables FOR EACH ROW EXECUTE FUNCTION note()"""
ADD_WORK = """
    INSERT INTO leagues_pendingwork (league_id, played_at, round, game_id, created_at)
    VALUES (1, now(), 0, 0, now())"""


def test_a_worker_keeps_its_connection_between_recomputes_and_replaces_a_dead_one():
    with own_postgres() as (_admin, _name, url):
        with running("create_league", "club", DATABASE_URL=url) as command:
            assert command.wait(90) == 0
        with psycopg.connect(url, autocommit=True) as database, running("worker", DATABASE_URL=url):

            def count(rows):
                return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

            def recompute():
                database.execute(ADD_WORK)
                eventually(lambda: not count("leagues_pendingwork"))

            database.execute(NOTE_WHO_RECOMPUTES)
            recompute()
            time.sleep(0.5)  # For the task to end.
            assert count("recomputes JOIN pg_stat_activity USING (pid)")
            database.execute("SELECT pg_terminate_backend(pid, 9000) FROM recomputes")
            recompute()


def family(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [pid, *(each for child in children for each in family(int(child)))]


@contextmanager
def no_room(server):
    """Every write to a file fails for the server's processes, as on a full disk."""
    processes, usual = family(server.pid), resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in processes:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    for pid in processes:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux")
def test_on_a_full_disk_pages_answer_passwords_wait_and_health_says_so(league, token):
    with serving(REDIS_URL="", output=subprocess.DEVNULL) as server:
        visitor = Visitor(server.url)
        eventually(lambda: len(family(server.pid)) == 5)  # serve, its worker, and gunicorn with two of its own.
        play(league, "Bob", "Ann")
        eventually(lambda: not league.pending.exists())  # A worker that is still starting would stop, and start again.
        with no_room(server):
            health = visitor.health()
            assert [health[part] for part in ("status", "disk", "cache")] == ["degraded", "down", "down"]
            assert [visitor.ask(path).status for path in COSTLY] == [200, 200]
            assert visitor.sign_in("wrong").says_when_to_retry(503)
            saved = visitor.post_game(token)
            assert saved.says_when_to_retry(503) if connection.vendor == "sqlite" else saved.status == 201
        assert visitor.health()["status"] == "ok"
        assert visitor.post_game(token, 1).status == 201
        eventually(lambda: visitor.sign_in(PASSWORD).status == 302)


def test_machines_share_limits_through_redis_and_keep_their_own_without_it(token, redis_server, tmp_path):
    with (
        serving(REDIS_URL=redis_server.url) as first,
        serving(REDIS_URL=redis_server.url, LAURELS_DATA=str(tmp_path)) as second,
    ):
        here, there = Visitor(first.url), Visitor(second.url)
        assert [each.sign_in("wrong").status for each in [here, there] * 3] == [200] * 5 + [429]
        assert here.sign_in(PASSWORD).says_when_to_retry(429)

        with Redis.from_url(redis_server.url) as redis:
            redis.config_set("maxmemory", 1)
        health = here.health()
        assert [health[part] for part in ("status", "broker", "cache", "disk")] == ["degraded", "down", "down", "ok"]

        redis_server.freeze()
        assert [here.ask(path).status for path in COSTLY] == [200, 200]
        assert here.post_game(token).status == 201
        assert here.sign_in(PASSWORD).status == 302
        assert [here.sign_in("wrong").status for _ in range(6)] == [200] * 5 + [429]
        assert here.health()["status"] == "degraded"
