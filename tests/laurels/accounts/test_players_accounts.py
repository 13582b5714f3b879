"""Players' accounts: the links that make them, what they follow, and what they can and cannot do."""

import csv

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from laurels.accounts import player_links
from laurels.accounts.players import leagues_played_in, player_of
from laurels.hosting.deleting import delete_league
from leagues.errors import Refused
from leagues.history.anonymising import forget
from leagues.models import Membership
from leagues.names import changing
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import change_settings
from tests.factories import PASSWORD, hold_event, make_league, make_user, play
from tests.laurels.accounts.players import NEW_PASSWORD, answer, link, log, player_client, publish_by
from tests.laurels.hosting.test_names_stay_text import NASTY, check, nasty
from tests.leagues.history.helpers import do, dump, latest, merge, named, undo

DESK, ME = "/admin/leagues/club/players/accounts/", "/leagues/club/me/"


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]


@pytest.fixture
def ann(league):
    play(league, "Ann Lee", "Bob")
    return player_client(league, "Ann Lee", "al")


def handed_out(staff, path=DESK, **sent):
    page = staff.post(path, sent, follow=True)
    assert 'src="data:image/svg+xml' in page.text
    return page.context["address"].removeprefix("http://testserver")


def join(path, username, client=None):
    sent = {"username": username, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    return (client or Client()).post(path, sent, follow=True)


def who(league, username):
    player = player_of(User.objects.get(username=username), league)
    return player and player.name


def test_a_profiles_link_works_once_and_needs_no_approval(league, staff):
    play(league, "Ann Lee", "Bob")
    path = handed_out(staff, player="Ann Lee")
    assert handed_out(staff, player="Ann Lee") == path and path.split("/")[-2] not in dump()
    assert "Join as Ann Lee" in Client().get(path).text
    assert join(path, "al").redirect_chain == [(ME, 302)] and who(league, "al") == "Ann Lee"
    assert join(path, "thief").status_code == 404 and not User.objects.filter(username="thief").exists()
    assert "already has an account" in staff.post(DESK, {"player": "Ann Lee"}).text
    assert not Membership.objects.filter(user__username="al").exists()


def test_the_leagues_link_admits_newcomers_until_it_is_revoked(league, staff):
    path = handed_out(staff, everyone="")
    for name in ("Cy", "Di"):
        join(f"{path}?new={name}", name.lower())
    assert (who(league, "cy"), who(league, "di")) == ("Cy", "Di")
    assert "already has a player called" in join(f"{path}?new=CY", "cy2").text
    assert "already exists" in join(f"{path}?new=Cyril", "CY").text
    assert Client().get(path.replace("club", make_league("other").slug)).status_code == 404
    staff.post(f"{DESK}links/{league.player_links.get().pk}/", {"revoke": ""})
    assert join(f"{path}?new=Ed", "ed").status_code == 404
    assert (league.players.count(), User.objects.count(), who(league, "cy")) == (2, 3, "Cy")


def test_claiming_a_profile_through_the_leagues_link_needs_an_organisers_approval(league, staff, organiser):
    play(league, "Ann Lee", "Bob")
    path, phone = handed_out(staff, everyone=""), Client()
    assert "player=ann-lee" in phone.get(path, {"name": "ann"}).text
    join(f"{path}?player=ann-lee", "al", phone)
    phone.post(f"{path}?player=ann-lee")
    join(f"{path}?player=ann-lee", "thief")
    real, false = league.claims.order_by("pk")
    assert who(league, "al") is None and phone.get(ME).status_code == 403
    assert "<strong>thief</strong> claims to be" in organiser.get("/admin/leagues/club/").text

    def decide(claim, button):
        sent = {button: "", "player": claim.player_id}
        return organiser.post(f"/admin/leagues/club/reports/claims/{claim.pk}/", sent, follow=True).text

    decide(real, "approve")
    approval = latest(league)
    assert "already has an account" in decide(false, "approve")
    assert "claims to be" not in decide(false, "refuse")
    assert (who(league, "al"), who(league, "thief"), phone.get(ME).status_code) == ("Ann Lee", None, 200)
    history = staff.get("/admin/leagues/club/history/").text
    assert all(words in history for words in ("Claimed a profile", "Linked an account", "Unlinked an account"))
    undo(league, approval)
    assert who(league, "al") is None


def test_links_end_when_their_maker_leaves_the_staff(league, staff):
    path, owner = handed_out(staff, everyone=""), Client()
    owner.force_login(make_user("owner", is_superuser=True))
    for role in ("organiser", "staff"):
        owner.post(f"/admin/leagues/club/organisers/{league.memberships.get().pk}/", {"role": role})
        assert Client().get(path).status_code == 404


def test_an_account_has_one_player_in_each_league(league, ann, staff):
    assert "already has a player" in ann.post(handed_out(staff, player="Bob")).text
    other = make_league("other")
    ann.post(player_links.path_of(player_links.league_link(other, make_user("rival", other, "staff"))) + "?new=Annie")
    assert (who(league, "al"), who(other, "al")) == ("Ann Lee", "Annie")
    assert set(leagues_played_in(ann.user)) == {league, other} and league.player_links.count() == 1


def test_an_account_follows_a_merge_and_its_undo_even_once_it_is_deleted(league, ann):
    play(league, "A. Lee", "Bob")
    for expected in ("Ann Lee", None):
        merged = merge(league, "Ann Lee", "A. Lee")
        assert who(league, "al") == "A. Lee"
        if expected is None:
            ann.post("/account/delete/", {"password": PASSWORD})
        undo(league, merged)
        assert getattr(player_of(ann.user, league), "name", None) == expected
    assert league.players.count() == 3


def test_an_undo_never_gives_an_account_a_second_player(league, staff):
    cy = player_client(league, "Cy", "cy")
    do(league, changing.delete, named(league, "Cy"))
    deletion = latest(league)
    staff.post(f"{DESK}{link(league, cy.user, 'Di').pk}/", {"unlink": ""})
    unlinking = latest(league)
    link(league, cy.user, "Ed")
    undo(league, deletion)
    with pytest.raises(Refused, match="already has a player"):
        undo(league, unlinking)
    assert who(league, "cy") == "Ed" and named(league, "Cy")


def test_an_undo_never_gives_a_player_a_second_account(league, ann, staff):
    staff.post(f"{DESK}{ann.claim.pk}/", {"unlink": ""})
    unlinking = latest(league)
    other = link(league, make_user("lee"), "Ann Lee")
    with pytest.raises(Refused, match="Ann Lee now has another account"):
        undo(league, unlinking)
    assert (who(league, "al"), who(league, "lee")) == (None, "Ann Lee")
    staff.post(f"{DESK}{other.pk}/", {"unlink": ""})
    undo(league, unlinking)
    assert (who(league, "al"), who(league, "lee")) == ("Ann Lee", None)


def test_a_link_that_was_undone_does_not_come_back_beside_a_newer_one(league, ann):
    taken_back = undo(league, latest(league))
    link(league, make_user("lee"), "Ann Lee")
    undo(league, taken_back)
    assert (who(league, "al"), who(league, "lee")) == (None, "Ann Lee")


def test_a_player_asks_to_be_anonymised_which_unlinks_them_and_leaves_no_trace(league, staff, organiser):
    publish_by(league, "confirmation")
    zed, bob = player_client(league, "Zanzibar Quill", "zq"), player_client(league, "Bob")
    log(zed, league, "Zanzibar Quill", "Bob")
    answer(bob, league.games.get(), "dispute", reason="Zanzibar Quill lost")
    for _tap in range(2):
        zed.post(f"{ME}anonymise/")
    request = league.reports.get(is_submission=False)
    assert "waits for the league&#x27;s staff" in organiser.get("/admin/leagues/club/reports/").text
    onward = staff.post(f"/admin/leagues/club/reports/{request.pk}/", {"accept": ""}).url
    assert onward == f"/admin/leagues/club/players/{zed.claim.player_id}/anonymise/"

    stand_in = forget(league, COMMAND_LINE, zed.claim.player)

    assert who(league, "zq") is None and request not in league.reports.waiting() and "zanzibar" not in dump()
    assert league.changes.filter(who=stand_in).count() == 1 and not league.changes.filter(user=zed.user).exists()
    assert f'"account_id":{zed.user.pk},' not in "".join(league.changes.values_list("items__after", flat=True))
    path = handed_out(staff, everyone="")
    assert all("I am Anon" not in zed.get(path, {"name": name}).text for name in ("Zanzibar Quill", stand_in))
    assert zed.post(f"{path}?player={named(league, stand_in).slug}").status_code == 404


def test_staff_give_a_player_a_new_password(league, ann, staff):
    path = handed_out(staff, f"{DESK}{ann.claim.pk}/", password="")
    sent = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert Client().post(path, sent).url == ME and Client().post(path, sent).status_code == 404
    assert User.objects.get(username="al").check_password(NEW_PASSWORD) and ann.get(ME).status_code == 302


@pytest.mark.parametrize(
    "gain",
    [
        lambda user, league: Membership.objects.create(user=user, league=league),
        lambda user, league: Membership.objects.create(user=user, league=make_league("other")),
        lambda user, league: User.objects.filter(pk=user.pk).update(is_superuser=True),
        lambda user, league: link(make_league("other"), user, "Annie"),
    ],
    ids=["organiser", "organiser elsewhere", "owner", "player elsewhere"],
)
def test_a_password_link_never_opens_an_account_that_holds_more(league, ann, staff, gain):
    made_before = handed_out(staff, f"{DESK}{ann.claim.pk}/", password="")
    gain(ann.user, league)
    assert staff.post(f"{DESK}{ann.claim.pk}/", {"password": ""}).status_code == 403
    assert Client().post(made_before, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}).status_code == 404


