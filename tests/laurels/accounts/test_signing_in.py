import pytest
from django.test import Client

from tests.factories import PASSWORD, make_user


@pytest.fixture(autouse=True)
def sam(league, settings):
    settings.LAURELS_URL = "http://league.example.org"
    return make_user("sam", league, "staff")


def sign_in(address, password="wrong", username="sam", browser=None):
    form = {"username": username, "password": password}
    return (browser or Client()).post("/admin/login/", form, headers={"X-Forwarded-For": address}).status_code


def test_after_five_wrong_passwords_even_the_right_one_must_wait():
    assert [sign_in("192.0.2.1") for _ in range(6)] == [200] * 5 + [429]
    assert sign_in("192.0.2.1", PASSWORD) == 429
    assert sign_in("192.0.2.1", username=" SAM") == 429


def test_signing_in_uses_no_tries():
    assert {sign_in("192.0.2.1", PASSWORD) for _ in range(7)} == {302}


def test_one_address_cannot_try_account_after_account():
    assert [sign_in("192.0.2.1", username=f"user{number}") for number in range(31)] == [200] * 30 + [429]


def test_many_strangers_get_fewer_tries_each_and_lock_nobody_out():
    for number in range(55):
        sign_in(f"192.0.2.{number}")
    assert [sign_in("198.51.100.1") for _ in range(3)] == [200, 200, 429]
    assert sign_in("198.51.100.2", PASSWORD) == 302


def test_a_stranger_at_the_same_address_cannot_lock_out_a_known_browser():
    phone = Client()
    sign_in("192.0.2.1", PASSWORD, browser=phone)
    phone.post("/admin/logout/")
    assert [sign_in("192.0.2.1") for _ in range(6)][-1] == 429
    assert sign_in("192.0.2.1", PASSWORD, browser=phone) == 302


def test_a_browser_known_for_one_account_gains_no_tries_at_another():
    make_user("Sam")
    rival = Client()
    sign_in("192.0.2.1", PASSWORD, "Sam", rival)
    for _ in range(5):
        sign_in("192.0.2.1")
    assert sign_in("192.0.2.1", browser=rival) == 429


def test_both_forms_for_a_new_password_share_ten_tries_at_the_old_one(client, sam):
    client.force_login(sam)
    forms = ["/admin/password_change/", "/account/password/"] * 6
    assert [client.post(form, {"old_password": "wrong"}).status_code for form in forms] == [200] * 10 + [429] * 2
