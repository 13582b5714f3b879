"""The field for a season's final, and staff's marks on it. Nothing here changes the season's lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.errors import Fault, Refused, Stale
from leagues.models import Answer, Event, Invitee, Player, Season
from leagues.names.changing import current
from leagues.seasons.plans import Plan
from leagues.services import events
from leagues.services.editing import Edit
from ratings.formulas import invitations as formula
from ratings.seasons.honours import Outcome
from ratings.seasons.tables import SeasonTables

NEXT_FEW = 5
ROUTES = {
    formula.RANK: gettext_lazy("By rank"),
    formula.PASSED: gettext_lazy("Passed down"),
    formula.FACTION: gettext_lazy("Faction leader"),
    formula.WILDCARD: gettext_lazy("Wildcard"),
}


class Place(NamedTuple):
    player: int
    name: str
    slug: str  # Blank for someone who has no public page.
    rank: int | None
    total: int | None
    route: str
    answer: str

    @property
    def way(self) -> str:
        return str(ROUTES.get(self.route, ""))

    @property
    def answered(self) -> str:
        return self.answer and str(Answer(self.answer).label)


@dataclass
class Field:
    season: Season
    outcome: Outcome
    routes: dict[int, str]
    answers: dict[int, str]

    @classmethod
    def of(cls, season: Season, tables: SeasonTables | None = None) -> "Field":
        marks = list(season.invitees.order_by("id"))
        # Each mark can pass a place down, or stand in the way of one, and then be passed over for the next in line.
        outcome = (tables or SeasonTables(season)).outcome(
            2 * len(marks) + NEXT_FEW, [each.player_id for each in marks]
        )
        declined = {each.player_id for each in marks if each.answer == Answer.DECLINED}
        wildcards = [each.player_id for each in marks if each.is_wildcard]
        routes = formula.field(outcome.contenders, outcome.routes, wildcards, declined)
        return cls(season, outcome, routes, {each.player_id: each.answer for each in marks})

    def offered(self) -> list[Place]:
        """Those who declined too."""
        return self.places(list(self.routes))

    def next_in_line(self) -> list[Place]:
        waiting = (pk for _rank, pk in self.outcome.contenders if pk not in self.routes)
        return self.places(list(islice((pk for pk in waiting if self.answers.get(pk) != Answer.DECLINED), NEXT_FEW)))

    def lapsed(self) -> list[Place]:
        """Marked, but no longer offered a place, because the table or someone's answer has changed."""
        return self.places([pk for pk in self.answers if pk not in self.routes], with_hidden=True)

    def places(self, ids: Sequence[int], with_hidden: bool = False) -> list[Place]:
        """In rank order. Staff name a wildcard in public on purpose; anyone else may just have been hidden."""
        wanted, players = set(ids), Player.objects.filter(id__among=ids)
        lines: dict[int, tuple[int | None, int | None]] = {
            each.player_id: (each.rank, each.total) for each in self.outcome.table if each.player_id in wanted
        }
        public = set(players.public().values_list("id", flat=True))
        places = [
            Place(pk, name, slug * (pk in public), *lines.get(pk, (None, None)), route, self.answers.get(pk, ""))
            for pk, name, slug in players.order_by("plain_name", "id").values_list("id", "name", "slug")
            if (route := self.routes.get(pk, "")) == formula.WILDCARD or pk in public or with_hidden
        ]
        return sorted(places, key=lambda place: (place.rank is None, place.rank))


def field_now(edit: Edit, season_id: int) -> Field:
    edit.require_staff()
    return Field.of(Plan(edit.league).season(season_id))


def invitee(field: Field, player_id: int) -> Invitee:
    season = field.season
    found = season.invitees.filter(player=player_id).first()
    return found or Invitee(league_id=season.league_id, season=season, player_id=player_id)


def keep(edit: Edit, record: Invitee) -> None:
    """A record that no longer says anything goes."""
    if record.answer or record.is_wildcard:
        edit.save(record)
    elif record.pk:
        edit.delete(Invitee.objects.get(pk=record.pk))


def mark(edit: Edit, season_id: int, player_ids: Sequence[int], answer: str) -> None:
    """A blank answer takes a mark off."""
    field = field_now(edit, season_id)
    for pk in player_ids:
        if answer and pk not in field.routes:
            raise Stale(_("That player no longer holds a place. Look at the field again."))
        record = invitee(field, pk)
        record.answer = answer
        keep(edit, record)


def add_wildcard(edit: Edit, season_id: int, player: Player) -> None:
    field, player = field_now(edit, season_id), current(edit, player)
    if player.pk in field.routes:
        raise Refused(Fault(_("%(name)s already has a place.") % {"name": player.name}, "player"))
    record = invitee(field, player.pk)
    record.is_wildcard = True
    keep(edit, record)


def remove(edit: Edit, season_id: int, player_id: int) -> None:
    """The wildcard and the mark."""
    if (record := invitee(field_now(edit, season_id), player_id)).pk:
        edit.delete(record)


def set_final(edit: Edit, season_id: int, event: Event | None) -> None:
    """In place of any other. The season may be closed, but not the one in which the event is played."""
    season = field_now(edit, season_id).season
    if event and event.final_of_id not in (None, season.pk):
        raise Refused(Fault(_("“%(name)s” is the final of another season.") % {"name": event.name}, "final"))
    wanted: dict[int, int | None] = dict.fromkeys(season.finals.values_list("id", flat=True))
    wanted |= {event.pk: season.pk} if event else {}
    stored = events.load_own(edit, list(wanted))
    events.change_events(edit, {pk: replace(stored[pk], final_of_id=of) for pk, of in wanted.items()})
