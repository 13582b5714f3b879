from django import template
from django.urls import reverse
from django.utils.text import capfirst

from laurels.desk.access import DeskRequest
from leagues.history.kinds import KINDS, NAMED
from leagues.models import League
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


def kinds_of_name(league: League) -> dict[str, str]:
    kinds = (KINDS[name] for name in NAMED)
    shown = (kind for kind in kinds if not kind.is_optional or (league.uses_season and kind.of(league).exists()))
    return {f"{kind.name}s": capfirst(kind.called(2)) for kind in shown}


@register.inclusion_tag("desk/sections.html")
def sections(request: DeskRequest) -> dict[str, object]:
    """The league's menu. The current section is the one with the longest address that this page is under."""
    names = {**FOR_ALL, **kinds_of_name(request.league), **FOR_STAFF} if request.actor.is_staff else FOR_ALL
    links = {reverse(f"desk:{name}", args=[request.league.slug]): label for name, label in names.items()}
    return {"links": links, "current": max((url for url in links if request.path.startswith(url)), key=len)}
