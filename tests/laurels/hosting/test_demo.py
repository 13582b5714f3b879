"""The demo has something to show on each of a circuit's pages."""

from laurels.hosting.demo import make_demo
from laurels.web.links import url
from ratings.engine.recompute import catch_up
from tests.factories import make_user
from tests.laurels.public.helpers import read


def test_the_demo_shows_a_circuit_from_rounds_to_invitations(client, db):
    league = make_demo()
    catch_up(league)
    swiss, doubles = (league.events.get(name=name).slug for name in ("Millbrook Swiss", "Lantern Doubles"))
    last_season = league.seasons.exclude(closed_at=None).last().name
    expected = {
        url("event", "demo", swiss): ["How it is placed", "Bye", "Walkover", "List"],
        url("event", "demo", doubles): ["Team", "Owls", "Second score"],
        url("clubs", "demo", season=last_season): ["Harbour Owls"],
        url("regions", "demo", season=last_season): ["The Dales"],
        url("field", "demo", season=last_season): ["Accepted", "Declined", "Wildcard", "Next in line"],
        url("hall_of_fame", "demo"): ["Winners of the final", "Lantern Masters"],
        "/admin/leagues/demo/reports/": ["Quarry Open", "Riverside Rumble"],
    }
    client.force_login(make_user("owner", is_superuser=True))
    for address, phrases in expected.items():
        shown = read(client, address).text
        assert [phrase for phrase in phrases if phrase not in shown] == [], address
