"""The transaction in which a league changes: one entry in its history, with the pending work that follows."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Count, Q
from django.dispatch import Signal
from django.utils.translation import gettext as _
from pydantic_core import to_json

from leagues.db import insert_rows
from leagues.errors import Fault, NotAllowed, Refused
from leagues.history.kinds import KINDS, Kind, kind_of, values_of
from leagues.models import Action, Change, ChangeItem, League, Membership, PendingWork, Role

BEGINNING = dt.datetime(900, 1, 1, tzinfo=dt.UTC)

# The one place to react to a change. Sent after its commit, with `league_id`, `change` and `outdates_tables`.
# A crash can lose it, so it is for waking a worker: the work itself belongs in the database.
change_committed = Signal()


@dataclass(frozen=True)
class Actor:
    """Who is making a change. Staff may change any result; others, what they entered or were handed."""

    name: str
    user_id: int | None = None
    is_staff: bool = False
    player_id: int | None = None  # For a player who acts for themselves.
    events: frozenset[int] = frozenset()  # Handed over to them, with their games.

    def may_change(self, entered_by_id: int | None, event_id: int | None = None) -> bool:
        """`event_id` is an event's own, or that of a game's event."""
        return self.is_staff or event_id in self.events or (entered_by_id is not None and entered_by_id == self.user_id)

    def require_own(self, entered_by_id: int | None, event_id: int | None = None) -> None:
        if not self.may_change(entered_by_id, event_id):
            raise NotAllowed(_("Someone else entered this result. Only they or the league's staff can change it."))


COMMAND_LINE = Actor("command line", is_staff=True)


def role_of(user: User, league: League) -> Role | None:
    """The site's owner is staff everywhere."""
    if user.is_superuser:
        return Role.STAFF
    membership = Membership.objects.filter(league=league, user=user).first()
    return Role(membership.role) if membership else None


def actor_for(user: User, league: League) -> Actor:
    role = role_of(user, league)
    if role is None:
        raise NotAllowed(_("You are not an organiser of this league."))
    if role == Role.STAFF:
        return Actor(user.get_username(), user.pk, is_staff=True)
    handed = league.events.filter(organiser=user).values_list("id", flat=True)
    return Actor(user.get_username(), user.pk, events=frozenset(handed))


@dataclass
class Edit:
    league: League
    actor: Actor
    change: Change  # Saved with the first record, so an edit that changes nothing leaves no history.
    replay_from: tuple[dt.datetime, int, int] | None = None
    seasons: set[int] = field(default_factory=set)
    last_steps: dict[Callable[["Edit", set[int]], None], set[int]] = field(default_factory=dict)

    def later(self, step: Callable[["Edit", set[int]], None], ids: Iterable[int | None]) -> None:
        """Have it done once for all of these records, when the rest of the edit is done."""
        if wanted := set(filter(None, ids)):
            self.last_steps.setdefault(step, set()).update(wanted)

    def finish(self) -> None:
        """Do those steps now, for whoever reads their outcome inside the edit."""
        while self.last_steps:
            step, ids = self.last_steps.popitem()
            step(self, ids)

    def log(self, kind: str, records: Iterable[tuple[int, object, object]]) -> None:
        """Each record is an id with its values, or its entry, before and after; None where it did not exist."""
        items = [(kind, pk, as_json(old), as_json(new), getattr(new or old, "name", None)) for pk, old, new in records]
        if items:
            if self.change.pk is None:
                self.change.save()
            columns = ["change_id", "kind", "object_id", "before", "after", "name"]
            insert_rows(ChangeItem, columns, ((self.change.pk, *item) for item in items))
            earlier, _last = self.change.tally.get(kind, (0, 0))
            self.change.tally[kind] = (earlier + len(items), items[-1][1])

    def save(self, record: models.Model) -> dict[str, object] | None:
        """Validate, save and log a simple record. Returns what was stored before, if anything."""
        check_fields(record)
        stored = type(record)._default_manager.filter(pk=record.pk).first() if record.pk else None
        before = values_of(stored) if stored else None
        if before != values_of(record):
            record.save()
            self.log(kind_of(record), [(record.pk, before, values_of(record))])
        return before

    def update(self, records: Sequence[models.Model], **values: object) -> None:
        """For simple records of one kind, unvalidated: an anonymised player's alias has no name, yet must move."""
        if records:
            kind = KINDS[kind_of(records[0])]
            kind.rows([record.pk for record in records]).update(**values)
            self.log(kind.name, ((record.pk, values_of(record), values_of(record) | values) for record in records))

    def delete(self, record: models.Model) -> None:
        self.log(kind_of(record), [(record.pk, values_of(record), None)])
        record.delete()

    def replay(self, played_at: dt.datetime = BEGINNING, round: int = 0, game_id: int = 0) -> None:
        """Mark the games from here on as needing a replay."""
        key = (played_at.astimezone(dt.UTC), round, game_id)
        self.replay_from = min(self.replay_from or key, key)

    def require_staff(self) -> None:
        if not self.actor.is_staff:
            raise NotAllowed(_("Only the league's staff can do this."))

    def require_in_league(self, kind: Kind, results: Sequence[object]) -> None:
        # Not a filter: PostgreSQL takes a league that it has yet to analyse for small, and would search the ids for
        # each of its players.
        own = Count("pk", filter=Q(league=self.league))
        for target, ids in kind.referred_to(results):
            if ids and target.rows(ids).aggregate(own=own)["own"] != len(ids):
                message = _("This result names a %(kind)s that is no longer in the league.")
                raise Refused(Fault(message % {"kind": target.called()}, target.name))


@contextmanager
def editing(league: League, actor: Actor, action: Action = Action.EDIT, note: str = "") -> Iterator[Edit]:
    """All or nothing, and one at a time per league. `edit.league` is read afresh once it is this edit's turn."""
    with transaction.atomic():
        league.revise(only_games=True)
        change = Change(league=league, user_id=actor.user_id, who=actor.name[:200], action=action, note=note)
        change.player_id = actor.player_id
        if not (current := League.objects.filter(pk=league.pk).first()):
            raise Refused(_("This league has been deleted."))
        edit = Edit(current, actor, change)
        yield edit
        if transaction.get_rollback():  # It has been given up, as a blocked import is.
            return
        edit.finish()
        if change.pk:
            change.save(update_fields=["tally"])
        if set(change.tally) != {"game"} or edit.seasons:
            league.revise()
        outdates_tables = record_pending_work(edit)
        if change.pk or outdates_tables:
            news = {"league_id": league.pk, "change": change, "outdates_tables": outdates_tables}
            transaction.on_commit(partial(change_committed.send_robust, Edit, **news))


def record_pending_work(edit: Edit) -> bool:
    work = [PendingWork(league=edit.league, season_id=season_id) for season_id in edit.seasons]
    if edit.replay_from:
        played_at, round, game_id = edit.replay_from
        work.append(PendingWork(league=edit.league, played_at=played_at, round=round, game_id=game_id))
    return bool(PendingWork.objects.bulk_create(work))


def check_fields(record: models.Model, against_others: bool = True) -> None:
    try:
        record.full_clean(["key", "plain_name"], validate_unique=against_others, validate_constraints=against_others)
    except ValidationError as error:
        faults = [Fault(message, name) for name, messages in error.message_dict.items() for message in messages]
        raise Refused(*faults) from None


def as_json(values: object) -> str:
    return "" if values is None else to_json(values).decode()
