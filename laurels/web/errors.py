"""Error pages, and their JSON for the API."""

import logging
import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from laurels.hosting.later import Busy, TryLater, Unavailable
from laurels.web.pages import render_page
from leagues.db import is_lock_timeout, is_outage

log = logging.getLogger(__name__)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = _("It was too large or badly formed, or it used an address that this site does not answer to.")
    return notice(request, _("That request could not be read"), message, 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return render_page(request, "errors/404.html", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    """Errors in middleware come here too, as when the page cache or a session finds the database down."""
    if response := passing_trouble(request, sys.exception()):
        return response
    message = _("The fault is ours, and it has been logged. Please try again in a moment.")
    return notice(request, _("Something went wrong"), message, 500)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _(
        "Nothing was saved. Go back, reload the page and send it again. Forms need cookies to be allowed for this site."
    )
    return notice(request, _("That form has expired"), message, 403)


def passing_trouble(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """The answer to an error that trying again later would cure. None for any other."""
    if isinstance(error, TryLater):
        return try_later(request, error)
    if error and is_outage(error):
        log.error("The database failed: %s", error)
        return try_later(request, Busy() if is_lock_timeout(error) else Unavailable())
    return None


def try_later(request: HttpRequest, refusal: TryLater) -> HttpResponse:
    is_form = request.method == "POST" and not is_for_a_program(request)
    title = _("That has not gone through yet") if is_form else _("One moment")
    response = notice(request, title, str(refusal), refusal.status, **(form_again(request) if is_form else {}))
    response["Retry-After"] = refusal.seconds
    if request.method == "GET":
        response["Refresh"] = refusal.seconds
    return response


def form_again(request: HttpRequest) -> dict[str, object]:
    """Whatever form was posted, ready to send again. Its CSRF token is the one that came, so a forgery stays one."""
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    return {
        "kept": [(name, value) for name, value in fields if "password" not in name],
        "passwords": [name for name, _value in fields if "password" in name],
        "files": [(name, file.name) for name, files in request.FILES.lists() for file in files],
        "is_multipart": request.content_type == "multipart/form-data",
    }


def notice(request: HttpRequest, title: str, message: str, status: int, **form: object) -> HttpResponse:
    """It reads nothing from the database, which may be what is wrong."""
    if is_for_a_program(request):
        response: HttpResponse = JsonResponse({"detail": message, "faults": []}, status=status)
        if request.method == "GET":  # Any web page may read the API, so it may also learn when to come back.
            response["Access-Control-Allow-Origin"], response["Access-Control-Expose-Headers"] = "*", "Retry-After"
    else:
        template = "errors/send_again.html" if form else "errors/notice.html"
        response = render_page(request, template, status=status, title=title, message=message, **form)
    response["Cache-Control"] = "no-store"
    return response


def is_for_a_program(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
