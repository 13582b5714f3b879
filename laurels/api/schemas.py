"""What the API takes and gives. Only types are checked here: the services judge the values, as for the admin."""

import datetime as dt
from typing import Annotated, Generic, Literal, Self, TypeAlias, TypeVar

from django.utils.text import get_text_list
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict  # For what comes by the hundred: it is checked faster than a model.

from leagues.files.sheets import cells
from leagues.placings.method import TIE_BREAKS
from ratings.systems import SYSTEMS

FOLLOWED = get_text_list([name for name, system in SYSTEMS.items() if system.figure], "and")
T = TypeVar("T")
Whole: TypeAlias = Annotated[int, Field(ge=-(2**31), lt=2**31)]
SharedResult: TypeAlias = Literal["won", "lost"]
SeatStatus: TypeAlias = Literal["finished", "eliminated", "surrendered", "left"]
Unplayed: TypeAlias = Literal["", "bye", "walkover"]


class Name(TypedDict):
    """A player, board, faction or event."""

    id: int
    name: str
    slug: str


class WithId(BaseModel):
    """Any object with an id, such as a player that was read from a game."""

    id: Annotated[Whole, Field(strict=True)]


Known: TypeAlias = Whole | WithId
Mention: TypeAlias = str | Known
BY_NAME = "A name or an id. A new name is added to the league."
PLAYER = "A name, an id, or your own `reference` with a `name`. A new player is added to the league."
MOST_RESULTS = 500


def status_meant(word: str) -> str:
    """The services refuse one that means nothing."""
    return cells.status_word(word[:100]) or "unknown"


class Input(BaseModel):
    # A misspelt field is refused rather than lost.
    model_config = ConfigDict(extra="forbid", strict=True)


class Referred(Input):
    """A player, by your own id for them."""

    reference: str = Field(min_length=1)
    name: str = Field("", description="Needed the first time. A new one renames the player.")
    id: Whole | None = Field(None, description="The first time, in place of a name: which player this is.")


class SeatIn(Input):
    player: Mention | Referred | None = Field(None, description=PLAYER)
    guest: str = Field("", description="In place of a player: the name of someone who is not to be ranked.")
    place: float | None = Field(None, description="Equal places tie. With none, winners and then scores decide.")
    winner: bool = Field(False, description="Decides where no seat has a place. Confirms a win without finishing.")
    score: float | None = None
    status: Annotated[str, AfterValidator(status_meant)] = Field(
        "finished", description="finished, eliminated, surrendered or left; or a word that files take, such as booted."
    )
    faction: Mention | None = Field(None, description=BY_NAME)
    team: str = ""
    turns_submitted: Whole | None = None
    second_score: float | None = Field(None, description="Such as kill points.")

    @property
    def is_absent(self) -> bool:
        """A bye or a no-show is no seat at all."""
        return self.status == cells.ABSENT


class PlacingIn(Input):
    player: Mention | Referred = Field(description=PLAYER)
    place: float | None = None
    faction: Mention | None = Field(None, description=BY_NAME)
    score: float | None = Field(None, description="Tournament points.")
    season_points: float | None = Field(None, description="Published points. Refused unless the season uses them.")
    award: str = ""
    team: str = Field("", description="Entrants who share a team share a place, and make it a team event.")
    wins: Whole | None = None
    draws: Whole | None = None
    losses: Whole | None = None
    second_score: float | None = Field(None, description="Such as kill points.")
    list_link: str = Field("", description="The web address of an army list.")


class ResultIn(Input):
    reference: str = Field("", description="Your own id for it. Posting one twice makes one result.")
    draft: bool = False
    note: str = ""
    version: Whole | None = Field(None, description="In a correction: the version you read. If it has moved, 409.")


class GameIn(ResultIn):
    date: str = Field(
        description="A date, or a date and time, no later than tomorrow. With no offset it is in the league's zone.",
        examples=["2025-03-01", "2025-03-01T19:30:00Z"],
    )
    seats: list[SeatIn] = Field(examples=[[{"player": "Ann", "place": 1}, {"player": "Bob", "place": 2}]])
    board: Mention | None = Field(None, description=BY_NAME)
    event: Known | None = Field(None, description="An event's id.")
    round: Whole = 0
    private: bool = False
    bye: Unplayed = Field("", description="Send an event, and only the side that is given it. It moves no rating.")
    turns: Whole | None = None
    difficulty: Whole | None = Field(None, description="A percentage, in place of the board's.")
    cooperative: SharedResult | None = Field(
        None, description="How a co-operative or solo game ended for everyone. Null for a game with opponents."
    )
    minutes: Whole | None = Field(None, description="How long it took.")
    location: str | None = Field(None, description="It may not be public, so a correction without it keeps it.")


