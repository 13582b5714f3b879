import html
import re
from dataclasses import replace

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from leagues.history.kinds import values_of
from leagues.history.undo import undo as take_back
from leagues.models import Action, Player
from leagues.names import merging
from leagues.results.entries import event_entries, game_entries
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up
from ratings.models import PackedPage, SeasonStanding
from ratings.seasons.rollover import relabel_closed
from ratings.seasons.totals import LINE


def named(league, name, model=Player):
    return model.objects.get(league=league, name=name)


def do(league, service, *arguments, action=Action.EDIT, actor=COMMAND_LINE, **options):
    """Runs a service as one change, which it returns."""
    with editing(league, actor, action) as edit:
        service(edit, *arguments, **options)
    return edit.change


def latest(league):
    return league.changes.latest("id")


def merge(league, duplicate, kept, model=Player):
    pair = named(league, duplicate, model), named(league, kept, model)
    return do(league, merging.merge, *pair, relabel_closed, action=Action.MERGE)


def undo(league, change, actor=COMMAND_LINE):
    return do(league, take_back, change.pk, relabel_closed, action=Action.UNDO, actor=actor)


def correct(league, game, actor=COMMAND_LINE, **fields):
    entry = game_entries(league.games.filter(pk=game.pk))[game.pk]
    for name, value in fields.items():
        setattr(entry, name, value)
    return do(league, games.change_game, game.pk, entry, actor=actor)


def correct_event(league, event, **fields):
    entry = event_entries(league.events.filter(pk=event.pk))[event.pk]
    return do(league, events.change_event, event.pk, replace(entry, **fields))


def close_seasons(league):
    catch_up(league)
    league.seasons.update(closed_at=timezone.now())


def season_lines(league):
    return sorted(SeasonStanding.objects.filter(season__league=league).values_list("season", *LINE), key=str)


def figures(league):
    """Every stored figure, byte for byte."""
    catch_up(league)
    pages = PackedPage.objects.filter(league=league).values_list("kind", "owner", "moment", "game", "data")
    return sorted((*page, bytes(data)) for *page, data in pages), season_lines(league)


def everything(league):
    league.refresh_from_db()
    records = (league.players, league.boards, league.factions, league.aliases, league.seasons)
    return {
        "settings": values_of(league),
        "records": [[values_of(record) for record in each.order_by("id")] for each in records],
        "games": game_entries(league.games.all()),
        "events": event_entries(league.events.all()),
        "seasons of events": dict(league.events.values_list("id", "season")),
        "figures": figures(league),
    }


def dump():
    """Every row of every table, in lower case."""
    rows = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows += [f"{table} {row}" for row in cursor.fetchall()]
    return "\n".join(rows).lower()


def desk(name, *arguments, **query):
    return reverse(f"desk:{name}", args=["club", *arguments], query=query)


def words(response):
    """What a person reads on the page."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def queries_for(client, address):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200
    return len(queries)
