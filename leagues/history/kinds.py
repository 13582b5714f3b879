"""Each kind of record, declared once. History, undo, merging, anonymising and export follow from it.

What refers to a record is read from the models' foreign keys. The other apps declare theirs in their own `kinds.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from django.db.models import CASCADE, ForeignKey, Model, QuerySet
from django.utils.translation import gettext_lazy as _

from leagues import models
from leagues.history.erasure import Erasure
from leagues.models import League, Named
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry, columns
from leagues.words import worded

# Takes and gives a value of its field's own type.
Eraser: TypeAlias = Callable[[Erasure, Any], object]
# A row's type is known only to its kind.
Row: TypeAlias = Any


class History(Enum):
    UNDONE = auto()  # Logged, shown and undone.
    SHOWN = auto()  # Logged and shown, but taken back some other way.
    WITH_RESULT = auto()  # Logged inside its game or event.
    NONE = auto()


@dataclass(frozen=True, eq=False)
class Kind:
    """A model. Each of its text fields without choices is `personal`, `erased_apart` or `kept`, unless `discarded`."""

    model: type[Model]
    history: History
    # Text that may name a player, with what takes the name out of it.
    personal: Mapping[str, Eraser] = field(default_factory=dict)
    # Personal text that tells who its own row's player is, even without their name. Anonymising them empties it.
    telling: Sequence[str] = ()
    # Text for which anonymising has a step of its own, and text that it leaves alone.
    erased_apart: Sequence[str] = ()
    kept: Sequence[str] = ()
    # Anonymising deletes every row, since they cannot be searched.
    discarded: bool = False
    # Fields of a game or seat whose change replays the ratings.
    rated: Sequence[str] = ()
    # Each field's column in the exports. Those of the players, boards and so on that it refers to come with it.
    exported: Mapping[str, str] = field(default_factory=dict)
    # Fields that staff edit beside a name.
    edited: Sequence[str] = ()
    # Fields that the history leaves out, and those that it keeps but does not show.
    unlogged: Sequence[str] = ()
    unshown: Sequence[str] = ()
    # Keys that no two records share. Where a merge would make two alike, the duplicate's goes.
    once_for: Sequence[str] = ()
    # A game or an event is saved and logged as an entry, which holds the entries of its entrants.
    entry: type[GameEntry | EventEntry | SeatEntry | PlacingEntry] | None = None
    entrants: Kind | None = None
    plural: object = None
    # A kind of name that the desk's menu lists only in a league that has some.
    is_optional: bool = False

    @cached_property
    def name(self) -> str:
        return str(self.model._meta.model_name)

    @property
    def part(self) -> Kind:
        """`entrants`, for code that deals only with results."""
        assert self.entrants
        return self.entrants

    def called(self, count: int = 1) -> str:
        options = self.model._meta
        return worded(options.verbose_name if count == 1 else self.plural or options.verbose_name_plural)

    @cached_property
    def logged(self) -> list[str]:
        """By attribute, such as `board_id`."""
        if self.entry:
            return columns(self.entry)
        return [each.attname for each in self.model._meta.fields if each.name not in self.unlogged]

    @property
    def keys(self) -> list[ForeignKey[Model, Model]]:
        return [each for each in self.model._meta.fields if isinstance(each, ForeignKey)]

    @cached_property
    def references(self) -> list[Reference]:
        """To the league's other records: from its entrants, and then its own."""
        return [
            Reference(self, holder, key, target)
            for holder in filter(None, [self.entrants, self])
            for key in holder.keys
            for target in UNDOABLE.values()
            if target.model is key.related_model and target.model is not League and (holder is self or target != self)
        ]

    @property
    def referrers(self) -> list[Reference]:
        return [each for kind in UNDOABLE.values() for each in kind.references if each.target is self]

    @property
    def depth(self) -> int:
        """More than that of any other kind that it refers to."""
        return max((each.target.depth + 1 for each in self.references if each.target is not self), default=0)

    def referred_to(self, records: Sequence[object]) -> Iterator[tuple[Kind, set[int]]]:
        """The ids that these records, or entries, hold."""
        for each in self.references:
            if each.key.attname in each.holder.logged:
                yield each.target, set(map(attrgetter(each.key.attname), each.holders(records))) - {None}

    def rows(self, ids: Iterable[int]) -> QuerySet[Row]:
        return self.model._default_manager.filter(id__among=ids)

    def rival(self, record: Model, **changes: object) -> Model | None:
        """The stored record whose `once_for` keys this one would share."""
        if not self.once_for:
            return None
        keys = {name: changes.get(name, getattr(record, name)) for name in self.once_for}
        return self.model._default_manager.filter(**keys).exclude(pk=record.pk).first()

    def of(self, league: League) -> QuerySet[Row]:
        return self.model._default_manager.filter(**{self.path_to_league: league.pk})

    @property
    def path_to_league(self) -> str:
        if self.model is League:
            return "pk"
        owners = [key for key in self.keys if key.remote_field.on_delete is CASCADE]
        key = next((key for key in owners if key.related_model is League), owners[0])
        return f"{key.name}__{KINDS[str(key.related_model._meta.model_name)].path_to_league}"


