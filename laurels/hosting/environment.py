"""Reading the operator's settings. A wrong one raises ImproperlyConfigured, saying how to put it right.

No message repeats DATABASE_URL or REDIS_URL, which may hold a password.
"""

import fcntl
import logging
import os
import re
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

import environ
import platformdirs
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

# Keyword arguments for a library, each of its own type.
Options: TypeAlias = dict[str, Any]

KEY_LENGTH = 50
SQLITE_TIMEOUT = 60
ESCAPES = "with any # / ? [ ] % in the password written as %23 %2F %3F %5B %5D %25"
EXAMPLES = {
    "LAURELS_URL": "https://league.example.org, with no path",
    "DATABASE_URL": f"postgres://user:password@host:5432/laurels or sqlite:////full/path/laurels.sqlite3, {ESCAPES}",
    "REDIS_URL": f"redis://:password@127.0.0.1:6379/0, or rediss://… for TLS, {ESCAPES}",
}

# A frozen Redis must not hold up a save.
REDIS_TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
# Those of redis-py's options that the broker can be given too.
REDIS_TUNING = {*REDIS_TIMEOUTS, "socket_keepalive", "retry_on_timeout", "health_check_interval", "client_name"}
REDIS_TLS_FILES = {"ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile"}
REDIS_TLS = {*REDIS_TLS_FILES, "ssl_cert_reqs", "ssl_check_hostname", "ssl_password", "ssl_ciphers", "ssl_min_version"}

POSTGRES_SESSION = {
    # A machine that vanishes keeps its leagues' locks until the server notices, which by default takes two hours.
    "tcp_keepalives_idle": 30,
    "tcp_keepalives_interval": 10,
    "tcp_keepalives_count": 3,
    # In a large league it would spend 150 ms compiling a search that takes 10 ms to run.
    "jit": "off",
}


def malformed(variable: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"{variable} is not an address that Laurels can use. Write it like {EXAMPLES[variable]}."
    )


def url_in(variable: str, *schemes: str) -> SplitResult | None:
    if not (given := os.environ.get(variable, "").strip()):
        return None
    with suppress(ValueError):
        url = urlsplit(given.replace("+", "%2B"))  # Only in a web form does it stand for a space.
        parse_qsl(url.query, strict_parsing=True)  # Otherwise it may be the rest of a password with a ? in it.
        is_whole = given.partition(":")[2].startswith("//") and "#" not in given
        has_several_hosts = url.scheme.startswith("postgres") and "," in url.netloc.rpartition("@")[2]
        if url.scheme in schemes and is_whole and (has_several_hosts or url.port != 0):
            return url
    raise malformed(variable)


def data_folder() -> Path:
    given = os.environ.get("LAURELS_DATA") or platformdirs.user_data_dir("laurels")
    try:
        folder = Path(given).expanduser().resolve()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError) as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {given} ({error}). Set LAURELS_DATA to a folder that this user owns."
        ) from None
    return folder


def keep_private(file: Path) -> None:
    """For a file that was copied in. What Laurels makes is private from the start."""
    with suppress(OSError):  # Not there yet, or mounted read-only.
        if file.is_file() and file.stat().st_mode & 0o077:
            file.chmod(0o600)


def secret_key(file: Path) -> str:
    try:
        if not file.exists() or not file.stat().st_size:
            with file.open("ab", buffering=0) as new:
                fcntl.flock(new, fcntl.LOCK_EX)  # Of processes that start together, only the first finds it empty.
                if not file.stat().st_size:
                    new.write(secrets.token_urlsafe(KEY_LENGTH).encode())
                    os.fsync(new.fileno())
        keep_private(file)
        key = file.read_text("latin-1").strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {file} ({error.strerror}). Make this user its owner.") from None
    if len(key) < KEY_LENGTH:
        raise ImproperlyConfigured(
            f"The key in {file} is under {KEY_LENGTH} characters. Delete the file to get a new key, "
            "which only signs everyone out."
        )
    return key


