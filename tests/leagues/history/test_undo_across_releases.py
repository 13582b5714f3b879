"""A release that adds or drops a field leaves earlier changes logged with other fields than the records now have."""

import datetime as dt
import json

import pytest

from leagues.history.log import Depended
from leagues.models import Board, ChangeItem
from leagues.names import changing
from leagues.seasons.plans import delete_season, save_season
from leagues.services import events, games
from leagues.services.league import change_settings
from tests.factories import hold_event, play
from tests.leagues.history.helpers import correct, correct_event, do, everything, latest, merge, named, undo

NEW_FIELDS = {
    "player": "is_anonymised",
    "board": "difficulty",
    "faction": "plain_name",
    "alias": "plain_name",
    "season": "qualifiers",
    "league": "code_page",
    "game": "turns",
    "event": "venue",
}


def log_as_of_old(**fields):
    """As if each kind's field had come after all that is logged so far, and another had since been dropped."""
    for item in ChangeItem.objects.all():
        for column in ("before", "after"):
            if state := json.loads(getattr(item, column) or "{}"):
                for part in (state, *state.get("seats", ()), *state.get("placings", ())):
                    part.pop(fields.get(item.kind), None)
                    part["dropped"] = column
                setattr(item, column, json.dumps(state))
        item.save()


CHANGES = {
    "a game with new names": lambda league: play(league, ("Di", 1, {"faction": "Orcs"}), "Ed", board="Echo"),
    "an event with a new season": lambda league: hold_event(league, "Di", "Ed", on="2022-01-01"),
    "a rename": lambda league: do(league, changing.change, named(league, "Ann"), "Annie", keep_old=True),
    "a merge": lambda league: merge(league, "Ann", "Anne"),
    "a deleted board": lambda league: do(league, changing.delete, named(league, "Delta", Board)),
    "a deleted season": lambda league: do(league, delete_season, league.seasons.get(name="Old").pk),
    "a deleted game": lambda league: do(league, games.delete_games, [league.games.first().pk]),
    "a deleted event": lambda league: do(league, events.delete_events, [league.events.get().pk]),
    "a setting": lambda league: do(league, change_settings, description="New"),
    "a season's dates": lambda league: do(
        league, save_season, league.seasons.get(name="2024-25").pk, last_day=dt.date(2024, 12, 1)
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_earlier_releases_change_is_undone_whole(league, change):
    play(league, "Ann", "Bob", board="Delta"), play(league, "Anne", "Cy"), hold_event(league, "Ann", "Bob")
    do(league, save_season, None, name="Old", first_day=dt.date(2020, 1, 1), last_day=dt.date(2020, 2, 1))
    before = everything(league)
    CHANGES[change](league)
    log_as_of_old(**NEW_FIELDS)
    undo(league, latest(league))
    assert everything(league) == before


def test_a_name_whose_new_column_has_been_changed_since_stays(league):
    play(league, "Ann", "Bob", board="Delta")
    added = latest(league)
    log_as_of_old(board="difficulty")
    do(league, changing.change, named(league, "Delta", Board), "Delta", difficulty=120)
    undo(league, added)
    assert league.boards.get().difficulty == 120 and not league.players.exists()


@pytest.mark.parametrize("field", ["turns", "turns_submitted"])
def test_undoing_an_old_edit_keeps_what_a_migration_filled_in(league, field):
    game = play(league, ("Ann", 1, {"turns_submitted": 7}), ("Bob", 2, {"turns_submitted": 8}), turns=9)
    play(league, "Anne", "Cy")
    before = everything(league)
    edited, merged = correct(league, game, note="Close"), merge(league, "Ann", "Anne")
    log_as_of_old(game=field)
    undo(league, correct(league, game, round=3))
    undo(league, merged), undo(league, edited)
    assert everything(league) == before


def test_a_later_edit_of_a_new_field_still_stands_in_the_way(league):
    event = hold_event(league, "Ann", "Bob", venue="Leeds")
    edited = correct_event(league, event, note="Wet")
    log_as_of_old(event="venue")
    later = correct_event(league, event, venue="York")
    with pytest.raises(Depended) as refusal:
        undo(league, edited)
    assert refusal.value.later == later
