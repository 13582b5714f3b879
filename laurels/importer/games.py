"""Which of a file's games the league already has, as they are or differently."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby, pairwise
from typing import TypeAlias

from django.db.models import QuerySet

from laurels.importer.keys import IMPORTED, ids_by, import_key, spelling
from laurels.importer.likeness import Likeness, Shape, is_respelt, key_of, players_of
from laurels.importer.names import Matches
from laurels.importer.outcomes import Outcome
from leagues import text
from leagues.files.contents import Contents, FileGame
from leagues.files.packing import in_turn
from leagues.history import log
from leagues.models import Game, League
from leagues.names.matching import FEW
from leagues.results.entries import GameEntry, game_entries
from leagues.results.keeping import keep_unstated, staying

GameOutcome: TypeAlias = Outcome[FileGame]
Pair: TypeAlias = tuple[GameOutcome, int]


def in_order_of_entry(games: list[FileGame]) -> list[FileGame]:
    """By time, round, reference (9 before 10), then file order: bottom up, where the file's dates run backwards."""
    steps = sum((one > other) - (one < other) for one, other in pairwise(game.day for game in games))
    by_time, ordered = sorted(reversed(games) if steps > 0 else games, key=time_of), []
    for _time, own in groupby(by_time, time_of):  # In two steps, since whole keys for a million take much memory.
        if len(together := list(own)) > 1:
            together.sort(key={game: order_at_one_time(game) for game in in_turn(together)}.__getitem__)
        ordered += together
    return ordered


def time_of(game: FileGame) -> float:
    return game.played_at.timestamp()


def order_at_one_time(game: FileGame) -> tuple[int, int, tuple[object, ...]]:
    return game.entry.round, game.entry_order, natural_order(game.entry.reference)


def natural_order(reference: str) -> tuple[object, ...]:
    parts = re.split("([0-9]+)", reference.casefold())
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts))


def has_same_seats(one: GameEntry, other: GameEntry) -> bool:
    return len(one.seats) == len(other.seats) and all(
        a.player_id == b.player_id and a.place == b.place and a.score == b.score
        for a, b in zip(one.seats, other.seats, strict=True)
    )


