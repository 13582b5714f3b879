"""Backups and restores beside other programs' tables and files."""

import os
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from django.db import connection

from leagues.db.locks import exclusive, whole_site
from tests.laurels.hosting.commands import fails, site_at, start, succeeds
from tests.processes import answers, eventually

MANY_LEAGUES = "League.objects.bulk_create(League(slug=f'l{n}', name='L') for n in range(300))"
# The real command, held up half-way through its file.
SLOW_BACKUP = """
import sys, time
from pathlib import Path
from laurels.hosting.backup.taking import back_up
back_up(Path({path!r}), lambda *_: (print("writing", flush=True), time.sleep(600)))
"""


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    data = tmp_path_factory.mktemp("backed-up")
    succeeds(data, "create_league", "club")
    succeeds(data, "backup", data / "backup")
    return data / "backup"


class Database:
    def __init__(self, data, url):
        self.data, self.url = data, url

    def sql(self, *statements):
        is_sqlite = self.url.startswith("sqlite")
        path = self.url.removeprefix("sqlite:///")
        link = sqlite3.connect(path, isolation_level=None) if is_sqlite else psycopg.connect(self.url, autocommit=True)
        with closing(link):
            *_, last = map(link.execute, statements)
            return last.fetchall() if last.description else None

    def succeeds(self, *arguments):
        return succeeds(self.data, *arguments, DATABASE_URL=self.url)

    def fails(self, *arguments):
        return fails(self.data, *arguments, DATABASE_URL=self.url)


@pytest.fixture
def database(request, tmp_path):
    """An empty one, of the kind that the suite is running on."""
    is_sqlite = connection.vendor == "sqlite"
    return Database(tmp_path, f"sqlite:///{tmp_path}/shared" if is_sqlite else request.getfixturevalue("postgres"))


def test_tables_whose_names_only_look_like_ours_are_left_alone(database, backup):
    theirs = ["admin_notes", "auth_tokens", "ratings_films", "leagues_2019", "django_site", "laurels_extra"]
    for table in theirs:
        database.sql(f"CREATE TABLE {table} (note text)", f"INSERT INTO {table} VALUES ('mine')")
    database.succeeds("restore", backup)
    database.succeeds("restore", backup, "--overwrite")
    assert [database.sql(f"SELECT * FROM {table}") for table in theirs] == [[("mine",)]] * len(theirs)
    assert database.sql("SELECT slug FROM leagues_league") == [("club",)]


def test_another_programs_table_of_the_same_name_stops_a_restore(database, backup):
    database.sql("CREATE TABLE auth_user (login text)", "INSERT INTO auth_user VALUES ('theirs')")
    assert "found: auth_user" in database.fails("restore", backup, "--overwrite")
    assert database.sql("SELECT * FROM auth_user") == [("theirs",)]


def test_another_django_programs_accounts_are_neither_replaced_nor_taken_over(database, backup):
    database.succeeds("migrate", "auth")
    database.succeeds("shell", "-c", "User.objects.create(username='theirs')")
    for command in (("restore", backup, "--overwrite"), ("create_league", "club"), ("backup", database.data / "b")):
        assert "Another program uses this database" in database.fails(*command)
    assert database.sql("SELECT username FROM auth_user") == [("theirs",)]

    database.sql("DELETE FROM auth_user", record("shop", "0001_initial"))
    assert "found: shop" in database.fails("restore", backup, "--overwrite")
    database.sql("UPDATE django_migrations SET app = 'ratings' WHERE app = 'shop'")
    assert "Another program" in database.fails("restore", backup, "--overwrite")

    database.sql("DELETE FROM django_migrations WHERE app = 'ratings'")  # Now it is like a first start, cut short.
    database.succeeds("restore", backup)


def record(app, name):
    return f"INSERT INTO django_migrations (app, name, applied) VALUES ('{app}', '{name}', '2025-01-01')"


def test_what_another_program_built_on_our_tables_is_not_broken(database, backup):
    database.succeeds("create_league", "mine")
    database.sql("CREATE TABLE prizes (league integer REFERENCES leagues_league (id))")
    assert "Remove this first: prizes" in database.fails("restore", backup, "--overwrite")
    database.sql("DROP TABLE prizes", "CREATE VIEW their_report AS SELECT slug FROM leagues_league")
    assert "their_report" in database.fails("restore", backup, "--overwrite")
    assert database.sql("SELECT * FROM their_report") == [("mine",)]


