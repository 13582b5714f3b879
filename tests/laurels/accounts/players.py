"""Players with accounts, and what they do on their phones."""

import re

from django.test import Client

from leagues.models import Action, Player
from leagues.services import claims
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from tests.factories import id_of, make_user

NEW_PASSWORD = "pawns promote on the eighth"


def player_client(league, name, username=None, is_approved=True):
    """Signed in as that player, who is made if need be."""
    client = Client()
    client.user = make_user(username or f"{name.lower().replace(' ', '-')}-phone")
    client.claim = link(league, client.user, name, is_approved)
    client.force_login(client.user)
    return client


def link(league, account, name, is_approved=True):
    with editing(league, COMMAND_LINE, Action.ADD) as edit:
        return claims.add_claim(edit, account, id_of(edit, Player, name), is_approved)


def publish_by(league, way):
    with editing(league, COMMAND_LINE) as edit:
        change_settings(edit, player_games=way)
    league.refresh_from_db()


def typed(league, *names, **fields):
    rows = {
        f"{box}-{row}": value for row, name in enumerate(names) for box, value in (("player", name), ("place", row + 1))
    }
    return {
        "date": league.today(),
        **rows,
        **{name.replace("_0", "-0").replace("_1", "-1"): value for name, value in fields.items()},
    }


def log(client, league, *names, **fields):
    """log(ann, league, "Ann", "Bob", score_0=9): Ann beat Bob."""
    return client.post(f"/leagues/{league.slug}/log/", typed(league, *names, **fields), follow=True)


def choice(response, value):
    """The answer with this value to the question on the page."""
    name = re.search(rf'type="radio" name="([^"]+)" value="{re.escape(value)}"', response.text)[1]
    return {name: value}


def answer(client, game, button, **fields):
    sent = {button: "", "version": game.version, **fields}
    return client.post(f"/leagues/{game.league.slug}/me/games/{game.pk}/", sent, follow=True)
