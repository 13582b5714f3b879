"""The desk's lists, front page and receipts say what really happened."""

import pytest

from leagues.services.editing import actor_for
from tests.clock import clock_at
from tests.factories import hold_event, play, values
from tests.laurels.desk.filling import fill, send, signed_in
from tests.leagues.history.helpers import desk, words

KINDS = [("games", play), ("events", hold_event)]


@pytest.fixture
def staff(league):
    return signed_in("sam", league, "staff")


def publish(client, kind, *results, **answers):
    ticked = {"selected": [each.pk for each in results], "publish": "", **answers}
    return client.post(desk(f"{kind}_selected"), ticked, follow=True)


def after(client, response):
    return client.get(response.url)


@pytest.mark.parametrize("is_draft", [False, True])
def test_publishing_a_private_game_says_that_it_stays_hidden(league, staff, is_draft):
    said = words(publish(staff, "games", play(league, "Ann", "Bob", is_private=True, is_draft=is_draft)))
    assert "1 game is private, so it stays hidden" in said and "Published" not in said
    assert values(league, "score") == {}


def test_only_what_was_published_is_counted(league, staff):
    drafts = play(league, "Ann", "Bob", is_draft=True), play(league, "Solo", is_draft=True)
    said = words(publish(staff, "games", *drafts, play(league, "Cy", "Di"), play(league, "Ed", "Flo", is_private=True)))
    for sentence in "Published 2 results", "1 game does not count", "1 game is private", "1 result was public already":
        assert sentence in said
    said = words(publish(staff, "events", hold_event(league, "Ann")))
    assert "1 result was public already" in said and "Published" not in said


@pytest.mark.parametrize(("kind", "enter"), KINDS)
def test_a_draft_dated_in_the_future_is_not_published(league, staff, kind, enter):
    with clock_at("2990-01-01 12:00"):
        draft = enter(league, "Ann", "Bob", on="2990-01-01", is_draft=True)
    assert "1 January 2990 has not come yet" in words(publish(staff, kind, draft))
    assert not getattr(league, kind).public().exists()


@pytest.mark.parametrize(("kind", "enter"), KINDS)
@pytest.mark.parametrize("together", [False, True])
def test_publishing_a_repeat_is_a_question(league, staff, kind, enter, together):
    first, second = enter(league, "Ann", "Bob", is_draft=together), enter(league, "Ann", "Bob", is_draft=True)
    ticked, public = [first] * together + [second], getattr(league, kind).public()
    asked = publish(staff, kind, *ticked)
    assert "Nothing is published yet" in words(asked) and public.count() == (not together)
    assert f'value="{second.pk} {first.pk}"' in asked.text
    assert ("Publish only the others" in asked.text) == together
    assert "Published" in words(publish(staff, kind, *ticked, different=f"{second.pk} {first.pk}"))
    assert public.count() == 2


def test_an_answer_covers_only_the_repeats_that_were_shown(league, staff):
    first, second = play(league, "Ann", "Bob"), play(league, "Ann", "Bob", is_draft=True)
    other = play(league, "Cy", "Di", is_draft=True)
    play(league, "Cy", "Di")
    assert "2 drafts look like" in words(publish(staff, "games", second, other, different=f"{second.pk} {first.pk}"))


def test_a_draft_that_stays_one_raises_no_question(league, staff):
    play(league, "Ann", "Bob", is_draft=True)
    assert "Published 1 result" in words(publish(staff, "games", play(league, "Ann", "Bob", is_draft=True)))


def test_results_dated_in_the_future_are_on_the_front_page_until_corrected(league, staff):
    with clock_at("2990-01-01 12:00"):
        game = play(league, "Ann", "Bob", on="2990-01-01")
        event = hold_event(league, "Ann", "Bob", name="Slipped Open", on="2990-01-01")
    hold_event(league, name="Coming Cup", on="2980-01-01"), play(league, "Cy", "Di", on=str(league.today()))
    listed = words(staff.get(desk("home"))).partition("Tables")[0]
    assert "Ann, Bob" in listed and "Slipped Open" in listed and "Coming Cup" not in listed and "Cy" not in listed
    lists = " ".join(words(staff.get(desk(kind, show="future"))) for kind in ("games", "events"))
    assert "Ann, Bob" in lists and "Slipped Open" in lists and "Coming Cup" not in lists and "Cy, Di" not in lists
    fill(staff, desk("game_edit", game.pk), date="2025-01-01")
    fill(staff, desk("event_edit", event.pk), date="2025-01-01")
    assert "dated in the future" not in words(staff.get(desk("home")))
    assert not league.seasons.filter(name="2989-90").exists()


def test_an_organiser_deletes_their_event_although_anothers_game_names_it(league):
    mo = signed_in("mo", league)
    event = hold_event(league, "Ann", "Bob", actor=actor_for(mo.user, league))
    play(league, "Ann", "Bob", event_id=event.pk)
    deleted = mo.post(desk("events_selected"), {"selected": event.pk, "confirmed": ""}, follow=True)
    assert "Deleted 1 result" in words(deleted) and league.games.get().event_id is None


@pytest.mark.parametrize(("role", "advice"), [("staff", "Rename"), ("organiser", "Staff can rename it")])
@pytest.mark.parametrize(("kind", "enter"), [("game", play), ("event", hold_event)])
def test_retyping_a_name_says_that_nothing_changed_and_how_to_rename(league, kind, enter, role, advice):
    client = signed_in("mo", league, role)
    result = enter(league, "walter white", "Bob", actor=actor_for(client.user, league))
    said = words(after(client, fill(client, desk(f"{kind}_edit", result.pk), "Walter White")))
    assert "Nothing was changed" in said and "is saved" not in said
    assert f"“Walter White” is “walter white”, whose name stays as it is. {advice}" in said


def test_a_real_correction_says_saved_even_on_a_second_tap(league, staff):
    play(league, "Cy", "Di")
    page = staff.get(desk("game_edit", play(league, "Ann", "Bob", board="delta").pk))
    for _ in range(2):
        said = words(after(staff, send(staff, page, "cy", board="Delta")))
        assert "The game is saved" in said and "“Delta” is “delta”" in said
