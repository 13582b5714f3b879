"""The demo's circuit: last season's invitations and final, and an event that has been handed over."""

import datetime as dt

from pydantic_core import to_json

from laurels.handover.calendar import as_proposal
from leagues.files.findings import Options
from leagues.files.spreadsheet import csv_chunks
from leagues.models import Action, Answer, League, Season
from leagues.results.entries import EventEntry, PlacingEntry
from leagues.services import events
from leagues.services.editing import COMMAND_LINE, Edit, editing
from ratings.seasons import invitations

SENT_PLACINGS = 12


def run_circuit(league: League) -> None:
    """Once the past seasons are closed."""
    with editing(league, COMMAND_LINE, Action.ADD, "Made-up invitations") as edit:
        for season in edit.league.seasons.exclude(closed_at=None).reverse()[:1]:
            hold_final(edit, season)
        await_results(edit)


def hold_final(edit: Edit, season: Season) -> None:
    field = invitations.Field.of(season)
    invitations.mark(edit, season.pk, [field.offered()[2].player], Answer.DECLINED)
    invitations.add_wildcard(edit, season.pk, edit.league.players.get(pk=field.next_in_line()[-1].player))
    playing = [each.player for each in invitations.Field.of(season).offered() if not each.answer]
    invitations.mark(edit, season.pk, playing, Answer.ACCEPTED)
    placings = [PlacingEntry(pk, place) for place, pk in enumerate([*playing[1:], playing[0]], 1)]
    day = min(season.last_day + dt.timedelta(days=21), edit.league.today())
    final = EventEntry(f"Lantern Masters {season.name}", day, placings, days=2, rounds=5, final_of_id=season.pk)
    events.add_event(edit, final)


def await_results(edit: Edit) -> None:
    """One event whose organiser has sent its placings for approval, and one that a visitor proposes."""
    league, today = edit.league, edit.league.today()
    day = max(
        today - dt.timedelta(days=3), *league.seasons.filter(first_day__lte=today).values_list("first_day", flat=True)
    )
    event = events.add_event(edit, EventEntry("Quarry Open", day, rounds=3, venue="Quarry Lane Hall"))
    names = league.players.order_by("name").values_list("name", flat=True)[:SENT_PLACINGS]
    text, options = "".join(csv_chunks([("Rank", "Player"), *enumerate(names, 1)])), to_json(Options()).decode()
    league.sent_sheets.create(
        event=event, sender="Quarry Lane club", text=text, options=options, placings=len(names), games=0
    )
    idea = EventEntry("Riverside Rumble", today + dt.timedelta(days=75), rounds=3, venue="The Boathouse")
    league.reports.create(proposal=as_proposal(idea), sender="Riverside club")
