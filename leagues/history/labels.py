"""How a message points to a game, an event or an entry in the history."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from leagues.models import Change, Event, Game


def game_label(game: Game) -> str:
    facts = [date_format(game.league.day_of(game.played_at)), game.board.name if game.board else ""]
    return _("game %(id)s (%(facts)s)") % {"id": game.pk, "facts": ", ".join(filter(None, facts))}


def event_label(event: Event) -> str:
    return f"{event.name} ({date_format(event.date)})"


def change_label(change: Change) -> str:
    return _("change %(id)s (by %(who)s, %(when)s)") % {
        "id": change.pk,
        "who": change.who,
        "when": date_format(change.at.astimezone(change.league.zone), "j M Y, H:i"),
    }
