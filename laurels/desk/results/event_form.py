"""The form for an event and its placings."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from django import forms
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from laurels.desk.results.form import ResultForm, Stored
from laurels.desk.results.pasting import DISQUALIFIED, is_table, pasted_rows
from laurels.web.forms import ANOTHER, SAME, DayInput, Option
from laurels.web.rows import FACTION, PLACE, PLAYER, SECOND_SCORE, TEAM, Column, columns_used, is_blank
from leagues import limits, text
from leagues.errors import Refused
from leagues.models import Event, Game, League, Player
from leagues.models.league import IN_RANGE
from leagues.names import matching
from leagues.results.checks import attendance_faults
from leagues.results.entries import EventEntry, PlacingEntry, event_entries, spell_teams_alike
from leagues.results.places import game_places, team_places
from leagues.results.repeats import announcements_of, similar_events
from leagues.services import events
from leagues.services.editing import Edit

POINTS = forms.DecimalField(label=_("Season points"), required=False, max_digits=9, decimal_places=2)
LIST_LINK = forms.URLField(label=_("Link to the army list"), required=False, assume_scheme="https")
# One switch shows all three.
RECORD = {"wins": _("Wins"), "draws": _("Draws"), "losses": _("Losses")}


class EventForm(ResultForm[EventEntry]):
    kind, model = "event", Event
    entries = staticmethod(event_entries)
    columns = (
        PLACE,
        PLAYER,
        Column("score", forms.FloatField(label=_("Points"), required=False), _("Tournament points")),
        FACTION,
        Column("season_points", POINTS, _("Published season points")),
        Column("award", forms.CharField(label=_("Award"), required=False), _("Awards")),
        TEAM,
        *(
            Column(
                name, forms.IntegerField(label=label, required=False), _("Wins and losses") if name == "wins" else ""
            )
            for name, label in RECORD.items()
        ),
        SECOND_SCORE,
        Column("list_link", LIST_LINK, _("Army lists")),
    )
    most_rows, rows_at_a_time = limits.ENTRANTS, 10
    rare = ("attendance", "weight", "venue", "link", "note")
    kept = ("date", "venue")

    name = forms.CharField(label=_("Name"), max_length=limits.NAME_LENGTH)
    date = forms.DateField(label=_("First day"), widget=DayInput, validators=IN_RANGE)
    days = forms.IntegerField(label=_("Days"), initial=1, min_value=1, max_value=limits.DAYS)
    rounds = forms.IntegerField(label=_("Rounds"), required=False, min_value=1, max_value=limits.ROUNDS)
    attendance = forms.IntegerField(
        label=_("Attendance"),
        required=False,
        min_value=1,
        help_text=_("Only if you enter just the top places. In a team event, count the teams."),
    )
    weight = forms.DecimalField(
        label=_("Weight"),
        required=False,
        max_digits=7,
        decimal_places=3,
        help_text=_("Multiplies its season points. Blank is 1."),
    )
    venue = forms.CharField(label=_("Venue"), required=False, max_length=limits.NAME_LENGTH)
    link = forms.URLField(label=_("Link"), required=False, assume_scheme="https", widget=forms.TextInput)
    close_gaps = forms.BooleanField(label=_("Close any gaps in the places"), required=False)
    pasted = forms.CharField(
        label=_("Names in finishing order, one to a line"), required=False, widget=forms.Textarea({"rows": 6})
    )

    def __init__(self, league: League, data: QueryDict | None, stored: Stored[EventEntry] | None) -> None:
        super().__init__(league, data, stored)
        self.switched_on |= {"wins"} if self.switched_on & RECORD.keys() else set()
        self.take_pasted_names()

    def hidden_columns(self) -> set[str]:
        return super().hidden_columns() | (set() if "wins" in self.switched_on else set(RECORD))

    def take_pasted_names(self) -> None:
        """They become rows after the last one in use. A list that will not fit stays where it is, to be refused."""
        typed = self.posted.get("pasted", "").split("\n", 2 * self.most_rows)
        lines = [tidy for line in typed if (tidy := text.tidy(line[: 2 * limits.NAME_LENGTH]))]
        if not lines or is_table(self.posted.get("pasted", "")):
            return
        used = max((number for number, row in enumerate(self.rows, 1) if not is_blank(row)), default=0)
        known = {name for name, ids in self.players_called(lines).items() if ids}
        before = {row.get("team") or at for at, row in enumerate(self.rows[:used])}
        pasted = pasted_rows(lines, known, len(before) + 1)
        if used + len(pasted) <= self.most_rows and len(typed) <= 2 * self.most_rows:
            self.rows[used:] = pasted or self.rows[used:]
            self.switched_on |= columns_used(pasted)
            self.posted["pasted"] = ""
            message = gettext("This line had no number. Give it a place, clear it, or save again to leave it unplaced.")
            self.remarks.faults |= {f"place-{at}": [message] for at, row in enumerate(pasted, used) if not row["place"]}

    def players_called(self, names: Sequence[str]) -> Mapping[str, list[int]]:
        return matching.find(self.league, Player, names)

    def clean_pasted(self) -> None:
        if is_table(self.cleaned_data["pasted"]):
            raise forms.ValidationError(
                _("This has more columns than places and names. Paste only those, or use Import for the whole table.")
            )
        if text.tidy(self.cleaned_data["pasted"]):
            raise forms.ValidationError(
                _("An event can have at most %(most)s entrants."), params={"most": self.most_rows}
            )

    def initial_from(self, stored: Stored[EventEntry]) -> dict[str, object]:
        weight = stored.entry.weight
        return super().initial_from(stored) | {"weight": None if weight == 1 else Decimal(text.trimmed(weight))}

    def check_result(self) -> None:
        typed = self.cleaned_data
        plain = [column.name for column in self.columns if not column.is_a_name]
        placings = [PlacingEntry(0, **{name: values[name] for name in plain}) for values in self.values.values()]
        self.event = replace(
            self.stored.entry if self.stored else EventEntry(typed["name"], typed["date"]),
            placings=placings,
            weight=Decimal(1) if typed["weight"] is None else typed["weight"],
            **self.typed_over("name", "date", "days", "rounds", "attendance", "venue", "link", "note", "is_draft"),
        )
        self.check_date(self.event)
        if not self.has_settled_teams():
            return
        self.event.normalise_places()
        self.ask_about_disqualified()
        if typed["close_gaps"]:
            self.close_up()

    def has_settled_teams(self) -> bool:
        """Team-mates share a place. Where the form numbered the rows, the teams finished in that order."""
        placings = self.event.placings
        spell_teams_alike(placings)
        shared = team_places([each.place for each in placings], [each.team for each in placings])
        is_numbered = all(values["place"] == index + 1 for index, values in self.values.items())
        for index, placing, place in zip(self.values, placings, shared, strict=True):
            if placing.place not in (None, place) and not is_numbered:
                self.remarks.faults[f"place-{index}"].append(gettext("Team-mates must share a place."))
            placing.place = place
        if is_numbered and self.event.teams:
            self.close_up()
        return not self.remarks.faults

    def close_up(self) -> None:
        """Close any gaps, between players or between teams."""
        placings = self.event.placings
        sides = {each.team or row: each.place for row, each in enumerate(placings)}
        places = dict(zip(sides, game_places(list(sides.values())), strict=True))
        for row, placing in enumerate(placings):
            placing.place = places[placing.team or row]

    def show_refusal(self, refusal: Refused) -> None:
        """Taking an entrant out leaves the last place beyond the field, and this form has a box that mends that."""
        beyond = set(attendance_faults(self.event))
        advice = gettext("If you took someone out, tick “%s”.") % self.fields["close_gaps"].label
        faults = (
            each._replace(message=f"{each.message} {advice}") if each in beyond else each for each in refusal.faults
        )
        super().show_refusal(Refused(*faults))

    def ask_about_disqualified(self) -> None:
        """An event has no statuses, so organisers write “DQ” as an award, or beside a pasted name."""
        settled = {(row["player"], row["place"], row["award"]) for row in self.stored_rows}
        options = [
            Option("move", gettext("No place, and those below move up")),
            Option("gap", gettext("No place, and nobody moves")),
            Option("keep", gettext("Keep the place and its points")),
        ]
        vacated = []
        for index, placing in zip(self.values, self.event.placings, strict=True):
            about = tuple(self.rows[index].get(name, "") for name in ("player", "place", "award"))
            if placing.place and DISQUALIFIED.search(placing.award) and about not in settled:
                message = gettext("%(name)s has a place, but is disqualified. Which is right?") % {"name": about[0]}
                answer = self.remarks.ask(f"place-{index}", about[1:], message, options)
                vacated += [placing.place] * (answer == "move")
                for each in self.event.placings if answer in ("move", "gap") else ():
                    each.place = None if each is placing or (each.team and each.team == placing.team) else each.place
        vacated.sort()
        for placing in self.event.placings:
            placing.place = placing.place and placing.place - bisect_left(vacated, placing.place)

    def entry(self, edit: Edit) -> EventEntry:
        ids = self.ids(edit)
        for placing, index in zip(self.event.placings, self.values, strict=True):
            placing.player_id, placing.faction_id = ids[f"player-{index}"], ids.get(f"faction-{index}")
        return self.event

    def twins(self, entry: EventEntry) -> list[int]:
        if not self.stored:
            return similar_events(self.league, [entry], but=announcements_of(self.league, entry))[0]
        twins, settled = similar_events(self.league, [entry, self.stored.entry], but=[self.stored.pk])
        return [pk for pk in twins if pk not in settled]

    def complete(self, edit: Edit, entry: EventEntry) -> int | None:
        """Placings typed as a new event can go to its announcement, which keeps whatever was left blank here."""
        if not (found := announcements_of(self.league, entry)) or self.twins(entry):
            return None
        pk, announced = next(iter(found.items()))
        facts = {"name": announced.name, "day": date_format(announced.date, "j M Y")}
        day = entry.date if announced.date > self.league.today() else announced.date
        label = gettext("Put these placings in it, dated %(day)s") % {"day": date_format(day, "j M Y")}
        options = [
            Option(SAME, label, gettext("It keeps its name, and the details that you have not filled in here.")),
            Option(ANOTHER, gettext("It is another: keep both")),
        ]
        message = gettext("“%(name)s” is announced for %(day)s, and has no placings yet.") % facts
        if not (answer := self.remarks.ask("repeat", (pk, day), message, options, self.address_of(pk))):
            raise Refused
        if answer == ANOTHER:
            return None
        typed = {name: getattr(entry, name) for name in (*self.rare, "days", "rounds") if name in self.changed_data}
        self.change(edit, pk, replace(announced, date=day, placings=entry.placings, is_draft=entry.is_draft, **typed))
        return pk

    def has_games(self) -> bool:
        return self.stored is not None and Game.objects.filter(event=self.stored.pk).exists()

    def add(self, edit: Edit, entry: EventEntry) -> int:
        return events.add_event(edit, entry).pk

    def change(self, edit: Edit, pk: int, entry: EventEntry) -> None:
        events.change_event(edit, pk, entry)