class Reference(NamedTuple):
    """A foreign key by which one kind of record holds on to another, itself or through its entrants."""

    source: Kind
    holder: Kind
    key: ForeignKey[Model, Model]
    target: Kind

    @property
    def path(self) -> str:
        return self.key.name if self.holder is self.source else f"{self.holder.name}s__{self.key.name}"

    def users(self, ids: Iterable[int]) -> QuerySet[Row]:
        return self.source.model._default_manager.filter(**{f"{self.path}__id__among": ids})

    def holders(self, records: Iterable[object]) -> Iterable[object]:
        entrants = attrgetter(f"{self.holder.name}s")
        return records if self.holder is self.source else chain.from_iterable(map(entrants, records))


KINDS: dict[str, Kind] = {}


def declare(*kinds: Kind) -> None:
    KINDS.update({kind.name: kind for kind in kinds})


def kind_of(record: Model) -> str:
    return str(record._meta.model_name)


def values_of(record: Model) -> dict[str, object]:
    return {name: getattr(record, name) for name in KINDS[kind_of(record)].logged}


RULES_TEXT = ("points_table", "classic_k", "table_points", "place_points")
SPELLING = ("name", "key", "plain_name", "slug")
# For a kind of name that may hold a player's, such as “Ann Lee's club”. Its `key` and `plain_name` are `erased_apart`.
OWN_NAME: dict[str, Eraser] = {"name": Erasure.name, "slug": Erasure.slug}
LOOK = ("main_table", "colour", "logo")
RESULT_TEXT: dict[str, Eraser] = {"note": Erasure.passage, "uid": Erasure.identifier, "import_key": Erasure.identifier}