class EventIn(ResultIn):
    name: str = Field(examples=["Spring Open"])
    date: str = Field(description="The first day.", examples=["2025-03-01"])
    placings: list[PlacingIn] = []
    days: Whole = 1
    rounds: Whole | None = None
    attendance: Whole | None = Field(None, description="Only needed if you send just the top places.")
    weight: float = 1
    venue: str = ""
    link: str = ""
    game_points: str = Field(
        "",
        description="To have the placings follow the event's games: “scores”, or the points for a win, a draw and a "
        "loss, as in “3,1,0”. Placings that you send in a correction stop that if they differ.",
    )
    bye_points: float | None = Field(None, description="By default a win's points, or the bye's own score.")
    tie_breaks: str = Field("", description=f"In order, with commas between: {', '.join(TIE_BREAKS)}.")


class ResultsIn(Input):
    games: list[GameIn] = Field([], max_length=MOST_RESULTS)
    events: list[EventIn] = Field([], max_length=MOST_RESULTS)

    @model_validator(mode="after")
    def within_limit(self) -> Self:
        if len(self.games) + len(self.events) > MOST_RESULTS:
            raise ValueError(f"send at most {MOST_RESULTS} games and events together")
        return self


class Seat(TypedDict):
    player: Name | None
    guest: str
    place: int | None
    score: float | None
    status: SeatStatus
    faction: Name | None
    team: str
    turns_submitted: int | None
    second_score: float | None


class Game(TypedDict):
    id: int
    version: int
    reference: str
    date: Annotated[str, Field(description="In the league's time zone, with the time if one was given.")]
    board: Name | None
    event: Name | None
    round: int
    private: bool
    bye: Unplayed
    draft: bool
    counts: Annotated[bool, Field(description="Whether it counts towards the tables.")]
    turns: int | None
    difficulty: int | None
    cooperative: SharedResult | None
    minutes: int | None
    location: Annotated[str | None, Field(description="Null unless the league shows where games were played.")]
    note: str
    seats: list[Seat]


class Placing(TypedDict):
    player: Name
    place: int | None
    faction: Name | None
    score: float | None
    season_points: Annotated[float | None, Field(description="As given. The season table has what was earned.")]
    award: str
    team: str
    wins: int | None
    draws: int | None
    losses: int | None
    second_score: float | None
    list_link: str


class EventSummary(BaseModel):
    id: int
    version: int
    name: str
    slug: str
    date: dt.date
    season: str
    final_of: str | None = Field(description="The season whose final it is. Staff set that in the admin.")
    days: int
    rounds: int | None
    attendance: int | None
    weight: float
    venue: str
    link: str
    draft: bool


class Event(EventSummary):
    note: str
    game_points: str = Field(description="Blank unless the placings come from the event's games.")
    bye_points: float | None
    tie_breaks: str
    placings: list[Placing]


class Results(BaseModel):
    """In the order in which they were sent."""

    games: list[Game]
    events: list[Event]


class League(BaseModel):
    slug: str
    name: str
    description: str
    time_zone: str
    made_up: bool = Field(description="True for the demo league.")
    tables: list[str]


class Season(BaseModel):
    name: str
    first_day: dt.date
    last_day: dt.date
    closed: bool


class LeagueDetail(League):
    seasons: list[Season]


class Standing(BaseModel):
    """The table's other columns follow, named as in its CSV."""

    model_config = ConfigDict(extra="allow")
    rank: int | None = Field(description="Null for a provisional player, who has too few games for one.")
    value: int | float


class Line(Standing):
    player: Name


class Player(Name):
    club: Name | None
    region: Name | None
    standings: Annotated[dict[str, Standing], Field(description="By table. The season is the latest that has a table.")]


class FieldPlace(BaseModel):
    player: Name
    rank: int | None = Field(description="In the season's table. A wildcard may have none.")
    qualified: Literal["rank", "passed", "faction", "wildcard"] | None
    invitation: Literal["invited", "accepted", "declined"] | None


class SeasonField(BaseModel):
    season: str
    places: list[FieldPlace]
    next_in_line: list[FieldPlace]


class Step(TypedDict):
    before: int | float
    after: int | float


class Played(TypedDict):
    game: Game
    changes: Annotated[dict[str, Step], Field(description=f"Overall {FOLLOWED}, where the league shows them.")]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The address of the next page.")


class Table(Page[Line]):
    count: int
    board: str | None
    season: str | None
    faction: str | None
    region: str | None
    updating: bool = Field(description="True while the newest changes are not yet in the table.")


class Changed(TypedDict):
    kind: Literal["game", "event", "player", "board", "faction"]
    id: int
    removed: Annotated[bool, Field(description="Deleted or hidden: which, is not said.")]
    record: Annotated[Game | EventSummary | Name | None, Field(union_mode="left_to_right")]


class Changes(Page[Changed]):
    cursor: str = Field(description="Keep it, and ask with it as `since` next time.")


class Fault(BaseModel):
    message: str
    field: str
    row: int | None = Field(description="Which seat or placing, from 0.")
    result: str = Field("", description="Where several were sent, which: such as games[3], counting from 0.")


class Problem(BaseModel):
    detail: str
    faults: list[Fault]
