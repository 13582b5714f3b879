"""The API's addresses. Its docs page is drawn on the server from the OpenAPI description, so it needs no script."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path, reverse
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_safe

from laurels.api import changes, leagues, results, writing  # noqa: F401  Each adds its operations.
from laurels.api.base import api, nowhere
from laurels.web.links import in_full
from laurels.web.pages import render_page

description = cache(api.get_openapi_schema)


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    sections: dict[str, list[object]] = {}
    for route, methods in description()["paths"].items():
        for method, operation in methods.items():
            sections.setdefault(operation["tags"][0], []).append({"method": method.upper(), "path": route, **operation})
    return render_page(request, "api.html", api=description(), sections=sections, root=in_full(request, "/api/"))


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """The docs for a browser; for a program, where to go next."""
    if request.get_preferred_type(["application/json", "text/html"]) == "text/html":
        response = docs(request)
    else:
        names = {"leagues": "api:list_leagues", "docs": "api_docs", "openapi": "api:openapi-json"}
        links = {key: in_full(request, reverse(name)) for key, name in names.items()}
        response = api.create_response(request, links, status=200)
    patch_vary_headers(response, ["Accept"])
    return response


urlpatterns = [
    path("api/", index, name="api"),
    path("api/docs", docs, name="api_docs"),
    path("api/", api.urls),
    re_path("^api/.", nowhere, name="api_nowhere"),
]
