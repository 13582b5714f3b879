"""An attribute that a route has no field for survives a correction by that route."""

import pytest
from django.urls import reverse

from laurels.models import Token
from leagues.models import Placing, Seat
from leagues.results import keeping
from tests.factories import hold_event, play
from tests.laurels.api.conftest import Caller, event, game
from tests.laurels.desk.filling import fill, signed_in
from tests.laurels.importer.files import run


@pytest.fixture(autouse=True)
def unknown_to_every_route(monkeypatch):
    monkeypatch.setattr(keeping, "FIELDS", keeping.FIELDS | dict.fromkeys(("note", "turns_submitted", "award"), "new"))
    keeping.fields_of.cache_clear()
    yield
    keeping.fields_of.cache_clear()


def put(league, path, body):
    assert Caller(league, Token.issue(league, "Bot", "staff")).send("put", path, body).status_code == 200


def on_the_desk(league, kind, pk, **changes):
    page = reverse(f"desk:{kind}_edit", args=[league.slug, pk])
    assert fill(signed_in("staff", league, "staff"), page, place_0="2", place_1="1", **changes).status_code == 302


GAMES = {
    "API": lambda league, pk: put(league, f"games/{pk}", game("Bob", "Ann")),
    "file": lambda league, pk: run(
        league,
        "game,date,player,place,turns submitted,game note\n1,2025-03-01,Bob,1,,\n1,2025-03-01,Ann,2,,",
        "--update",
    ),
    "form": lambda league, pk: on_the_desk(league, "game", pk, turns_submitted_0=""),
}
EVENTS = {
    "API": lambda league, pk: put(league, f"events/{pk}", event("Bob", "Ann")),
    "file": lambda league, pk: run(
        league, "event,date,player,place,award,event note\nOpen,2025-03-01,Bob,1,,\nOpen,2025-03-01,Ann,2,,", "--update"
    ),
    "form": lambda league, pk: on_the_desk(league, "event", pk, award_0=""),
}


@pytest.mark.parametrize("route", GAMES)
def test_of_a_game_and_its_seats(league, route):
    played = play(league, ("Ann", 1, {"turns_submitted": 7}), "Bob", on="2025-03-01", reference="1", note="Kept")
    GAMES[route](league, played.pk)
    assert Seat.objects.values_list("place", "turns_submitted", "game__note").get(player__name="Ann") == (2, 7, "Kept")


@pytest.mark.parametrize("route", EVENTS)
def test_of_an_event_and_its_placings(league, route):
    held = hold_event(league, ("Ann", 1, {"award": "Cup"}), "Bob", on="2025-03-01", note="Kept")
    EVENTS[route](league, held.pk)
    assert Placing.objects.values_list("place", "award", "event__note").get(player__name="Ann") == (2, "Cup", "Kept")
