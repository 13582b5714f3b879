"""Who belongs to which club and region: today, and in a season that has been closed."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import TypeAlias

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from leagues.db import whole_numbers
from leagues.errors import Fault, Refused, SeasonClosed
from leagues.history.kinds import KINDS, kind_of
from leagues.lasting import lasting
from leagues.models import Belonging, Change, Club, Named, Player, Region, Season
from leagues.services.editing import Edit

Ids: TypeAlias = NDArray[np.int64]
GROUPS: dict[str, type[Club | Region]] = {"club": Club, "region": Region}


def groups_of(players: Ids, season: Season, kind: str, only: int | None = None) -> Ids:
    """Each one's club, or region, or else 0. Asking about `only` one group reads less."""
    ids, groups = members_in(season, kind, only)
    rows = np.searchsorted(ids, players, side="right") - 1
    return np.where(ids[rows] == players, groups[rows], 0)


@lasting
def members_in(season: Season, kind: str, only: int | None) -> Ids:
    """Sorted ids, from 0, over their groups. A reopened season keeps its record, and follows changes from then on."""
    known = whole_numbers(Belonging.objects.filter(season=season.pk), "player_id", Coalesce(f"{kind}_id", 0))
    if not season.is_closed:
        members = Player.objects.filter(**{kind: only} if only else {f"{kind}__league": season.league_id})
        today = whole_numbers(members, "id", kind)
        known = np.hstack([known, today[:, ~np.isin(today[0], known[0])]])
    return np.hstack([[[0], [0]], known[:, np.argsort(known[0])]])


def belongs_to(players: Ids, season: Season, group: Club | Region) -> NDArray[np.bool]:
    return np.asarray(groups_of(players, season, kind_of(group), group.pk) == group.pk)


def move(edit: Edit, kind: str, groups: Mapping[int, int | None]) -> None:
    """Put each of these players in a club, or a region, or in none."""
    wanted = {group for group in groups.values() if group is not None}
    if GROUPS[kind].objects.filter(league=edit.league, id__among=wanted).count() != len(wanted):
        raise Refused(Fault(_("There is no such %(kind)s in this league.") % {"kind": KINDS[kind].called()}, kind))
    players = edit.league.players.filter(id__among=groups)
    reopened = Belonging.objects.filter(player__id__among=groups, season__closed_at=None)
    for rows, player in ((players, "id"), (reopened, "player_id")):
        moving = defaultdict(list)
        for row in rows.order_by("id"):
            if (group := groups[getattr(row, player)]) != getattr(row, f"{kind}_id"):
                moving[group].append(row)
        for group, records in moving.items():
            edit.update(records, **{f"{kind}_id": group})


def before_merging(edit: Edit, duplicate: Player, kept: Player) -> None:
    """The one that is kept takes the duplicate's club and region where it has none of its own."""
    for row in duplicate.belongings.filter(season__closed_at=None, season__belongings__player=kept):
        edit.delete(row)
    for kind in GROUPS:
        if (group := getattr(duplicate, f"{kind}_id")) and not getattr(kept, f"{kind}_id"):
            move(edit, kind, {kept.pk: group})


def require_record_kept(old: Named, new: Named | None) -> None:
    """A closed season's club or region can take another's name, but cannot go or be joined to another of its own."""
    if (kind := kind_of(old)) in GROUPS:
        seasons = Season.objects.filter(**{f"belongings__{kind}": old})
        if new:
            seasons = seasons.filter(id__in=Belonging.objects.filter(**{kind: new}).values("season"))
        require_none_closed(seasons)


def require_not_closed_since(belongings: Collection[int], change: Change) -> None:
    """For an undo: a season that was closed after the change has put its outcome on record."""
    if belongings:
        require_none_closed(Season.objects.filter(belongings__id__among=belongings, closed_at__gt=change.at))


def require_none_closed(seasons: QuerySet[Season]) -> None:
    if season := seasons.exclude(closed_at=None).first():
        message = _("That would change who belonged where in season %(name)s, which is closed. Reopen it first.")
        raise SeasonClosed(message % {"name": season.name})
