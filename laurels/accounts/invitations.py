"""Making, finding and ending one-time links. They are passed on by hand, so no mail server is needed."""

import datetime as dt
import secrets
from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from laurels.accounts.models import Invitation, PlayerLink, Token, digest_of, maker_is_staff
from laurels.handover.models import EventLink
from leagues.errors import Stale
from leagues.models import League, Role

INVITATION_LASTS = dt.timedelta(days=7)
SIGN_IN_LINK_LASTS = dt.timedelta(days=1)
MOST_REMEMBERED = 100


def new_link(lasts: dt.timedelta, secret: str = "", **purpose: object) -> str:
    secret, now = secret or new_secret(), timezone.now()
    Invitation.objects.filter(expires_at__lte=now).delete()
    Invitation.objects.get_or_create(digest=digest_of(secret), defaults={"expires_at": now + lasts, **purpose})
    return reverse("desk:join", args=[secret])


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def secret_for(request: HttpRequest, *purpose: object, find: Callable[[str], object] | None = None) -> str:
    """The same form, sent again by a reload or a double click, gives the same link and never another.

    Each showing of the form has its own `once`. The secret is worked out from that, so it need not be kept.
    `find` looks up a link that is no invitation.
    """
    sent = ascii([request.session.session_key, request.POST.get("once") or new_secret(), *purpose])
    secret = salted_hmac("laurels.link", sent, algorithm="sha256").hexdigest()[:40]
    digest, made = digest_of(secret), request.session.get("links_made", [])
    if digest not in made:
        request.session["links_made"] = [*made, digest][-MOST_REMEMBERED:]
    elif (find or invitation_with)(secret) is None:
        raise Stale(_("The link that this form made has been used or withdrawn. No new one was made."))
    return secret


def invite(league: League, role: Role, made_by: User, note: str = "", secret: str = "") -> str:
    return new_link(INVITATION_LASTS, secret, league=league, role=role, made_by=made_by, note=note)


def password_link(account: User, made_by: User | None = None, secret: str = "") -> str:
    Invitation.objects.filter(account=account).exclude(digest=digest_of(secret)).delete()
    password = digest_of(account.password)
    return new_link(SIGN_IN_LINK_LASTS, secret, account=account, password_digest=password, made_by=made_by)


def owner_link() -> str:
    """The path at which the site's first account is made. It works only while there is no owner."""
    return new_link(SIGN_IN_LINK_LASTS)


def owners() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk")


def unexpired() -> QuerySet[Invitation]:
    """Someone who leaves the staff cannot come back through a link that they made beforehand."""
    links = Invitation.objects.filter(maker_is_staff(), expires_at__gt=timezone.now())
    return links.select_related("league", "account", "made_by")


def invitation_with(secret: str) -> Invitation | None:
    invitation = unexpired().filter(digest=digest_of(secret)).first()
    if invitation and (account := invitation.account):
        return invitation if account.is_active and invitation.password_digest == digest_of(account.password) else None
    return invitation if invitation and (invitation.league or not owners().exists()) else None


def use_up(invitation: Invitation) -> None:
    """Of two people who send the same link at once, only one deletes its row."""
    deleted, _by_model = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Stale(_("This link has just been used."))


def end_lapsed_rights(request: HttpRequest, account: User) -> None:
    """What an account handed out ends when its role does, and does not come back if the role is given again."""
    Invitation.objects.filter(made_by=account).exclude(maker_is_staff()).delete()
    PlayerLink.objects.filter(made_by=account).exclude(maker_is_staff()).delete()
    Invitation.objects.filter(account=account, account__is_active=False).delete()
    EventLink.objects.filter(made_by=account).exclude(maker_is_staff()).delete()
    lapsed = Token.objects.filter(made_by=account, revoked_at=None).exclude(maker_is_staff())
    if names := sorted(lapsed.values_list("name", flat=True)):
        lapsed.update(revoked_at=timezone.now())
        message = _("The API tokens that %(name)s made are revoked: %(tokens)s. Make new ones for any still in use.")
        messages.warning(request, message % {"name": account, "tokens": ", ".join(names)})
