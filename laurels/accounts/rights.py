"""What an account handed out ends when its role does, and does not come back if the role is given again."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.accounts.models import maker_is_staff
from laurels.models import Invitation, Token


def end_lapsed_rights(request: HttpRequest, account: User) -> None:
    Invitation.objects.filter(made_by=account).exclude(maker_is_staff()).delete()
    Invitation.objects.filter(account=account, account__is_active=False).delete()
    lapsed = Token.objects.filter(made_by=account, revoked_at=None).exclude(maker_is_staff())
    if names := sorted(lapsed.values_list("name", flat=True)):
        lapsed.update(revoked_at=timezone.now())
        message = _("The API tokens that %(name)s made are revoked: %(tokens)s. Make new ones for any still in use.")
        messages.warning(request, message % {"name": account, "tokens": ", ".join(names)})