def test_a_player_has_no_desk_and_no_larger_requests(ann):
    assert [ann.get(path).url for path in ("/admin/", "/admin/leagues/")] == ["/account/"] * 2
    assert ann.post(ME, "", "text/plain", CONTENT_LENGTH=str(5 * 2**20)).status_code == 413


@pytest.mark.parametrize(
    "onward", ["", "https://elsewhere.example/", "//elsewhere.example", "/\\x", "account", "/a\nb"]
)
def test_signing_in_follows_only_a_safe_next(ann, onward):
    assert Client().post("/sign-in/", {"username": "al", "password": PASSWORD, "next": onward}).url == ME


def test_signing_in_serves_organisers_too_and_limits_guesses(league, ann, organiser):
    def sign_in(username, password=PASSWORD, query=""):
        return Client().post(f"/sign-in/{query}", {"username": username, "password": password})

    assert (sign_in("mo").url, sign_in("al", query="?next=/leagues/club/log/").url) == ("/admin/", "/leagues/club/log/")
    assert [sign_in("al", "a guess").status_code for _ in range(6)] == [200] * 5 + [429]


def test_a_player_changes_their_password_and_signs_out(ann):
    sent = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert ann.post("/account/password/", sent | {"old_password": "wrong"}).status_code == 200
    assert "Your password is changed" in ann.post("/account/password/", sent, follow=True).text
    assert User.objects.get().check_password(NEW_PASSWORD)
    ann.post("/sign-out/")
    assert ann.get(ME).status_code == 302


