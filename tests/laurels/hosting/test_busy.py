"""A real server, while this process is in the middle of a long write."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.contrib.auth.models import User
from django.db import connection

from laurels.hosting import saves
from laurels.models import Report, Token
from laurels.public.reports.mistakes import FROM_ONE_VISITOR
from leagues.services.editing import COMMAND_LINE, editing
from tests.browsing import accessibility_faults
from tests.factories import PASSWORD, make_league, make_user, play
from tests.limits import Visitor, at_once, forget_limits
from tests.processes import answers, eventually, free_port, running

pytestmark = pytest.mark.django_db(transaction=True)
REPORT = "/leagues/club/report/"
TYPED = 'Ann won <b>"twice"</b> & more\nSecond line: Zoë'
READING = ["/healthz", "/leagues/club/", "/leagues/other/", "/api/leagues/club/games", "/leagues/club/search/?q=ann"]
DESK = ["", "games/", "games/add/", "history/", "import/", "settings/", "tokens/", "organisers/"]


@pytest.fixture
def token(league):
    play(league, "Ann", "Bob")
    make_user("sam", league, "staff")
    return Token.issue(league, "Bot", "sam")


@pytest.fixture
def site(token):
    """With one web process, so that every request meets the same line."""
    port = free_port()
    with running("serve", "--port", str(port), "--web-processes", "1"):
        eventually(lambda: answers(f"http://127.0.0.1:{port}/healthz"))
        yield f"http://127.0.0.1:{port}"


@contextmanager
def stuck(league, site, token, count=20):
    """Posts games behind a long write. Gives their answers once all but the four that may wait have theirs."""
    with ThreadPoolExecutor(count) as pool, editing(league, COMMAND_LINE):
        posts = [pool.submit(Visitor(site).post_game, token, number) for number in range(count)]
        eventually(lambda: sum(post.done() for post in posts) >= count - 4)
        yield posts


def test_pages_answer_while_saves_wait_and_every_accepted_save_is_stored(league, site, token, client):
    other = Token.issue(make_league("other"), "Bot", "command line")
    client.force_login(User.objects.get())
    sam, is_sqlite = Visitor(site, client.session.session_key), connection.vendor == "sqlite"
    change = f"history/{league.changes.latest('id').pk}/"
    with stuck(league, site, token) as posts:
        pages = [*READING, *(f"/admin/leagues/club/{path}" for path in [*DESK, change])]
        assert {path: sam.ask(path).status for path in pages} == dict.fromkeys(pages, 200)
        assert sum(not post.done() for post in posts) == 4
        assert sam.post_game(other, slug="other").status == (503 if is_sqlite else 201)
        signing_in = [Visitor(site).sign_in(PASSWORD) for _ in range(6)]
        assert {answer.status for answer in signing_in} == {503 if is_sqlite else 302}
        assert PASSWORD not in signing_in[0].text
    replies = [post.result() for post in posts]
    refused = [answer for answer in replies if answer.status != 201]
    assert len(refused) == 16 and all(each.says_when_to_retry(503) and each.json()["detail"] for each in refused)
    assert {answer.json()["id"] for answer in replies if answer.status == 201} < {g.pk for g in league.games.all()}
    assert league.games.count() == 1 + 4
    assert Visitor(site).sign_in(PASSWORD).status == 302, "Being refused used up no tries"


def test_a_burst_of_short_saves_is_not_refused(league, token, served):
    replies = at_once(lambda number: Visitor(served).post_game(token, number), range(100))
    assert {answer.status for answer in replies} == {201}
    assert league.games.count() == 101


def test_a_refused_form_is_sent_again_with_one_button_and_no_script(league, site, token, browser, client):
    client.force_login(User.objects.get())
    with browser.new_context(java_script_enabled=False) as context:
        context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": site}])
        page = context.new_page()
        page.goto(f"{site}/admin/leagues/club/players/add/")
        page.get_by_label("Name").first.fill(name := 'Zoë "<Z>" & Co')
        with stuck(league, site, token, count=5):
            for button in (page.locator("main form button").first, page.get_by_role("button", name="Send again")):
                with page.expect_navigation() as sent:
                    button.click()
                assert (sent.value.status, sent.value.headers["retry-after"]) == (503, "5")
        page.get_by_role("button", name="Send again").click()
        eventually(league.players.filter(name=name).exists)


def test_a_public_form_keeps_its_lines_through_a_refusal(league, site, token, page):
    if connection.vendor != "sqlite":  # There a report waits for no league's writer, so it takes a 429.
        FROM_ONE_VISITOR.count("127.0.0.1", 600)
    page.goto(site + REPORT)
    page.get_by_label("What is wrong").fill(TYPED)
    with stuck(league, site, token, count=5):
        page.get_by_role("button", name="Send to").click()
        page.get_by_role("button", name="Send again").wait_for()
    assert accessibility_faults(page) == []
    forget_limits()
    page.get_by_role("button", name="Send again").click()
    page.get_by_text("Thank you").wait_for()
    assert Report.objects.get().message.splitlines() == TYPED.splitlines()


def test_a_save_that_runs_out_of_patience_gets_the_same_answer(league, token, client, monkeypatch):
    monkeypatch.setattr(saves, "SECONDS_OF_PATIENCE", 0.1)
    client.force_login(User.objects.get())
    begun, finish = threading.Event(), threading.Event()

    def long_write():
        with editing(league, COMMAND_LINE):
            begun.set()
            finish.wait(60)
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(long_write)
        begun.wait(60)
        replies = [client.post("/admin/leagues/club/players/add/", {"name": "Cleo"}) for _ in range(7)]
        finish.set()
    assert all(each.status_code == 503 and each["Retry-After"] and 'value="Cleo"' in each.text for each in replies)
    assert client.post("/admin/leagues/club/players/add/", {"name": "Cleo"}).status_code == 302
