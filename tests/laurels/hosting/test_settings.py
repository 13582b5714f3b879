import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from django.core.exceptions import ImproperlyConfigured

from laurels.hosting import environment
from tests.laurels.hosting.commands import fails, start, succeeds
from tests.processes import ROOT, answers, eventually, free_port

READERS = {
    "LAURELS_URL": environment.site_address,
    "LAURELS_PROXIES": environment.proxy_count,
    "REDIS_URL": environment.redis,
    "DATABASE_URL": lambda: environment.database(None),
}


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("LAURELS_URL", "league.example.org"),
        ("LAURELS_URL", "https://"),
        ("LAURELS_URL", "https://example.org/league"),
        ("LAURELS_URL", "https://example.org:port"),
        ("LAURELS_URL", "https://*"),
        ("LAURELS_URL", "https://.example.org"),
        ("LAURELS_URL", "https://[::1"),
        ("LAURELS_PROXIES", "many"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@localhost/laurels"),
        ("DATABASE_URL", "mysql://ann:hunter2@localhost/laurels"),
        ("DATABASE_URL", "postgres://ann:hunter2@localhost"),
        ("DATABASE_URL", "postgres://ann:hunter2#@localhost/laurels"),
        ("DATABASE_URL", "postgres://ann:12/hunter2@localhost/laurels"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("DATABASE_URL", "sqlite:///laurels.sqlite3?mode=ro"),
        ("DATABASE_URL", "sqlite://laurels.sqlite3"),
        ("DATABASE_URL", "sqlite:////no/such/folder/laurels.sqlite3"),
    ],
)
def test_a_wrong_setting_is_named_without_its_password(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ImproperlyConfigured, match=variable) as problem:
        READERS[variable]()
    assert "hunter2" not in str(problem.value)


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://League.Example.org:443/", "https://league.example.org"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_address_is_written_as_a_browser_writes_it(monkeypatch, given, origin):
    monkeypatch.setenv("LAURELS_URL", given)
    assert environment.site_address() == origin


def test_a_command_stops_with_advice_and_no_traceback(tmp_path):
    (tmp_path / "file").write_text("This is neither a folder nor a database. " * 10)
    nobody = f"postgres://127.0.0.1:{free_port()}/laurels"
    assert "Write it like https://" in fails(tmp_path, "serve", LAURELS_URL="example.org")
    assert "Set LAURELS_DATA" in fails(tmp_path / "file" / "data", "serve")
    assert "PostgreSQL is running" in fails(tmp_path, "create_league", "club", DATABASE_URL=nobody)
    assert "`restore` a backup" in fails(tmp_path, "recompute", DATABASE_URL=f"sqlite:///{tmp_path}/file")
    assert "Set LAURELS_URL" in fails(tmp_path, "serve", "--host", "0.0.0.0", "--port", "0")


def test_processes_that_start_together_share_one_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(environment.secret_key, [tmp_path / "key"] * 8))
    assert len(keys) == 1 and [file.name for file in tmp_path.iterdir()] == ["key"]


def test_a_key_that_was_copied_in_is_made_private_and_a_short_one_refused(tmp_path):
    key = tmp_path / "key"
    key.write_text("short")
    key.chmod(0o644)
    with pytest.raises(ImproperlyConfigured, match="Delete the file"):
        environment.secret_key(key)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_an_https_address_is_all_that_the_deployment_check_needs(tmp_path):
    output = succeeds(tmp_path, "check", "--deploy", "--fail-level", "WARNING", LAURELS_URL="https://example.org")
    assert "no issues (2 silenced)" in output


@pytest.fixture(scope="module")
def behind_a_proxy(tmp_path_factory):
    data, port = tmp_path_factory.mktemp("site") / "data", free_port()
    server = start(data, "serve", "--port", str(port), LAURELS_URL="https://league.example.org")
    try:
        eventually(lambda: server.poll() is not None or answers(f"http://127.0.0.1:{port}/healthz"))
        yield data, port
    finally:
        server.terminate()
        server.communicate()


def get(port, path, **headers):
    server = HTTPConnection("127.0.0.1", port, timeout=60)
    server.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    return server.getresponse()


