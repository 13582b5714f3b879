"""The site behind the nginx of docs/hosting.md, with TLS, and a club's own site beside it that embeds a table."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from http.client import HTTPSConnection
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from ratings.engine.recompute import catch_up
from tests.browsing import sign_in
from tests.factories import make_user, play
from tests.laurels.hosting.certificates import certify
from tests.processes import ROOT, eventually, free_port, serving

AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    {laurels}
    server {{
        listen 127.0.0.1:{club} ssl;
        ssl_certificate {certificate};
        ssl_certificate_key {key};
        default_type text/html;
        return 200 '<iframe title="Elo" src="{url}/leagues/club/rankings/elo/embed/" width="340" height="300"></iframe>
                    <iframe title="Admin" src="{url}/admin/login/"></iframe>';
    }}
}}
"""


def from_the_manual(replacements):
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(), re.DOTALL)[1]
    for theirs, ours in replacements.items():
        assert theirs in block
        block = block.replace(theirs, str(ours))
    return block


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxied(transactional_db, tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("nginx is not installed")
    certificate, key = certify(tmp_path, "league", "DNS:localhost,IP:127.0.0.1")
    port, club = free_port(), free_port()
    url = f"https://localhost:{port}"
    with (tmp_path / "log").open("w") as log, serving(output=log, LAURELS_URL=url) as server:
        ours = {"443": f"127.0.0.1:{port}", "/etc/ssl/league.pem": certificate, "/etc/ssl/league.key": key}
        block = from_the_manual({**ours, "http://127.0.0.1:8000": server.url})
        (tmp_path / "nginx.conf").write_text(
            AROUND.format(laurels=block, url=url, club=club, certificate=certificate, key=key)
        )
        with subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                eventually(lambda: proxy.poll() is not None or listens(port))
                trust = ssl.create_default_context(cafile=certificate)
                yield SimpleNamespace(
                    url=url, port=port, club=f"https://127.0.0.1:{club}/", trust=trust, log=tmp_path / "log"
                )
            finally:
                proxy.terminate()


def fetch(site, path, method="GET", **headers):
    proxy = HTTPSConnection("localhost", site.port, context=site.trust, timeout=60)
    proxy.request(method, path, headers=headers)
    return proxy.getresponse()


def test_the_site_works_through_the_proxy_and_another_site_shows_its_table(proxied, league, browser):
    make_user("sam", league, "staff")
    play(league, "Ann", "Bob")
    catch_up(league)

    assert fetch(proxied, "/leagues/club/").headers["Strict-Transport-Security"] == "max-age=15552000"
    for path in ("/healthz", "/leagues/club/", "/api/leagues/club/games"):
        assert fetch(proxied, path, "HEAD").status == 200, path
    assert fetch(proxied, "/leagues/club/", Host="wrong.invalid").status == 400

    with browser.new_context(ignore_https_errors=True, viewport={"width": 360, "height": 740}) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        sign_in(page, proxied.url, "sam")
        assert page.url == f"{proxied.url}/admin/leagues/club/"
        assert context.cookies() and all(cookie["secure"] for cookie in context.cookies())

        page.goto(proxied.club)
        table = page.frame_locator("[title=Elo]")
        expect(table.get_by_role("rowheader")).to_have_text(["Ann", "Bob"])
        assert table.locator("body").evaluate("body => document.styleSheets[0].cssRules.length") > 0
        expect(page.frame_locator("[title=Admin]").get_by_label("Password")).to_have_count(0)

    (logged,) = [line for line in proxied.log.read_text().splitlines() if re.search("WARNING|ERROR|Traceback", line)]
    assert "'wrong.invalid'" in logged and f"LAURELS_URL is {proxied.url}" in logged
