"""What every request goes through."""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseForbidden, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from laurels.accounts.players import organises
from laurels.accounts.signing_in import throttled_sign_in
from laurels.hosting.health import healthz
from laurels.hosting.later import TryLater
from laurels.hosting.memory import let_go_after
from laurels.hosting.saves import taking_turns
from laurels.web.errors import notice, passing_trouble, try_later

Respond = Callable[[HttpRequest], HttpResponseBase]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
)
# Enough for an event of 5,000 entrants through the API.
MOST_BYTES_BUT_FOR_ORGANISERS = 4 * 2**20


def loopback_only(get_response: Respond) -> Respond:
    """With LAURELS_DEBUG, whatever server or proxy is in front. Django would give even a wrong host a debug page."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        is_local = False
        with suppress(DisallowedHost, ValueError):
            request.get_host()
            is_local = ip_address(request.META["REMOTE_ADDR"]).is_loopback and "X-Forwarded-For" not in request.headers
        return get_response(request) if is_local else HttpResponseForbidden("LAURELS_DEBUG serves only loopback.")

    return respond


class Availability:
    """Early in the list: a monitor may ask by any host name, and saving a session is a write like any other."""

    def __init__(self, get_response: Respond) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method != "HEAD":
            return self.respond(request)
        request.method = "GET"  # So that no view has to know of HEAD.
        return without_body(self.respond(request))

    def respond(self, request: HttpRequest) -> HttpResponseBase:
        if request.path == "/healthz":
            return healthz(request)
        with taking_turns(request):
            response = self.get_response(request)
        if isinstance(response, HttpResponse):  # A stream still needs its connection.
            let_go_after(max(size_of(request), len(response.content)))
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return passing_trouble(request, exception)


def without_body(response: HttpResponseBase) -> HttpResponseBase:
    if isinstance(response, StreamingHttpResponse):
        response.streaming_content = []
    elif isinstance(response, HttpResponse):
        response.content = b""
    return response


class Protection:
    """A limit on a request's size, the sign-in throttle, and the content security policy.

    Last in the list, yet it runs before any body is read: CSRF is checked when the view is about to be called.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.respond(request)
        if settings.DEBUG and response.status_code in (404, 500):  # Django's debug pages have inline styles.
            return response
        # The embed says that it may be framed with Django's own @xframe_options_exempt.
        may_be_framed = getattr(response, "xframe_options_exempt", False)
        response["Content-Security-Policy"] = POLICY + ("*" if may_be_framed else "'none'")
        return response

    def respond(self, request: HttpRequest) -> HttpResponse:
        if is_too_large(request):
            message = _("That is too much to send at once. A file can be 20 MB, and any other request 4 MB.")
            return notice(request, _("Too large"), message, 413)
        if request.method == "POST" and request.path in map(reverse, (settings.LOGIN_URL, "player_sign_in")):
            try:
                return throttled_sign_in(request, self.get_response)
            except TryLater as refusal:
                return try_later(request, refusal)
        return self.get_response(request)


def size_of(request: HttpRequest) -> float:
    length = request.META.get("CONTENT_LENGTH", "")
    return float(length) if str(length).isdecimal() else 0


def is_too_large(request: HttpRequest) -> bool:
    if (size := size_of(request)) <= MOST_BYTES_BUT_FOR_ORGANISERS:
        return False
    return size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE or not organises(request.user)
