"""Django's admin site, for signing in and out, passwords and the owner's list of accounts."""

from typing import Any, cast

from django import forms
from django.contrib.admin import AdminSite, ModelAdmin
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver
from django.utils.translation import gettext_lazy as _

from laurels.accounts.forms import UsernameForm
from laurels.accounts.invitations import end_lapsed_rights, new_secret, password_link, secret_for
from laurels.accounts.signing_in import count_try_at_own_password
from laurels.desk.access import refused
from laurels.desk.leagues import front_door
from laurels.web.editing import EditForm
from laurels.web.links import in_full
from leagues.errors import Refused

# These serve relations between registered models, and there are none.
UNUSED = ("autocomplete", "view_on_site", "jsi18n")


class AccountForm(UsernameForm, EditForm):
    def __init__(self, *args: Any, **options: Any) -> None:  # Whatever the admin passes to a form.
        super().__init__(*args, **options)
        self.track_changes()

    class Meta:
        model = User
        fields = ["username", "is_active", "is_superuser"]
        field_classes = {"username": UsernameField}
        labels = {"is_active": _("Can sign in"), "is_superuser": _("Owner of the site")}
        help_texts = {
            "username": "",
            "is_active": _("An account is switched off rather than deleted, so that its history stays."),
            "is_superuser": _("Creates leagues, manages accounts, and is on the staff of every league."),
        }


class Accounts(ModelAdmin):  # type: ignore[type-arg]
    """Only a superuser has Django's permissions for it."""

    form = AccountForm
    ordering = ["username"]
    search_fields = ["username"]
    actions = None
    change_list_template = "admin/accounts.html"
    change_form_template = "admin/account.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("memberships__league", "claims__league")

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        """An owner cannot lock themselves out."""
        return ("username",) if obj == request.user else tuple(AccountForm.Meta.fields)

    def get_urls(self) -> list[URLPattern]:
        """Accounts come by invitation, and are never deleted."""
        return [url for url in super().get_urls() if url.name in ("auth_user_changelist", "auth_user_change")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: object = None
    ) -> HttpResponse:
        return super().change_view(request, object_id, form_url, {"once": new_secret()})

    def save_model(self, request: HttpRequest, obj: User, form: forms.Form, change: bool) -> None:
        obj.save(update_fields=form.changed_data)
        end_lapsed_rights(request, obj)

    def response_change(self, request: HttpRequest, obj: User) -> HttpResponse:
        if "link" not in request.POST or not obj.is_active:
            return super().response_change(request, obj)
        try:
            path = password_link(obj, cast("User", request.user), secret_for(request, obj.pk))
        except Refused as refusal:
            return refused(request, refusal)
        return render(request, "admin/password_link.html", {"account": obj, "link": in_full(request, path)})


class Desk(AdminSite):
    site_title = site_header = _("Laurels")
    login_form = AuthenticationForm
    enable_nav_sidebar = False
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        """Any account may sign in: what it can do depends on its role in each league."""
        return request.user.is_active

    def password_change(self, request: HttpRequest, extra_context: object = None) -> TemplateResponse:
        count_try_at_own_password(request)
        return super().password_change(request)

    # Django's stubs promise a TemplateResponse from these two, which a redirect is not.
    def index(self, request: Any, extra_context: object = None) -> Any:
        return front_door(request)

    def app_index(self, request: Any, app_label: str, extra_context: object = None) -> Any:
        return front_door(request)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [url for url in super().get_urls() if getattr(url, "name", "") not in UNUSED]


site = Desk()
site.register(User, Accounts)
