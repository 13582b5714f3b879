import csv
import io

from django.core.management import call_command

from tests.factories import hold_event, play

# Ann 2–0–0. Bob and Di 1–0–1, and Ed too with a bye. Cy has a bye and a loss.
ROUNDS = """Event,Date,Round,Player 1,Score 1,Kill points 1,Player 2,Score 2,Kill points 2
Open,2025-03-01,1,Ann,15,900,Bob,5,300
Open,2025-03-01,1,Cy,8,500,Di,12,450
Open,2025-03-01,1,Ed,,,BYE,,
Open,2025-03-01,2,Ann,11,700,Di,9,600
Open,2025-03-01,2,Bob,20,1000,Ed,0,100
Open,2025-03-01,2,Cy,,,BYE,,
"""


def place(league, *options, event="Open"):
    out = io.StringIO()
    call_command("place_event", league.slug, event, *options, stdout=out)
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def order(league, *fields):
    """{name: place}, or other fields, of the league's one event."""
    rows = league.events.get().placings.values_list("player__name", *fields or ["place"])
    return {name: tuple(rest) if rest[1:] else rest[0] for name, *rest in rows}


def open_with(league, *games, **fields):
    """Each game is its players, winner first, and is a round of its own."""
    event = hold_event(league, on="2025-03-01", **fields)
    return event, [
        play(league, *each, on="2025-03-01", event_id=event.pk, round=at) for at, each in enumerate(games, 1)
    ]


def pairs(count):
    return [(f"{name} {team}", team, {"team": f"Pair {team}"}) for team in range(1, count + 1) for name in ("Al", "Bo")]
