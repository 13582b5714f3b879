"""Anonymising and deleting a league, down to the bytes of SQLite's files."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect

from laurels.accounts.invitations import invite
from laurels.accounts.player_links import league_link
from laurels.hosting import deleting, demo
from laurels.hosting.backup.automatic import backups_naming
from laurels.jobs import tasks
from laurels.models import Job, Token
from leagues.db import freed_space
from leagues.history.anonymising import forget
from leagues.history.erasure import Erasure
from leagues.models import League, Reopening
from leagues.names import changing
from leagues.services.editing import COMMAND_LINE
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up, league_lock
from ratings.models import SeasonRecord
from tests.browsing import accessibility_faults, sign_in
from tests.factories import entrants, hold_event, make_league, make_user, play
from tests.laurels.desk.filling import signed_in
from tests.laurels.hosting.commands import site_at, succeeds
from tests.laurels.hosting.test_backup import everything
from tests.leagues.history.helpers import do, dump, latest, named, undo
from tests.processes import eventually, running

NAME = "Zephyrine Quill"


def files_naming(word="quill"):
    """PostgreSQL's files are its own, so there the rows are searched."""
    if connection.vendor != "sqlite":
        return ["rows"] if word in dump() else []
    # By another process: closing the file in this one would drop SQLite's locks on it.
    folder = Path(connection.settings_dict["NAME"]).parent
    return subprocess.run(["grep", "-rlia", word, folder], capture_output=True, text=True).stdout.split()


def fill(league, name, user):
    """Something in every table that a league has."""
    play(league, name, "Bob", note=f"{name} " * 100)
    undo(league, latest(league))
    game = play(league, (name, 1, {"faction": "Elves"}), "Bob", board="Delta")
    do(league, changing.add_alias, named(league, name), f"{name} II")
    event = hold_event(league, name, *entrants(12))
    catch_up(league)
    Reopening.objects.create(season=event.season, change=latest(league), record={})
    league.memberships.create(user=user, role="staff")
    league.logos.create(token=league.slug, image=b"PNG")
    club, region = (each.create(name="North", slug="north") for each in (league.clubs, league.regions))
    event.season.belongings.create(player=named(league, name), club=club, region=region)
    Token.issue(league, "Bot", "sam")
    league.webhooks.create(service="json", name=f"{name}'s bot", why_off="staff").deliveries.create(topic="test")
    league.player_references.create(player=named(league, name), key=league.hidden_key(name))
    invite(league, "organiser", user)
    fill_accounts_and_circuit(league, named(league, name), user, game, event)
    league.reports.create(game=game, message=f"{name} lost")
    job = league.jobs.create(user=user, finished_at=timezone.now())
    league.uploads.create(user=user, job=job, content=f"{name},Bob\n".encode() * 20_000, is_large=True)
    play(league, "Bob", name)
    return league


def fill_accounts_and_circuit(league, player, user, game, event):
    league.claims.create(player=player, account=user, is_approved=True)
    league.disputes.create(game=game.pk, player=player, message=f"{player.name} won")
    league_link(league, user)
    link = league.event_links.create(
        event=event, digest=league.slug, note=player.name, expires_at=timezone.now(), made_by=user
    )
    league.sent_sheets.create(event=event, link=link, text=f"1,{player.name}", options="{}", placings=1, games=0)
    league.invitees.create(season=event.season, player=player, is_wildcard=True)
    SeasonRecord.objects.create(season=event.season, settings={}, fields=[]).pages.create(block=0, data=b"")
    event.season.medals.create(system="elo", player=player, rank=1, value="1500")


@pytest.fixture
def club(transactional_db):
    club = fill(make_league(), NAME, make_user("sam"))
    assert files_naming()
    return club


def anonymise(league):
    forget(league, COMMAND_LINE, named(league, NAME))


def test_anonymising_leaves_the_name_in_none_of_the_sites_files(club):
    club.uploads.all().delete()  # Long before: its pages are free, and not overwritten.
    anonymise(club)
    assert files_naming() == []


def test_the_worker_overwrites_what_a_large_database_or_a_crash_left_owing(club, monkeypatch):
    monkeypatch.setattr(freed_space, "MOST_BYTES_AT_ONCE", 0)
    anonymise(club)
    assert bool(files_naming()) == (connection.vendor == "sqlite")
    with running("worker"):
        eventually(lambda: not files_naming() and not freed_space.notes())


