from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from leagues import text
from leagues.db import snapshot
from leagues.files.export import Export, Row, files_of
from leagues.files.spreadsheet import csv_file
from leagues.models import League, Player

# The other columns hold ids, or what a league may keep from the public, such as where a game was played.
PLAYERS_COLUMNS = {
    *("game", "date", "player", "board", "place", "score", "second_score", "status", "faction", "team", "guest"),
    *("event", "round", "turns", "turns_submitted", "difficulty", "cooperative", "minutes", "bye_or_walkover"),
    *("award", "rounds", "days", "players", "weight", "season_points", "wins", "draws", "losses"),
}


def csv_download(name: str, chunks: Iterator[str]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, "text/csv; charset=utf-8", headers=headers)


def table_response(rows: Iterable[Sequence[object]], *name_parts: object) -> StreamingHttpResponse:
    name = "-".join(text.slug_of(str(part)) for part in name_parts if part)
    return csv_download(f"{name}.csv", csv_file(rows))


def export_response(league: League, name: str, player: Player | None = None) -> StreamingHttpResponse:
    """One of the export's files: the whole league's, or one player's."""

    def chunks() -> Iterator[str]:
        with snapshot():
            rows = files_of(league)[name](Export(league, player))
            yield from csv_file(for_players(rows) if player else rows)

    return csv_download(f"{(player or league).slug}-{name}", chunks())


def for_players(rows: Iterator[Row]) -> Iterator[Row]:
    header = next(rows)
    is_kept = [column in PLAYERS_COLUMNS for column in header]
    return (tuple(compress(row, is_kept)) for row in chain([header], rows))
