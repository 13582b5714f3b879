import datetime as dt
import gzip
import hashlib
import json
import random
import threading

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection

from laurels.models import Token
from leagues.models import Action, Game, League
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up, league_lock
from tests.factories import PASSWORD, entrants, hold_event, make_league, make_user, play, values
from tests.laurels.hosting.commands import fails, start, succeeds
from tests.processes import free_port


@pytest.fixture
def site(transactional_db):
    league = make_league(column_mapping={"é": ["\n"]}, elo_k="0.123")
    make_user("sam", league, "staff")
    Token.issue(league, "Bot", "sam")
    play(league, ("Zoë \\N\t", 1, {"score": 0.1}), "Bob", on="1066-10-14 09:00", note="a\r\nb\\")
    hold_event(league, *entrants(12), rounds=3, weight=2)
    catch_up(league)
    league.seasons.update(closed_at=dt.datetime(2025, 11, 1, 1, 2, 3, 456789, dt.UTC))
    play(league, "Bob", "Cy")
    return league


@pytest.fixture
def backup(site, tmp_path):
    call_command("backup", tmp_path / "backup")
    return tmp_path / "backup"


def everything():
    models = [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label != "sessions"]
    return {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}


def contents(path):
    header, *rows, _ = map(bytes.decode, gzip.decompress(path.read_bytes()).splitlines())
    return json.loads(header), [json.loads(row) for row in rows]


def rewrite(path, header, rows):
    body = "".join(json.dumps(line) + "\n" for line in [header, *rows]).encode()
    path.write_bytes(gzip.compress(body + hashlib.sha256(body).hexdigest().encode() + b"\n"))


def test_a_restore_brings_back_every_row_and_the_site_carries_on(site, backup, client):
    before = everything()
    assert before["ratings.SeasonStanding"] and before["leagues.PendingWork"] and before["laurels.Token"]
    play(make_league("later"), "Di", "Ed")
    call_command("restore", backup, "--overwrite")
    assert everything() == before
    assert client.login(username="sam", password=PASSWORD)
    play(site, "Cy", "Di")
    assert "Di" in values(site, "elo") and not list(differences(site))


def keys_and_indexes():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        return {table: connection.introspection.get_constraints(cursor, table) for table in tables}


def test_a_restore_brings_back_every_key_and_index(backup):
    before = keys_and_indexes()
    call_command("restore", backup, "--overwrite")
    assert keys_and_indexes() == before


def test_the_id_of_a_deleted_game_is_never_given_again(site, tmp_path):
    deleted = play(site, "Ann", "Bob").pk
    with editing(site, COMMAND_LINE, Action.DELETE) as edit:
        games.delete_games(edit, [deleted])
    call_command("backup", tmp_path / "backup")
    call_command("restore", tmp_path / "backup", "--overwrite")
    assert play(site, "Ann", "Bob").pk == deleted + 1


def test_a_site_with_data_is_not_overwritten_unasked(backup):
    make_league("later")
    with pytest.raises(CommandError, match="add --overwrite"):
        call_command("restore", backup)
    assert League.objects.count() == 2


def test_a_damaged_file_is_refused(backup):
    sound, chance = backup.read_bytes(), random.Random(1)
    edited = gzip.compress(gzip.decompress(sound).replace(b"Bob", b"Rob"))
    damaged = [b"", b"rank,player\n", gzip.compress(b"[]\n"), edited, sound + b"more", sound[:-1]]
    for at in chance.sample(range(10, len(sound)), 20):
        damaged += [sound[:at], sound[:at] + bytes([sound[at] ^ 0xFF]) + sound[at + 1 :]]
    before = everything()
    for content in damaged:
        backup.write_bytes(content)
        with pytest.raises(CommandError, match="damaged"):
            call_command("restore", backup, "--overwrite")
    assert everything() == before


@pytest.mark.parametrize("later", [{"laurels_backup": 2}, {"migrations": [["leagues", "9999_later"]]}])
def test_a_file_from_a_later_release_is_refused(backup, later):
    header, rows = contents(backup)
    rewrite(backup, header | later, rows)
    with pytest.raises(CommandError, match="Upgrade Laurels"):
        call_command("restore", backup, "--overwrite")


