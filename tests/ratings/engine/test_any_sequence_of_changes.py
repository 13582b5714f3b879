"""After any change, the stored tables and history are those of a rebuild, and a rebuild follows the rules."""

import datetime as dt
from contextlib import contextmanager, suppress
from dataclasses import replace
from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from leagues.errors import Refused, SeasonClosed
from leagues.models import Board, Faction, Player, Status
from leagues.names import matching
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry, event_entries, game_entries
from leagues.seasons.plans import save_season
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_board, change_settings
from ratings.engine.check import differences
from ratings.engine.layout import layout_with
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.seasons.rollover import reopen, roll_over
from ratings.systems import SYSTEMS
from ratings.tables import Choice
from tests.factories import make_league
from tests.ratings import by_the_rules

DAYS = st.dates(dt.date(2025, 10, 29), dt.date(2025, 11, 3))
PERCENT = st.sampled_from([50, 33, 100, 0])
SCORES = st.sampled_from([None, 0, 1, 2, 2.5, -3])
RULES = {
    "uses_league_table": st.booleans(),
    "minimum_games": st.integers(0, 3),
    "classic_start": st.sampled_from([1500, 1200]),
    "classic_k": st.sampled_from(["80:1,40:3,12.5", "32"]),
    "classic_counts": st.sampled_from(["places", "winner"]),
    "table_points": st.sampled_from(["3,1,0", "2,1.5,1"]),
    "place_points": st.sampled_from(["", "5,3,0.5"]),
}
# From a standing by the rules: its games in that table, and what ranks it.
MERITS = {
    "h-rating": lambda each: (each.scored_games, each.last and each.h),
    "elo": lambda each: (each.rated_games, round(each.elo, 6)),
    "classic-elo": lambda each: (each.games, round(each.classic, 6)),
}
ANY = st.integers(0, 1000)


