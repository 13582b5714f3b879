"""The site's sign-in page, and the account behind it, which may play in several leagues."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from laurels.accounts.forms import with_short_help
from laurels.accounts.players import delete_account, leagues_played_in, organises
from laurels.accounts.signing_in import count_try_at_own_password
from laurels.public.rendering import show
from laurels.web.forms import posted, refusals_on
from laurels.web.links import url
from leagues.models import Claim

# Someone who plays once a month should not have to find their password each time.
PLAYERS_STAY_SIGNED_IN = 180 * 24 * 3600

signed_in = login_required(login_url="player_sign_in")


class SignedInRequest(HttpRequest):
    user: User


def show_own(request: HttpRequest, template: str, /, *, status: int = 200, **context: object) -> HttpResponse:
    return show(request, f"accounts/{template}.html", status=status, notes=messages.get_messages(request), **context)


def let_in(request: HttpRequest, account: User) -> None:
    login(request, account)
    request.session.set_expiry(None if organises(account) else PLAYERS_STAY_SIGNED_IN)


@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    """The middleware limits the tries."""
    form = AuthenticationForm(request, posted(request))
    if not form.is_valid():
        return show_own(request, "sign_in", form=form)
    let_in(request, form.get_user())
    onward = request.POST.get("next") or request.GET.get("next", "")
    is_safe = onward.startswith("/") and onward.isprintable() and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if is_safe else home_of(form.get_user()))


def home_of(account: User) -> str:
    if organises(account):
        return url("admin:index")
    leagues = leagues_played_in(account)[:2]
    return url("own_page", leagues[0].slug) if len(leagues) == 1 else url("account")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("player_sign_in")


@never_cache
@signed_in
def account(request: SignedInRequest) -> HttpResponse:
    claims = Claim.objects.filter(account=request.user).select_related("league", "player").order_by("league__name")
    return show_own(request, "account", claims=claims, organises=organises(request.user))


@never_cache
@signed_in
@sensitive_post_parameters()
def password(request: SignedInRequest) -> HttpResponse:
    form = with_short_help(PasswordChangeForm(request.user, posted(request)))
    if not is_confirmed(request, form):
        return show_own(request, "password", form=form)
    update_session_auth_hash(request, form.save())
    messages.success(request, _("Your password is changed, and your other devices are signed out."))
    return redirect("account")


def is_confirmed(request: SignedInRequest, form: forms.Form) -> bool:
    """For a form that asks for the present password."""
    count_try_at_own_password(request)
    return form.is_valid()


class DeletionForm(forms.Form):
    password = forms.CharField(
        label=gettext_lazy("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, account: User, data: QueryDict | None) -> None:
        super().__init__(data)
        self.account = account

    def clean_password(self) -> None:
        if not self.account.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password. Nothing was deleted."))


@never_cache
@signed_in
@sensitive_post_parameters()
def delete(request: SignedInRequest) -> HttpResponse:
    form = DeletionForm(request.user, posted(request))
    if is_confirmed(request, form):
        with refusals_on(form):
            delete_account(request.user)
            logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("player_sign_in")
    return show_own(request, "delete", form=form)
