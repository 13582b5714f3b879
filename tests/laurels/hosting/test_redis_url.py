"""One REDIS_URL means the same to the broker, the cache, the limits and the health check."""

import json
import shutil
import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from redis import Redis, RedisError

from laurels.hosting import environment
from tests.laurels.hosting.certificates import certify
from tests.laurels.hosting.commands import site_at, succeeds
from tests.processes import eventually, free_port

PASSWORD = "hunter,two;three+four@five:six%2F/#?é"
# Each part's own client, as the product makes it.
EACH_PART = """
import json
from django.core.cache import cache
from laurels.hosting.health import broker_answers
from ratings.tasks import update_tables
def works(part):
    try:
        return part() is not False
    except Exception as error:
        return str(error)
parts = {"broker": lambda: update_tables.delay(0), "cache": lambda: cache.set("a", 1), "health": broker_answers}
print(json.dumps({name: works(part) for name, part in parts.items()}))
"""


@contextmanager
def redis_with(tls=None):
    """Gives the port, and a client on a second, plain one for looking inside."""
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on the PATH")
    plain, port = free_port(), free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(plain), "--save", "", "--requirepass", PASSWORD]
    if tls:
        command += ["--tls-port", str(port), "--tls-cert-file", tls[0], "--tls-key-file", tls[1]]
        command += ["--tls-auth-clients", "no"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            with Redis("127.0.0.1", plain, password=PASSWORD, db=2) as inside:
                eventually(lambda: pings(inside))
                yield port if tls else plain, inside
        finally:
            server.kill()


def pings(client):
    with suppress(RedisError):
        return client.ping()
    return False


def address(scheme, port, rest="", password=PASSWORD):
    """Escaping only what a URL must."""
    return f"{scheme}://:{quote(password, safe=',;+@:')}@127.0.0.1:{port}?db=2{rest}"


def each_part(data, url, **settings):
    return json.loads(succeeds(data, "shell", "-v0", "-c", EACH_PART, REDIS_URL=url, **settings))


def health(server):
    with urllib.request.urlopen(f"{server.url}/healthz") as response:
        return json.load(response)


def try_a_password(server):
    """Which the limits count."""
    browser = urllib.request.build_opener()
    token = "a" * 32
    form = f"username=ann&password=wrong&csrfmiddlewaretoken={token}".encode()
    browser.open(urllib.request.Request(f"{server.url}/admin/login/", form, {"Cookie": f"csrftoken={token}"})).close()


def test_a_whole_site_runs_on_tls_with_any_password_and_the_database_that_it_was_given(tmp_path):
    right = certify(tmp_path, "right", "IP:127.0.0.1")
    with redis_with(tls=right) as (port, inside):
        url = address("rediss", port, f"&ssl_ca_certs={right[0]}")
        assert each_part(tmp_path, url) == {"broker": True, "cache": True, "health": True}
        assert inside.llen("laurels") == 1 and inside.exists("laurels:1:a")
        with site_at(tmp_path, REDIS_URL=url) as server:
            eventually(lambda: not inside.llen("laurels"))
            try_a_password(server)
            assert health(server)["status"] == "ok"
        assert list(inside.info("keyspace")) == ["db2"]
        assert any(b"limit" in key for key in inside.scan_iter())
        assert all(b"laurels" in key for key in inside.scan_iter())
    assert "WARNING" not in server.log and "ERROR" not in server.log and "hunter" not in server.log


@pytest.mark.parametrize(("names", "is_trusted"), [("IP:127.0.0.1", False), ("DNS:other.invalid", True)])
def test_no_part_talks_to_a_redis_with_a_wrong_certificate(tmp_path, names, is_trusted):
    wrong = certify(tmp_path, "wrong", names)
    with redis_with(tls=wrong) as (port, inside):
        url = address("rediss", port, f"&ssl_ca_certs={wrong[0]}" if is_trusted else "")
        inside.config_resetstat()
        found = each_part(tmp_path, url)
        assert "CERTIFICATE_VERIFY_FAILED" in found["broker"] and "CERTIFICATE_VERIFY_FAILED" in found["cache"]
        with site_at(tmp_path, REDIS_URL=url) as server:
            try_a_password(server)
            assert (health(server)["status"], health(server)["broker"]) == ("degraded", "down")
        assert set(inside.info("commandstats")) == {"cmdstat_config|resetstat"}
        assert "hunter" not in server.log and "CERTIFICATE_VERIFY_FAILED" in server.log
        assert set(each_part(tmp_path, f"{url}&ssl_cert_reqs=none").values()) == {True}


def test_a_wrong_password_shows_in_the_health_check_and_in_no_log(tmp_path):
    with redis_with() as (port, _):
        with site_at(tmp_path, REDIS_URL=address("redis", port, password="hunter,wrong;hunter")) as server:
            try_a_password(server)
            assert health(server)["broker"] == "down"
            logged = next(line for line in server.stderr if "Cannot connect" in line)
        assert "hunter" not in logged + server.log


def test_another_programs_celery_variables_are_ignored_and_that_is_said(tmp_path):
    with redis_with() as (port, inside):
        theirs = f"redis://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/5"
        names = ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND")
        variables = {f"CELERY_{name}": theirs for name in names} | {"CELERY_CONFIG_MODULE": "their_settings"}
        assert each_part(tmp_path, "", **variables)["broker"] is True and not inside.info("keyspace")
        assert each_part(tmp_path, address("redis", port), **variables)["broker"] is True
        with site_at(tmp_path, REDIS_URL=address("redis", port), **variables) as server:
            eventually(lambda: not inside.llen("laurels"))
        assert list(inside.info("keyspace")) == ["db2"]
    assert server.log.count("CELERY_BROKER_URL is ignored") == 1 and "hunter" not in server.log


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("redis://cache", "redis://cache:6379/0"),
        ("REDIS://[::1]:7000/3", "redis://[::1]:7000/3"),
        ("redis://cache/1?db=2", "redis://cache:6379/2"),
        ("redis://ann:a,b;c+d@cache/", "redis://ann:a%2Cb%3Bc%2Bd@cache:6379/0"),
        ("redis://cache?password=a+b%26c", "redis://:a%2Bb%26c@cache:6379/0"),
    ],
)
def test_the_address_is_rewritten_plainly(monkeypatch, given, plain):
    monkeypatch.setenv("REDIS_URL", given)
    assert environment.redis()[0] == plain


@pytest.mark.parametrize(
    "given",
    [
        "redis://:hunter2#@cache",
        "redis://hunter2@cache",
        "redis://ann:12?hunter2=x@cache",
        "redis://ann:12?hunter2@cache",
        "redis://:hunter2@cache?db=two",
        "redis://:hunter2@cache?db=-1",
        "redis://:hunter2@one,two",
        "redis://:hunter2@cache?ssl_cert_reqs=required",
        "rediss://:hunter2@cache?ssl_cert_reqs=maybe",
        "rediss://:hunter2@cache?ssl_ca_certs=/no/such/file",
    ],
)
def test_what_cannot_be_honoured_is_refused_without_the_password(monkeypatch, given):
    monkeypatch.setenv("REDIS_URL", given)
    with pytest.raises(ImproperlyConfigured, match="REDIS_URL") as problem:
        environment.redis()
    assert "hunter2" not in str(problem.value)