@st.composite
def drawn_games(draw):
    """Players and boards are numbers here; the machine turns them into ids."""
    players = draw(st.lists(st.integers(0, 7), min_size=1, max_size=6, unique=True))
    turns, in_teams = draw(st.none() | st.integers(1, 120)), draw(st.integers(0, 5)) == 5
    teams = draw(st.integers(2, 3))
    seats = [
        SeatEntry(
            player,
            place=number % teams % 2 + 1 if in_teams else draw(st.sampled_from([1, 2, 3, 4, 1.5, None])),
            team="ABC"[number % teams] if in_teams else "",
            score=draw(SCORES),
            status=draw(st.sampled_from(["finished"] * 12 + Status.values)),
            turns_submitted=draw(st.none() | st.integers(0, turns or 50)),
        )
        for number, player in enumerate(players)
    ]
    return GameEntry(
        dt.datetime.combine(draw(DAYS), dt.time(draw(st.sampled_from([0, 12, 23]))), dt.UTC),
        seats,
        has_time=draw(st.booleans()),
        round=draw(st.integers(0, 2)),
        board_id=draw(st.integers(0, 2)),
        is_draft=draw(st.integers(0, 9)) == 9,
        is_private=draw(st.integers(0, 9)) == 9,
        turns=turns,
        difficulty=draw(st.none() | st.integers(50, 300)),
    )


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.league = make_league(minimum_players=2, best_overall=2, uses_classic_elo=True)
        self.records, self.locked = {}, {}  # By closed season: its tables by the rules, and its games.
        self.kept, self.league_tables = {}, {}  # And the settings that it keeps, and its league table.
        with self.editing() as edit:
            people = matching.add_all(edit, [Player(name=f"P{number}") for number in range(6)])
            self.players = [player.pk for player in people] + [None, None]
            self.boards = [None, *(board.pk for board in matching.add_all(edit, [Board(name="A"), Board(name="B")]))]
            self.faction = matching.add_all(edit, [Faction(name="Elves")])[0].pk

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    @contextmanager
    def editing(self):
        """A closed season may refuse. An invariant sees that it does whenever it must."""
        try:
            with editing(self.league, COMMAND_LINE) as edit:
                yield edit
        except SeasonClosed:
            assert self.league.seasons.exclude(closed_at=None).exists()
        self.league.refresh_from_db()

    def real(self, game):
        seats = [replace(seat, player_id=self.players[seat.player_id]) for seat in game.seats]
        return replace(game, seats=seats, board_id=self.boards[game.board_id])

    def stored_games(self):
        return game_entries(self.league.games.order_by("id"))

    def one_of(self, entries, which):
        return list(entries.items())[which % len(entries)]

    has_games = precondition(lambda self: self.league.games.exists())
    has_events = precondition(lambda self: self.league.events.exists())

    @initialize(
        ladders=st.sampled_from([True, True, False]),
        carry_over=PERCENT,
        played=st.lists(drawn_games(), max_size=8),
        rules=st.fixed_dictionaries(RULES),
    )
    def begin(self, ladders, carry_over, played, rules):
        with self.editing() as edit:
            change_settings(edit, season_ladders=ladders, carry_over=carry_over, **rules)
        with self.editing() as edit:  # Apart from the settings, or it would count as theirs and go with its last game.
            save_season(edit, None, name="Short", first_day=dt.date(2025, 10, 31), last_day=dt.date(2025, 11, 1))
        self.add(played)

    @rule(played=st.lists(drawn_games(), min_size=1, max_size=6))
    def add(self, played):
        for game in played:
            with self.editing() as edit:
                games.add_game(edit, self.real(game))

    @has_games
    @rule(which=ANY, game=drawn_games())
    def correct(self, which, game):
        with self.editing() as edit:
            games.change_game(edit, self.one_of(self.stored_games(), which)[0], self.real(game))

    @has_games
    @rule(which=ANY, days=st.integers(-3, 3), is_draft=st.booleans())
    def move_or_unpublish(self, which, days, is_draft):
        pk, game = self.one_of(self.stored_games(), which)
        with self.editing() as edit:
            games.change_game(edit, pk, replace(game, played_at=game.played_at + dt.timedelta(days), is_draft=is_draft))

    @has_games
    @rule(which=ANY)
    def delete(self, which):
        with self.editing() as edit:
            games.delete_games(edit, [self.one_of(self.stored_games(), which)[0]])

    @rule(
        setting=st.one_of(
            st.tuples(st.just("elo_k"), st.sampled_from([Decimal("0.06"), Decimal("0.25")])),
            st.tuples(st.just("points_per_turn"), st.sampled_from([Decimal(0), Decimal("2.5")])),
            st.tuples(st.sampled_from(["old_games_date", "amnesty_date"]), st.none() | DAYS),
            st.tuples(st.just("carry_over"), PERCENT),
            st.tuples(st.just("season_ladders"), st.booleans()),
            st.tuples(st.just("time_zone"), st.sampled_from(["UTC", "Pacific/Auckland", "America/Los_Angeles"])),
        )
    )
    def change_a_setting(self, setting):
        with self.editing() as edit:
            change_settings(edit, **dict([setting]))

    @rule(setting=st.one_of(st.tuples(st.just(name), values) for name, values in RULES.items()))
    def change_a_rule(self, setting):
        self.change_a_setting(setting)

    @has_games
    @rule(which=ANY, score=SCORES)
    def correct_a_score(self, which, score):
        pk, game = self.one_of(self.stored_games(), which)
        game.seats[0].score = score
        with self.editing() as edit:
            games.change_game(edit, pk, game)

    @rule(lowest_wins=st.booleans(), difficulty=st.integers(50, 200))
    def change_a_board(self, lowest_wins, difficulty):
        board = Board.objects.get(pk=self.boards[1])
        board.lowest_wins, board.difficulty = lowest_wins, difficulty
        with self.editing() as edit:
            change_board(edit, board)

    @rule(day=DAYS, order=st.lists(st.integers(0, 5), max_size=6, unique=True))
    def hold_an_event(self, day, order):
        placings = [PlacingEntry(self.players[who], place, self.faction) for place, who in enumerate(order, 1)]
        with self.editing() as edit:
            events.add_event(edit, EventEntry("Open", day, placings))

    @has_events
    @rule(which=ANY, day=st.none() | DAYS)
    def move_or_delete_an_event(self, which, day):
        pk, event = self.one_of(event_entries(self.league.events.order_by("id")), which)
        with self.editing() as edit:
            if day:
                events.change_event(edit, pk, replace(event, date=day))
            else:
                events.delete_events(edit, [pk])

    def a_season(self, which):
        return self.one_of(self.league.seasons.in_bulk(), which)[1]

    @rule(which=ANY, edge=st.sampled_from(["first_day", "last_day"]), day=DAYS)
    def redate_a_season(self, which, edge, day):
        with suppress(Refused), self.editing() as edit:
            save_season(edit, self.a_season(which).pk, **{edge: day})

    @rule(which=ANY, last_day=st.none() | DAYS, just_played=st.lists(drawn_games(), max_size=1))
    def close_a_season(self, which, last_day, just_played):
        self.add(just_played)  # Which the tables have yet to catch up with.
        season = self.a_season(which)
        with suppress(Refused):
            if roll_over(self.league, COMMAND_LINE, season.pk, last_day) and self.league.has_game_seasons:
                self.put_on_record(self.league.seasons.get(pk=season.pk), self.stored_games().values())

    def put_on_record(self, season, played):
        if self.league.season_ladders:
            self.records[season] = self.seasons_by_the_rules(played)[season]
        names = ["carry_over", "minimum_games"]
        if self.league.uses_league_table:
            self.league_tables[season] = self.league_table_by_the_rules(season, played)
            names += ["table_points", "place_points"]
        self.kept[season] = {name: getattr(self.league, name) for name in names}

    @precondition(lambda self: self.league.seasons.exclude(closed_at=None).exists())
    @rule(which=ANY)
    def reopen_a_season(self, which):
        season = self.one_of(self.league.seasons.exclude(closed_at=None).in_bulk(), which)[1]
        reopen(self.league, COMMAND_LINE, season.pk, "A mistake")
        for closed in (self.records, self.kept, self.league_tables):
            closed.pop(season, None)

    def seasons_by_the_rules(self, played):
        return by_the_rules.seasons_by_the_rules(
            self.league, played, self.league.seasons.all(), self.records, self.kept
        )

    def league_table_by_the_rules(self, season, played):
        league = by_the_rules.changed(self.league, self.kept.get(season, {}))
        lowest_wins = set(league.boards.filter(lowest_wins=True).values_list("id", flat=True))
        return by_the_rules.league_table(league, by_the_rules.games_in(league, played, season), lowest_wins)

    @invariant()
    def every_game_has_a_season_and_a_closed_one_keeps_its_games(self):
        league, locked = self.league, {}
        seasons = list(league.seasons.all())
        for pk, game in self.stored_games().items() if league.has_game_seasons else ():
            (season,) = [each for each in seasons if each.holds(league.day_of(game.played_at))]
            if not game.is_draft:
                locked.setdefault(season, {})[pk] = replace(game, played_at=None)
        closed = [season for season in seasons if season.is_closed and league.has_game_seasons]
        assert all(locked.get(season) == self.locked[season] for season in closed if season in self.locked)
        self.locked = {season: locked.get(season) for season in closed}

    @invariant()
    def the_tables_are_those_of_a_rebuild(self):
        catch_up(self.league)
        assert list(differences(self.league)) == []
        self.compare_with_the_rules(None)

    @rule(day=DAYS)
    def look_back(self, day):
        self.compare_with_the_rules(day)

    def compare_with_the_rules(self, day):
        league = self.league
        played = [game for game in self.stored_games().values() if not day or league.day_of(game.played_at) <= day]
        scopes = by_the_rules.standings_by_the_rules(
            league, played, dict(league.boards.values_list("id", "difficulty"))
        )
        ratings = Ratings(league, day)

        def table(name, choice, *columns):
            lines = SYSTEMS[name].rank(ratings, choice or Choice()).lines()
            return {
                line["player"]: tuple({**line.figures, "rank": line.rank}[column] for column in columns)
                for line in lines
            }

        expected = {Choice(board and Board(pk=board)): scopes[board] for board in self.boards[:2]}
        for season, whole in self.seasons_by_the_rules(played).items() if league.season_ladders else ():
            so_far = by_the_rules.standings_in(
                whole.league, by_the_rules.games_in(league, played, season), whole.openings
            )
            expected[Choice(season=season)] = so_far if day and day < season.last_day else whole.standings
        for choice, scope in expected.items():
            settings = by_the_rules.changed(league, self.kept.get(choice.season, {}))
            minimum = 0 if choice.board else settings.minimum_games
            assert table("score", choice, "rank", "value", "h_rating") == {
                player: (rank, scope[player].score, 100 * scope[player].h)
                for player, rank in by_the_rules.score_ranks(scope, minimum).items()
            }
            assert table("elo", choice, "value") == {
                player: (100 * by_the_rules.rounded(each.elo, 2),) for player, each in scope.items() if each.rated
            }
            assert table("classic-elo", choice, "value") == {
                player: (pytest.approx(100 * each.classic, abs=0.5001),) for player, each in scope.items() if each.games
            }
            for name, merit in MERITS.items():
                ranks = by_the_rules.ranked_with(minimum, {player: merit(each) for player, each in scope.items()})
                assert table(name, choice, "rank") == {player: (rank,) for player, rank in ranks.items()}
        for season in league.seasons.all() if league.uses_league_table else ():
            lines = SYSTEMS["league-table"].rank(ratings, Choice(season=season)).lines()
            figures = SYSTEMS["league-table"].columns
            found = {line.player: (line.rank, *(each.value(line) for each in figures)) for line in lines}
            is_on_record = season in self.league_tables and not (day and day < season.last_day)
            assert found == (
                self.league_tables[season] if is_on_record else self.league_table_by_the_rules(season, played)
            )
        assert table("pgp", None, "value", "level", "played_turns") == {
            player: (each.pgp, each.level, each.turns) for player, each in scopes[None].items()
        }
        held = by_the_rules.championship(scopes)
        assert table("championship", None, "value") == {player: (points,) for player, points in held.items()}