def test_a_long_read_only_puts_off_the_overwriting(tmp_path):
    succeeds(tmp_path, "create_league", "club", "--name", NAME)
    with closing(sqlite3.connect(tmp_path / "laurels.sqlite3", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM leagues_league").fetchall()
        succeeds(tmp_path, "delete_league", "club", "--yes")
        assert reader.execute("SELECT name FROM leagues_league").fetchall() == [(NAME,)]
        reader.execute("COMMIT")
        with site_at(tmp_path):
            eventually(lambda: subprocess.run(["grep", "-rqa", NAME, tmp_path]).returncode == 1)


def test_only_the_automatic_backups_that_hold_the_name_are_listed(transactional_db, settings, tmp_path):
    settings.DATA, folder, league = tmp_path, tmp_path / "backups", make_league()
    folder.mkdir()
    play(league, "Joanna", "Bob")
    call_command("backup", folder / "1-before.jsonl.gz")
    play(league, "Joanna", "Bob", note='Late:\nAnn "Ace" Lee')
    call_command("backup", folder / "2-in-a-note.jsonl.gz")
    play(league, 'Ann "Ace" Lee', "7")
    call_command("backup", folder / "3-playing.jsonl.gz")
    (folder / "4-damaged.jsonl.gz").write_bytes(b"?")

    def listed(name):
        return [path.name[0] for path in backups_naming(Erasure(named(league, name)))]

    assert listed('Ann "Ace" Lee') == ["2", "3", "4"]
    assert listed("7") == ["3", "4"]


def test_every_model_goes_with_its_league():
    ours = {model for model in apps.get_models(True) if model._meta.app_label in ("laurels", "leagues", "ratings")}
    assert ours == {rows.model for rows in deleting.belongings(League(pk=1))}


def test_deleting_a_league_leaves_the_site_as_if_it_had_never_been(transactional_db, client):
    sam = make_user("sam")
    kept = fill(make_league("kept"), "Cy", sam)
    before = everything()
    club = fill(make_league(), NAME, sam)
    assert [rows.model for rows in deleting.belongings(club) if not rows.exists()] == []
    job = club.jobs.get()
    tasks.report_progress(job, "Reading", 1, 2)
    catch_up(club)
    assert NAME in client.get("/leagues/club/rankings/elo/").text

    call_command("delete_league", "club", "--yes")
    assert everything() == before and files_naming() == [] and cache.get(f"job-{job.pk}") is None
    assert client.get("/leagues/club/rankings/elo/").status_code == 404
    play(make_league(), "Di", "Ed")
    assert NAME not in client.get("/leagues/club/rankings/elo/").text
    catch_up(kept)
    assert not list(differences(kept))


def test_the_command_deletes_nothing_unless_it_is_told_yes(league):
    with pytest.raises(CommandError, match="add --yes"):
        call_command("delete_league", "club")
    with pytest.raises(CommandError, match="no league “clubs”"):
        call_command("delete_league", "clubs", "--yes")
    assert League.objects.count() == 1


def test_only_the_owner_deletes_and_only_by_typing_the_address(league):
    address, owner = "/admin/leagues/club/delete/", signed_in("owner", is_superuser=True)
    assert signed_in("sam", league, "staff").post(address, {"slug": "club"}).status_code == 403
    assert "required" in owner.post(address).text
    assert "Nothing was deleted" in owner.post(address, {"slug": "other"}).text
    assert League.objects.exists()
    assert "has been deleted" in owner.post(address, {"slug": "Club "}, follow=True).text
    assert not League.objects.exists()


def test_a_large_league_is_deleted_by_the_worker_if_its_owner_still_is_one(club, monkeypatch, django_user_model):
    monkeypatch.setattr(deleting, "MOST_ROWS_AT_ONCE", 2)
    owner = signed_in("owner", is_superuser=True)
    accounts = django_user_model.objects.filter(username="owner")
    waiting = owner.post("/admin/leagues/club/delete/", {"slug": "club"}).url
    assert "Deleting club" in owner.get(waiting).text
    accounts.update(is_superuser=False)
    tasks.run_job(Job.objects.latest("pk").pk)
    accounts.update(is_superuser=True)
    assert "was not deleted" in owner.get(waiting, follow=True).text

    waiting = owner.post("/admin/leagues/club/delete/", {"slug": "club"}).url
    tasks.run_job(Job.objects.latest("pk").pk)
    assert "has been deleted" in owner.get(waiting, follow=True).text
    assert not League.objects.exists() and files_naming() == []


def test_the_owner_deletes_the_demo_on_a_phone_while_its_tables_are_being_made(served, page):
    league = demo.make_demo()
    catch_up(league)
    make_user("owner", is_superuser=True)
    sign_in(page, served, "owner")
    assert page.goto(f"{served}/leagues/{league.slug}/").ok
    page.goto(f"{served}/admin/leagues/")
    page.get_by_role("link", name="Delete…").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360 and accessibility_faults(page) == []
    page.get_by_label("To confirm").fill(league.slug)
    with league_lock(league.pk):
        page.get_by_role("button", name="Delete the league").click()
        expect(page.get_by_role("heading", name="Deleting")).to_be_visible(timeout=60_000)
    expect(page.get_by_text("The league has been deleted.")).to_be_visible(timeout=60_000)
    assert page.goto(f"{served}/leagues/{league.slug}/").status == 404