class GameComparison:
    """Pairs the file's games with the league's. None is paired twice."""

    def __init__(self, league: League, contents: Contents, players: Matches, games: QuerySet[Game]) -> None:
        """`games` are those that the file may mean."""
        self.games = games
        self.league, self.zone, self.fields, self.players = league, league.zone, contents.fields, players
        self.outcomes = [Outcome(game) for game in in_order_of_entry(contents.games)]
        self.repeats = self.repeated(contents.repeated_keys)
        self.stored: dict[int, GameEntry] = {}
        self.claimed: set[int] = set()
        self.event_names: dict[int | None, str] = {None: ""}
        self.shapes: dict[GameOutcome | int, Shape] = {}
        self.same_days: list[int] = []  # As those rows that no key settles.
        self.has_games = games.exists()
        if self.outcomes and self.has_games:
            self.pair_all()

    def repeated(self, keys: set[str]) -> list[list[GameOutcome]]:
        """Rows with one reference and the same players, each with its key. They may be a game and its replay."""
        groups = defaultdict(list)
        for each in in_turn(self.outcomes) if keys else ():
            game = each.source.entry
            if game.reference and not game.uid and (key := game.import_key.partition("-")[0]) in keys:
                groups[key, players_of(game)].append(each)
        return [group for group in groups.values() if len(group) > 1]

    def unpaired(self) -> list[GameOutcome]:
        """A game with an id and no reference is known by its id alone."""
        waiting = (each for each in in_turn(self.outcomes) if not each.pk)
        return [each for each in waiting if each.source.entry.reference or not each.source.entry.uid]

    def pair_all(self) -> None:
        """The surest first. A reference alone is not sure: sheets share them, and rows get renumbered."""
        self.pair_each(self.holding("uid", self.outcomes))
        doubtful = []
        for outcome, pk in self.holding("import_key", self.outcomes):
            game = outcome.source.entry
            if pk not in self.claimed and (game.uid or not game.reference or has_same_seats(game, self.stored[pk])):
                self.pair(outcome, pk)
            else:
                game.import_key = self.second_key(game)
                doubtful.append((outcome, pk))
        if not (rest := self.unpaired()):
            return
        self.same_days = self.load(self.on_days({each.source.day for each in rest}))
        days = {self.day(self.stored[pk]) for pk in self.same_days}
        rest = [each for each in rest if each.source.day in days]  # No other is like any of these.
        self.pair_each(self.alike(rest, self.same_days, Shape.identical))
        for outcome, pk in self.holding("import_key", [outcome for outcome, _ in doubtful]):
            outcome.source.entry.import_key = ""
            self.pair_each([(outcome, pk)])
        self.pair_each(self.corrected(doubtful))
        self.pair_each(self.alike(rest, self.same_days, Shape.same_reference, self.is_correction))
        typed = [pk for pk in self.same_days if not self.is_imported(pk)]
        self.pair_each(self.alike(rest, typed, Shape.identical_but_for_time, lambda row, _: row.time is None))

    def second_key(self, game: GameEntry) -> str:
        """For a row whose own key may turn out to be another game's."""
        return import_key(self.league, game.import_key, sorted(self.spelt.get(pk, "") for pk in players_of(game)))

    @cached_property
    def spelt(self) -> dict[int, str]:
        return {match: spelling(self.players.names[pk].name) for pk, match in self.players.ids.items()}

    def corrected(self, keyed: list[Pair]) -> list[Pair]:
        """Those where the row corrects the game, or is the row that it came from before the site corrected it."""
        free = [(outcome, pk) for outcome, pk in keyed if not outcome.pk and pk not in self.claimed]
        others = {pk for outcome, pk in free if not self.is_correction(self.shape(outcome), self.shape(pk))}
        additions = log.steps_in(log.items_about("game", others).filter(before="")) if others else {}
        at_first = {step.pk: players_of(step.after) for step in additions.values()}
        return [(each, pk) for each, pk in free if pk not in others or at_first.get(pk) == self.shape(each).players]

    def is_correction(self, row: Shape, game: Shape) -> bool:
        """Of two that have one reference."""
        if row.has_most_players(game):
            return True
        return row.scores == game.scores and row.shares_a_player(game) and self.is_a_slip(row, game)

    def is_a_slip(self, row: Shape, game: Shape) -> bool:
        """Whether two that differ in one player are too alike for chance: in their scores, or in those two names."""
        if row.has_telling_scores:
            return True
        new, old = set(row.players) - set(game.players), set(game.players) - set(row.players)
        return any(is_respelt(self.names.get(one, ""), self.names.get(two, "")) for one in new for two in old)

    @cached_property
    def names(self) -> dict[int | None, str]:
        seated = (seat.player_id for pk in self.same_days for seat in self.stored[pk].seats)
        return {pk: text.plain(name) for pk, name in self.players.called([*self.spelt, *seated]).items()}

    def load(self, ids: Iterable[int]) -> list[int]:
        """Returns those that exist and are not yet paired."""
        wanted = set(ids)
        if missing := wanted - self.stored.keys():
            games = game_entries(self.games.filter(id__among=missing))
            self.stored |= games
            events = self.league.events.filter(id__among={game.event_id for game in games.values()} - {None})
            self.event_names |= {pk: text.name_key(name) for pk, name in events.values_list("id", "name")}
        return sorted((wanted & self.stored.keys()) - self.claimed)

    def is_imported(self, pk: int) -> bool:
        return self.stored[pk].import_key.startswith(IMPORTED)

    def pair(self, outcome: GameOutcome, pk: int) -> None:
        outcome.pk, outcome.before = pk, self.stored[pk]
        self.claimed.add(pk)

    def pair_each(self, pairs: Iterable[Pair]) -> None:
        for outcome, pk in pairs:
            if pk not in self.claimed:
                self.pair(outcome, pk)

    def holding(self, column: str, outcomes: list[GameOutcome]) -> list[Pair]:
        """Each unpaired row with the game that has its value in that unique column."""
        rows = (each for each in in_turn(outcomes) if not each.pk)
        waiting = {value: each for each in rows if (value := getattr(each.source.entry, column))}
        found = ids_by(self.games, column, waiting.keys())
        self.load(found.values())
        return [(waiting[value], pk) for value, pk in found.items()]

    def shape(self, of: GameOutcome | int) -> Shape:
        """Of a row, or of a stored game."""
        if of not in self.shapes:
            if isinstance(of, int):
                game, event = self.stored[of], self.event_names[self.stored[of].event_id]
            else:
                game, event = of.source.entry, key_of(of.source.event.name) if of.source.event else ""
            self.shapes[of] = Shape.of(game, self.day(game), event)
        return self.shapes[of]

    def alike(
        self,
        outcomes: Iterable[GameOutcome],
        ids: Iterable[int],
        keys: Likeness,
        fits: Callable[[Shape, Shape], bool] = lambda row, game: True,
    ) -> list[Pair]:
        """Among those not yet paired. Where several games are like a row, the nearest in time."""
        free: dict[object, list[int]] = defaultdict(list)
        for pk in (pk for pk in ids if pk not in self.claimed):
            for key in keys(self.shape(pk)):
                free[key].append(pk)
        pairs = []
        for outcome in in_turn(each for each in outcomes if not each.pk) if free else ():
            row = self.shape(outcome)
            if like := [pk for key in keys(row) for pk in free.get(key, [])[:FEW] if fits(row, self.shapes[pk])]:
                time = outcome.source.entry.played_at
                pk = min(like, key=lambda pk: abs(self.stored[pk].played_at - time))
                for key in keys(self.shapes[pk]):
                    free[key].remove(pk)
                pairs.append((outcome, pk))
        return pairs

    def day(self, game: GameEntry) -> dt.date:
        return game.played_at.astimezone(self.zone).date()

    def on_days(self, days: set[dt.date]) -> list[int]:
        span = self.league.start_of(min(days)), self.league.start_of(max(days) + dt.timedelta(days=1))
        games = self.games.filter(played_at__range=span).values_list("id", "played_at")
        return [pk for pk, time in games.iterator(10_000) if time.astimezone(self.zone).date() in days]

    def referred_to(self, references: set[str]) -> list[int]:
        if not (references := references - {""}):
            return []
        games = self.games.filter(reference__in=references) if len(references) <= FEW else self.games
        rows = games.values_list("id", "reference").iterator(10_000)
        return [pk for pk, reference in rows if reference in references]

    def keep_what_the_file_lacks(self, outcome: GameOutcome) -> None:
        game, entry, before = outcome.source, outcome.source.entry, outcome.before
        stated = self.fields | {"date", "place", "player", "guest", "bye"}
        # A result says that a game was co-operative, or that it was not, whichever column it came from.
        if entry.cooperative or (entry.sides > 1 and any(entry.places)):
            stated.add("cooperative")
        if "player_uid" not in stated:  # Only an export's blank means that there is none.
            stated -= {name for name in ("minutes", "location") if not getattr(entry, name)}
        keep_unstated(entry, before, stated | {"reference"} if "game" in stated else stated)
        entry.normalise_places()
        if self.day(before) == game.day:
            if not entry.has_time and not entry.uid:
                entry.played_at, entry.has_time = before.played_at.astimezone(self.zone), before.has_time
            if game.event and not game.event.uid and key_of(game.event.name) == self.event_names[before.event_id]:
                entry.event_id = before.event_id
        seats = staying(entry.seats, before.seats)
        if any(seat.place != earlier.place for seat, earlier in seats):
            stated |= {"team", "status"}  # They may no longer fit the places.
        for seat, earlier in seats:
            # A result such as 3-1, or a place such as DNF, needs no column of its own.
            given = {"score": seat.score is not None, "status": not seat.finished}
            keep_unstated(seat, earlier, stated.union(filter(given.get, given)))
