"""Undoing what a change did to the records that are not results: settings, seasons, players, aliases and the like."""

from collections.abc import Sequence
from copy import copy

from django.db.models import Model

from leagues import text
from leagues.db import delete_rows
from leagues.db.planning import is_in_any
from leagues.errors import Refused
from leagues.history.kinds import RECORDS, Kind, kind_of, values_of
from leagues.history.log import ERASED_BY, Step, blame
from leagues.history.undo.undoing import Undoing, altered_since, known
from leagues.models import Alias, Claim, League, Named, Placing, Player, PlayerReference, Season, Seat
from leagues.models.history import State
from leagues.names import belonging, changing, matching
from leagues.seasons.dates import final_or_invitation, holds_games, require_open
from leagues.seasons.plans import Plan, assign
from leagues.services import claims
from leagues.services.league import change_settings

# Each comes back after those that it refers to. Settings and seasons have their own ways back.
RESTORED = [kind for kind in sorted(RECORDS.values(), key=lambda k: k.depth) if kind.model not in (League, Season)]
# Each goes before those that it refers to. Nothing keeps an alias, and a league is never unmade.
REMOVED = [kind for kind in sorted(RECORDS.values(), key=lambda k: -k.depth) if kind.model not in (League, Alias)]


def old_values(step: Step) -> State:
    """Only what the change altered, so that a later change to another field stays."""
    return known(step.kind, {name: step.before[name] for name in step.altered})


def check(undoing: Undoing) -> None:
    for kind in RECORDS:
        steps = undoing.steps[kind]
        stored = undoing.stored(kind, [*steps.edited, *steps.deleted])
        for step in steps.of([*steps.edited, *steps.deleted]):
            if erasure := step.before.get(ERASED_BY):
                raise blame(undoing.change, [erasure], undoing.label(kind, step.pk))
            fields = old_values(step) if step.after else {}
            if not is_as_left(stored.get(step.pk), step, fields):
                raise undoing.changed_since(kind, step.pk, fields)
    require_merged_names_unmoved(undoing)
    belonging.require_not_closed_since(undoing.steps["belonging"].edited, undoing.change)


def is_as_left(record: Model | None, step: Step, fields: State) -> bool:
    if record is None or step.after is None:
        return record is None and step.after is None
    return all(getattr(record, name) == step.after[name] for name in fields)


def require_merged_names_unmoved(undoing: Undoing) -> None:
    """An alias that a later merge passed on belongs to that merge."""
    steps = undoing.steps["alias"]
    stored = undoing.stored("alias", steps.added)
    traces = [step for step in steps.of(list(stored)) if step.after["slug"]]
    if moved := altered_since(undoing.change, traces, stored):
        raise undoing.changed_since("alias", moved[0])


def put_back(undoing: Undoing) -> None:
    remove(undoing, RECORDS["alias"], list(undoing.stored("alias", undoing.steps["alias"].added).values()))
    for kind in RESTORED:
        steps = undoing.steps[kind.name]
        # A column that a deleted record never had takes its default.
        restore(undoing, kind, [kind.model(**known(kind.name, step.before)) for step in steps.of(steps.deleted)])
        stored = undoing.stored(kind.name, steps.edited)
        for step in steps.of(steps.edited):
            revert(undoing, kind, stored[step.pk], old_values(step))
    for step in undoing.steps["league"].of(undoing.steps["league"].edited):
        change_settings(undoing.edit, **old_values(step))
    put_back_seasons(undoing)


def restore(undoing: Undoing, kind: Kind, records: Sequence[Model]) -> None:
    undoing.require_present(kind, records)
    if named := [record for record in records if isinstance(record, Named)]:
        require_free(undoing, named)
    for rival in filter(None, map(kind.rival, records)):
        raise undoing.in_the_way(rival)
    for claim in (record for record in records if isinstance(record, Claim)):
        claims.ready_to_return(claim)
    kind.model._default_manager.bulk_create(records)
    undoing.edit.log(kind.name, ((record.pk, None, values_of(record)) for record in records))


def require_free(undoing: Undoing, records: list[Named]) -> None:
    """Something added since may have taken an address, an id or, unless it is a player's, a name."""
    model, league = type(records[0]), undoing.edit.league
    aliases = league.aliases.filter(**{f"{kind_of(records[0])}__isnull": False})
    for field in ("slug", "uid" if model is Player else "key"):
        wanted = {getattr(record, field) for record in records}
        for holders in (model._default_manager.filter(league=league), aliases):
            few = holders.filter(**{f"{field}__in": wanted}) if len(wanted) <= matching.FEW else holders
            for pk, value in few.values_list("pk", field):
                if value in wanted:
                    raise undoing.in_the_way(holders.get(pk=pk))


