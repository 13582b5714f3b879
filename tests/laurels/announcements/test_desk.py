import pytest
from django.core import serializers
from django.urls import reverse

from laurels.announcements.models import Delivery, Webhook
from leagues.models import Change, ChangeItem
from tests.chat import TOKEN, Discord
from tests.factories import play
from tests.laurels.announcements.conftest import deliver

INDEX = "/admin/leagues/club/settings/announcements/"


def page_of(service, name="webhook"):
    return reverse(f"desk:{name}", args=["club", service.webhook.pk])


def test_staff_paste_an_address_and_send_a_test_and_never_see_it_again(league, staff, started):
    discord = started(Discord)
    assert INDEX in staff.get("/admin/leagues/club/settings/").text
    assert INDEX not in staff.get("/admin/leagues/club/").text
    page = staff.post(INDEX, {"service": "discord", "address": f" {discord.address}?thread_id=5 "}).url
    for _ in range(2):
        staff.post(page, {"test": ""})
        deliver(league)
    assert [text.splitlines()[0] for text in discord.texts] == [f"A test from {league.name}"] * 2
    assert discord.requests[0].query == {"thread_id": "5", "wait": "true"}
    shown = [staff.get(url).text for url in (INDEX, page, f"{page}change/", "/admin/leagues/club/")]
    assert "Sent" in shown[1]
    assert page in shown[3]
    assert TOKEN not in "".join(
        [*shown, serializers.serialize("json", [*Change.objects.all(), *ChangeItem.objects.all()])]
    )


@pytest.mark.parametrize(
    ("service", "address", "why"),
    [
        ("json", "example.org/hook", "whole address"),
        ("json", "file:///etc/passwd", "whole address"),
        ("json", "https://user:word@example.org/", "whole address"),
        ("json", "https://example.org:99999/", "whole address"),
        ("json", "https://a.example\\.b.example/", "whole address"),
        ("json", "http://example.org/hook", "must start with https://"),
        ("discord", "https://discord.com/channels/1/2", "looks like"),
        ("discord", "https://hooks.slack.com/services/T/B/x", "is for Slack"),
        ("slack", "https://discord.com/api/webhooks/1/x", "is for Discord"),
    ],
)
def test_a_wrong_address_is_refused_with_the_reason(staff, service, address, why):
    assert why in staff.post(INDEX, {"service": service, "address": address}).text
    assert not Webhook.objects.exists()


def test_staff_see_each_failure_and_can_resend(league, staff, discord):
    discord.fail(400, 500)
    play(league, "Ann", "Bob"), play(league, "Cy", "Di")
    deliver(league)
    assert "Has failures" in staff.get("/admin/leagues/club/").text
    page = staff.get(page_of(discord)).text
    assert "refused the message (400)" in page
    assert "answered with an error (500)" in page
    staff.post(page_of(discord), {"resend": Delivery.objects.get(state="failed").pk})
    deliver(league)
    assert [text[:2] for text in discord.texts] == ["An", "Cy"]
    assert "Has failures" not in staff.get(INDEX).text


def test_a_deleted_discord_webhook_needs_a_new_address(league, staff, discord, started):
    discord.fail(404)
    play(league, "Ann", "Bob")
    deliver(league)
    for button in ("on", "test", "resend_all"):
        assert staff.post(page_of(discord), {button: ""}).status_code == 409
    assert "already has" in staff.post(page_of(discord, "webhook_edit"), {"address": discord.address}).text
    another = started(Discord)
    staff.post(page_of(discord, "webhook_edit"), {"address": another.address, "announces_games": "on"})
    staff.post(page_of(discord), {"resend_all": ""})
    deliver(league)
    assert (len(discord.requests), len(another.texts)) == (1, 1)


def test_changing_what_is_announced_keeps_the_address_and_removing_ends_it(league, staff, program):
    assert program.webhook.secret in staff.get(page_of(program)).text
    staff.post(page_of(program, "webhook_edit"), {"name": "Bot", "announces_leaders": "on"})
    play(league, "Ann", "Bob")
    deliver(league)
    assert program.texts == ["leader.changed"]
    staff.post(page_of(program, "webhook_edit"), {"remove": ""})
    assert (Webhook.objects.count(), Delivery.objects.count()) == (0, 0)
