"""Undoing what a change did to seasons. Events follow the dates, as they did the first time."""

from leagues import text
from leagues.history.undo.records import old_values
from leagues.history.undo.undoing import Undoing, altered_since, known
from leagues.models import Season
from leagues.seasons.dates import require_open
from leagues.seasons.plans import Plan, assign


def put_back(undoing: Undoing) -> None:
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
        restore(undoing, plan, Season(**known("season", step.before)))
    if undoing.has_results:  # Its seasons came with the results, so no dates move and an organiser may do it.
        for season in plan.changed:
            undoing.edit.save(season)
            undoing.edit.seasons.add(season.pk)
    else:
        plan.settle()
        plan.carry_out(undoing.edit)


def require_no_later_events(undoing: Undoing, season: Season) -> None:
    """An import that set the season's scheme set it for whatever was entered afterwards too."""
    others = season.events.filter(placings__isnull=False).exclude(id__among=undoing.steps["event"].first)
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
        rival.events.update(season=season)
        plan.seasons.remove(rival)
        undoing.edit.delete(rival)


def restore(undoing: Undoing, plan: Plan, season: Season) -> None:
    """Events that come back with it need no particular season, so they make do if its place is taken."""
    if not (taken := rivals(plan, season)):
        plan.stored[season.pk] = Season()
        plan.add(season)
    elif not undoing.has_results:
        raise undoing.in_the_way(taken[0])
