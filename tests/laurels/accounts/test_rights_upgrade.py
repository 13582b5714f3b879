"""Tokens and password links that were made before they were tied to a role or a password."""

from importlib import import_module

from django.apps import apps
from django.contrib.auth.models import User

from laurels.accounts.invitations import invitation_with, password_link
from laurels.models import Invitation, Token
from leagues.services.editing import actor_for
from tests.factories import make_user, play

migration = import_module("laurels.migrations.0002_rights_end_with_the_role")


def test_old_tokens_find_their_makers_and_those_of_former_staff_end(league):
    for name in ("stays", "renamed", "left"):
        play(league, "Ann", "Bob", actor=actor_for(make_user(name, league, "staff"), league))
        Token.issue(league, name, name)
    Token.objects.update(made_by=None)
    User.objects.filter(username="renamed").update(username="other")
    league.memberships.filter(user__username="left").delete()
    migration.find_makers(apps, None)
    found = {token.name: (token.made_by.username, token.revoked_at is None) for token in Token.objects.all()}
    assert found == {"stays": ("stays", True), "renamed": ("other", True), "left": ("left", False)}


def test_an_old_password_link_still_works(db):
    secret = password_link(make_user("sam")).split("/")[-2]
    Invitation.objects.update(password_digest="")
    migration.note_passwords(apps, None)
    assert invitation_with(secret).account.username == "sam"
