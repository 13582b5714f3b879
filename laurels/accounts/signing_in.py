"""Slowing the guessing of passwords, with no way for a stranger to lock anyone out.

No limit is on an account alone. An account under attack gives each address fewer tries, but never none, and a browser
that has signed in before has tries of its own, so even a stranger on the same network cannot use them up.
"""

import secrets
from collections.abc import Callable
from contextlib import ExitStack

from django.http import HttpRequest, HttpResponse

from laurels.hosting.later import TooManyPasswords
from laurels.hosting.throttle import Limit, visitor
from leagues.text import name_key

TRIES = Limit("sign-in", 5, seconds=300, is_strict=True)  # At one account, from one address or browser.
TRIES_FROM_AN_ADDRESS = Limit("sign-in from", 30, seconds=600, is_strict=True)
FAILURES_AT_AN_ACCOUNT = Limit("sign-in at", 50, seconds=3600, is_strict=True)
TRIES_UNDER_ATTACK = Limit("sign-in under attack", 2, seconds=1800, is_strict=True)
# At a phone that was left signed in.
TRIES_AT_OWN_PASSWORD = Limit("own password", 10, seconds=600, is_strict=True)

COOKIE, COOKIE_SECONDS = "known_browser", 365 * 24 * 3600


def count_try_at_own_password(request: HttpRequest) -> None:
    if request.method == "POST":
        TRIES_AT_OWN_PASSWORD.take(str(request.user.pk), TooManyPasswords)


def throttled_sign_in(request: HttpRequest, sign_in: Callable[[HttpRequest], HttpResponse]) -> HttpResponse:
    """A try is taken before the password is checked, so that guesses sent together all count, and then given back."""
    username = request.POST.get("username", "").strip()[:200]
    account = name_key(username)
    browser = request.get_signed_cookie(COOKIE, "", salt=username, max_age=COOKIE_SECONDS)
    limits = [(TRIES, browser)] if browser else limits_on_strangers(visitor(request), account)
    with ExitStack() as tries:
        for limit, who in limits:
            tries.callback(limit.count, who, -1)
            limit.take(who, TooManyPasswords)
        response = sign_in(request)
        if response.status_code == 503:  # The site's failure, and not a wrong password.
            return response
        if response.status_code != 302 or name_key(request.user.get_username()) != account:
            tries.pop_all()
            FAILURES_AT_AN_ACCOUNT.count(account)
            return response
    response.set_signed_cookie(
        COOKIE,
        secrets.token_hex(16),
        salt=request.user.get_username(),
        max_age=COOKIE_SECONDS,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def limits_on_strangers(address: str, account: str) -> list[tuple[Limit, str]]:
    tries = TRIES_UNDER_ATTACK if FAILURES_AT_AN_ACCOUNT.wait(account) else TRIES
    return [(tries, f"{address} {account}"), (TRIES_FROM_AN_ADDRESS, address)]
