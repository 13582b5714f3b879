"""One request to an address that staff typed. Nothing raised or logged from here repeats the address."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.utils.translation import gettext as _
from requests_hardened import Config, Manager  # type: ignore[import-untyped]
from requests_hardened.ip_filter import InvalidIPAddress  # type: ignore[import-untyped]

SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 5, 15
MOST_BYTES = 65_536


class Call(NamedTuple):
    method: str
    address: str
    body: bytes = b""
    headers: Mapping[str, str] = {}


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Failure(Exception):
    """Its message is for staff. Another try may work, after at least `wait` seconds."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Rejected(Failure):
    """Another try would fare no better."""


class Gone(Rejected):
    """Nor would any other message to this address."""


def is_listed(address: str) -> bool:
    """Whether the operator allows this host, or this host and port, although it may be private."""
    url = urlsplit(address)
    return not {url.hostname, f"[{url.hostname}]", url.netloc.lower()}.isdisjoint(settings.WEBHOOK_HOSTS)


def call(request: Call) -> Answer:
    """In a thread, because a time-out covers only each read, and a server could drip its answer for days."""
    answer: Future[Answer] = Future()

    def run() -> None:
        try:
            answer.set_result(exchange(request))
        except Exception as error:
            answer.set_exception(failure_from(error))

    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(SECONDS_TO_ANSWER)
    except TimeoutError:
        raise Failure(_("There was no answer in time.")) from None


def exchange(request: Call) -> Answer:
    config = Config(
        ip_filter_enable=not is_listed(request.address),
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=(SECONDS_TO_CONNECT, SECONDS_TO_ANSWER),
        user_agent_override="Laurels",
    )
    headers = {"Content-Type": "application/json", **request.headers} if request.body else {}
    with Manager(config).get_session() as session:
        session.trust_env = False  # A proxy would get round the filter, and .netrc would hand out passwords.
        options = {"data": request.body, "headers": headers, "stream": True, "hooks": {"response": refuse_redirect}}
        with session.request(request.method, request.address, **options) as response:
            return Answer(response.status_code, response.headers, response.raw.read(MOST_BYTES, decode_content=True))


def refuse_redirect(response: requests.Response, **options: object) -> None:
    """Before Requests reads its body, which it would do whatever the size."""
    if 300 <= response.status_code < 400:
        response.close()
        raise Rejected(_("The address redirects to another, and redirects are not followed."))


def failure_from(error: Exception) -> Failure:
    """In our own words: those of Requests hold the address."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, InvalidIPAddress):
        return Rejected(_("The address is on a private network. Whoever runs the site can allow its host."))
    if isinstance(error, requests.Timeout):
        return Failure(_("There was no answer in time."))
    if isinstance(error, requests.exceptions.SSLError):
        return Failure(_("No secure connection could be made. The server’s certificate may be wrong."))
    return Failure(_("The server could not be reached, or broke off."))