SEAT = Kind(
    models.Seat,
    History.WITH_RESULT,
    entry=SeatEntry,
    personal={"guest_name": Erasure.name, "team": Erasure.passage},
    rated=("player_id", "place", "status", "faction_id", "team", "turns_submitted"),
    exported={name: name for name in ("place", "score", "status", "team", "turns_submitted", "second_score")},
)
GAME = Kind(
    models.Game,
    History.UNDONE,
    entry=GameEntry,
    entrants=SEAT,
    personal={**RESULT_TEXT, "reference": Erasure.passage, "location": Erasure.passage},
    rated=("played_at", "round", "board_id", "turns", "difficulty", "has_teams"),
    exported={"is_private": "private", "is_draft": "draft", "note": "game_note", "uid": "game_uid"}
    | {"bye": "bye_or_walkover"}
    | {name: name for name in ("turns", "difficulty", "places_from", "cooperative", "minutes", "location")},
    unlogged=("version", "counts", "has_teams", "high_score", "low_score"),
    unshown=("uid", "import_key", "entered_by", "has_time", "places_from"),
)
PLACING = Kind(
    models.Placing,
    History.WITH_RESULT,
    entry=PlacingEntry,
    personal={"award": Erasure.passage, "team": Erasure.passage, "list_link": Erasure.address},
    telling=("list_link",),
    kept=("working",),
    exported={name: name for name in ("place", "score", "award", "team", "wins", "draws", "losses")}
    | {name: name for name in ("second_score", "list_link")},
    unlogged=("working",),
)
EVENT = Kind(
    models.Event,
    History.UNDONE,
    entry=EventEntry,
    entrants=PLACING,
    personal={
        "name": Erasure.passage,
        "venue": Erasure.passage,
        "link": Erasure.address,
        "slug": Erasure.address,
        **RESULT_TEXT,
    },
    erased_apart=("plain_name",),
    kept=("game_points", "tie_breaks"),
    exported={"name": "event", "attendance": "players", "is_draft": "draft"}
    | {name: name for name in ("date", "rounds", "days", "weight")}
    | {name: f"event_{name}" for name in ("venue", "link", "note", "uid", "game_points", "bye_points", "tie_breaks")},
    unlogged=("version", "season", "plain_name", "teams"),
    unshown=("uid", "import_key", "entered_by"),
)
# A change that touched several kinds is described by the first of them.
declare(
    Kind(
        League,
        History.UNDONE,
        personal={"description": Erasure.passage, "column_mapping": Erasure.headers},
        kept=("slug", "name", "time_zone", "season_start", "name_secret", "revision", *RULES_TEXT, *LOOK),
        unlogged=("revision", "name_secret"),  # A cache key, and a secret.
    ),
    *(EVENT, PLACING, GAME, SEAT),
    Kind(
        models.Player,
        History.UNDONE,
        plural=_("players"),
        erased_apart=(*SPELLING, "uid"),
        edited=("club", "region"),
        exported={"name": "player", "uid": "player_uid"},
    ),
    Kind(
        models.Board,
        History.UNDONE,
        plural=_("boards"),
        kept=SPELLING,
        edited=("difficulty", "lowest_wins", "is_cooperative"),
        exported={"name": "board", "lowest_wins": "lowest_wins", "difficulty": "board_difficulty"}
        | {"is_cooperative": "board_cooperative"},
    ),
    Kind(models.Faction, History.UNDONE, plural=_("factions"), kept=SPELLING, exported={"name": "faction"}),
    Kind(
        models.Club,
        History.UNDONE,
        plural=_("clubs"),
        is_optional=True,
        exported={"name": "club"},
        personal=OWN_NAME,
        erased_apart=("key", "plain_name"),
    ),
    Kind(
        models.Region, History.UNDONE, plural=_("regions"), is_optional=True, kept=SPELLING, exported={"name": "region"}
    ),
    Kind(models.Season, History.UNDONE, kept=("name", "points_table")),
    Kind(
        models.Invitee,
        History.UNDONE,
        once_for=("season_id", "player_id"),
        exported={"answer": "invitation", "is_wildcard": "wildcard"},
    ),
    Kind(models.Alias, History.UNDONE, plural=_("aliases"), erased_apart=(*SPELLING, "uid")),
    Kind(models.Dispute, History.UNDONE, plural=_("disputes"), personal={"message": Erasure.passage}),
    Kind(models.Claim, History.UNDONE, plural=_("players' accounts"), unshown=("account", "at")),
    Kind(models.PlayerReference, History.UNDONE, kept=("key",)),
    Kind(models.Belonging, History.UNDONE, plural=_("places in clubs and regions")),
    Kind(models.Membership, History.SHOWN),
    Kind(models.Change, History.NONE, personal={"note": Erasure.passage}, kept=("who", "tally")),
    Kind(models.ChangeItem, History.NONE, erased_apart=("before", "after", "name"), kept=("kind",)),
    Kind(models.Reopening, History.NONE, kept=("record",)),
    Kind(models.Logo, History.NONE, kept=("token", "image")),
    Kind(models.PendingWork, History.NONE),
)

# Only this app's records can be undone, so these are complete.
UNDOABLE = {name: kind for name, kind in KINDS.items() if kind.history is History.UNDONE}
RESULTS = {name: kind for name, kind in UNDOABLE.items() if kind.entrants}
RECORDS = {name: kind for name, kind in UNDOABLE.items() if not kind.entrants}
NAMED = {name: kind.model for name, kind in UNDOABLE.items() if issubclass(kind.model, Named)}
