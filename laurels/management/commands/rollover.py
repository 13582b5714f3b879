from collections.abc import Iterator

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from laurels.management.base import LaurelsCommand, league_named
from laurels.seasons import previews
from laurels.seasons.rollover import Preview, Row, close, what_happened
from leagues.db import snapshot
from leagues.errors import Fault, Refused
from leagues.seasons.next_season import plan_rollover
from leagues.services.editing import COMMAND_LINE
from ratings.choosing import past_day, season_named
from ratings.engine.recompute import catch_up


class Command(LaurelsCommand):
    help = "Close a season, which makes its tables a record, and open the next."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--season", required=True, help="the one to close, such as 2025-26")
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")
        parser.add_argument("--last-day", default="", metavar="DATE", help="end the season on another day")
        parser.add_argument("--next-name", metavar="NAME")
        parser.add_argument("--next-first-day", default="", metavar="DATE", help="default: the day after")
        parser.add_argument("--next-last-day", default="", metavar="DATE")

    def handle(self, *args: str, slug: str, season: str, dry_run: bool, **options: str) -> None:
        league = league_named(slug)
        if not season.strip():  # Which elsewhere means the current season: too much to assume here.
            raise Refused(Fault(_("Name the season to close."), "season"))
        closing, last_day = season_named(league, season), past_day(options["last_day"])
        given = {name: past_day(options[f"next_{name}"]) for name in ("first_day", "last_day")}
        following = {
            name: value for name, value in {**given, "name": options["next_name"]}.items() if value is not None
        }
        if closing.is_closed:
            self.stderr.write(what_happened(closing))
            return
        with snapshot():
            final = Preview(plan_rollover(league, closing.pk, last_day, following))
            self.stderr.write("\n".join(report(final)))
            basis = str(final.basis)
        if dry_run:
            self.stderr.write(_("This was a dry run: nothing has changed."))
            return
        self.stderr.write(close(closing, COMMAND_LINE, last_day, following, basis))
        catch_up(league)


def report(final: Preview) -> Iterator[str]:
    rollover, closing, following = final.rollover, final.rollover.closing, final.rollover.following
    yield _("Season %(name)s, %(dates)s") % {"name": closing.name, "dates": previews.dates(closing)}
    if final.has_points:
        yield from points(final)
    for system, rows, _players, champions in final.game_tables:
        yield f"{system.label}"
        yield from map(line, rows)
        yield _("%(system)s champion: %(names)s") % {"system": system.label, "names": champions or _("nobody")}
    for system, comparison in final.since_reopening():
        yield from (f"{system.label}", *changes(comparison))
    if final.has_points and (reopened := previews.since_reopening(closing, final.outcome)):
        yield from changes(reopened[1])
    for event in rollover.unfinished():
        message = (
            _("Unfinished: %(name)s is a draft.") if event.is_draft else _("Unfinished: %(name)s has no placings.")
        )
        yield message % {"name": event.name}
    yield from final.warnings()
    yield _("Next: %(name)s, %(dates)s.") % {"name": following.name, "dates": previews.dates(following)}
    yield from previews.consequences(rollover.plan, closing, following)


def line(row: Row) -> str:
    return f"{row.rank or '':>4}  {row.total:>8}  {row.player}"


def points(final: Preview) -> Iterator[str]:
    yield from map(line, final.rows)
    yield _("Champion: %(names)s") % {"names": final.champions or _("nobody")}
    for row in final.faction_winners:
        yield _("Best %(faction)s: %(player)s (%(total)s)") % row._asdict()
    yield from (f"{title}: {name}" for title, name in final.clubs_and_regions)
    yield _("Qualifiers: %(names)s") % {"names": final.qualifiers or _("nobody")}


def changes(comparison: previews.Comparison) -> Iterator[str]:
    yield _("Lines changed since it was reopened: %(count)s") % {"count": comparison.differences.changed}
    yield from (f"  {name}: {' → '.join(it.value if it else '–' for it in both)}" for name, *both in comparison.rows)
    yield from (f"  {note}" for note in comparison.notes)
