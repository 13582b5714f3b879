"""What every request goes through."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from laurels.accounts.signing_in import throttled_sign_in
from laurels.hosting.health import healthz
from laurels.hosting.later import TryLater
from laurels.hosting.saves import taking_turns
from laurels.web.errors import notice, passing_trouble, try_later

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
)
# Enough for an event of 5,000 entrants through the API.
MOST_BYTES_SIGNED_OUT = 4 * 2**20


class Availability:
    """Early in the list: a monitor may ask by any host name, and saving a session is a write like any other."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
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
            return self.get_response(request)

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
        # The embed says that it may be framed with Django's own @xframe_options_exempt.
        may_be_framed = getattr(response, "xframe_options_exempt", False)
        response["Content-Security-Policy"] = POLICY + ("*" if may_be_framed else "'none'")
        return response

    def respond(self, request: HttpRequest) -> HttpResponse:
        if is_too_large(request):
            message = _("That is too much to send at once. A file can be 20 MB, and any other request 4 MB.")
            return notice(request, _("Too large"), message, 413)
        if request.method == "POST" and request.path == reverse(settings.LOGIN_URL):
            try:
                return throttled_sign_in(request, self.get_response)
            except TryLater as refusal:
                return try_later(request, refusal)
        return self.get_response(request)


def is_too_large(request: HttpRequest) -> bool:
    length = request.META.get("CONTENT_LENGTH", "")
    size = float(length) if str(length).isdecimal() else 0
    if size <= MOST_BYTES_SIGNED_OUT:
        return False
    return size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE or not request.user.is_authenticated
