"""The BG Stats app's export. A play's number in the file stands in for a line."""

import re
from collections.abc import Callable
from enum import IntEnum
from math import isfinite, prod
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, FiniteFloat, ValidationError
from pydantic.alias_generators import to_camel

from leagues import text
from leagues.files.contents import Contents, FileGame
from leagues.files.findings import READING, Findings
from leagues.files.layouts.building import game_from, require_room, seat_from
from leagues.files.layouts.mapping import Layout
from leagues.files.sheets import cells, dates
from leagues.files.sheets.values import Values
from leagues.results.cooperative import shared_result
from leagues.results.entries import SeatEntry
from leagues.results.places import places_from_scores

FIELDS = {"date", "board", "player", "place", "score", "faction", "team", "guest", "minutes", "location"}
NUMBER = r"\d{1,15}(\.\d{1,15})?"
SUM = re.compile(rf"[+-]?{NUMBER}([-+*]{NUMBER}){{0,100}}", re.ASCII)


class Scoring(IntEnum):
    HIGHEST, LOWEST, NO_POINTS, CO_OPERATIVE = 1, 2, 3, 4


class Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)


class Extras(Record):
    is_npc: bool | None = None
    anonymous_name: str | None = None


def extras_of(written: object) -> Extras:
    """The app keeps them as JSON inside a string. Nothing else that it keeps there need be readable."""
    try:
        return Extras.model_validate_json(written) if isinstance(written, str) else Extras.model_validate(written)
    except ValidationError:
        return Extras()


MetaData = Annotated[Extras, BeforeValidator(extras_of), Field(default_factory=Extras)]


class Person(Record):
    meta_data: MetaData
    id: int
    name: str | None = None
    uuid: str | None = None
    is_anonymous: bool | None = None


class Title(Record):
    id: int
    name: str
    cooperative: bool | None = None
    highest_wins: bool | None = None
    no_points: bool | None = None

    @property
    def scoring(self) -> Scoring:
        if self.cooperative:
            return Scoring.CO_OPERATIVE
        if self.no_points:
            return Scoring.NO_POINTS
        return Scoring.LOWEST if self.highest_wins is False else Scoring.HIGHEST


class Location(Record):
    id: int | None = None
    name: str | None = None


class Score(Record):
    player_ref_id: int
    rank: int | None = None
    winner: bool | None = None
    score: str | None = None
    team: str | None = None
    role: str | None = None
    team_role: str | None = None
    anonymous_name: str | None = None
    meta_data: MetaData


class Play(Record):
    uuid: str
    play_date: str
    game_ref_id: int
    ignored: bool | None = None
    uses_teams: bool | None = None
    scoring_setting: int | None = None
    duration_min: FiniteFloat | None = None
    location_ref_id: int | None = None
    player_scores: Annotated[list[Score], FailFast()] = []

    def scoring(self, title: Title) -> Scoring:
        """Its own, if it has one. The app's settings 4 to 6 are all co-operative."""
        own = self.scoring_setting or 0
        return Scoring(min(own, Scoring.CO_OPERATIVE)) if 1 <= own <= 6 else title.scoring


class Export(Record):
    plays: Annotated[list[Play], FailFast()]
    players: Annotated[list[Person], FailFast()]
    games: Annotated[list[Title], FailFast()]
    locations: Annotated[list[Location], FailFast()] = []


def read_bg_stats(json: str, given: Values, contents: Contents) -> None:
    contents.layout, contents.fields, findings = Layout.BG_STATS, FIELDS | given.keys(), contents.findings
    try:
        export = Export.model_validate_json(json)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        message = _("This is not a BG Stats export that can be read (%(cause)s).")
        raise findings.fatal(message % {"cause": cause}) from None
    plays = Plays(export, findings)
    order = dates.settle_order(dict.fromkeys((play.play_date for play in export.plays), 0), findings)
    seen, left_out = set(), findings.leave_out(range(1, len(export.plays) + 1))
    for number, play in enumerate(export.plays, 1):
        if number in left_out:
            continue
        if not plays.is_whole(play):
            findings.fault(_("The play names a game or a player that the file does not list."), number)
        elif reason := _("listed twice") if play.uuid in seen else plays.why_skipped(play):
            findings.skip(reason, number)
        else:
            seen |= {play.uuid} - {""}
            try:
                add_play(play, number, plays, given | {"date": parsed(dates.when, play.play_date, order)}, contents)
            except cells.BadCell as fault:
                findings.fault(str(fault), number)


