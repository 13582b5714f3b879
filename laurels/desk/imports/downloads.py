from collections.abc import Iterator

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from laurels.desk.access import DeskRequest, desk_view
from leagues.db import snapshot
from leagues.files.export import FILES, Export
from leagues.files.spreadsheet import csv_file
from leagues.models import League, Role


@desk_view(Role.STAFF)
def export(request: DeskRequest, league: League) -> HttpResponse:
    return render(request, "desk/imports/export.html")


@desk_view(Role.STAFF)
def download(request: DeskRequest, league: League, kind: str) -> StreamingHttpResponse:
    if (name := f"{kind}.csv") not in FILES:
        raise Http404

    def chunks() -> Iterator[str]:
        with snapshot():
            yield from csv_file(FILES[name](Export(league)))

    headers = {"Content-Disposition": content_disposition_header(True, f"{league.slug}-{name}")}
    return StreamingHttpResponse(chunks(), "text/csv; charset=utf-8", headers=headers)
