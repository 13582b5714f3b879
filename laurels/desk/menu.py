from django import template
from django.urls import reverse
from django.utils.text import capfirst

from laurels.desk.access import DeskRequest
from leagues.history.kinds import KINDS, NAMED
from leagues.models import PlayerGames
from leagues.words import gettext_lazy as _
from leagues.words import worded

register = template.Library()
register.filter(worded, is_safe=True)  # {{ _("Games")|worded }} is in the league's own words.

FOR_ALL = {
    "home": _("Desk"),
    "games": _("Games"),
    "events": _("Events"),
    "import": _("Import"),
    "queue": _("Reports"),
    "history": _("History"),
}
FOR_STAFF = {
    "seasons": _("Seasons"),
    "members": _("Organisers"),
    "settings": _("Settings"),
    "export": _("Export"),
    "tokens": _("API tokens"),
}


@register.inclusion_tag("desk/sections.html")
def sections(request: DeskRequest) -> dict[str, object]:
    """The league's menu. The current section is the one with the longest address that this page is under."""
    named = {f"{kind}s": capfirst(KINDS[kind].called(2)) for kind in NAMED}
    if request.league.player_games != PlayerGames.OFF or not request.league.is_public:
        named["player_accounts"] = capfirst(KINDS["claim"].called(2))
    names = {**FOR_ALL, **named, **FOR_STAFF} if request.actor.is_staff else FOR_ALL
    links = {reverse(f"desk:{name}", args=[request.league.slug]): label for name, label in names.items()}
    return {"links": links, "current": max((url for url in links if request.path.startswith(url)), key=len)}
