"""The quick form for a game."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from django import forms
from django.http import QueryDict

from laurels.desk import typed_names
from laurels.desk.results.form import ResultForm, Stored
from laurels.desk.results.questions import TypedNames
from laurels.reports import submissions
from laurels.reports.submissions import unknown_names
from laurels.web import cooperative as together
from laurels.web import seats
from laurels.web.forms import DayInput, answered
from laurels.web.rows import Column, Row
from leagues import limits, text
from leagues.db import snapshot
from leagues.models import Board, Bye, Event, Game, League, PlacesFrom
from leagues.models.league import IN_RANGE
from leagues.results.entries import GameEntry, game_entries, spell_teams_alike
from leagues.results.repeats import same_games
from leagues.services import games
from leagues.services.editing import Edit
from leagues.words import gettext
from leagues.words import gettext_lazy as _

WAY_OF = {PlacesFrom.SCORES.value: seats.BY_SCORES, PlacesFrom.WINNERS_THEN_SCORES.value: seats.AFTER_WINNERS}


class GameForm(ResultForm[GameEntry]):
    kind, model = "game", Game
    entries = staticmethod(game_entries)
    columns: Sequence[Column] = seats.COLUMNS
    most_rows, rows_at_a_time = limits.SEATS, seats.ROWS_AT_A_TIME
    rare: Sequence[str] = (
        "time",
        "round",
        "event",
        "bye",
        "reference",
        "turns",
        "difficulty",
        "minutes",
        "location",
        "note",
        "is_private",
    )
    kept = ("board", "date", "event", "round", "by_score")

    board = forms.CharField(label=_("Board"), required=False)
    date = forms.DateField(label=_("Date"), widget=DayInput, validators=IN_RANGE)
    time = forms.TimeField(label=_("Time"), required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    round = forms.IntegerField(label=_("Round"), required=False, min_value=0, max_value=limits.ROUNDS)
    reference = forms.CharField(label=_("Reference"), required=False, max_length=limits.NAME_LENGTH)
    turns = forms.IntegerField(label=_("Turns in the game"), required=False, min_value=1, max_value=limits.TURNS)
    difficulty = forms.IntegerField(label=_("Difficulty (%)"), required=False, min_value=1, max_value=limits.DIFFICULTY)
    is_private = forms.BooleanField(
        label=_("Private"), required=False, help_text=_("Only organisers see it, and it never counts.")
    )
    bye = forms.ChoiceField(
        label=_("Played or not"), choices=Bye.choices, required=False, help_text=_("Name only whoever is given a bye.")
    )
    by_score = seats.way_field()
    cooperative = together.result_field()
    minutes = together.minutes_field()
    location = together.location_field()

    def __init__(self, league: League, data: QueryDict | None, stored: Stored[GameEntry] | None) -> None:
        if not (league.events.exists() or (stored and stored.entry.bye)):  # Only an event's standings read these.
            self.columns = tuple(each for each in self.columns if each.name != "second_score")
            self.rare = tuple(name for name in self.rare if name != "bye")
        super().__init__(league, data, stored)
        self.fields["location"].help_text = together.who_sees_locations(league)
        self.posted["board"] = answered(self.posted, "board")
        self.fields["board"].widget = typed_names.name_input(league, Board)
        self.fields["event"] = typed_names.NameField(league, Event, label=_("Event"), required=False)
        if seats.AFTER_WINNERS in (self.initial.get("by_score"), self.posted.get("by_score")):
            self.fields["by_score"] = seats.way_field((seats.AFTER_WINNERS, _("Place 1, then by the scores")))
        if stored and stored.entry.played_at.second:
            self.fields["time"].widget = forms.TimeInput({"type": "time", "step": 1}, "%H:%M:%S")

    @classmethod
    def load(cls, league: League, pk: int) -> Stored[GameEntry] | None:
        with snapshot():
            stored = super().load(league, pk)
            if stored and stored.entry.is_draft and (report := submissions.waiting_report(league, pk)):
                stored.unknown = unknown_names([report], {pk: stored.entry})[pk]
        return stored

    def rows_from(self, stored: Stored[GameEntry]) -> list[Row]:
        """A submitted name that is not yet known stands in its box, as if the organiser had typed it."""
        found = super().rows_from(stored)
        if stored.unknown:
            for row, player, faction in zip(found, stored.unknown.players, stored.unknown.factions, strict=True):
                row |= {"guest": "" if player else row["guest"], "faction": faction or row["faction"]}
        return found

    def initial_from(self, stored: Stored[GameEntry]) -> dict[str, object]:
        entry = stored.entry
        local = entry.played_at.astimezone(self.league.zone)
        board = typed_names.labels(self.league, Board, [entry.board_id])[entry.board_id]
        return super().initial_from(stored) | {
            "board": board or (stored.unknown.board if stored.unknown else ""),
            "event": typed_names.labels(self.league, Event, [entry.event_id])[entry.event_id],
            "date": local.date(),
            "time": local.time() if entry.has_time else None,
            "round": entry.round or None,
            "by_score": way_of(entry),
        }

    @cached_property
    def plays_together(self) -> bool:
        return bool(self["cooperative"].value()) or together.plays_together(self.league)

    def rare_fields(self) -> list[forms.BoundField]:
        return [self["cooperative"]] * (not self.plays_together) + super().rare_fields()

    def way(self) -> str:
        """The choice is shown only with the scores."""
        return str(self.posted.get("by_score", seats.AS_TYPED)) if "score" in self.switched_on else seats.AS_TYPED

    def hidden_columns(self) -> set[str]:
        has_no_places = self.way() == seats.BY_SCORES or self.posted.get("cooperative")
        return super().hidden_columns() | ({"place"} if has_no_places else set())

    def other_names(self) -> list[TypedNames]:
        self.boards = TypedNames(self.league, Board, {"board": self.cleaned_data.get("board", "")})
        return [self.boards]

    def check_result(self) -> None:
        typed = self.cleaned_data
        played_at = dt.datetime.combine(typed["date"], typed["time"] or dt.time.min, self.league.zone)
        before = self.stored.entry if self.stored else GameEntry(played_at, [])
        self.game = replace(
            before,
            # On the night that the clocks go back, a date and a time alone do not say which hour it was.
            played_at=played_at if self.typed_over("date", "time") else before.played_at,
            has_time=typed["time"] is not None,
            round=typed["round"] or 0,
            event_id=typed["event"].pk if typed["event"] else None,
            seats=[seats.seat_from(values) for values in self.values.values()],
            **self.typed_over("reference", "turns", "difficulty", "note", "is_private", "is_draft"),
            **self.typed_over("cooperative", "minutes", "location"),
        )
        self.check_date(self.game)
        if self.settle_bye():
            return
        if self.is_placed_as_stored():
            self.game.set_places(self.stored_places(before))
        elif not self.remarks:  # First it must be clear who played, and on which board.
            board = next((ids[0] for ids in self.boards.meant.values() if ids), None)
            self.settle_places(self.league.boards.filter(pk=board).first() if board else None, before)

    def settle_places(self, board: Board | None, before: GameEntry) -> None:
        """That a game on a co-operative board was contested is not asked again."""
        is_settled = board and board.pk == before.board_id and not (self.stored and self.stored.unknown)
        if together.ask_if_together(self.game, None if is_settled else board, self.remarks):
            self.game.normalise_places()
        else:
            seats.Places(self.game, self.values, bool(board and board.lowest_wins), self.remarks).settle(self.way())

    def settle_bye(self) -> bool:
        """Returns whether it is one. At an event, an opponent called BYE makes it so."""
        game, is_named = self.game, any(text.name_key(row["player"]) == "bye" for row in self.shown_rows)
        game.bye = self.cleaned_data["bye"] or (Bye.BYE.value if is_named and game.event_id and game.sides == 1 else "")
        if game.bye and not game.event_id:
            self.remarks.faults["event"].append(gettext("A bye or a walkover needs its event."))
        spell_teams_alike(game.seats)
        return bool(game.bye)

    def is_placed_as_stored(self) -> bool:
        """If nothing that decides the places was changed, they stay, and what was settled is not asked again."""
        if not self.stored or self.stored.unknown or {"board", "cooperative"}.intersection(self.changed_data):
            return False
        names = ["score", "team", "status"] + ["place"] * (self.way() != seats.BY_SCORES)
        shown = [[self.shown_rows[index][name] for name in names] for index in sorted(self.values)]
        stored = [[row[name] for name in names] for row in self.stored_rows]
        return self.way() == self.initial["by_score"] and shown == stored

    def stored_places(self, before: GameEntry) -> list[float | None]:
        entered = dict(zip(sorted(self.values), self.order, strict=True))
        return [before.seats[entered[index]].place for index in self.values]

    def entry(self, edit: Edit) -> GameEntry:
        ids = self.ids(edit)
        for seat, index in zip(self.game.seats, self.values, strict=True):
            seat.player_id, seat.faction_id = ids.get(f"player-{index}"), ids.get(f"faction-{index}")
        return replace(self.game, board_id=ids.get("board"))

    def twins(self, entry: GameEntry) -> list[int]:
        if not self.stored:
            return same_games(self.league, entry)
        if self.stored.unknown:
            return [] if entry.is_draft else submissions.published_twins(self.league, entry, self.stored.pk)
        twins = same_games(self.league, entry, but=self.stored.pk)
        settled = same_games(self.league, self.stored.entry) if twins else []
        return [pk for pk in twins if pk not in settled]

    def add(self, edit: Edit, entry: GameEntry) -> int:
        games.time_if_today(edit.league, entry)
        return games.add_games(edit, [entry])[0]

    def change(self, edit: Edit, pk: int, entry: GameEntry) -> None:
        submissions.save_game(edit, pk, entry)


def way_of(game: GameEntry) -> str:
    """“By the scores” is shown only where it is true: a file may have counted the other way from the board."""
    if game.places_from in WAY_OF and seats.scored(game, seats.lowest_wins_on(game.board_id)).places == game.places:
        return WAY_OF[game.places_from]
    return seats.AS_TYPED