@pytest.fixture
def small_pages(monkeypatch):
    """So that a few games cross every boundary that a million would."""
    monkeypatch.setattr("ratings.engine.layout.SEATS_IN_A_LOG_PAGE", 7)
    monkeypatch.setattr("ratings.engine.layout.GAMES_IN_A_CAREER_PAGE", 3)
    monkeypatch.setattr("ratings.engine.seasons.PLAYERS_IN_A_RECORD_PAGE", 3)
    monkeypatch.setattr("ratings.seasons.ladders.PLAYERS_IN_A_RECORD_PAGE", 3)
    monkeypatch.setattr("ratings.engine.scopes.PLAYERS_IN_A_BLOCK", 2)
    monkeypatch.setattr("ratings.engine.seats.SEATS_IN_A_SHARE", 5)
    monkeypatch.setattr("ratings.engine.seats.BATCH", 4)
    monkeypatch.setattr("ratings.engine.layout.PAGES_TO_A_CHECKPOINT", 1)
    monkeypatch.setattr("ratings.engine.reading.MOST_RECENT_PAGES", 2)
    layout_with.cache_clear()
    yield
    layout_with.cache_clear()


def test_after_any_change_the_stored_tables_equal_a_rebuild_and_the_rules(db, small_pages):
    chosen = settings(max_examples=25, stateful_step_count=20, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(Changes, settings=chosen)
