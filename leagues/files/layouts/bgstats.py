"""The BG Stats app's export. A play's number in the file stands in for a line."""

import re
from collections.abc import Callable
from enum import IntEnum
from math import isfinite, prod
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, ValidationError
from pydantic.alias_generators import to_camel

from leagues.files.contents import Contents
from leagues.files.layouts.building import game_from, require_room, seat_from
from leagues.files.layouts.mapping import Layout
from leagues.files.sheets import cells, dates
from leagues.files.sheets.values import Values
from leagues.results.entries import SeatEntry
from leagues.results.places import places_from_scores

FIELDS = {"date", "board", "player", "place", "score", "faction", "team", "guest"}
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
    player_scores: Annotated[list[Score], FailFast()] = []

    def scoring(self, title: Title) -> Scoring:
        """Its own, if it has one. The app's settings 4 to 6 are all co-operative."""
        own = self.scoring_setting or 0
        return Scoring(min(own, Scoring.CO_OPERATIVE)) if 1 <= own <= 6 else title.scoring


class Export(Record):
    plays: Annotated[list[Play], FailFast()]
    players: Annotated[list[Person], FailFast()]
    games: Annotated[list[Title], FailFast()]


def read_bg_stats(json: str, given: Values, contents: Contents) -> None:
    contents.layout, contents.fields, findings = Layout.BG_STATS, FIELDS | given.keys(), contents.findings
    try:
        export = Export.model_validate_json(json)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        message = _("This is not a BG Stats export that can be read (%(cause)s).")
        raise findings.fatal(message % {"cause": cause}) from None
    people, titles = {each.id: each for each in export.players}, {each.id: each for each in export.games}
    order = dates.settle_order(dict.fromkeys((play.play_date for play in export.plays), 0), findings)
    seen, left_out = set(), findings.leave_out(range(1, len(export.plays) + 1))
    for number, play in enumerate(export.plays, 1):
        if number in left_out:
            continue
        if play.game_ref_id not in titles or any(score.player_ref_id not in people for score in play.player_scores):
            findings.fault(_("The play names a game or a player that the file does not list."), number)
        elif reason := _("listed twice") if play.uuid in seen else why_skipped(play, titles[play.game_ref_id], people):
            findings.skip(reason, number)
        else:
            seen |= {play.uuid} - {""}
            try:
                facts = given | {"date": parsed(dates.when, play.play_date, order)}
                add_play(play, number, titles[play.game_ref_id], people, facts, contents)
            except cells.BadCell as fault:
                findings.fault(str(fault), number)


def why_skipped(play: Play, title: Title, people: dict[int, Person]) -> str:
    scores, figures = play.player_scores, set(totals(play, title))
    if play.ignored:
        return _("ignored")
    is_one_team = play.uses_teams and len({each.team or id(each) for each in scores}) == 1
    # If everyone won, only a score that they all reached makes it a draw.
    is_won_by_all = all(each.winner for each in scores) and not (len(figures) == 1 and any(figures))
    if play.scoring(title) == Scoring.CO_OPERATIVE or (len(scores) > 1 and (is_one_team or is_won_by_all)):
        return _("co-operative")
    if sum(not is_automaton(each, people[each.player_ref_id]) for each in scores) < 2:
        return _("solo")
    if not any(each.winner or each.rank for each in scores) and len(figures) == 1:
        return _("undecided")
    return ""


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


def add_play(
    play: Play, number: int, title: Title, people: dict[int, Person], given: Values, contents: Contents
) -> None:
    uses_teams = bool(play.uses_teams)
    seats = [seat_for(each, people[each.player_ref_id], uses_teams, number, contents) for each in play.player_scores]
    require_room(seats, number, contents)
    facts = {
        "board": parsed(cells.words, title.name),
        "game_uid": parsed(cells.uid, play.uuid),
        "lowest_wins": title.highest_wins is False or None,
    }
    game = game_from(given | {field: value for field, value in facts.items() if value}, number, seats, contents)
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
        for seat, merit in zip(seats, merits, strict=True):
            seat.place = sorted(merits).index(merit) + 1
    contents.games.append(game)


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