def test_going_back_from_a_later_release_removes_its_tables_too(database, backup):
    database.succeeds("create_league", "later")
    database.sql(
        "CREATE TABLE leagues_webhook (league_id integer REFERENCES leagues_league (id))",
        "INSERT INTO django_content_type (app_label, model) VALUES ('leagues', 'webhook')",
        record("leagues", "9999_webhook"),
    )
    database.succeeds("restore", backup, "--overwrite")
    database.sql("CREATE TABLE leagues_webhook (id integer)")
    assert database.sql("SELECT slug FROM leagues_league") == [("club",)]


def test_a_site_with_more_leagues_than_open_files_can_be_overwritten(tmp_path, backup):
    succeeds(tmp_path, "restore", backup)
    succeeds(tmp_path, "shell", "-c", MANY_LEAGUES)
    succeeds(tmp_path, "restore", backup, "--overwrite", under=["sh", "-c", 'ulimit -n 64 && exec "$@"', "sh"])
    assert succeeds(tmp_path, "shell", "-v0", "-c", "print(League.objects.count())") == "1\n"


def elsewhere(work):
    def run():
        work()
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


def is_free(name):
    found = []

    def look():
        with exclusive(name, wait=False) as held:
            found.append(held)

    elsewhere(look).join()
    return found[0]


def test_while_a_restore_waits_running_work_can_finish_and_no_more_starts(transactional_db):
    order = []

    def restore():
        with whole_site():
            order.append("restore")

    with exclusive("job-1"):
        assert is_free("job-2") and not is_free("job-1")
        restoring = elsewhere(restore)
        eventually(lambda: not is_free("job-2"))
        with exclusive("league-1"):
            order.append("job")
    restoring.join()
    assert order == ["job", "restore"] and is_free("job-1")
    assert not list(Path(f"{connection.settings_dict['NAME']}-locks").glob("job-*"))


def half_written(backup, target):
    process = start(backup.parent, "shell", "-v0", "-c", SLOW_BACKUP.format(path=str(target)))
    assert process.stdout.readline() == "writing\n", process.stderr.read()
    assert len(list(target.parent.glob(".unfinished*"))) == 1
    return process


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_backup_that_is_stopped_leaves_nothing(backup, tmp_path, stop):
    process = half_written(backup, tmp_path / "copy")
    process.send_signal(stop)
    process.communicate()
    assert process.returncode == 128 + stop and list(tmp_path.iterdir()) == []


def test_the_next_backup_clears_what_a_killed_one_left_but_not_a_running_one(backup, tmp_path):
    process = half_written(backup, tmp_path / "copy")
    try:
        (draft,) = tmp_path.glob(".unfinished*/backup")
        os.utime(draft, (0, 0))
        succeeds(backup.parent, "backup", tmp_path / "next")
        assert draft.exists()
    finally:
        process.kill()
        process.communicate()
    (tmp_path / ".unfinished-backup-notes").write_text("Not ours")
    succeeds(backup.parent, "backup", tmp_path / "next")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".unfinished-backup-notes", "next"]


def test_serve_clears_its_own_unfinished_backup_and_survives_a_hang_up_under_nohup(tmp_path):
    draft = tmp_path / "backups" / ".unfinished-backup-x1" / "backup"
    draft.parent.mkdir(parents=True)
    draft.write_bytes(b"half")
    with site_at(tmp_path, under=["nohup"]) as server:
        server.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(2)
        assert answers(f"{server.url}/healthz")
    assert server.returncode == 0 and not draft.parent.exists()


def test_without_nohup_a_hang_up_stops_serve_cleanly(tmp_path):
    with site_at(tmp_path) as server:
        server.send_signal(signal.SIGHUP)
        assert server.wait(60) == 0 and not answers(f"{server.url}/healthz")


def test_a_schema_of_its_own_keeps_laurels_apart_from_another_django_program(tmp_path, postgres, backup):
    theirs, ours = Database(tmp_path, postgres), Database(tmp_path, f"{postgres}?options=-c%20search_path%3Dlaurels")
    theirs.succeeds("migrate", "auth")
    theirs.succeeds("shell", "-c", "User.objects.create(username='theirs')")
    theirs.sql("CREATE SCHEMA laurels")
    ours.succeeds("create_league", "mine")
    ours.succeeds("restore", backup, "--overwrite")
    assert theirs.sql("SELECT username, slug FROM auth_user, laurels.leagues_league") == [("theirs", "club")]
