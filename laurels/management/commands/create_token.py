from django.core.management import CommandParser
from django.utils.translation import gettext as _

from laurels.accounts.forms import TokenForm
from laurels.management.base import LaurelsCommand, league_named
from laurels.models import Token
from leagues.errors import Refused
from leagues.services.editing import COMMAND_LINE


class Command(LaurelsCommand):
    help = "Print a new API token for a league."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("name", help="what will use it; the history shows its changes under this name")

    def handle(self, *args: str, slug: str, name: str, **options: object) -> None:
        league = league_named(slug)
        form = TokenForm(league, {"name": name})
        if not form.is_valid():
            raise Refused(*map(str, form.errors["name"]))
        self.stdout.write(Token.issue(league, form.cleaned_data["name"], COMMAND_LINE.name))
        self.stderr.write(_("Copy this token now: it cannot be shown again. Staff can revoke it under API tokens."))
