"""The owner's list of accounts. Only a superuser has Django's permissions for it."""

from typing import Any, cast

from django import forms
from django.contrib.admin import ModelAdmin
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from laurels.accounts.invitations import new_secret, password_link, secret_for
from laurels.accounts.rights import end_lapsed_rights
from laurels.desk.access import refused
from laurels.desk.forms import EditForm
from laurels.web.links import in_full
from leagues.errors import Refused
from leagues.text import name_key


class UsernameForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_username(self) -> str:
        """The history names people by it, so two may not differ only in case. SQL would miss “É” and “é”."""
        username: str = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self.instance.pk).values_list("username", flat=True)
        if username != self.instance.username and name_key(username) in map(name_key, others):
            raise self.instance.unique_error_message(User, ["username"])
        return username


class AccountForm(UsernameForm, EditForm):
    def __init__(self, *args: Any, **options: Any) -> None:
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
    form = AccountForm
    ordering = ["username"]
    search_fields = ["username"]
    actions = None
    change_list_template = "admin/accounts.html"
    change_form_template = "admin/account.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.prefetch_related("memberships__league")

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        """An owner cannot lock themselves out."""
        return ["username"] if obj == request.user else AccountForm.Meta.fields

    def get_urls(self) -> list[URLPattern]:
        """Accounts come by invitation, and are never deleted."""
        return [url for url in super().get_urls() if url.name in ("auth_user_changelist", "auth_user_change")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        return super().render_change_form(request, context | {"once": new_secret()}, *args, **options)

    def save_model(self, request: HttpRequest, obj: User, form: Form, change: bool) -> None:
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
