"""What all commands share: data to standard output, progress to standard error, and refusals without a traceback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils.translation import gettext as _
from tqdm import tqdm

from laurels.hosting.backup import schema
from laurels.hosting.backup.taking import upgrade
from leagues.errors import Refused
from leagues.models import League


class LaurelsCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def execute(self, *args: object, **options: object) -> str | None:
        self.stderr.style_func = None  # Reports go here too, and should not look like errors.
        try:
            self.prepare_database()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None

    def prepare_database(self) -> None:
        """A new site is set up by whichever command comes first; an upgrade is left to `serve`, which backs up."""
        if schema.unapplied_migrations():
            upgrade(only_if_new=True)


def league_named(slug: str) -> League:
    if league := League.objects.filter(slug=slug).first():
        return league
    if not (known := ", ".join(League.objects.values_list("slug", flat=True))):
        message = _(
            "There is no league “%(slug)s”, or any other, in %(database)s. "
            "If that is the wrong database, check LAURELS_DATA and DATABASE_URL. Otherwise see create_league."
        )
        raise Refused(message % {"slug": slug, "database": connection.settings_dict["NAME"]})
    raise Refused(_("There is no league “%(slug)s”. Leagues: %(known)s.") % {"slug": slug, "known": known})


@contextmanager
def progress_bar(label: str, unit: str = "games") -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). It draws only on a terminal, once work takes a while."""
    with tqdm(desc=label, unit=f" {unit}", disable=None, delay=0.5, leave=False) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
