"""Tokens, links and names last no longer than the role, password or person that they came from."""

import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from playwright.sync_api import expect

from laurels.models import Invitation, Token
from leagues.history.anonymising import forget
from leagues.models import Membership
from leagues.services.editing import COMMAND_LINE
from tests.browsing import sign_in
from tests.factories import PASSWORD, make_league, make_user, play
from tests.laurels.accounts.test_invitations import CHOSEN, MEMBERS, invite, printed_link, sign_up
from tests.laurels.api.conftest import Caller, game
from tests.laurels.desk.filling import signed_in
from tests.laurels.seasons.helpers import submit, words


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


@pytest.fixture
def owner(db):
    return signed_in("owner", is_superuser=True)


def token_from(client, slug="club"):
    return re.findall(r"laurels_[\w-]{43}", client.post(f"/admin/leagues/{slug}/tokens/", {"name": "Bot"}).text)[0]


def post(league, token):
    return Caller(league, token).send("post", "games", game("Ann", "Bob")).status_code


def account_page(owner, account):
    return owner.get(f"/admin/auth/user/{account.pk}/change/")


@pytest.mark.parametrize("role", ["organiser", "none"])
def test_a_token_ends_when_its_maker_leaves_that_leagues_staff(league, staff, role):
    tess, other = signed_in("tess", league, "staff"), make_league("other")
    Membership.objects.create(league=other, user=tess.user, role="staff")
    here, elsewhere = token_from(tess), token_from(tess, "other")
    assert "The API token “Bot” ends if they leave the staff." in words(staff.get(MEMBERS))
    answer = staff.post(f"{MEMBERS}{league.memberships.get(user=tess.user).pk}/", {"role": role}, follow=True)
    assert "The API tokens that tess made are revoked: Bot." in words(answer)
    assert (post(league, here), post(other, elsewhere)) == (401, 201)
    Membership.objects.update_or_create(league=league, user=tess.user, defaults={"role": "staff"})
    assert post(league, here) == 401


def test_a_token_follows_its_maker_through_a_rename_and_ends_when_they_are_switched_off(league, staff, owner):
    token, links = token_from(staff), [invite(staff), printed_link("sam")]
    submit(owner, account_page(owner, staff.user), username="samuel")
    assert post(league, token) == 201
    submit(owner, account_page(owner, staff.user), is_active=None)
    submit(owner, account_page(owner, staff.user), is_active="on")
    assert [post(league, token), *(Client().get(link).status_code for link in links)] == [401, 404, 404]


def test_a_former_owners_token_and_password_link_end(league, staff, owner):
    second = signed_in("second", is_superuser=True)
    token, link = token_from(second), submit(second, account_page(second, owner.user), link="").context["link"]
    submit(owner, account_page(owner, second.user), is_superuser=None)
    assert (post(league, token), Client().get(link).status_code) == (401, 404)


def test_a_token_is_refused_however_the_role_was_taken_away(league, staff):
    token = token_from(staff)
    league.memberships.all().delete()
    assert post(league, token) == 401


def test_an_account_form_left_open_does_not_give_rights_back(staff, owner):
    left_open = account_page(owner, staff.user)
    submit(owner, account_page(owner, staff.user), is_active=None)
    submit(owner, left_open, username="samuel")
    assert User.objects.filter(username="samuel", is_active=False).exists()


def test_create_token_prints_only_a_token_that_works(league):
    output = io.StringIO()
    call_command("create_token", "club", " Game  server ", stdout=output, stderr=io.StringIO())
    assert post(league, output.getvalue().removesuffix("\n")) == 201
    assert league.changes.latest("id").who == "Game server (API)"


@pytest.mark.parametrize(
    ("slug", "name", "message"),
    [
        ("club", "Bot", "in use"),
        ("club", " ", "is needed"),
        ("club", "x" * 101, "at most 100"),
        ("no", "A", "no league"),
    ],
)
def test_create_token_refuses_with_a_reason(league, slug, name, message):
    Token.issue(league, "Bot", COMMAND_LINE.name)
    with pytest.raises(CommandError, match=message):
        call_command("create_token", slug, name)
    assert Token.objects.count() == 1


def test_reloading_shows_the_same_link_and_never_revives_it(served, league, page):
    make_user("sam", league, "staff")
    sign_in(page, served, "sam")
    page.goto(served + MEMBERS)
    page.get_by_role("button", name="Make a link").click()
    link = page.locator("#link").input_value()
    page.reload()
    expect(page.locator("#link")).to_have_value(link)
    assert Invitation.objects.filter(league=league).count() == 1

    other_tab = page.context.new_page()
    other_tab.goto(served + MEMBERS)
    other_tab.get_by_role("button", name="Revoke").click()
    other_tab.get_by_text("That link no longer works.").wait_for()
    page.reload()
    expect(page.get_by_text("No new one was made.")).to_be_visible()
    assert not Invitation.objects.filter(league=league).exists()
    page.get_by_role("button", name="Make a link").click()
    assert page.locator("#link").input_value() != link


def test_a_resent_request_for_a_password_link_makes_no_other(staff, owner):
    form = account_page(owner, staff.user)
    first, again = (submit(owner, form, link="").context["link"] for _ in range(2))
    assert first == again
    assert Client().post(first, {"new_password1": CHOSEN, "new_password2": CHOSEN}).status_code == 302
    assert "No new one was made." in words(submit(owner, form, link=""))
    assert not Invitation.objects.exists()


def test_a_password_link_ends_when_the_password_changes(staff):
    link = printed_link("sam")
    assert Client().get(link).status_code == 200
    staff.post("/admin/password_change/", {"old_password": PASSWORD, "new_password1": CHOSEN, "new_password2": CHOSEN})
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize(("taken", "typed"), [("olly", "OLLY"), ("éva", "ÉVA"), ("straße", "STRASSE")])
def test_usernames_may_not_differ_only_in_case(staff, owner, taken, typed):
    holder = make_user(taken)
    assert "already exists" in submit(owner, account_page(owner, staff.user), username=typed).text
    assert "already exists" in sign_up(Client(), invite(staff), typed).text
    submit(owner, account_page(owner, holder), username=typed)
    assert sorted(User.objects.values_list("username", flat=True)) == sorted(["owner", "sam", typed])


def test_a_switched_off_account_is_not_listed_as_able_to_sign_in(league, staff):
    make_user("olly", league, is_active=False)
    able, _, unable = words(staff.get(MEMBERS)).partition("Switched off")
    assert ("sam" in able, "olly" in able, "olly" in unable) == (True, False, True)


def test_an_anonymised_name_leaves_invitations_and_tokens(league, staff):
    play(league, "Ann Lee", "Bob")
    link = staff.post(MEMBERS, {"role": "organiser", "note": "ann lee, for Tuesdays"}).context["link"]
    Token.issue(league, "Ann Lee's phone", "sam")
    stand_in = forget(league, COMMAND_LINE, league.players.get(name="Ann Lee"))
    assert (Invitation.objects.get().note, Token.objects.get().name) == (
        f"{stand_in}, for Tuesdays",
        f"{stand_in}'s phone",
    )
    assert Client().get(link).status_code == 200
