"""One-time links, roles and accounts."""

import io

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from laurels.accounts.invitations import owner_link
from laurels.models import Invitation
from leagues.models import League
from tests.factories import PASSWORD, make_league, make_user
from tests.laurels.desk.filling import fill, signed_in

MEMBERS = "/admin/leagues/club/organisers/"
CHOSEN = "correct horse battery"


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def invite(client, role="organiser"):
    return client.post(MEMBERS, {"role": role}).context["link"]


def sign_up(client, link, username="new", **more):
    return client.post(link, {"username": username, "password1": CHOSEN, "password2": CHOSEN, **more})


def roles(league):
    return dict(league.memberships.values_list("user__username", "role"))


def printed_link(*arguments):
    output = io.StringIO()
    call_command("sign_in_link", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue().strip().removeprefix("http://127.0.0.1:8000")


def test_an_invitation_makes_one_account_and_survives_being_looked_at(league, staff, client):
    link = invite(staff)
    assert client.get(link).status_code == 200
    assert client.get(sign_up(client, link, is_superuser="on", role="staff").url).status_code == 200
    assert sign_up(Client(), link, "second").status_code == 404
    assert roles(league) == {"sam": "staff", "new": "organiser"}
    assert not User.objects.filter(is_superuser=True).exists()


def test_a_links_secret_is_neither_stored_nor_shown_again(staff):
    secret = invite(staff).split("/")[-2]
    assert secret not in str(list(Invitation.objects.values())) + staff.get(MEMBERS).text


def test_a_weak_password_does_not_use_the_link_up(staff, client):
    link = invite(staff)
    assert "too short" in sign_up(client, link, password1="short", password2="short").text
    assert sign_up(client, link).status_code == 302


def test_an_existing_account_joins_by_signing_in_and_is_never_demoted(league, staff):
    other = signed_in("tess", make_league("other"))
    other.post(invite(staff, "staff"))
    other.post(invite(staff, "organiser"))
    assert roles(league) == {"sam": "staff", "tess": "staff"}


@pytest.mark.parametrize("username", ["owner", "OWNER", "tess"])
def test_staff_cannot_take_over_an_account_through_their_own_invitation(league, staff, client, username):
    accounts = [make_user("owner", is_superuser=True), make_user("tess", make_league("other"), "staff")]
    assert "already exists" in sign_up(client, invite(staff), username).text
    assert all(User.objects.get(pk=each.pk).check_password(PASSWORD) for each in accounts)
    assert roles(league) == {"sam": "staff"}


def test_an_expired_or_revoked_link_is_dead(staff, client):
    expired = invite(staff)
    Invitation.objects.update(expires_at=timezone.now())
    assert sign_up(client, expired).status_code == 404
    revoked = invite(staff)
    staff.post(f"{MEMBERS}invitations/{Invitation.objects.get().pk}/revoke/")
    assert sign_up(client, revoked).status_code == 404


@pytest.mark.parametrize("role", ["organiser", "none"])
def test_leaving_the_staff_ends_ones_links_and_ones_access(league, staff, role):
    leaver = signed_in("tess", league, "staff")
    link = invite(leaver, "staff")
    staff.post(f"{MEMBERS}{leaver.user.memberships.get().pk}/", {"role": role})
    assert leaver.post(link).status_code == 404
    assert leaver.get(MEMBERS).status_code == {"organiser": 403, "none": 404}[role]


def test_staff_cannot_remove_themselves(league, staff):
    assert "your own role" in staff.post(f"{MEMBERS}{league.memberships.get().pk}/", {"role": "none"}).text
    assert roles(league) == {"sam": "staff"}


def test_guessing_links_is_throttled_but_a_right_one_still_works(staff):
    link, guesser = invite(staff), Client(REMOTE_ADDR="192.0.2.77")
    assert [guesser.get(f"/admin/join/guess{number}/").status_code for number in range(11)] == [404] * 10 + [429]
    assert guesser.get(link).status_code == 200


def test_an_empty_site_leads_its_owner_to_a_league_and_its_first_results(db, client):
    first, second = owner_link(), owner_link()
    landed = client.get(sign_up(client, first, "owner").url, follow=True)
    assert "Create your first league" in landed.text
    made = fill(client, "/admin/new-league/", name="Café Gamers", time_zone="Europe/Paris")
    assert made.url == "/admin/leagues/cafe-gamers/"
    assert "There are no results yet" in client.get("/admin/", follow=True).text
    assert sign_up(Client(), second, "usurper").status_code == 404


@pytest.mark.parametrize("typed", [{"slug": "club"}, {"season_start": "02-30"}, {"time_zone": "Mars"}, {"name": "\0"}])
def test_a_faulty_league_is_explained(league, typed):
    owner = signed_in("owner", is_superuser=True)
    assert "errorlist" in fill(owner, "/admin/new-league/", **{"name": "North", **typed}).text
    assert League.objects.count() == 1


def test_sign_in_link_resets_a_password_once_and_ends_older_sessions(staff, client):
    replaced, link = printed_link("sam"), printed_link("sam")
    assert client.get(replaced).status_code == 404
    client.post(link, {"new_password1": CHOSEN, "new_password2": CHOSEN})
    assert User.objects.get().check_password(CHOSEN)
    assert [each.get(MEMBERS).status_code for each in (client, staff)] == [200, 302]
    assert client.get(link).status_code == 404


def test_sign_in_link_with_no_name_is_for_the_owner(db, client):
    sign_up(client, printed_link(), "owner")
    assert "For the account owner" in client.get(printed_link()).text
    with pytest.raises(CommandError, match="no active account called “nobody”"):
        printed_link("nobody")


def test_the_owner_can_make_a_link_for_a_forgotten_password(staff, client):
    owner = signed_in("owner", is_superuser=True)
    link = fill(owner, f"/admin/auth/user/{staff.user.pk}/change/", link="").context["link"]
    assert "For the account sam" in client.get(link).text


def test_the_owner_can_switch_off_any_account_but_their_own(staff):
    owner = signed_in("owner", is_superuser=True)
    for account in (staff.user, owner.user):
        fill(owner, f"/admin/auth/user/{account.pk}/change/", is_active=None, is_superuser=None)
    assert [each.get(MEMBERS).status_code for each in (staff, owner)] == [302, 200]
