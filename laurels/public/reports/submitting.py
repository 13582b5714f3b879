"""Submit a game. The rows are read as on the organisers' form, but the visitor hears nothing about any name."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from laurels.public.rendering import form_page, show
from laurels.public.reports.mistakes import SenderForm, remark_field
from laurels.reports import submissions
from laurels.reports.submissions import UnknownNames
from laurels.web import cooperative as together
from laurels.web import rows, seats
from laurels.web.forms import SAME, DayInput, Remarks, ask_if_repeated, mark_saved, token_field
from laurels.web.links import here, url
from leagues import limits, text
from leagues.errors import Fault
from leagues.models import Board, League, PlacesFrom, Player
from leagues.models.league import IN_RANGE, new_token
from leagues.results.checks import DateCheck, game_faults, text_faults
from leagues.results.entries import GameEntry
from leagues.words import gettext
from leagues.words import gettext_lazy as _

RARE = ("faction", "team", "guest")
COLUMNS = [column for column in seats.COLUMNS if column.name in ("place", "player", "score", *RARE)]


class SubmissionForm(SenderForm):
    token = token_field()
    board = forms.CharField(label=_("Board"), required=False, max_length=limits.NAME_LENGTH)
    date = forms.DateField(label=_("Date"), widget=DayInput, validators=IN_RANGE)
    by_score = seats.way_field()
    cooperative = together.result_field()
    minutes = together.minutes_field()
    location = together.location_field()
    show = forms.BooleanField(label=_("Factions, teams and guests"), required=False)
    message = remark_field()

    def __init__(self, league: League, data: QueryDict | None) -> None:
        self.league, self.remarks = league, Remarks(data or {})
        self.rows = rows.posted_rows(data, COLUMNS)[: limits.SEATS + 1] if data else []
        if data is None or "more" in data or "tapped" in data:
            more = 0 if data and "tapped" in data else min(seats.ROWS_AT_A_TIME, limits.SEATS - len(self.rows))
            self.rows += rows.numbered([{}] * more, len(self.rows) + 1)
            super().__init__(initial={"date": league.today(), **(data.dict() if data else {})})
        else:
            super().__init__(data)
        self.fields["location"].help_text = together.who_sees_locations(league)
        suggestions = url("suggest", league.slug, kind="board")
        self.fields["board"].widget.attrs |= {"data-suggest": suggestions, "autocomplete": "off"}

    @cached_property
    def plays_together(self) -> bool:
        return bool(self["cooperative"].value()) or together.plays_together(self.league)

    def clean_date(self) -> dt.date:
        date: dt.date = self.cleaned_data["date"]
        if faults := DateCheck(self.league).day_faults(date):
            raise forms.ValidationError([fault.message for fault in faults])
        return date

    def clean_board(self) -> str:
        return text.tidy(self.cleaned_data["board"])

    def clean(self) -> None:
        hidden = [] if self.cleaned_data["show"] else [*RARE]
        hidden += ["place"] if self.cleaned_data.get("by_score") or self.cleaned_data.get("cooperative") else []
        self.values = rows.read_rows(rows.without(self.rows, hidden), COLUMNS, self.remarks)
        for step in (self.place_seats, self.check_game, self.look_up_names, self.ask_about_twins):
            if not self.errors and not self.remarks:
                step()
        if self.errors or self.remarks:
            raise forms.ValidationError(gettext("Nothing is sent yet. See what is marked below."))

    def place_seats(self) -> None:
        """A board that is not public counts as a new one, whose direction nobody has given."""
        typed = self.cleaned_data
        sent = repr((typed, self.values)) if typed["token"] else new_token()
        uid = sha256(sent.encode()).hexdigest()[:32]  # The same for one form sent twice.
        taken = [seats.seat_from(values) for values in self.values.values()]
        self.game = GameEntry(self.league.start_of(typed["date"]), taken, uid=uid, cooperative=typed["cooperative"])
        self.game.minutes, self.game.location = typed["minutes"], text.tidy(typed["location"])
        ids = submissions.known(self.league, Board, [typed["board"]]).values()
        board = Board.objects.public().filter(pk__in=ids).first()
        if together.ask_if_together(self.game, board, self.remarks):
            self.game.normalise_places()
            return
        seats.Places(self.game, self.values, bool(board and board.lowest_wins), self.remarks).settle(typed["by_score"])
        if typed["by_score"] == seats.AS_TYPED and not board:  # An answer chose an order, and that must stand.
            self.game.places_from = PlacesFrom.GIVEN.value

    def check_game(self) -> None:
        indexes = list(self.values)
        for fault in self.faults(self.game):
            if fault.row is None:
                self.add_error(None, fault.message)
            else:
                self.remarks.faults[f"player-{indexes[fault.row]}"].append(fault.message)

    def faults(self, game: GameEntry) -> list[Fault]:
        faults = [fault for fault in game_faults(game) if fault.field != "guest"] if game.seats else []
        if (reason := game.why_uncounted()) and not game.cooperative:
            faults.append(Fault(gettext("This game would not count. %(reason)s") % {"reason": reason}))
            if game.sides == 1:
                faults.append(Fault(gettext("If it was co-operative or solo, say whether it was won or lost.")))
        seen = set()
        for row, values in enumerate(self.values.values()):
            faults += [fault for name in ("player", "faction") for fault in text_faults(name, values[name], row=row)]
            if not values["guest"] and (key := text.name_key(values["player"])) in seen:
                faults.append(Fault(gettext("The same player is listed twice."), row=row))
            elif not values["guest"]:
                seen.add(key)
        return faults

    def look_up_names(self) -> None:
        typed, taken = self.cleaned_data, self.values.values()
        players = ["" if values["guest"] else values["player"] for values in taken]
        names = UnknownNames(players, [values["faction"] for values in taken], typed["board"])
        unknown = submissions.look_up(self.league, self.game, names, self.known_players(players))
        self.submission = submissions.Submission(self.game, unknown, typed["message"], typed["sender"])

    def known_players(self, names: Sequence[str]) -> dict[str, int]:
        return submissions.known(self.league, Player, names)

    def ask_about_twins(self) -> None:
        message = gettext("The organisers already have a game with this day, these players and these places.")
        twins = submissions.sent_already(self.league, self.game)
        self.is_repeat = ask_if_repeated(self.remarks, twins, message) == SAME


@form_page
def submit(request: HttpRequest, league: League) -> HttpResponse:
    if not league.accepts_submissions:
        raise Http404
    form = SubmissionForm(league, request.POST or None)
    if not form.may_be_sent(request, league):
        return show(request, "reports/submit.html", form=form, columns=COLUMNS, most=limits.SEATS)
    if not form.is_repeat:
        submissions.submit(league, form.submission)
    return mark_saved(HttpResponseRedirect(here(request, sent=1)), form)
