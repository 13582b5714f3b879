"""Django's admin site, for signing in and out, passwords and the owner's list of accounts."""

from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import URLPattern, URLResolver
from django.utils.translation import gettext_lazy as _

from laurels.desk.accounts import Accounts
from laurels.desk.leagues import front_door

# These serve relations between registered models, and there are none.
UNUSED = ("autocomplete", "view_on_site", "jsi18n")


class Desk(AdminSite):
    site_title = site_header = _("Laurels")
    login_form = AuthenticationForm
    enable_nav_sidebar = False
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        """Any account may sign in: what it can do depends on its role in each league."""
        return request.user.is_active

    def index(self, request: Any, extra_context: Any = None) -> Any:
        return front_door(request)

    def app_index(self, request: Any, app_label: str, extra_context: Any = None) -> Any:
        return front_door(request)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [url for url in super().get_urls() if getattr(url, "name", "") not in UNUSED]


site = Desk()
site.register(User, Accounts)