def revert(undoing: Undoing, kind: Kind, record: Model, values: State) -> None:
    earlier = copy(record)
    for name, value in values.items():
        setattr(earlier, name, value)
    undoing.require_present(kind, [earlier])
    if rival := kind.rival(earlier):
        raise undoing.in_the_way(rival)
    if "key" in values and isinstance(earlier, Named) and not isinstance(earlier, Player):
        for other in changing.others_called(undoing.edit, earlier, earlier.name):
            raise undoing.changed_since(kind.name, other)
    if isinstance(record, Alias):
        undoing.edit.update([record], **values)
    else:
        changing.save(undoing.edit, earlier)


def remove_added(undoing: Undoing) -> list[Model]:
    """Names and seasons go, unless someone has since used or changed them. Returns those that stay."""
    left = []
    for kind in REMOVED:
        steps = undoing.steps[kind.name]
        stored = undoing.stored(kind.name, steps.added)
        if kind.model is PlayerReference and stored:
            playing = new_players_with_results(undoing)
            stored = {pk: each for pk, each in stored.items() if each.player_id not in playing}
        staying = set(altered_since(undoing.change, steps.of(list(stored)), stored))
        for reference in kind.referrers:
            staying.update(reference.users(stored).values_list(reference.path, flat=True).distinct())
        if kind.model is Season:
            staying.update(pk for pk, season in stored.items() if holds_games(undoing.edit.league, season))
        remove(undoing, kind, [record for pk, record in stored.items() if pk not in staying])
        left += [stored[pk] for pk in sorted(staying)]
    return left


def new_players_with_results(undoing: Undoing) -> set[int]:
    """They stay, so a program must go on knowing them by its own id."""
    has_results = is_in_any(Seat.objects.all(), "player") | is_in_any(Placing.objects.all(), "player")
    return set(Player.objects.filter(has_results, id__among=undoing.steps["player"].added).values_list("id", flat=True))


def why_it_stays(undoing: Undoing, record: Model) -> Refused:
    references = sorted(RECORDS[kind_of(record)].referrers, key=lambda each: -each.source.depth)
    users = (reference.users([record.pk]).first() for reference in references)
    return undoing.in_the_way(next(filter(None, users), record))


def remove(undoing: Undoing, kind: Kind, records: list[Model]) -> None:
    undoing.edit.log(kind.name, ((record.pk, values_of(record), None) for record in records))
    rows = kind.rows([record.pk for record in records])
    if kind.model is Season:
        rows.delete()  # Which takes its tables too.
    else:
        delete_rows(rows)


def put_back_seasons(undoing: Undoing) -> None:
    """Events follow the dates, as they did the first time."""
    steps = undoing.steps["season"]
    if not steps.edited and not steps.deleted:
        return
    plan = Plan(undoing.edit.league)
    for step in steps.of(steps.edited):
        require_open(season := plan.season(step.pk))
        if undoing.has_results:
            require_no_later_events(undoing, season)
        assign(season, old_values(step))
    for pk in steps.edited:
        make_room(undoing, plan, plan.season(pk))
    for step in steps.of(steps.deleted):
        restore_season(undoing, plan, Season(**known("season", step.before)))
    if undoing.has_results:  # Its seasons came with the results, so no dates move and an organiser may do it.
        for season in plan.changed:
            undoing.edit.save(season)
            undoing.edit.seasons.add(season.pk)
    else:
        plan.settle()
        plan.carry_out(undoing.edit)


def require_no_later_events(undoing: Undoing, season: Season) -> None:
    """An import that set the season's scheme set it for whatever was entered afterwards too."""
    others = season.events.filter(placings__isnull=False).exclude(id__among=undoing.steps["event"].ids)
    if event := others.first():
        raise undoing.in_the_way(event)


def rivals(plan: Plan, season: Season) -> list[Season]:
    """The others that hold its name or some of its days."""
    return [
        other
        for other in plan.seasons
        if other.pk != season.pk
        and (
            (other.first_day <= season.last_day and other.last_day >= season.first_day)
            or text.name_key(other.name) == text.name_key(season.name)
        )
    ]


def make_room(undoing: Undoing, plan: Plan, season: Season) -> None:
    """A season that the same change made, to hold the events that it left out, gives them back."""
    steps = undoing.steps["season"]
    for rival in rivals(plan, season):
        if rival.pk not in steps.added or altered_since(undoing.change, steps.of([rival.pk]), {rival.pk: rival}):
            raise undoing.in_the_way(rival)
        if holder := final_or_invitation(rival):
            raise undoing.in_the_way(holder)
        rival.events.update(season=season)
        plan.seasons.remove(rival)
        undoing.edit.delete(rival)


def restore_season(undoing: Undoing, plan: Plan, season: Season) -> None:
    """Events that come back with it need no particular season, so they make do if its place is taken."""
    if not (taken := rivals(plan, season)):
        plan.stored[season.pk] = Season()
        plan.add(season)
    elif not undoing.has_results:
        raise undoing.in_the_way(taken[0])
