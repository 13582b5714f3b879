"""Giving each of a file's games its places, once it is known which way each board counts."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from laurels.importer.names import Matches
from leagues.files.contents import Contents, FileGame
from leagues.files.findings import quoted
from leagues.files.layouts.mapping import Layout
from leagues.files.packing import in_turn
from leagues.files.questions.ordering import Agreement, counted_upwards, order_game, take_verdict
from leagues.files.questions.teams import ask_what_teams_are
from leagues.models import PlacesFrom
from leagues.results.entries import spell_teams_alike
from leagues.results.places import places_from_scores, team_places

HIGHEST, LOWEST = "highest", "lowest"
MOST_BOARDS_ASKED = 200


def is_open_to_doubt(contents: Contents) -> bool:
    """Not where the order was chosen, nor where a program wrote the file."""
    return not (contents.order or contents.is_an_export or contents.layout == Layout.BG_STATS)


def scores_matter(game: FileGame, contents: Contents) -> bool:
    """They decide its places, or its places are checked against them."""
    is_read = not contents.is_an_export and contents.layout != Layout.BG_STATS
    return game.has_scores and not game.entry.cooperative and (is_read or not game.has_places)


def directions(contents: Contents, boards: Matches, by_score: set[int | None]) -> dict[int | None, bool]:
    """Whether the lowest score wins on each board, and on none. The person may change it for any that is new.

    `by_score` has those on which a game's scores matter.
    """
    findings = contents.findings
    stored = boards.records.filter(id__among=boards.ids.values()).values_list("id", "lowest_wins")
    lowest: dict[int | None, bool] = dict(stored)
    stating = in_turn(game for game in contents.games if game.lowest_wins is not None)
    stated = {game.entry.board_id: bool(game.lowest_wins) for game in stating}
    upwards = counted_upwards(contents) if is_open_to_doubt(contents) else set()
    for pk, name in boards.names.items():
        match = boards.ids[pk]
        is_asked = findings.options.answers.get(f"direction:{name.key}") == LOWEST
        if match > 0 and is_asked and not lowest[match]:
            message = _("The highest score wins on “%(board)s”. Staff can change that under Boards.")
            findings.fault(message % {"board": name.name})
        elif match == pk:
            lowest[pk] = is_asked or stated.get(pk, False)
            if pk in by_score and pk >= -MOST_BOARDS_ASKED and pk not in stated:
                question = _("Which score wins on %(board)s?") % {"board": name.name}
                lowest[pk] = ask_if_lowest_wins(
                    contents, name.key, question, f"--lowest-wins {quoted(name.name)}", pk in upwards
                )
            boards.fields[pk] = {"lowest_wins": lowest[pk], "difficulty": contents.board_difficulty.get(pk, 100)}
            boards.fields[pk]["is_cooperative"] = name.key in contents.cooperative_boards
    if None in by_score and None not in stated:
        question = _("Which score wins in the games that have no board?")
        lowest[None] = ask_if_lowest_wins(contents, "", question, '--lowest-wins ""', None in upwards)
    elif findings.options.is_typed and "direction:" in findings.options.answers:
        findings.fault(_('No game without a board has scores, so --lowest-wins "" is of no use.'))
    return lowest


def ask_if_lowest_wins(contents: Contents, key: str, question: str, hint: str, seems_lowest: bool) -> bool:
    choices = [(HIGHEST, _("Highest wins")), (LOWEST, _("Lowest wins"))]
    usual = LOWEST if seems_lowest else HIGHEST
    return contents.findings.ask(f"direction:{key}", question, hint, choices, answer=usual) == LOWEST


def with_places(contents: Contents, lowest: dict[int | None, bool]) -> Iterator[FileGame]:
    """The games in turn, each given its places. After the last, it asks about any that raised a doubt."""
    divided, unscored, has_teams = [], [], "team" in contents.fields
    agreement, is_doubted = Agreement(contents), is_open_to_doubt(contents)
    for game in in_turn(contents.games):
        lowest_wins = lowest.get(game.entry.board_id, False) if game.lowest_wins is None else game.lowest_wins
        if has_teams:
            spell_teams_alike(game.entry.seats)
        if is_doubted:
            agreement.weigh(game, lowest_wins)
        if not (game.entry.bye or game.entry.cooperative) and lacks_places(game, contents, lowest_wins):
            if has_teams and are_mates_apart(game):
                divided.append(game)
            game.entry.place_by_scores(lowest_wins, game.winners)
            finishers = (seat for seat in game.entry.seats if seat.status == "finished")
            if game.entry.places_from == PlacesFrom.SCORES and any(seat.score is None for seat in finishers):
                unscored.append(str(game.line))
        elif has_teams and game.entry.share_team_places():
            divided.append(game)
        yield game
    agreement.ask()
    if contents.layout != Layout.BG_STATS:
        report_oddities(unscored, divided, contents)


def report_oddities(unscored: list[str], divided: list[FileGame], contents: Contents) -> None:
    if unscored:
        message = _("Games in which someone has no score, and so comes last: %(count)s, the first on line %(line)s.")
        contents.findings.notes.append(message % {"count": len(unscored), "line": unscored[0]})
    if divided:
        question = _("Team-mates have different places in the game on line %(line)s. What does the Team column hold?")
        ask_what_teams_are(question % {"line": divided[0].line}, contents)


def lacks_places(game: FileGame, contents: Contents, lowest_wins: bool) -> bool:
    """Once the chosen order, or else its named winner, has had its say."""
    if contents.order:
        return not order_game(game, contents.order, lowest_wins)
    if game.verdicts:
        take_verdict(game)
    # An export says which games have places from scores. Any other game without places had none.
    had_none = "places_from" in contents.fields and bool(game.entry.uid) and not game.entry.places_from
    return not game.has_places and not had_none


def are_mates_apart(game: FileGame) -> bool:
    """Whether their own scores would give team-mates different places."""
    seats = game.entry.seats
    alone = places_from_scores([seat.score for seat in seats], False, game.winners)
    return team_places(alone, [seat.team for seat in seats]) != alone