def test_a_restore_that_fails_at_the_very_end_changes_nothing(backup):
    header, rows = contents(backup)
    names = [table["name"] for table in header["tables"]]
    players = header["tables"][names.index("leagues_player")]
    del rows[sum(table["rows"] for table in header["tables"][: names.index("leagues_player")])]
    players["rows"] -= 1
    rewrite(backup, header, rows)
    make_league("later")
    before = everything()
    with pytest.raises(IntegrityError):
        call_command("restore", backup, "--overwrite")
    assert everything() == before


def test_a_restore_waits_for_a_worker_that_is_replaying(site, backup):
    def restore():
        call_command("restore", backup, "--overwrite")
        connection.close()

    restoring = threading.Thread(target=restore)
    with league_lock(site.pk):
        restoring.start()
        restoring.join(3)
        play(site, "Late", "Comer")
        assert restoring.is_alive()
    restoring.join()
    assert Game.objects.count() == 2


def test_a_backup_never_replaces_the_site_itself_or_a_good_backup_with_nothing(backup, tmp_path, settings):
    for path in (settings.DATA / "secret-key", tmp_path, tmp_path / "no" / "folder"):
        with pytest.raises(CommandError, match=str(path)):
            call_command("backup", path)
    sound = backup.read_bytes()
    assert "no site here" in fails(tmp_path / "mistyped", "backup", backup)
    assert backup.read_bytes() == sound


EARLIER_RELEASE = """
from django.core.management import call_command
call_command("create_league", "club")
call_command("migrate", "auth", "0011")  # The next one alters the table of accounts.
User.objects.create(username="a")
User.objects.create(username="b").delete()
"""
AFTER_THE_UPGRADE = """
from laurels.hosting.backup.schema import unapplied_migrations
print(League.objects.get().slug, User.objects.create(username="c").pk, unapplied_migrations())
"""


def test_serve_backs_up_before_an_upgrade_and_that_backup_restores_in_the_later_release(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    succeeds(old, "shell", "-c", EARLIER_RELEASE)
    assert "Run `serve`" in fails(old, "recompute")
    server = start(old, "serve", "--no-worker", "--port", str(free_port()))
    try:
        saved = server.stderr.readline().split()[-1]
    finally:
        server.terminate()
        server.communicate()
    succeeds(new, "restore", saved)
    for data in (old, new):
        assert succeeds(data, "shell", "-v0", "-c", AFTER_THE_UPGRADE) == "club 3 []\n"


WRITER = """
from tests.factories import *
from django.core.management import call_command
from django.utils import timezone
call_command("migrate", verbosity=0)
league = make_league()
make_user("sam", league, "staff")
hold_event(league, *entrants(12), rounds=3)
catch_up(league)
league.seasons.update(closed_at=timezone.now())
for number in range(10**6):
    play(league, f"Zoë {number}", ("Bob", 2, {"score": number / 7}))
    if number % 10 == 0:
        catch_up(league)
    if number == 30:
        print("writing", flush=True)
"""


def test_a_backup_taken_during_writes_goes_to_postgresql_and_back_unchanged(tmp_path, postgres):
    first, second, third = (tmp_path / name for name in ("first", "second", "third"))
    writer = start(tmp_path / "a", "shell", "-v0", "-c", WRITER)
    try:
        assert writer.stdout.readline() == "writing\n", writer.stderr.read()
        succeeds(tmp_path / "a", "backup", first)
        assert writer.poll() is None
    finally:
        writer.kill()
        writer.communicate()
    succeeds(tmp_path / "b", "restore", first, DATABASE_URL=postgres)
    succeeds(tmp_path / "b", "backup", second, DATABASE_URL=postgres)
    succeeds(tmp_path / "c", "restore", second)
    succeeds(tmp_path / "c", "backup", third)

    (header, rows), *copies = map(contents, (first, second, third))
    assert all(copied_rows == rows and copied["tables"] == header["tables"] for copied, copied_rows in copies)
    counts = {table["name"]: table["rows"] for table in header["tables"]}
    assert counts["leagues_seat"] == 2 * counts["leagues_game"] == 2 * (counts["leagues_change"] - 2) > 60
    assert counts["ratings_seasonstanding"] == 12
    elo = succeeds(tmp_path / "b", "standings", "club", "elo", DATABASE_URL=postgres)
    assert elo == succeeds(tmp_path / "c", "standings", "club", "elo")
    succeeds(tmp_path / "b", "recompute", "--check", DATABASE_URL=postgres)
