"""What a change to a league's settings outdates."""

import datetime as dt

from leagues.models import League
from leagues.services.editing import Edit
from ratings.engine.layout import layout_of
from ratings.systems import SYSTEMS, read_for, replayed_for


def replay_for_settings(edit: Edit, old: League, **signal: object) -> None:
    """Switching a system off outdates nothing: it is left out from the next recompute on."""
    carries_differently = edit.league.season_ladders and edit.league.carry_over != old.carry_over
    if carries_differently or not layout_of(old).holds(layout_of(edit.league)):
        edit.replay()
    elif "score" in read_for(replayed_for(old)) - read_for(replayed_for(edit.league)):
        edit.replay()  # A corrected score will no longer outdate the pages that hold scores, so they go now.
    for name in (name for system in SYSTEMS.values() for name in system.settings):
        before, after = getattr(old, name), getattr(edit.league, name)
        if before == after:
            continue
        if isinstance(before, dt.date) and isinstance(after, dt.date):
            # Moving a date that divides the games leaves those before both its places as they were.
            edit.replay(edit.league.start_of(min(before, after)))
        else:
            edit.replay()
