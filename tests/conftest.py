import os
import shutil
import time
import uuid
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import psycopg
import pytest
from django.core.cache import caches
from django.middleware import csrf
from django.test import Client
from hypothesis import settings as hypothesis_settings

from ratings.engine.store import memory
from tests.factories import make_league, make_user
from tests.limits import forget_limits
from tests.processes import ROOT, RedisServer, serving

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LAURELS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def empty_caches():
    for cache in caches.all():
        cache.clear()
    memory.clear()
    forget_limits()


@pytest.fixture(autouse=True, scope="session")
def tokens_that_spell_nothing():
    """CSRF tokens stay random, but cannot happen to hold a name or a number that a test looks for in a page."""
    with mock.patch.object(csrf, "CSRF_ALLOWED_CHARS", "QXZ"):
        yield


@pytest.fixture(autouse=True)
def one_day():
    """A test's “today” must not end half way through it, so none starts in the last minute before midnight, UTC."""
    if (seconds_left := -time.time() % (24 * 3600)) < 60:
        time.sleep(seconds_left)


@pytest.fixture
def league(db):
    return make_league()


@pytest.fixture(scope="session")
def data():
    """The folder of real results, which is not part of the project."""
    folder = Path(os.environ.get("LAURELS_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("No test data: set LAURELS_TEST_DATA")
    return folder


@pytest.fixture
def served(transactional_db):
    """The address of a real `serve`, with its worker, on the test database."""
    with serving() as process:
        yield process.url


@pytest.fixture
def postgres():
    server = os.environ.get("LAURELS_TEST_POSTGRES") or os.environ.get("DATABASE_URL", "")
    if not server.startswith("postgres"):
        pytest.skip("No PostgreSQL: set LAURELS_TEST_POSTGRES")
    name = f"laurels_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def redis_server():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on the PATH")
    server = RedisServer()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def signed_in(name, league, role):
    client = Client()
    client.force_login(make_user(name, league, role))
    return client


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


@pytest.fixture
def organiser(league):
    return signed_in("mo", league, "organiser")
