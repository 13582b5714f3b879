"""Real processes are killed, frozen and raced. Each test ends with nothing lost and nobody stepping in."""

import json
import os
import signal
import subprocess
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from redis import Redis

from laurels.celery import QUEUE_FOLDER
from leagues.db import snapshot
from ratings.engine.layout import layout_of
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up, league_lock, rebuild
from ratings.engine.scopes import OVERALL
from ratings.models import PackedPage, TableStatus
from ratings.tasks import update_tables
from tests.factories import make_league, play
from tests.processes import answers, eventually, free_port, running, serving

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def league():
    league = make_league()
    play(league, "Ann", "Bob", on="2025-01-01", board="Delta")
    catch_up(league)
    return league


def settles_with(league, games):
    eventually(lambda: not league.pending.exists())
    assert league.games.count() == games
    assert Ratings(league).overall["games"].sum() == 2 * games
    call_command("recompute", "--check")


def is_being_replayed(league):
    with league_lock(league.pk, wait=False) as held:
        return not held


def wait_until_mid_replay(league):
    """Call with a save open: the worker can read and replay, but cannot publish until that save commits."""
    eventually(lambda: is_being_replayed(league))
    time.sleep(0.5)
    assert is_being_replayed(league)


def save_from_another_process(day, **environment):
    code = f"from tests.factories import play; play(League.objects.get(), 'Bob', 'Ann', on='{day}')"
    with running("shell", "-v0", "-c", code, **environment) as process:
        assert process.wait(60) == 0


def health(site):
    with urllib.request.urlopen(f"{site.url}/healthz") as response:
        return json.load(response)


def test_a_worker_killed_in_mid_replay_loses_nothing(league):
    play(league, "Bob", "Ann", on="2024-06-01")
    with transaction.atomic():
        play(league, "Cleo", "Ann", on="2025-02-01")
        with running("worker") as worker:
            wait_until_mid_replay(league)
            worker.send_signal(signal.SIGKILL)
    assert Ratings(league).overall["score"].tolist() == [1020, 980]
    with running("worker"):
        settles_with(league, 3)


def test_a_result_saved_during_a_replay_is_not_missed(league):
    play(league, "Bob", "Ann", on="2025-03-01")
    with ExitStack() as stack:
        with transaction.atomic():
            play(league, "Cleo", "Ann", on="2024-01-01")
            stack.enter_context(running("worker"))
            wait_until_mid_replay(league)
        settles_with(league, 3)


def test_saves_succeed_and_tables_follow_with_redis_frozen_stopped_and_restarted_empty(league, redis_server):
    with serving(REDIS_URL=redis_server.url) as site:
        broker = Redis.from_url(redis_server.url)

        def is_consuming():
            return any(client["cmd"] == "brpop" for client in broker.client_list())

        eventually(is_consuming)
        for games, trouble in enumerate((redis_server.freeze, redis_server.stop), 2):
            trouble()
            save_from_another_process(f"2025-02-0{games}", REDIS_URL=redis_server.url)
            assert (health(site)["database"], health(site)["broker"]) == ("ok", "down")
            assert answers(f"{site.url}/leagues/club/rankings/score/")
            settles_with(league, games)
        redis_server.start()
        eventually(is_consuming)
        save_from_another_process("2024-01-01", REDIS_URL=redis_server.url)
        settles_with(league, 4)
        assert health(site)["status"] == "ok"
        eventually(lambda: broker.llen("laurels") == 0)


def test_a_task_delivered_twice_recomputes_once(league):
    play(league, "Bob", "Ann", on="2025-02-01")
    update_tables.delay(league.pk)
    update_tables.delay(league.pk)
    with running("worker"), running("worker"):
        settles_with(league, 2)
        time.sleep(1)
    assert TableStatus.objects.get().recomputes == 2  # One of them made the fixture's tables.


def test_the_worker_takes_its_messages_and_survives_a_half_written_one(league):
    save_from_another_process("2025-02-01", REDIS_URL="")
    assert list(QUEUE_FOLDER.iterdir())
    (QUEUE_FOLDER / "0_half.laurels.msg").write_text('{"body": ')
    with running("worker", REDIS_URL="") as worker:
        eventually(lambda: not list(QUEUE_FOLDER.iterdir()))
        settles_with(league, 2)
        assert worker.poll() is None


def test_two_workers_and_eight_organisers_make_a_burst_of_saves_into_a_few_recomputes(league):
    other = make_league("other")

    def organise(number):
        try:
            for day in range(1, 26):
                play(league if number else other, f"P{day % 7}", f"Q{number}", on=f"2025-0{number + 1}-{day:02}")
        finally:
            connection.close()

    with running("worker"), running("worker"), ThreadPoolExecutor(8) as organisers:
        play(other, "Ann", "Bob")
        eventually(lambda: not other.pending.exists())
        list(organisers.map(organise, range(8)))
        eventually(lambda: not other.pending.exists())
        settles_with(league, 1 + 7 * 25)
        settles_with(other, 1 + 25)
    assert league.players.count() == 2 + 7 + 7
    assert TableStatus.objects.get(league=league).recomputes < 7 * 25 / 3


def test_one_leagues_replay_does_not_hold_up_another(league):
    other = make_league("other")
    with league_lock(league.pk), running("worker"):
        play(league, "Bob", "Ann")
        play(other, "Cleo", "Dov")
        eventually(lambda: not other.pending.exists())
        assert league.pending.exists()


def children_of(process):
    return subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout.split()


def any_is_alive(pids):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True).stdout.split()
    return any(not state.startswith("Z") for state in states)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_serve_takes_its_processes_with_it_and_starts_again_on_the_same_port(league, how):
    port = free_port()
    with serving(port) as site, transaction.atomic():
        children = children_of(site)
        assert len(children) == 2
        play(league, "Bob", "Ann", on="2024-01-01")
        site.send_signal(how)
        eventually(lambda: not any_is_alive(children))
    with serving(port):
        settles_with(league, 2)


def test_serve_starts_killed_processes_again_and_takes_the_new_ones_with_it(league):
    with serving() as site:
        first = children_of(site)
        for pid in first:
            os.kill(int(pid), signal.SIGKILL)
        eventually(lambda: len(set(children_of(site)) - set(first)) == 2)
        play(league, "Bob", "Ann")
        settles_with(league, 2)
        assert answers(f"{site.url}/leagues/club/rankings/score/")
        second = children_of(site)
        site.kill()
        eventually(lambda: not any_is_alive(second))


def in_another_connection(work):
    def run():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def test_a_reader_keeps_the_old_tables_through_a_whole_rebuild(league):
    with snapshot():
        ratings = Ratings(league)
        in_another_connection(lambda: (play(league, "Cleo", "Ann"), rebuild(league)))
        assert ratings.overall["score"].tolist() == [1020, 980]
    assert Ratings(league).overall["score"].tolist() == [1000, 980, 1020]


def test_a_rebuild_cut_short_shows_nothing_and_leaves_nothing_behind(league, monkeypatch):
    monkeypatch.setattr("ratings.engine.recompute.BYTES_AT_A_TIME", 0)
    monkeypatch.setattr(layout_of(league).shapes[OVERALL].log, "per_page", 2)
    play(league, "Cleo", "Ann")

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rebuild(league, stop)
    assert PackedPage.objects.values("generation").distinct().count() == 2
    assert Ratings(league).overall["score"].tolist() == [1020, 980]
    catch_up(league)
    assert PackedPage.objects.values("generation").distinct().count() == 1
    settles_with(league, 2)