class Plays:
    """What the rest of the export says about each play."""

    def __init__(self, export: Export, findings: Findings) -> None:
        self.people = {each.id: each for each in export.players}
        self.titles = {each.id: each for each in export.games}
        self.locations = {each.id: each.name for each in export.locations if each.id is not None}
        plays = [play for play in export.plays if self.is_whole(play) and not play.ignored]
        contested = {play.game_ref_id for play in plays if len({bool(each.winner) for each in play.player_scores}) > 1}
        # Many people never tick a game's Co-operative box.
        self.only_won_by_all = {play.game_ref_id for play in plays if self.is_won_by_all(play)} - contested
        divided = sum(self.is_cooperative(play) and not self.result(play) for play in plays)
        self.counts_divided = bool(divided) and ask_about_divided(divided, findings)

    def is_whole(self, play: Play) -> bool:
        return play.game_ref_id in self.titles and all(each.player_ref_id in self.people for each in play.player_scores)

    def humans(self, play: Play) -> list[Score]:
        return [each for each in play.player_scores if not is_automaton(each, self.people[each.player_ref_id])]

    def is_won_by_all(self, play: Play) -> bool:
        """If everyone won, only a score that they all reached makes it a draw."""
        if len(play.player_scores) < 2 or not all(each.winner for each in play.player_scores):
            return False
        figures = set(totals(play, self.titles[play.game_ref_id]))
        return not (len(figures) == 1 and any(figures))

    def is_undecided(self, play: Play) -> bool:
        is_told = any(each.winner or each.rank for each in play.player_scores)
        return not is_told and len(set(totals(play, self.titles[play.game_ref_id]))) == 1

    def is_cooperative(self, play: Play) -> bool:
        """Or solo."""
        return bool(humans := self.humans(play)) and (
            len(humans) == 1
            or play.scoring(self.titles[play.game_ref_id]) == Scoring.CO_OPERATIVE
            or bool(play.uses_teams and len({each.team or id(each) for each in play.player_scores}) == 1)
            or self.is_won_by_all(play)
            or (play.game_ref_id in self.only_won_by_all and self.is_undecided(play))
        )

    def result(self, play: Play) -> str:
        """Of one that is co-operative or solo. Blank if only some won, as against a traitor."""
        scores, humans, title = play.player_scores, self.humans(play), self.titles[play.game_ref_id]
        if len(humans) == 1 < len(scores) and not any(each.winner for each in scores):  # Against automata.
            by_score = places_from_scores(totals(play, title), play.scoring(title) == Scoring.LOWEST)
            first = [each for each, place in zip(scores, by_score, strict=True) if (each.rank or place) == 1]
            return shared_result([first == humans])
        return shared_result(bool(each.winner) for each in humans)

    def why_skipped(self, play: Play) -> str:
        if play.ignored:
            return _("ignored")
        if self.is_cooperative(play):
            return "" if self.result(play) or self.counts_divided else _("co-operative, but won by only some")
        return _("undecided") if not self.humans(play) or self.is_undecided(play) else ""


def ask_about_divided(count: int, findings: Findings) -> bool:
    question = _("Co-operative plays that only some won, as against a traitor: %(count)s. Should they be rated?")
    choices = [("skip", _("No: leave them out")), ("keep", _("Yes: the winners beat the others"))]
    hint = "--answer divided=skip | --answer divided=keep"
    return findings.ask(READING + "divided", question % {"count": count}, hint, choices, answer="skip") == "keep"


