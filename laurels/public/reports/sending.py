"""What the two forms share."""

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from laurels.hosting.throttle import Limit, visitor
from leagues import limits, text
from leagues.models import League

# A hall of 200 players may be behind one address, each sending a game for three rounds an hour.
FROM_ONE_VISITOR = Limit("report", 600, seconds=3600)
TO_ONE_LEAGUE = Limit("reports to a league", 3000, seconds=24 * 3600)


class SenderForm(forms.Form):
    sender = forms.CharField(
        label=_("Your name, and how to reach you"),
        help_text=_("Optional. Only the organisers see it."),
        required=False,
        max_length=limits.NAME_LENGTH,
    )

    def clean_sender(self) -> str:
        return text.tidy(self.cleaned_data["sender"])

    def may_be_sent(self, request: HttpRequest, league: League) -> bool:
        """Whether it is valid. Raises TooMany in a flood."""
        if self.is_valid():
            FROM_ONE_VISITOR.take(visitor(request))
            TO_ONE_LEAGUE.take(str(league.pk))
        return self.is_valid()
