"""One game or event of a plan, in words."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from laurels.importer.events import EventOutcome
from laurels.importer.games import GameOutcome
from laurels.importer.outcomes import Outcome, State, differences
from laurels.importer.plan import Plan
from laurels.importer.sentences import in_order
from leagues import text
from leagues.models import Season
from leagues.results.entries import EventEntry, GameEntry, entrants_of
from ratings.formulas import season as formula
from ratings.formulas.numbers import two_places
from ratings.seasons.explanation import field_in, scores_nothing
from ratings.seasons.totals import rules_of

MOST_ENTRANTS_NAMED = 12


@dataclass
class Result:
    line: int
    state: str
    title: str
    details: list[str]
    changes: list[str] = field(default_factory=list)
    placings: list[tuple[str, str, str, str, bool]] = field(
        default_factory=list
    )  # Place, player, faction, points, is new.
    is_left: bool = False  # As the league has it, which is what is shown: the changes are not applied.


class Describer:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.names: dict[str, dict[Any, str]] = {}

    def learn_names(self, outcomes: list[Outcome[Any]]) -> None:
        results = [result for each in outcomes for result in (each.source.entry, each.before) if result]
        self.sentences = self.plan.sentences(results)
        factions = self.plan.factions.called(each.faction_id for result in results for each in entrants_of(result))
        self.names = {"player_id": self.sentences.players, "board_id": self.sentences.boards, "faction_id": factions}
        self.names["event_id"] = (
            {pk: f"{name} ({day})" for pk, (name, day) in self.plan.calendar.shown.items()}
            if self.plan.calendar
            else {}
        )

    def shown(self, row: Any, attribute: str) -> str:
        value = getattr(row, attribute)
        if attribute in self.names:
            return self.names[attribute].get(value, "")
        if isinstance(value, dt.datetime):
            return value.astimezone(self.plan.league.zone).strftime("%Y-%m-%d %H:%M" if row.has_time else "%Y-%m-%d")
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)

    def afterwards(self, outcome: Outcome[Any]) -> Any:
        """What the league will have."""
        return outcome.source.entry if outcome.is_saved(self.plan.update) else outcome.before

    def result(self, outcome: Outcome[Any], title: str, details: list[str]) -> Result:
        is_left = not outcome.is_saved(self.plan.update)
        return Result(outcome.source.line, outcome.state, title, details, self.changes(outcome), is_left=is_left)

    def game(self, outcome: GameOutcome) -> Result:
        game = self.afterwards(outcome)
        seats = [f"{self.shown(seat, 'place') or '–'}. {self.sentences.who(seat)}" for seat in in_order(game)]
        return self.result(outcome, self.title(game), [text.first_few(seats, MOST_ENTRANTS_NAMED)])

    def title(self, game: GameEntry) -> str:
        reference = game.reference and _("game %(reference)s") % {"reference": game.reference}
        round = _("round %(round)s") % {"round": game.round} if game.round else ""
        return ", ".join(filter(None, [self.shown(game, "played_at"), round, reference, self.shown(game, "board_id")]))

    def uncounted(self, outcome: GameOutcome) -> str:
        game = outcome.source
        return f"{self.title(game.entry)} ({_('line %(line)s') % {'line': game.line}}): {game.entry.why_uncounted()}"

    def group(self, size: tuple[int, int]) -> str:
        pk, count = size
        games = ngettext("%(count)s game", "%(count)s games", count) % {"count": count}
        return f"{self.names['event_id'][pk]}: {games}, {_('a new event') if pk < 0 else _('an existing event')}"

    def changes(self, outcome: Outcome[Any]) -> list[str]:
        if outcome.state != State.CHANGED:
            return []
        entry, before = outcome.source.entry, outcome.before
        names = [name for name in differences(entry, before) if name not in ("seats", "placings", "has_time")]
        changes = [self.change(name, before, entry) for name in names]
        old, new = ({self.sentences.who(each): each for each in entrants_of(result)} for result in (before, entry))
        for name in {**old, **new}:
            if name not in old or name not in new:
                changes.append((_("%(name)s is added") if name in new else _("%(name)s is removed")) % {"name": name})
            elif altered := differences(new[name], old[name]):
                changes.append(f"{name}: {', '.join(self.change(each, old[name], new[name]) for each in altered)}")
        return changes

    def change(self, attribute: str, before: object, after: object) -> str:
        label = attribute.removesuffix("_id").removeprefix("is_").replace("played_at", "date").replace("_", " ")
        return f"{label} {self.shown(before, attribute) or '–'} → {self.shown(after, attribute) or '–'}"

    def event(self, outcome: EventOutcome) -> Result:
        event = self.afterwards(outcome)
        season = self.plan.seasons.on(event.date)
        rules, shape, placings = rules_of(season), field_in(event), in_order(event)
        points = formula.points(rules, shape, [(each.place, each.season_points) for each in placings])
        rows = [
            (
                self.shown(each, "place"),
                self.sentences.who(each),
                self.shown(each, "faction_id"),
                text.trimmed(two_places(earned)),
                each.player_id < 0,
            )
            for each, earned in zip(placings, points, strict=True)
        ]
        details = [_("Entrants (N): %(count)s. Season %(season)s.") % {"count": shape.entrants, "season": season.name}]
        details += warnings(event, season)
        return replace(self.result(outcome, f"{event.name}, {event.date}", details), placings=rows)


def warnings(event: EventEntry, season: Season) -> Iterator[str]:
    if missing := gaps([int(each.place) for each in event.placings if each.place]):
        yield _("Gap: nobody is placed %(places)s. Places stand as typed.") % {"places": ", ".join(missing)}
    yield from scores_nothing(event, season)
    if event.is_draft and event.placings:
        yield _("It is a draft, and counts once it is published.")


def gaps(places: list[int]) -> list[str]:
    """The places, or runs of them, that neither an entrant nor a tie accounts for."""
    found, free = [], 1
    for place, size in sorted(Counter(places).items()):
        if place > free:
            found.append(str(free) if place == free + 1 else f"{free}–{place - 1}")
        free = place + size
    return found