def totals(play: Play, title: Title) -> list[float | None]:
    has_points = play.scoring(title) != Scoring.NO_POINTS
    return [total(each.score) if has_points else None for each in play.player_scores]


def is_automaton(score: Score, person: Person) -> bool:
    return bool(person.meta_data.is_npc or score.meta_data.is_npc)


def parsed(parse: Callable[..., object], cell: str | None, *arguments: str) -> object:
    try:
        return parse(cell or "", *arguments)
    except cells.BadCell as fault:
        raise cells.BadCell(str(fault) % {"value": (cell or "")[:40]}) from None


def add_play(play: Play, number: int, plays: Plays, given: Values, contents: Contents) -> None:
    title, result = plays.titles[play.game_ref_id], plays.result(play) if plays.is_cooperative(play) else ""
    # Where all share one result, an automaton would seem to share it too.
    scores, uses_teams = (plays.humans(play), False) if result else (play.player_scores, bool(play.uses_teams))
    seats = [seat_for(each, plays.people[each.player_ref_id], uses_teams, number, contents) for each in scores]
    require_room(seats, number, contents)
    facts = {
        "board": parsed(cells.words, title.name),
        "game_uid": parsed(cells.uid, play.uuid),
        "lowest_wins": title.highest_wins is False or None,
        "location": parsed(cells.words, plays.locations.get(play.location_ref_id or 0)),
        "minutes": max(round(play.duration_min or 0), 0),
    }
    game = game_from(given | {field: value for field, value in facts.items() if value}, number, seats, contents)
    contents.games.append(game)
    if title.cooperative:
        contents.cooperative_boards.add(text.name_key(title.name))
    if result:
        game.entry.cooperative = result
    else:
        place_seats(game, play, title)


def place_seats(game: FileGame, play: Play, title: Title) -> None:
    game.winners = [bool(score.winner) for score in play.player_scores]
    scoring = play.scoring(title)
    # Where the board's own way of counting would give other places, they are settled here.
    is_own_way = scoring != (Scoring.LOWEST if game.lowest_wins else Scoring.HIGHEST)
    is_ranked = any(score.rank and not score.winner for score in play.player_scores)
    if is_ranked or (is_own_way and game.has_scores):
        by_score = places_from_scores(totals(play, title), scoring == Scoring.LOWEST)
        merits = [
            (0, 0) if score.winner else (1, score.rank) if score.rank else (2, place or 0)
            for score, place in zip(play.player_scores, by_score, strict=True)
        ]
        for seat, merit in zip(game.entry.seats, merits, strict=True):
            seat.place = sorted(merits).index(merit) + 1


def seat_for(score: Score, person: Person, uses_teams: bool, number: int, contents: Contents) -> SeatEntry:
    name = score.anonymous_name or score.meta_data.anonymous_name if person.is_anonymous else person.name
    values = {
        "guest": person.is_anonymous or is_automaton(score, person),
        "player": parsed(cells.words, name),
        "player_uid": parsed(cells.uid, person.uuid),
        "score": cells.Figure(total(score.score)),
        "faction": parsed(cells.words, score.role or score.team_role),
        "team": uses_teams and parsed(cells.label, score.team),
    }
    return seat_from({field: value for field, value in values.items() if value}, number, contents) or SeatEntry(None)


def total(score: str | None) -> float | None:
    """A score is text: a number, a sum such as 87+77, or words, which count as none."""
    written = cells.word(score or "") if len(score or "") <= cells.LONGEST_WORD else str(score)
    written = written.replace(" ", "").replace(",", ".").replace("x", "*").replace("×", "*").replace("+-", "-")
    if not SUM.fullmatch(written):
        return None
    value = sum(prod(map(float, term.split("*"))) for term in re.findall("[+-]?[^+-]+", written))
    return round(value, 9) if isfinite(value) else None
