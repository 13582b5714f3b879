"""Carrying out a plan: all of it or none, as one change in the history."""

from collections.abc import Callable, Iterator, Sequence

from laurels.importer.outcomes import Outcome
from laurels.importer.plan import Plan
from leagues.files.contents import FileGame
from leagues.models import League
from leagues.results.entries import EventEntry, GameEntry, entrants_of
from leagues.services import events, games
from leagues.services.editing import Edit

GAMES_AT_A_TIME = 10_000
MOST_REMEMBERED = 500


def commit(edit: Edit, plan: Plan, progress: Callable[[int, int], None]) -> None:
    """The plan must have been made inside this edit, so that it has seen every earlier import."""
    played, held = plan.saved(plan.games), plan.saved(plan.events)
    save_names(edit, plan, [each.source.entry for each in played], [each.source.entry for each in held])
    plan.seasons.save(edit)
    if plan.events_of_games:
        made = events.add_events(edit, list(plan.events_of_games.values()))
        ids = {pk: event.pk for pk, event in zip(plan.events_of_games, made, strict=True)}
        for game in (each.source.entry for each in played):
            game.event_id = ids.get(game.event_id, game.event_id)
    if new := [each.source.entry for each in held if not each.pk]:
        events.add_events(edit, new)
    if corrected := {each.pk: each.source.entry for each in held if each.pk}:
        events.change_events(edit, corrected)
    for done, batch in batches(played):
        progress(done, len(played))
        if changed := {each.pk: each.source.entry for each in batch if each.pk}:
            games.correct_games(edit, changed)
        games.add_games(edit, [each.source.entry for each in batch if not each.pk])
    remember_mapping(edit.league, plan.contents.mapping_to_remember)


def batches(outcomes: Sequence[Outcome[FileGame]]) -> Iterator[tuple[int, Sequence[Outcome[FileGame]]]]:
    return ((start, outcomes[start : start + GAMES_AT_A_TIME]) for start in range(0, len(outcomes), GAMES_AT_A_TIME))


def save_names(edit: Edit, plan: Plan, played: list[GameEntry], held: list[EventEntry]) -> None:
    entrants = [each for results in (played, held) for result in results for each in entrants_of(result)]
    players = plan.players.save(edit, (each.player_id for each in entrants)).get
    factions = plan.factions.save(edit, (each.faction_id for each in entrants)).get
    boards = plan.boards.save(edit, (game.board_id for game in played)).get
    for each in entrants:
        each.player_id, each.faction_id = (
            players(each.player_id, each.player_id),
            factions(each.faction_id, each.faction_id),
        )
    for game in played:
        game.board_id = boards(game.board_id, game.board_id)


def remember_mapping(league: League, chosen: dict[str, str]) -> None:
    """A convenience that no table rests on, so it stays out of the history."""
    if chosen:
        older = [(header, field) for header, field in league.column_mapping.items() if header not in chosen]
        League.objects.filter(pk=league.pk).update(column_mapping=dict([*older, *chosen.items()][-MOST_REMEMBERED:]))
