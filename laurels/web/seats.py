"""From a game's rows to its seats and their places, on the desk's form and the public one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django import forms
from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from laurels.web.forms import Option, Remarks, Values
from laurels.web.rows import FACTION, PLACE, PLAYER, SECOND_SCORE, TEAM, Column
from leagues import text
from leagues.models import Board, PlacesFrom, Status
from leagues.results.entries import GameEntry, SeatEntry, spell_teams_alike

STATUSES = [("" if value == Status.FINISHED else value, label) for value, label in Status.choices]
COLUMNS = (
    PLACE,
    PLAYER,
    Column("score", forms.FloatField(label=_("Score"), required=False), _("Scores")),
    FACTION,
    TEAM,
    Column("status", forms.ChoiceField(label=_("Status"), choices=STATUSES, required=False), _("Statuses")),
    Column("turns_submitted", forms.IntegerField(label=_("Turns submitted"), required=False), _("Turns")),
    SECOND_SCORE,
    Column("guest", forms.BooleanField(label=_("Guest"), required=False), _("Guests")),
)
ROWS_AT_A_TIME = 4
AS_TYPED, BY_SCORES, AFTER_WINNERS = "", "on", "winners"
WAYS: list[tuple[str, str | Promise]] = [(AS_TYPED, _("As typed")), (BY_SCORES, _("By the scores"))]


def way_field(*others: tuple[str, str | Promise]) -> forms.ChoiceField:
    return forms.ChoiceField(label=_("Places"), choices=[*WAYS, *others], required=False, widget=forms.RadioSelect)


def seat_from(values: Values) -> SeatEntry:
    """Its player and faction are filled in once their names have been looked up."""
    return SeatEntry(
        None,
        **{name: values.get(name) for name in ("place", "score", "second_score", "turns_submitted")},
        team=values["team"],
        status=values.get("status") or Status.FINISHED.value,
        guest_name=values["player"] if values["guest"] else "",
    )


def lowest_wins_on(board_id: int | None) -> bool:
    return board_id is not None and Board.objects.filter(pk=board_id, lowest_wins=True).exists()


def scored(game: GameEntry, lowest_wins: bool) -> GameEntry:
    """A copy, with its places worked out."""
    copy = game.copy()
    copy.place_by_scores(lowest_wins)
    return copy


@dataclass
class Places:
    """Settles a game's places in the way that was chosen, and asks wherever they look like a slip."""

    game: GameEntry
    rows: Mapping[int, Values]  # One for each seat, in their order.
    lowest_wins: bool
    remarks: Remarks

    def __post_init__(self) -> None:
        spell_teams_alike(self.game.seats)
        self.typed = [values["player"] or gettext("Guest") for values in self.rows.values()]

    def settle(self, way: str) -> None:
        if way == AS_TYPED:
            self.take_as_typed()
        elif all(seat.score is None for seat in self.game.seats):
            self.remarks.faults["by_score"].append(gettext("There are no scores to work from."))
        else:
            winners = [way == AFTER_WINNERS and place is not None and place <= 1 for place in self.game.places]
            self.game.place_by_scores(self.lowest_wins, winners)
            self.ask_about_missing_scores()
            self.ask_about_unfinished_winners()

    def take_as_typed(self) -> None:
        self.game.places_from = PlacesFrom.GIVEN.value
        if all(values["place"] == index + 1 for index, values in self.rows.items()):  # As the form numbered them.
            self.game.share_team_places()
        self.game.normalise_places()
        self.ask_about_unfinished_winners()
        self.ask_about_scores()

    def ask_about_missing_scores(self) -> None:
        seats = self.game.seats
        teams = {seat.team for seat in seats if seat.team and seat.score is not None}
        lacking = [
            row
            for row, seat in enumerate(seats)
            if seat.score is None and seat.finished and seat.team not in teams and seat.place != 1
        ]
        if lacking:
            message = gettext("There is no score for %(names)s. Type it, or choose:") % {"names": self.names(lacking)}
            self.ask("unscored", message, Option("last", gettext("Place them below everyone who has a score")))

    def ask_about_unfinished_winners(self) -> None:
        if not (rows := self.game.unfinished_winners()):
            return
        other = self.game.copy()
        other.put_finishers_first()
        message = gettext("Placed first, but did not finish: %(names)s. Which is right?") % {"names": self.names(rows)}
        self.choose("unfinished", message, Option("finishers", gettext("Those who finished come first")), other)

    def ask_about_scores(self) -> None:
        if self.game.contradicts_scores(self.lowest_wins):
            best = gettext("the lowest score wins") if self.lowest_wins else gettext("the highest score wins")
            message = gettext("The places do not follow the scores, if %(best)s. Which is right?") % {"best": best}
            other = scored(self.game, self.lowest_wins)
            self.choose("scores", message, Option("scores", gettext("The scores")), other)

    def choose(self, box: str, message: str, option: Option, other: GameEntry) -> None:
        """Between the places as they are and the other game's, each shown with its order."""
        typed = Option("typed", gettext("The places as typed"), self.order(self.game))
        if self.ask(box, message, option._replace(hint=self.order(other)), typed) == option.value:
            self.game.set_places(other.places)
            self.game.places_from = other.places_from

    def ask(self, box: str, message: str, *options: Option) -> str:
        facts = [(seat.place, seat.score, seat.status, seat.team) for seat in self.game.seats]
        return self.remarks.ask(box, (facts, self.typed, self.lowest_wins), message, options)

    def names(self, rows: Sequence[int]) -> str:
        return text.first_few([self.typed[row] for row in rows], 6)

    def order(self, game: GameEntry) -> str:
        """“1. Bob, 2. Ann”."""
        placed = sorted((place, row) for row, place in enumerate(game.places) if place)
        return text.first_few([f"{place}. {self.typed[row]}" for place, row in placed], 6)