def site_address() -> str:
    """As a browser writes it in an Origin header: lower case, ASCII, and without the usual port."""
    if not (url := url_in("LAURELS_URL", "http", "https")):
        return ""
    host = ""
    with suppress(UnicodeError):
        host = (url.hostname or "").encode("idna").decode()
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*|[a-f0-9:]+", host) or url.path.strip("/") or url.query or url.username:
        raise malformed("LAURELS_URL")
    port = "" if url.port in (None, {"http": 80, "https": 443}[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://[{host}]{port}" if ":" in host else f"{url.scheme}://{host}{port}"


def debugging(site_address: str) -> bool:
    given = os.environ.get("LAURELS_DEBUG") or "0"
    if given not in ("0", "1"):
        raise ImproperlyConfigured("LAURELS_DEBUG must be 1 or 0.")
    if given == "1" and site_address:
        raise ImproperlyConfigured("LAURELS_DEBUG shows the site's insides, so it cannot be used with LAURELS_URL.")
    return given == "1"


def proxy_count() -> int:
    given = os.environ.get("LAURELS_PROXIES") or "1"
    if not re.fullmatch("[0-9]", given):
        raise ImproperlyConfigured("LAURELS_PROXIES must be the number of proxies in front of Laurels, from 0 to 9.")
    return int(given)


def webhook_hosts() -> list[str]:
    hosts = os.environ.get("LAURELS_WEBHOOK_HOSTS", "").lower().replace(",", " ").split()
    if not all(re.fullmatch(r"([\w.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?", host) for host in hosts):
        raise ImproperlyConfigured("LAURELS_WEBHOOK_HOSTS must list hosts, such as bot.internal,127.0.0.1:9000.")
    return hosts


def redis() -> tuple[str, Options]:
    """REDIS_URL as redis-py documents it: an address so plain that every library reads it alike, and the options."""
    if not (url := url_in("REDIS_URL", "redis", "rediss")):
        return "", {}
    from redis.connection import parse_url  # Large, and of no use to a site without Redis.

    try:
        given = parse_url(url.geturl())  # type: ignore[no-untyped-call]
    except ValueError:
        raise malformed("REDIS_URL") from None
    host, port, number = given.pop("host", ""), given.pop("port", 6379), given.pop("db", 0)
    if not re.fullmatch(r"[\w.:-]+", host) or not re.fullmatch("/?[0-9]*", url.path) or number < 0:
        raise malformed("REDIS_URL")
    if url.password is None and url.username and "password" not in given:  # redis-cli would call that the password.
        raise malformed("REDIS_URL")
    user, password = (quote(given.pop(name, ""), safe="") for name in ("username", "password"))
    account = f"{user}:{password}@" if user or password else ""
    server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    given.pop("connection_class", None)
    return f"{url.scheme}://{account}{server}/{number}", redis_options(given, url.scheme == "rediss")


def redis_options(given: Options, has_tls: bool) -> Options:
    if not given.keys() <= REDIS_TUNING | (REDIS_TLS if has_tls else set()):
        raise ImproperlyConfigured(
            f"REDIS_URL has an option that Laurels cannot use. It takes db, {', '.join(sorted(REDIS_TUNING))}, "
            f"and with rediss:// {', '.join(sorted(REDIS_TLS))}."
        )
    if not has_tls:
        return {**REDIS_TIMEOUTS, **given}
    for name in given.keys() & REDIS_TLS_FILES:
        if not os.access(given[name], os.R_OK):
            raise ImproperlyConfigured(f"Cannot read {given[name]}, which is the {name} in REDIS_URL.")
    checking = given.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")  # As Celery's manual spells it.
    if checking not in ("required", "optional", "none"):
        raise ImproperlyConfigured("The ssl_cert_reqs in REDIS_URL must be required, optional or none.")
    return {**REDIS_TIMEOUTS, "ssl_check_hostname": checking != "none", **given, "ssl_cert_reqs": checking}


def database(default_file: Path) -> Options:
    if not (url := url_in("DATABASE_URL", "sqlite", "postgres", "postgresql")):
        return sqlite(default_file)
    if url.path in ("", "/", "/:memory:") or (url.scheme == "sqlite" and url.netloc):
        raise malformed("DATABASE_URL")
    if url.scheme != "sqlite":
        return postgres(url)
    options = dict(parse_qsl(url.query, keep_blank_values=True))
    timeout = options.pop("timeout", str(SQLITE_TIMEOUT))
    if options or not timeout.isdecimal():
        raise ImproperlyConfigured(
            "For SQLite, DATABASE_URL takes only ?timeout=, in whole seconds. Write a ? in the path as %3F."
        )
    return sqlite(Path(unquote(url.path[1:])).resolve(), int(timeout))


def postgres(url: SplitResult) -> Options:
    if "@" in url.path:  # The rest of a password with a / in it, which messages would repeat as the database's name.
        raise malformed("DATABASE_URL")
    given = environ.Env.db_url_config(f"postgres://{url.netloc}{url.path}?{url.query}")
    options = {"connect_timeout": 5, "prepare_threshold": 2, **given.get("OPTIONS", {})}
    if sys.platform == "darwin":  # There, looking for Kerberos tickets crashes a process that has forked.
        options.setdefault("gssencmode", os.environ.get("PGGSSENCMODE", "disable"))
    # The operator's come last, and so win. Tools that write addresses put a + between the words.
    theirs = re.sub(r"(?<=-c)\+|\+(?=-)", " ", str(options.get("options", os.environ.get("PGOPTIONS", ""))))
    options["options"] = " ".join([*(f"-c {name}={value}" for name, value in POSTGRES_SESSION.items()), theirs])
    host = unquote(given["HOST"])  # A socket's folder, such as %2Frun%2Fpostgresql.
    return {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, **given, "HOST": host, "OPTIONS": options}


def sqlite(file: Path, timeout: int = SQLITE_TIMEOUT) -> Options:
    if not os.access(file.parent, os.W_OK) or (file.exists() and not os.access(file, os.W_OK)):
        raise ImproperlyConfigured(
            f"Cannot write to the database {file}. Make this user the owner of it and its folder, "
            "or change DATABASE_URL."
        )
    for suffix in ("", "-wal", "-shm"):
        keep_private(Path(f"{file}{suffix}"))
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(file),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that starts to write fails at once if another is writing; an immediate one waits.
            "transaction_mode": "IMMEDIATE",
            "timeout": timeout,
            "init_command": "PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA secure_delete=FAST;"
            "PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
        },
    }


def wrong_host(record: logging.LogRecord) -> bool:
    """One line that names the setting to change, in place of a traceback and advice about ALLOWED_HOSTS."""
    if request := getattr(record, "request", None):
        record.msg = "Refused a request for the host %.300r. LAURELS_URL is %s."
        record.args = (request.headers.get("Host", ""), settings.LAURELS_URL or "not set, so only loopback is served")
        record.exc_info = None
    return True