def test_a_player_deletes_their_account_and_their_results_stay(league, ann, organiser):
    assert "not your password" in ann.post("/account/delete/", {"password": "wrong"}).text
    assert "organises a league" in organiser.post("/account/delete/", {"password": PASSWORD}).text
    ann.post("/account/delete/", {"password": PASSWORD})
    assert [user.username for user in User.objects.all()] == ["mo"] and named(league, "Ann Lee").seats.exists()
    with pytest.raises(Refused, match="has been deleted"):
        undo(league, latest(league))


def test_a_player_downloads_their_own_public_results(league, ann):
    play(league, "Bob", "Cy")
    play(league, "Ann Lee", "Di", location="Hidden Street")
    play(league, "Ann Lee", "Hidden", is_private=True)
    play(league, "Ann Lee", "Hidden", is_draft=True)
    hold_event(league, "Ann Lee", "Cy")
    hold_event(league, "Ann Lee", "Hidden", name="Draft", is_draft=True)
    hold_event(league, "Bob", "Di", name="Theirs")
    for name, players in (("games", ["Ann Lee", "Bob", "Ann Lee", "Di"]), ("events", ["Ann Lee", "Cy"])):
        file = ann.get(f"{ME}{name}.csv").getvalue().decode("utf-8-sig")
        assert [row["player"] for row in csv.DictReader(file.splitlines())] == players and "Hidden" not in file


def test_a_members_only_league_is_joined_by_its_link_and_opens_only_once_the_claim_stands(league, staff):
    play(league, "Ann Lee", "Bob")
    do(league, change_settings, visibility="members")
    path, newcomer, claimant = handed_out(staff, everyone=""), Client(), Client()
    join(f"{path}?new=Cy", "cy", newcomer)
    assert "Waiting for an organiser" in join(f"{path}?player=ann-lee", "al", claimant).text
    assert f'href="{ME}"' in newcomer.get("/leagues/club/").text and claimant.get("/leagues/club/").status_code == 403
    assert "once an organiser approves" in claimant.get("/leagues/club/").text
    assert "club" not in Client().get("/leagues/club/join/wrong/").text


def test_names_stay_text_on_players_pages_and_at_the_desk(league, staff):
    publish_by(league, "confirmation")
    one, other = player_client(league, nasty("one"), "one"), player_client(league, nasty("other"), "other")
    player_client(league, nasty("third"), "third", is_approved=False)
    sides = {"team_0": nasty("team"), "faction_1": nasty("faction"), "show": "on"}
    pages = [log(one, league, nasty("one"), nasty("other"), board=nasty("board"), **sides)]
    pages += [other.get(path) for path in (ME, "/leagues/club/log/", f"{ME}anonymise/", "/account/")]
    pages.append(answer(other, league.games.get(), "dispute", reason=NASTY))
    other.post(f"{ME}anonymise/")
    invitation = handed_out(staff, everyone="")
    pages += [Client().get(invitation, {box: nasty("one")}) for box in ("name", "new")]
    changes = [f"history/{change.pk}/" for change in league.changes.order_by("pk")[2:]]
    pages += [staff.get(f"/admin/leagues/club/{path}") for path in ("players/accounts/", "reports/", *changes)]
    assert all("evil" in page.text and page.status_code == 200 and check(page) for page in pages)


def test_deleting_a_league_keeps_its_players_accounts(league, ann, staff):
    publish_by(league, "trust")
    log(player_client(league, "Bob"), league, "Bob", "Ann Lee")
    answer(ann, league.games.latest("pk"), "dispute")
    handed_out(staff, everyone="")
    delete_league(league)
    connection.check_constraints()
    assert "no player in any league" in ann.get("/account/").text
