import datetime as dt

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from laurels.importer.uploads import discard_stale_uploads
from laurels.jobs.tasks import run_job
from laurels.models import Upload
from leagues import limits
from tests.factories import make_user
from tests.laurels.importer.files import games, run, xlsx

GAME = "game\tdate\tplayer\tplace\n1\t2025-03-15\tZelda\t1\n1\t2025-03-15\tBob\t2\n"
PLAYED = [{"Zelda": 1, "Bob": 2}]


@pytest.fixture
def send(client, league):
    """Returns the preview's address."""
    client.force_login(make_user("sam", league, "staff"))
    return lambda **fields: client.post(reverse("desk:import", args=[league.slug]), fields).url


def press(client, url, action, **fields):
    return client.post(url, {"action": action, **fields}, follow=True).content.decode()


def test_nothing_is_saved_until_it_is_confirmed_and_then_only_once(league, client, send):
    url = send(pasted=GAME)
    assert "1 new" in client.get(url).content.decode()
    assert not league.players.exists()
    press(client, url, "publish")
    assert "1 added" in press(client, url, "publish")
    assert games(league) == PLAYED
    assert league.changes.get(action="import").who == "sam"


def test_an_imported_file_leaves_no_names_behind(client, send):
    press(client, send(file=SimpleUploadedFile("Zelda.tsv", GAME.encode())), "publish")
    upload = Upload.objects.values().get()
    assert "Zelda" not in str(upload) and not bytes(upload["content"])


def test_a_discarded_or_stale_upload_is_deleted(client, send):
    press(client, send(pasted=GAME), "discard")
    send(pasted=GAME)
    Upload.objects.update(touched_at=timezone.now() - dt.timedelta(days=1))
    discard_stale_uploads()
    assert not Upload.objects.exists()


def test_results_can_be_kept_as_drafts(league, client, send):
    press(client, send(pasted=GAME), "draft")
    assert league.games.get().is_draft


def test_columns_are_remapped_and_remembered(league, client, send):
    book = xlsx([["Tag", "Sieger", "Verlierer"], ["2025-03-15", "Zelda", "Bob"]])
    url = send(file=SimpleUploadedFile("club.xlsx", book))
    press(client, url, "check", **{"column-0": "date", "column-1": "winner", "column-2": "loser"})
    press(client, url, "publish")
    assert games(league) == PLAYED
    assert "1 unchanged" in client.get(send(file=SimpleUploadedFile("club.xlsx", book))).content.decode()


def test_an_answer_that_changes_the_reading_is_shown_before_it_is_saved(league, client, send):
    url = send(pasted="date,winner,loser\n03/04/2025,Zelda,Bob\n")
    assert "2025-03-04" in press(client, url, "publish", dates="mdy")
    assert not league.games.exists()
    press(client, url, "publish", dates="mdy")
    assert league.games.get().played_at.month == 3


def test_a_change_made_since_the_preview_is_not_overwritten_unseen(league, client, send):
    run(league, GAME)
    url = send(pasted=GAME.replace("Zelda\t1", "Zelda\t3"))
    run(league, GAME.replace("Bob", "Cy"), "--update")
    assert "look at them again" in press(client, url, "publish", changes="update")
    assert games(league) == [{"Zelda": 1, "Cy": 2}]
    press(client, url, "publish", changes="update")
    assert games(league) == [{"Zelda": 2, "Bob": 1}]


def test_faults_are_shown_with_line_and_column_as_text(league, client, send):
    page = press(client, send(pasted=GAME.replace("Bob\t2", "Bob\t<b>")), "publish")
    assert "Line 3, column “place”:" in page and "&lt;b&gt;" in page
    assert not league.games.exists()


def test_a_large_file_is_previewed_and_saved_by_the_worker(league, client, send):
    url = send(pasted=GAME + "\n" * 400_000)
    for outcome in "1 new", "1 added":
        assert "<progress" in client.get(url).content.decode()
        run_job(league.jobs.latest("id").pk)
        assert outcome in client.get(url).content.decode()
        press(client, url, "publish")
    assert games(league) == PLAYED


def test_a_second_tab_is_told_that_it_is_too_late_to_discard(league, client, send):
    url = send(pasted=GAME + "\n" * 400_000)
    run_job(league.jobs.latest("id").pk)
    press(client, url, "publish")
    assert "so it was not discarded" in client.post(url, {"action": "discard"}, follow=True).content.decode()
    run_job(league.jobs.latest("id").pk)
    assert games(league) == PLAYED


def test_a_large_file_is_fetched_in_parts_that_may_split_a_letter(league, client, send, monkeypatch):
    monkeypatch.setattr("laurels.importer.uploads.MOST_BYTES_AT_ONCE", 0)
    monkeypatch.setattr("laurels.importer.uploads.PART", 3)
    url = send(pasted=GAME.replace("Zelda", "Жанна"))
    for _step in "preview", "save":
        run_job(league.jobs.latest("id").pk)
        press(client, url, "publish")
    assert games(league) == [{"Жанна": 1, "Bob": 2}]


@pytest.mark.parametrize("file", [None, bytes(limits.UPLOAD + 1)], ids=["nothing", "too large"])
def test_a_form_with_nothing_or_too_much_says_so(league, client, send, file):
    fields = {"file": SimpleUploadedFile("big.csv", file)} if file else {}
    page = client.post(reverse("desk:import", args=[league.slug]), fields).content.decode()
    assert ("The limit is 20 MB" if file else "Either paste") in page
    assert not Upload.objects.exists()


def test_another_organiser_cannot_see_an_upload(league, client, send):
    url = send(pasted=GAME)
    client.force_login(make_user("olive", league))
    assert client.get(url).status_code == 404


def test_nonsense_in_the_answers_does_no_harm(league, client, send):
    url = send(pasted="rank,name\n1,Zelda\n")
    nonsense = {
        "set:event": "\0" + "x" * 999,
        "set:date": "%s",
        "set:rounds": "9" * 400,
        "column-0": "x",
        "encoding": "\0",
    }
    assert "too long" in press(client, url, "publish", **nonsense)
    assert not league.events.exists()


def test_two_previews_of_one_sheet_make_its_new_player_once(league, client, send):
    run(league, "date,winner,loser\n2025-01-01,Zeldah,Bob\n")
    for url in [send(pasted=GAME), send(pasted=GAME + GAME.replace("1\t2025", "2\t2025"))]:
        press(client, url, "publish", **{"player:zelda": "new"})
    assert league.players.get(name="Zelda").seats.count() == 2
