"""A real server, with the visitors that the limits must leave alone."""

import datetime as dt

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from laurels.models import Job
from ratings.engine.recompute import catch_up
from tests.factories import make_league, make_user, play
from tests.laurels.reports.test_reports import game_of
from tests.limits import Visitor, at_once
from tests.processes import eventually, running, serving

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def league():
    league = make_league(accepts_submissions=True)
    play(league, "Ann", "Bob")
    catch_up(league)
    return league


def test_a_hall_behind_one_address_can_all_submit_a_game_and_look_around(league, served):
    def player(number):
        phone = Visitor(served)
        sent = phone.send_form("/leagues/club/submit/", game_of(f"Player {number}", "Ann", token=f"t{number}"))
        day = dt.date(2025, 1, 1) + dt.timedelta(days=number)
        pages = [f"search/?q=player+{number}", f"rankings/elo/?as_of={day}", "rankings/elo.csv"]
        return [sent.status, *(phone.ask(f"/leagues/club/{page}").status for page in pages)]

    assert at_once(player, range(200)) == [[302, 200, 200, 200]] * 200
    assert league.reports.count() == 200


def test_monitors_and_proxies_are_understood(league, tmp_path):
    make_user("sam", league)
    with (tmp_path / "log").open("w") as log, serving(LAURELS_URL="http://league.example.org", output=log) as server:
        visitor = Visitor(server.url)
        assert visitor.ask("/healthz", Host="10.1.2.3:8000").json()["status"] == "ok"
        for path in ("/api/leagues", "/api/leagues/club/games", "/leagues/club/", "/leagues/club/rankings/elo.csv"):
            head, get = visitor.ask(path, "HEAD"), visitor.ask(path)
            assert (head.status, get.status) == (200, 200) and get.text
            assert all(head.headers[name] == get.headers[name] for name in ("Content-Type", "Content-Length"))
        for path in ("/healthz", "/admin/login/", "/static/site/site.css", "/robots.txt"):
            assert visitor.ask(path, "HEAD").status == 200
        tries = [visitor.sign_in("wrong", X_Forwarded_For=f"203.0.113.9:5123{port}").status for port in range(6)]
        assert tries == [200] * 5 + [429]
        assert visitor.sign_in("wrong", X_Forwarded_For="203.0.113.10:51234").status == 200
    assert "WARNING" not in (tmp_path / "log").read_text()


def test_the_worker_purges_jobs_a_day_after_they_finish(league):
    _old, recent = (
        Job.objects.create(league=league, handler="done", finished_at=timezone.now() - dt.timedelta(hours=hours))
        for hours in (25, 23)
    )
    with running("worker"):
        eventually(lambda: Job.objects.count() < 2)
    assert list(Job.objects.all()) == [recent]


@pytest.mark.parametrize(("rows", "is_kept"), [(10, True), (100_000, False)])
def test_a_connection_that_has_carried_a_large_file_is_not_kept(league, staff, rows, is_kept):
    content = b"date,winner,loser\n" + b"2025-03-15,Ann,Bob\n" * rows
    sent = staff.post("/admin/leagues/club/import/", {"file": SimpleUploadedFile("results.csv", content)})
    assert (sent.status_code, connection.connection is not None) == (302, is_kept)
    assert bytes(league.uploads.get().content) == content
