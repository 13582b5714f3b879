"""A league's stylesheet and logo. Each address names its content, so browsers keep them."""

import re

from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from laurels.accounts.visibility import may_see
from laurels.web.colours import stylesheet
from leagues.models import Logo
from leagues.models.look import COLOUR

KEPT = {"Cache-Control": "private, max-age=86400"}


@require_safe
def colours(request: HttpRequest, digits: str) -> HttpResponse:
    if not re.fullmatch(COLOUR, f"#{digits}"):
        raise Http404
    return HttpResponse(stylesheet(digits), "text/css", headers=KEPT)


@require_safe
def logo(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Logo.objects.select_related("league"), token=token, league__logo=F("token"))
    if not found.league.is_public and not may_see(request, found.league.slug):
        raise Http404
    return HttpResponse(bytes(found.image), "image/png", headers=KEPT)