def test_behind_a_proxy_only_the_health_check_answers_plain_http(behind_a_proxy):
    _, port = behind_a_proxy
    assert get(port, "/healthz").status == 200
    assert get(port, "/admin/").headers["Location"] == "https://league.example.org/admin/"
    assert get(port, "/", Host="other.example.org", X_Forwarded_Proto="https").status == 400
    page = get(port, "/admin/login/", Host="league.example.org", X_Forwarded_Proto="https")
    assert "Secure" in page.headers["Set-Cookie"] and "max-age" in page.headers["Strict-Transport-Security"]


def test_every_file_of_a_running_site_is_its_owners_alone(behind_a_proxy):
    data, _ = behind_a_proxy
    succeeds(data, "backup", data / "copy")
    files = {file.name: file.stat().st_mode & 0o077 for file in [data, *data.rglob("*")]}
    assert {"secret-key", "laurels.sqlite3", "laurels.sqlite3-wal", "queue", "copy"} <= set(files)
    assert not any(files.values())


def test_the_bare_command_lists_what_an_operator_needs(tmp_path):
    overview = succeeds(tmp_path)
    assert "Copy the whole site" in overview and "startapp" not in overview


def test_a_sqlite_path_is_taken_as_it_is_written(tmp_path):
    succeeds(tmp_path, "create_league", "club", DATABASE_URL=f"sqlite:///{tmp_path}/c++%20club%3F.db?timeout=5")
    assert (tmp_path / "c++ club?.db").is_file()


SESSION = """
from django.db import connection
cursor = connection.cursor()
cursor.execute("SELECT " + ", ".join(f"current_setting('{name}')" for name in
    ("tcp_keepalives_idle", "statement_timeout", "jit", "application_name")))
print(*cursor.fetchone())
"""


@pytest.mark.parametrize("options", ["-c%20statement_timeout%3D7s%20-c%20jit=on", "-c+statement_timeout=7s+-c+jit=on"])
def test_postgresqls_options_are_added_to_our_own(tmp_path, postgres, options):
    url = f"{postgres}?options={options}&application_name=a+b"
    assert succeeds(tmp_path, "shell", "-v0", "-c", SESSION, DATABASE_URL=url) == "30 7s on a+b\n"


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("postgres://ann:a+b,c%2F@db/c++", {"PASSWORD": "a+b,c/", "NAME": "c++"}),
        ("postgresql://%2Frun%2FPostgres/laurels", {"HOST": "/run/Postgres", "NAME": "laurels"}),
        ("postgres://one:5432,two:5433/laurels", {"HOST": "one,two", "PORT": "5432,5433"}),
    ],
)
def test_a_postgresql_address_is_read_as_its_manual_says(monkeypatch, given, meant):
    monkeypatch.setenv("DATABASE_URL", given)
    assert meant.items() <= environment.database(None).items()


@pytest.mark.parametrize(
    ("system", "query", "mode"),
    [("darwin", "", "disable"), ("darwin", "?gssencmode=require", "require"), ("linux", "", None)],
)
def test_kerberos_is_not_looked_for_after_a_fork_on_macos(monkeypatch, system, query, mode):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setenv("DATABASE_URL", f"postgres://db/laurels{query}")
    assert environment.database(None)["OPTIONS"].get("gssencmode") == mode


@pytest.mark.parametrize(
    ("difference", "advice"),
    [
        ("sys.platform = 'win32'", "WSL"),
        ("sys.modules['resource'] = None", "Unix"),
        ("sys.version_info = (3, 9)", "Python 3.11"),
    ],
)
def test_an_unsupported_system_gets_a_sentence(difference, advice):
    program = f"import runpy, sys; {difference}; runpy.run_path('manage.py', run_name='__main__')"
    ran = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 1 and advice in ran.stderr and len(ran.stderr.splitlines()) == 1


def test_the_key_needs_no_hard_links_and_outlives_a_start_that_was_cut_short(tmp_path, monkeypatch):
    monkeypatch.delattr("os.link")
    (tmp_path / "key").touch()
    assert environment.secret_key(tmp_path / "key") == (tmp_path / "key").read_text() != ""
