from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandParser
from django.utils.translation import gettext as _

from laurels.accounts.invitations import owner_link, owners, password_link
from laurels.management.base import LaurelsCommand
from leagues.errors import Refused
from leagues.text import tidy


class Command(LaurelsCommand):
    help = "Print a one-time link that sets an account's password, or makes the owner's account if there is none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="default: the site's owner")

    def handle(self, *args: str, username: str | None, **options: object) -> None:
        account = account_named(tidy(username)) if username else owners().first()
        path = password_link(account) if account else owner_link()
        purpose = _("set the password of %(name)s") % {"name": account} if account else _("make the owner's account")
        self.stderr.write(_("Open this within a day to %(purpose)s. It works once.") % {"purpose": purpose})
        self.stdout.write((settings.LAURELS_URL or "http://127.0.0.1:8000") + path)
        if not settings.LAURELS_URL:
            self.stderr.write(_("If the site is on another port, put that in place of 8000."))


def account_named(username: str) -> User:
    if account := User.objects.filter(username=username, is_active=True).first():
        return account
    raise Refused(_("There is no active account called “%(name)s”.") % {"name": username})
