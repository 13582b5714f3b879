"""Mistakes that a volunteer makes while running a site lose nothing, and are told as they are."""

import gzip
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from django.template import engines

from laurels.hosting import deleting, launch
from leagues.models import League
from tests.factories import make_league, play
from tests.laurels.desk.filling import signed_in
from tests.laurels.hosting.commands import fails, start, succeeds

DELETE = "/admin/leagues/club/delete/"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("content", [b"date,winner,loser\n", gzip.compress(b"date,winner,loser\n", mtime=0), b"x"])
def test_a_backup_leaves_another_file_of_that_name(tmp_path, content):
    (path := tmp_path / "results").write_bytes(content)
    with pytest.raises(CommandError, match="not an earlier backup"):
        call_command("backup", path)
    assert path.read_bytes() == content


@pytest.mark.django_db(transaction=True)
def test_a_backup_replaces_an_empty_file_or_an_earlier_backup(tmp_path):
    (path := tmp_path / "nightly").touch()
    call_command("backup", path)
    path.write_bytes(path.read_bytes()[:-100])
    make_league("latest")
    call_command("backup", path)
    assert b'"latest"' in gzip.decompress(path.read_bytes())


def test_a_command_names_a_wrong_data_folder_and_a_busy_database(tmp_path):
    database = tmp_path / "laurels.sqlite3"
    said = fails(tmp_path, "create_token", "club", "bot")
    assert str(database) in said and "LAURELS_DATA" in said
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        said = fails(tmp_path, "create_league", "club", DATABASE_URL=f"sqlite:///{database}?timeout=0")
    assert "Run this again" in said and "restore" not in said


def test_a_command_ends_quietly_once_nobody_reads_it(tmp_path):
    succeeds(tmp_path, "create_league", "club")
    for arguments, unbuffered, closed in (
        (["standings", "club", "elo"], "1", "stdout"),  # It finds out while writing,
        (["configure", "club"], "", "stdout"),  # or when it has finished,
        (["standings", "--help"], "", "stdout"),  # or on its way out.
        (["recompute", "club"], "", "stderr"),
    ):
        with subprocess.Popen(["true"], stdin=subprocess.PIPE) as reader:
            reader.wait()
            process = start(tmp_path, *arguments, outputs={closed: reader.stdin}, PYTHONUNBUFFERED=unbuffered)
        assert not any(process.communicate()) and process.returncode == 128 + signal.SIGPIPE, arguments


def test_a_schema_that_was_never_made_is_named_as_a_cause(tmp_path, postgres):
    address = f"{postgres}?options=-c%20search_path%3Dlaurels"
    assert "schema in its search_path" in fails(tmp_path, "create_league", "club", DATABASE_URL=address)


def confirmation(page):
    return {"slug": "club", "basis": page.context["basis"]}


def test_a_page_left_open_does_not_delete_games_that_it_did_not_count(league):
    owner = signed_in("owner", is_superuser=True)
    page = owner.get(DELETE)
    play(league, "Ann", "Bob")
    page = owner.post(DELETE, confirmation(page))
    assert "Games: was 0, is now 1." in page.text and League.objects.exists()
    owner.post(DELETE, confirmation(page))
    assert not League.objects.exists()


def test_a_page_left_open_does_not_delete_a_new_league_at_the_address(league):
    owner = signed_in("owner", is_superuser=True)
    page = owner.get(DELETE)
    deleting.delete_league(league)
    make_league("club")
    assert "The league at this address" in owner.post(DELETE, confirmation(page)).context["outdated"][0]
    assert League.objects.exists()


def test_a_mistyped_username_can_be_seen_and_put_right_after_too_many_tries(db, client):
    for _ in range(6):
        page = client.post("/admin/login/", {"username": "sma", "password": "not the one"})
    assert page.status_code == 429 and "wrong username or password" in page.text
    assert '<input id="username" name="username" value="sma"' in page.text


def test_the_first_visitor_waits_for_no_template_to_compile(league, client, monkeypatch):
    pages = engines["jinja2"].env
    pages.cache.clear()
    launch.warm_up()
    monkeypatch.setattr(pages, "compile", lambda *_: pytest.fail("A template was compiled for a visitor."))
    assert client.get("/leagues/club/").status_code == 200


def test_a_table_is_printed_in_utf8_whatever_the_locale(tmp_path):
    (results := tmp_path / "results.csv").write_text("date,winner,loser\n2025-03-15,Жанна,Zoë\n", encoding="utf-8")
    succeeds(tmp_path, "create_league", "club")
    succeeds(tmp_path, "import_results", "club", results)
    table = succeeds(tmp_path, "standings", "club", "score", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert [line.split(",")[1] for line in table.splitlines()] == ["player", "Жанна", "Zoë"]
