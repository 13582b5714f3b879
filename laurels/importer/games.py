"""Which of a file's games the league already has, as they are or differently."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import TypeAlias

from laurels.importer.confines import Confines
from laurels.importer.keys import IMPORTED, all_ids_by, ids_by, import_key, spelling
from laurels.importer.likeness import Likeness, Shape, is_respelt, key_of, players_of
from laurels.importer.names import Matches
from laurels.importer.outcomes import Outcome
from leagues import text
from leagues.files.contents import Contents, FileGame
from leagues.files.packing import StoredGames, in_turn
from leagues.history import log
from leagues.models import Event, Game, League
from leagues.names.matching import FEW
from leagues.progress import batches
from leagues.results.entries import GameEntry, game_entries
from leagues.results.keeping import keep_unstated, staying

GameOutcome: TypeAlias = Outcome[FileGame]
Pair: TypeAlias = tuple[GameOutcome, int]
GAMES_AT_A_TIME = 2_000


def in_order_of_entry(contents: Contents) -> list[FileGame]:
    """By time, round, reference (9 before 10), then file order: bottom up, where the file's dates run backwards."""
    games = contents.games
    steps = sum((one > other) - (one < other) for one, other in pairwise(game.day for game in games))
    by_time, ordered = sorted(reversed(games) if steps > 0 else games, key=time_of), []
    if not (contents.numbering or any(game.entry_order for game in games)):
        return by_time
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
    """Pairs the file's games with the league's. None is paired twice.

    Both may be very many, so they are sifted first: only those that are like one of the others are held and compared.
    """

    def __init__(self, league: League, contents: Contents, players: Matches, confines: Confines | None) -> None:
        self.games = confines.games if confines else league.games.all()  # Those that the file may mean.
        # Every id that is met is the league's. Told so, PostgreSQL may read all of a new league to find them.
        self.by_id = confines.games if confines else Game.objects.all()
        self.league, self.zone, self.fields, self.players = league, league.zone, contents.fields, players
        self.numbering, self.stored = contents.numbering, StoredGames(contents.is_large)
        self.outcomes = [Outcome(game, self.stored) for game in in_order_of_entry(contents)]
        self.repeats = self.repeated(contents.repeated_keys)
        self.claimed: set[int] = set()
        self.event_names: dict[int | None, str] = {None: ""}
        self.shapes: dict[GameOutcome | int, Shape] = {}
        # The rows that no key settles and the games of the same days, where one is at all like another.
        self.close_rows: list[GameOutcome] = []
        self.same_days: list[int] = []
        self.has_games = self.games.exists()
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
        waiting = [each for each in self.outcomes if not each.pk]
        if "uid" not in self.numbering:
            return waiting
        return [each for each in in_turn(waiting) if each.source.entry.reference or not each.source.entry.uid]

    def pair_all(self) -> None:
        """The surest first. A reference alone is not sure: sheets share them, and rows get renumbered."""
        if "uid" in self.numbering:
            self.pair_each(self.holding("uid", self.outcomes))
        doubtful, keyed = [], dict(self.holding("import_key", self.outcomes))
        for outcome in in_turn(keyed):
            pk = keyed[outcome]
            game = outcome.source.entry
            if pk not in self.claimed and (game.uid or not game.reference or has_same_seats(game, self.stored[pk])):
                self.pair(outcome, pk)
            else:
                game.import_key = self.second_key(game)
                doubtful.append((outcome, pk))
        if not (rest := self.unpaired()):
            return
        for rows, ids in self.by_days(rest):
            rows, ids = self.sift(rows, ids, Shape.anything_that_day)
            self.close_rows += rows
            self.same_days += ids
        self.same_days.sort()
        rest = self.close_rows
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
        seated = {seat.player_id for pk in self.stored.keys() - self.claimed for seat in self.stored[pk].seats}
        return {pk: text.plain(name) for pk, name in self.players.called([*self.spelt, *seated]).items()}

    def read(self, ids: Sequence[int]) -> Iterator[tuple[int, GameEntry]]:
        for some in batches(ids, GAMES_AT_A_TIME):
            games = game_entries(self.by_id.filter(id__among=some))
            if events := {game.event_id for game in games.values()} - self.event_names.keys():
                names = Event.objects.filter(id__among=events).values_list("id", "name")
                self.event_names |= {pk: text.name_key(name) for pk, name in names}
            yield from games.items()

    def load(self, ids: Iterable[int]) -> list[int]:
        """Returns those that exist and are not yet paired."""
        wanted = sorted(set(ids))
        for pk, game in self.read([pk for pk in wanted if pk not in self.stored]):
            self.stored.add(pk, game)
        return [pk for pk in wanted if pk in self.stored and pk not in self.claimed]

    def sift(self, rows: list[GameOutcome], ids: Iterable[int], keys: Likeness) -> tuple[list[GameOutcome], list[int]]:
        """The rows that are like any of these games, and those games, loaded. No other is kept in memory."""
        by_hash = defaultdict(list)  # In less room than the keys. Two that share one by chance are only kept in vain.
        for pk, game in self.read([pk for pk in ids if pk not in self.claimed]):
            for key in keys(self.shape_of_game(game)):
                by_hash[hash(key)].append(pk)
        close, met = [], set()
        for row in in_turn(rows) if by_hash else ():
            if shared := by_hash.keys() & map(hash, keys(self.shape_of_row(row))):
                close.append(row)
                met |= shared
        return close, self.load(pk for each in met for pk in by_hash[each])

    def is_imported(self, pk: int) -> bool:
        return self.stored[pk].import_key.startswith(IMPORTED)

    def pair(self, outcome: GameOutcome, pk: int) -> None:
        outcome.pk = pk
        self.claimed.add(pk)

    def pair_each(self, pairs: Iterable[Pair]) -> None:
        for outcome, pk in pairs:
            if pk not in self.claimed:
                self.pair(outcome, pk)

    def holding(self, column: str, outcomes: list[GameOutcome]) -> list[Pair]:
        """Each unpaired row with the game that has its value in that unique column."""
        rows = [each for each in outcomes if not each.pk]
        if len(rows) <= FEW:
            known = ids_by(self.games, column, {getattr(each.source.entry, column) for each in in_turn(rows)} - {""})
        else:
            known = dict(all_ids_by(self.games, column))
        found = {
            pk: each for each in in_turn(rows if known else ()) if (pk := known.get(getattr(each.source.entry, column)))
        }
        self.load(found)
        return [(each, pk) for pk, each in found.items()]

    def shape(self, of: GameOutcome | int) -> Shape:
        """Of a row, or of a stored game."""
        if of not in self.shapes:
            self.shapes[of] = self.shape_of_game(self.stored[of]) if isinstance(of, int) else self.shape_of_row(of)
        return self.shapes[of]

    def shape_of_game(self, game: GameEntry) -> Shape:
        return Shape.of(game, self.day(game), self.event_names[game.event_id])

    def shape_of_row(self, row: GameOutcome) -> Shape:
        game = row.source
        return Shape.of(game.entry, game.day, key_of(game.event.name) if game.event else "")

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

    def by_days(self, rows: list[GameOutcome]) -> Iterator[tuple[list[GameOutcome], list[int]]]:
        """The rows with the games of their days, a few whole days at a time, in order."""
        rows_by_day: dict[dt.date, list[GameOutcome]] = defaultdict(list)
        for each in rows:
            rows_by_day[each.source.day].append(each)
        ids_by_day: dict[dt.date, list[int]] = defaultdict(list)
        games = self.games.between(self.league, min(rows_by_day), max(rows_by_day))
        for pk, time in games.values_list("id", "played_at").iterator(10_000):
            if (day := time.astimezone(self.zone).date()) in rows_by_day:
                ids_by_day[day].append(pk)
        rows, ids = [], []
        for day in sorted(ids_by_day):
            rows += rows_by_day[day]
            ids += ids_by_day[day]
            if len(ids) >= GAMES_AT_A_TIME:
                yield rows, ids
                rows, ids = [], []
        yield rows, ids

    def referred_to(self, rows: list[GameOutcome]) -> list[int]:
        """The games that have any of these rows' references."""
        if "reference" not in self.numbering:
            return []
        references = {each.source.entry.reference for each in in_turn(rows)} - {""}
        games = self.games.filter(reference__in=references) if len(references) <= FEW else self.games
        stored = games.values_list("id", "reference").iterator(10_000)
        return [pk for pk, reference in stored if reference in references]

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
