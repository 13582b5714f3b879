"""What an import's preview rests on, so that confirming it saves what was shown or nothing."""

from dataclasses import replace
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _

from laurels.importer.names import Matches
from laurels.importer.outcomes import AnyOutcome, State
from laurels.importer.plan import Plan
from leagues.files.packing import in_turn
from leagues.history.kinds import KINDS
from leagues.services.basis import Basis
from ratings.seasons.totals import rules_of

# These answers say what to do with the rows as shown. Any other changes what the rows are taken to say.
CHOICES = ("player:", "board:", "faction:", "club:", "region:", "moves", "changes", "copies", "direction:")


class Horizon(NamedTuple):
    """The last ids at the time of a preview. If a colleague then adds what it would add, the end is the same."""

    game: int = 0
    event: int = 0
    player: int = 0
    board: int = 0
    faction: int = 0
    club: int = 0
    region: int = 0

    @classmethod
    def now(cls) -> "Horizon":
        tables = (KINDS[kind].model._default_manager for kind in cls._fields)
        return cls(*(rows.aggregate(last=Max("id", default=0))["last"] for rows in tables))


def basis_of(plan: Plan, horizon: Horizon) -> Basis:
    outcomes, last = plan.outcomes, horizon.game if plan.games else horizon.event
    new = [each for each in outcomes if each.state == State.NEW or (each.state == State.UNCHANGED and each.pk > last)]
    changed = [each for each in outcomes if each.pk and each.state != State.UNCHANGED]
    lowest = [name.key for pk, name in plan.boards.names.items() if plan.lowest_wins.get(plan.boards.ids[pk])]
    basis = Basis().add("sheet", _("how the sheet is read"), reading_of(plan))
    basis.add("zone", _("the league's time zone"), plan.league.time_zone, plan.league.time_zone)
    basis.add("scores", _("which way scores count"), [lowest, plan.lowest_wins.get(None, False)])
    basis.add("new", _("results to add"), [each.source.line for each in new], len(new))
    overwritten = [(each.source.line, each.pk, each.before) for each in changed]
    basis.add("changed", _("the league's results that this would change"), overwritten, len(changed))
    copies = [each.details for each in plan.findings.questions if each.key == "copies"]
    basis.add("copies", _("the results that look like corrected copies"), copies)
    for matches in plan.matches:
        label = _("which %(kind)s each name means") % {"kind": matches.model._meta.verbose_name}
        basis.add(matches.kind, label, meanings(matches, getattr(horizon, matches.kind)))
    if plan.moves.matches:
        known = [pk for ids in meanings(plan.players, horizon.player) for pk in ids]
        where = plan.league.players.filter(id__among=known).order_by("id").values_list("id", *plan.moves.matches)
        basis.add("belonging", _("the players' clubs and regions"), list(where))
    if plan.events:
        add_seasons(basis, plan, [*new, *changed])
    elif plan.calendar:
        events = {each.source.entry.event_id for each in in_turn([*new, *changed]) if each.source.event}
        basis.add("events", _("the events that the games join"), sorted(plan.calendar.shown[pk] for pk in events if pk))
    return basis


def reading_of(plan: Plan) -> object:
    contents, options = plan.contents, plan.findings.options
    answers = options.answers | {each.key: each.answer for each in plan.findings.questions}
    return (
        plan.checksum,
        replace(options, answers={}, as_drafts=False),
        sorted((key, answer) for key, answer in answers.items() if answer and not key.startswith(CHOICES)),
        [contents.encoding, *(column.field for column in contents.columns)],
    )


def meanings(matches: Matches, last: int) -> list[list[int]]:
    """Whom the league knows by each name, whatever has been answered."""
    found = (
        [matches.by_uid[name.uid]] if name.uid in matches.by_uid else matches.found.get(name.name, [])
        for name in matches.names.values()
    )
    return [sorted(pk for pk in ids if pk <= last) for ids in found]


def add_seasons(basis: Basis, plan: Plan, outcomes: list[AnyOutcome]) -> None:
    days = sorted({each.source.entry.date for each in outcomes})
    seasons = [plan.seasons.on(day) for day in days]
    names = [season.name for season in seasons]
    basis.add("seasons", _("season"), names, ", ".join(dict.fromkeys(names)))
    rules = [rules_of(season) for season in dict(zip(names, seasons, strict=True)).values()]
    basis.add("rules", _("the season's rules"), rules)
