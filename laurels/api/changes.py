"""The list of changes since a cursor."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Query

from laurels.api import schemas
from laurels.api.reading import USUAL, Drafts, Limit, page, readable, reads
from laurels.api.showing import Shown, events_shown, games_shown, name_shown
from laurels.web.finding import league_at
from leagues.history import feed
from leagues.models import League

Since = Annotated[
    str,
    Query(
        pattern="^(|now|[0-9]{1,9}_[0-9]_[0-9]{1,18})$",
        description="An earlier answer's `cursor`. Empty for the whole history, or `now` for none of it.",
    ),
]


@reads("/leagues/{slug:league}/changes", schemas.Changes, "Leagues")
def list_changes(
    request: HttpRequest, league: str, since: Since = "", drafts: Drafts = False, limit: Limit = USUAL
) -> Shown:
    """Results that were added, corrected, hidden or deleted, and names that were edited. Each is as it stands now."""
    found = league_at(league)
    cursor = feed.end_of(found) if since == "now" else feed.Cursor(*map(int, since.split("_") if since else ()))
    touches, cursor, more = feed.touched_since(found, cursor, limit, drafts)
    latest = list(dict.fromkeys((each.kind, each.pk) for each in reversed(touches)))[::-1]
    now = {kind: as_they_stand(found, kind, [pk for each, pk in latest if each == kind], drafts) for kind in feed.KINDS}
    items = [
        {"kind": kind, "id": pk, "removed": pk not in now[kind], "record": now[kind].get(pk)}
        for kind, pk in latest
        if pk in now[kind] or kind in ("game", "event")
    ]
    text = "_".join(map(str, cursor))
    return page(request, items, more, since=text) | {"cursor": text}


def as_they_stand(league: League, kind: str, ids: list[int], drafts: bool) -> dict[int, Shown]:
    if not ids:
        return {}
    rows = getattr(league, f"{kind}s").model.objects.filter(id__among=ids)
    if kind == "game":
        shown = games_shown(league, readable(rows, drafts), drafts)
    elif kind == "event":
        shown = events_shown(readable(rows, drafts))
    else:
        shown = list(map(name_shown, rows.public()))
    return {each["id"]: each for each in shown}
