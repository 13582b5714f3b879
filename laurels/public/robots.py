"""/robots.txt keeps well-behaved crawlers out of the endless and the costly. Rate limits deal with the rest."""

from django.http import HttpRequest, HttpResponse

CLOSED = ("/admin/", "/api/leagues", "/*?", "/*.csv$", "/leagues/*/what-if/", "/leagues/*/search/")


def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {pattern}" for pattern in CLOSED), ""]
    return HttpResponse("\n".join(lines), content_type="text/plain")
