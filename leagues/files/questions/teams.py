"""Whether the Team column of an event's standings holds teams, or something else such as a club."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from leagues.files.contents import Contents, FileEvent
from leagues.files.layouts.mapping import columns_for
from leagues.results.entries import PlacingEntry, spell_teams_alike
from leagues.results.places import team_places


def settle_teams(contents: Contents) -> None:
    """Teams share their places. Where most do but not all, a slip is as likely as a club, so it is a question."""
    are_stated = contents.findings.options.answers.get("teams") == "share" or not contents.header_of("team")
    doubtful = []
    for event in contents.events:
        placings = event.entry.placings
        spell_teams_alike(placings)
        teams = teams_of(placings)
        adrift = unplaced_and_apart(placings)
        sharing = [
            team for team in teams if len({each.place for each in team} - {None}) == 1 and team[0].team not in adrift
        ]
        placed = [team for team in teams if any(each.place is not None for each in team)]
        are_teams = sharing and len(sharing) == len(placed) and 2 * sum(map(len, teams)) >= len(placings)
        if teams and (are_stated or are_teams):
            places = team_places([each.place for each in placings], [each.team for each in placings])
            for placing, place in zip(placings, places, strict=True):
                placing.place = place  # A merged cell gives it on the team's first row only.
        else:
            doubtful += [event] if any(map(is_level, teams)) and 2 * len(sharing) >= len(teams) else []
            for placing in placings:
                placing.team = ""
    if doubtful:
        ask_about_teams(doubtful[0], contents)
    elif not any(event.entry.teams for event in contents.events):
        contents.fields.discard("team")
        for column in columns_for(contents.columns, "team"):
            column.field = ""
            message = _("“%(column)s” is ignored. It would make a team event if each team’s members shared a place.")
            contents.findings.notes.append(message % {"column": column.header})


def teams_of(placings: Sequence[PlacingEntry]) -> list[list[PlacingEntry]]:
    teams = defaultdict(list)
    for placing in placings:
        teams[placing.team].append(placing)
    return [members for name, members in teams.items() if name and len(members) > 1]


def unplaced_and_apart(placings: Sequence[PlacingEntry]) -> set[str]:
    """The teams of such entrants. A blank place is a team-mate's only under theirs; elsewhere it is a drop-out's."""
    pairs = zip([None, *placings], placings, strict=False)
    return {each.team for above, each in pairs if each.place is None and not (above and above.team == each.team)}


def is_level(team: Sequence[PlacingEntry]) -> bool:
    return team[0].place is not None and len({each.place for each in team}) == 1


def ask_about_teams(event: FileEvent, contents: Contents) -> None:
    question = _(
        "Only some entrants share a place with their team, from line %(line)s. What does the Team column hold?"
    )
    ask_what_teams_are(question % {"line": event.line}, contents)


def ask_what_teams_are(question: str, contents: Contents) -> None:
    choices = [
        ("ignore", _("Something else, such as a club: ignore it")),
        ("share", _("Teams: give team-mates their best place")),
    ]
    contents.findings.ask("teams", question, "--column team= | --teams", choices)
