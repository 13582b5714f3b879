"""The history as the public could see it: which logged states were neither drafts nor private.

The database looks for the flags in the logged JSON, since an import may have a million items. Nobody's text can pass
for a flag, because the quotation marks in a JSON string are escaped.
"""

from typing import Literal

from django.db.models import Q

from leagues.history.brief import ORDINARY
from leagues.models.games import Bye

Side = Literal["before", "after"]


def is_public(kind: str, side: Side, with_drafts: bool = False) -> Q:
    """For the items of a game or an event."""
    marks = ['"is_draft":' if with_drafts else '"is_draft":false', *(['"is_private":false'] if kind == "game" else [])]
    return Q((side, ORDINARY)) | Q(*((f"{side}__contains", mark) for mark in marks))


def is_a_bye(side: Side) -> Q:
    return Q(*((f"{side}__contains", f'"bye":"{each}"') for each in Bye.values if each), _connector=Q.OR)


def has_winner(side: Side) -> Q:
    return Q(**{f"{side}__contains": '"place":1'})


def is_closed(side: Side) -> Q:
    """For the items of a season."""
    return Q(**{f"{side}__contains": '"closed_at":"'})
