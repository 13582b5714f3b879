"""Choosing players, boards and factions in a form that needs no JavaScript, however many the league has.

A player's field `a` is a slug, which links carry, and `a_name` is what was typed. The slug stands while it fits.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.db.models import Q
from django.http import QueryDict
from django.utils.translation import gettext as _

from laurels.public.namesakes import about_players
from leagues import text
from leagues.errors import Refused
from leagues.models import Board, Faction, League, Player
from leagues.names import matching
from leagues.names.search import Match, matches, same_as
from ratings.choosing import named, public_at
from ratings.engine.reading import Ratings

N = TypeVar("N", Board, Faction)
MOST_NAMESAKES, MOST_SUGGESTED = 50, 8
MOST_IN_A_MENU = 150


@dataclass
class Pick:
    key: str
    typed: str
    player: Player | None = None
    problem: str = ""
    offered: list[tuple[Match, str]] = field(default_factory=list)  # Whom the name might mean, each described.


def pick_players(ratings: Ratings, query: QueryDict, keys: Iterable[str]) -> list[Pick]:
    picks = [pick_player(ratings, key, query.get(key, ""), query.get(f"{key}_name")) for key in keys]
    seen = set()
    for pick in picks:
        if pick.player in seen:
            pick.player, pick.problem = None, _("%(name)s is already chosen.") % {"name": pick.typed}
        elif pick.player:
            seen.add(pick.player)
    return picks


def pick_player(ratings: Ratings, key: str, slug: str, typed: str | None) -> Pick:
    league = ratings.league
    linked = at_slug(league, slug) if slug else None
    if linked and typed is None:
        return Pick(key, linked.name, linked)
    typed = slug if typed is None else typed
    if not typed:
        return Pick(key, "")
    exact = called(league, typed)
    candidates = exact or matches(league, "player", typed, MOST_SUGGESTED)
    if linked and (linked.key == text.name_key(typed) or any(each.id == linked.pk for each in candidates)):
        return Pick(key, linked.name, linked)
    exact = exact or same_as(typed, candidates)
    if len(exact) == 1:
        return Pick(key, exact[0].name, at_slug(league, exact[0].slug))
    if exact:
        problem = _("More than one player is called “%(name)s”. Which do you mean?")
    elif candidates:
        problem = _("Nobody is called exactly “%(name)s”. Which do you mean?")
    else:
        problem = _("No player is called “%(name)s”.")
    about = about_players(ratings, candidates) if candidates else {}
    return Pick(key, typed, None, problem % {"name": typed}, [(each, about[each.id]) for each in candidates])


def at_slug(league: League, slug: str) -> Player | None:
    found: list[Player] = public_at.records(league.pk, slug, model=Player)
    return found[0] if found else league.players.public().filter(aliases__slug=slug).first()


def called(league: League, name: str) -> list[Match]:
    """An import still recognises an anonymised player's old name. A visitor must not be able to."""
    found = league.players.public().filter(id__among=matching.find(league, Player, [name])[name]).order_by("id")
    shown = found.filter(Q(is_anonymised=False) | Q(key=text.name_key(name))).values_list("id", "name", "slug")
    return [Match(*row) for row in shown[:MOST_NAMESAKES]]


@dataclass
class Menu(Generic[N]):
    """A menu of boards or factions; or, where there are too many to list, a box to type one in."""

    typed: str
    options: list[tuple[str, str]]
    chosen: N | None = None
    problem: str = ""
    near: list[Match] = field(default_factory=list)

    @property
    def is_too_long(self) -> bool:
        return len(self.options) > MOST_IN_A_MENU


def pick_from_menu(league: League, model: type[N], typed: str) -> Menu[N]:
    listed = model.objects.public().filter(league=league).order_by("key").values_list("slug", "name")
    menu: Menu[N] = Menu(typed, list(listed[: MOST_IN_A_MENU + 1]))
    try:
        menu.chosen = named(league, model, typed) if typed else None
    except Refused as refusal:
        menu.problem, menu.near = str(refusal), matches(league, refusal.faults[0].field, typed, MOST_SUGGESTED)
    return menu
