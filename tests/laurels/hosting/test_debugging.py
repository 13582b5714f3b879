import urllib.error
import urllib.request

import pytest
from django.http import HttpResponse

from laurels.hosting.middleware import loopback_only
from tests.laurels.hosting.commands import fails, site_at


def refusal(url, **headers):
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.urlopen(urllib.request.Request(url, headers=headers))
    return caught.value.status, caught.value.read().decode(), caught.value.headers


def test_a_contributor_gets_djangos_debug_pages_on_loopback(tmp_path):
    with site_at(tmp_path, LAURELS_DEBUG="1") as site:
        status, page, headers = refusal(f"{site.url}/nowhere/")
        assert status == 404 and "URLconf" in page and "Content-Security-Policy" not in headers
        assert refusal(f"{site.url}/nowhere/", Host="league.example.org")[:2] == (
            403,
            "LAURELS_DEBUG serves only loopback.",
        )


def test_debug_pages_are_refused_on_a_site_with_an_address(tmp_path):
    assert "cannot be used with LAURELS_URL" in fails(
        tmp_path, "check", LAURELS_DEBUG="1", LAURELS_URL="https://example.org"
    )
    assert "must be 1 or 0" in fails(tmp_path, "check", LAURELS_DEBUG="no")


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ({"REMOTE_ADDR": "127.0.0.1"}, 200),
        ({"REMOTE_ADDR": "::1"}, 200),
        ({"REMOTE_ADDR": "192.0.2.7"}, 403),
        ({"REMOTE_ADDR": ""}, 403),
        ({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": "192.0.2.7"}, 403),
    ],
)
def test_whatever_the_server_listens_on_only_this_machine_is_answered(rf, origin, status):
    assert loopback_only(lambda request: HttpResponse())(rf.get("/", **origin)).status_code == status
