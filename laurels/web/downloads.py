from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from leagues.db import snapshot
from leagues.files.export import FILES, Export
from leagues.files.spreadsheet import csv_file
from leagues.models import League, Player


def export_response(league: League, name: str, player: Player | None = None) -> StreamingHttpResponse:
    """One of the export's FILES: the whole league's, or one player's."""

    def chunks() -> Iterator[str]:
        with snapshot():
            yield from csv_file(FILES[name](Export(league, player)))

    headers = {"Content-Disposition": content_disposition_header(True, f"{(player or league).slug}-{name}")}
    return StreamingHttpResponse(chunks(), "text/csv; charset=utf-8", headers=headers)
