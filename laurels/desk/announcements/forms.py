import re
from urllib.parse import urlsplit

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.announcements.calling import is_listed
from laurels.announcements.models import Webhook
from laurels.announcements.webhooks import TOPICS
from leagues import text

MOST_WEBHOOKS = 5
Service = Webhook.Service
# Not Discord's imitations of other services, whose addresses go on to /slack or /github.
DISCORD_PATH = re.compile(r"/api(/v[0-9]+)?/webhooks/[0-9]+/[\w-]+/?")
HOSTS = {
    Service.DISCORD: re.compile(r"((ptb|canary)\.)?discord(app)?\.com"),
    Service.SLACK: re.compile(r"hooks\.slack(-gov)?\.com"),
}


def checked(address: str) -> str:
    """Whether its host is private is found out at each call, since the answer can change."""
    try:
        url = urlsplit(address)
        is_whole = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not re.fullmatch(r"[!-\[\]-~]+", address) or "@" in url.netloc:
        raise forms.ValidationError(_("Paste the whole address, from https:// on, with no username or password."))
    if url.scheme == "http" and not is_listed(address):
        raise forms.ValidationError(_("It must start with https://, unless whoever runs the site allows its host."))
    return address


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    """A saved address is never shown again."""

    address = forms.CharField(
        label=gettext_lazy("Webhook address"),
        max_length=1000,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url", "spellcheck": "false"}),
        help_text=gettext_lazy(
            "In Discord: Edit Channel, Integrations, Webhooks. In Slack: an app’s Incoming Webhooks. "
            "Whoever has it can post there, so it is not shown again."
        ),
    )

    class Meta:
        model = Webhook
        fields = ["service", "address", "name", *TOPICS]
        help_texts = {"name": gettext_lazy("Optional, such as “#results”.")}

    def __init__(self, webhook: Webhook, data: QueryDict | None) -> None:
        super().__init__(data, instance=webhook, initial={"address": "", "service": Service.DISCORD})
        if webhook.pk:
            del self.fields["service"]
            address = self.fields["address"]
            address.required, address.label = False, _("New address")
            address.help_text = _("Leave it empty to keep the one that is saved.")

    def clean_name(self) -> str:
        return text.tidy(self.cleaned_data["name"])

    def clean_address(self) -> str:
        if not (address := self.cleaned_data["address"]):
            return str(self.instance.address)
        url, service = urlsplit(checked(address)), self.cleaned_data.get("service", self.instance.service)
        for other, hosts in HOSTS.items():
            if other != service and hosts.fullmatch(url.hostname or ""):
                raise forms.ValidationError(_("This address is for %(service)s.") % {"service": other.label})
        if service == Service.DISCORD and not DISCORD_PATH.fullmatch(url.path):
            raise forms.ValidationError(_("A Discord address looks like https://discord.com/api/webhooks/123/abc."))
        if self.instance.league.webhooks.filter(address=address).exists():
            raise forms.ValidationError(_("The league already has this address."))
        return str(address)

    def clean(self) -> None:
        if not self.instance.pk and self.instance.league.webhooks.count() >= MOST_WEBHOOKS:
            raise forms.ValidationError(_("A league can have %(most)s. Remove one first.") % {"most": MOST_WEBHOOKS})
