import pytest

from laurels.announcements.models import Webhook
from laurels.announcements.tasks import send_next
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up
from tests.chat import Discord, Program, Slack


@pytest.fixture
def started(settings):
    """Starts a stand-in, and lists its host as an operator would."""
    running = []

    def start(kind):
        running.append(kind().__enter__())
        settings.WEBHOOK_HOSTS = [each.host for each in running]
        return running[-1]

    yield start
    for each in running:
        each.__exit__()


def connected(kind):
    @pytest.fixture
    def service(league, started):
        stand_in = started(kind)
        stand_in.connect(league, announces_leaders=False)
        return stand_in

    return service


discord, slack, program = map(connected, (Discord, Slack, Program))


@pytest.fixture(params=["discord", "slack", "program"])
def service(request):
    return request.getfixturevalue(request.param)


def deliver(league):
    """What the worker would do, short of waiting after a failure."""
    catch_up(league)
    for webhook in league.webhooks.all():
        while send_next(webhook.pk):
            if not webhook.deliveries.filter(state="waiting", failures__gt=0).exists():
                let_time_pass()


def let_time_pass():
    Webhook.objects.update(retry_at=None)


def correct(league, game, places=None, **fields):
    with editing(league, COMMAND_LINE) as edit:
        entry = game_entries(league.games.filter(pk=game.pk))[game.pk]
        entry.set_places(places or entry.places)
        for name, value in fields.items():
            setattr(entry, name, value)
        games.change_game(edit, game.pk, entry)
