"""When records were last saved, from the history, so that feed readers and calendars notice a correction."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Max

from leagues.history.log import items_about
from leagues.models import League
from ratings.moments import EPOCH

Record = tuple[str, int | None]  # Its kind and id.


def last_changed(records: Iterable[Record]) -> dict[Record, dt.datetime]:
    """In UTC. One query for each kind."""
    ids = defaultdict(set)
    for kind, pk in records:
        if pk:
            ids[kind].add(pk)
    return {
        (kind, pk): at
        for kind in ids
        for pk, at in items_about(kind, ids[kind]).values_list("object_id").annotate(Max("change__at"))
    }


def league_last_changed(league: League) -> dt.datetime:
    return league.changes.order_by("id").values_list("at", flat=True).last() or EPOCH
