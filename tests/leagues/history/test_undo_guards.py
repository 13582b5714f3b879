"""An undo never doubles a result, goes by the rights that the person has today, and does what its page showed."""

import datetime as dt

import pytest

from leagues.errors import NotAllowed
from leagues.history.log import Depended
from leagues.history.undo import undo as take_back
from leagues.history.undo import undo_basis
from leagues.models import Action, Board
from leagues.names import changing
from leagues.seasons.plans import save_season
from leagues.services import events, games
from leagues.services.basis import Outdated
from leagues.services.editing import Actor
from tests.factories import hold_event, make_user, play
from tests.laurels.desk.filling import Inputs, fill, send
from tests.leagues.history.helpers import correct, desk, do, everything, latest, named, undo, words


def actor(league, name, is_staff=False):
    return Actor(name, make_user(name, league).pk, is_staff)


def delete(league, result, **options):
    service = games.delete_games if hasattr(result, "seats") else events.delete_events
    return do(league, service, [result.pk], action=Action.DELETE, **options)


@pytest.mark.parametrize("enter", [play, hold_event])
def test_a_result_that_was_typed_in_again_does_not_return(league, enter):
    deleted = delete(league, enter(league, "Ann", "Bob"))
    enter(league, "Ann", "Bob", note="Again")
    again = latest(league)
    with pytest.raises(Depended) as refusal:
        undo(league, deleted)
    assert refusal.value.later == again
    undo(league, again), undo(league, deleted)
    assert league.games.count() + league.events.count() == 1


@pytest.mark.parametrize("changes", [{}, {"player_1": "Cy"}])
def test_a_game_saved_as_new_from_another_tab_does_not_return(league, staff, changes):
    game = play(league, "Ann", "Bob")
    tab, deleted = staff.get(desk("game_edit", game.pk)), delete(league, game)
    told = send(staff, tab, **changes)
    assert staff.post(desk("game_add"), Inputs(told).values).status_code == 302
    assert "cannot be undone" in words(send(staff, staff.get(desk("change", deleted.pk))))
    assert league.games.count() == 1


def test_a_game_typed_in_again_today_does_not_return_though_its_time_is_new(league, staff):
    game = play(league, "Ann", "Bob", on=f"{league.today()} 00:00")
    deleted = delete(league, game)
    fill(staff, desk("game_add"), "Ann", "Bob")
    assert league.games.get().has_time
    with pytest.raises(Depended):
        undo(league, deleted)


def test_real_identical_games_all_return_and_a_rematch_is_no_obstacle(league):
    deletions = [delete(league, game) for game in [play(league, "Ann", "Bob") for _ in range(3)][:2]]
    play(league, "Bob", "Ann"), play(league, "Ann", "Bob", on="2025-01-02")
    for deleted in reversed(deletions):
        undo(league, deleted)
    assert league.games.count() == 5


@pytest.mark.parametrize("enter", [play, hold_event])
def test_former_staff_bring_back_only_their_own_results(league, enter):
    sam, mo = actor(league, "sam", is_staff=True), actor(league, "mo")
    own, theirs = enter(league, "Ann", "Bob", actor=sam), enter(league, "Cy", "Di", actor=mo)
    deletions, demoted = [delete(league, each, actor=sam) for each in (own, theirs)], Actor("sam", sam.user_id)
    with pytest.raises(NotAllowed):
        undo(league, deletions[1], demoted)
    undo(league, deletions[0], demoted)
    assert league.games.count() + league.events.count() == 1


def test_anothers_game_is_found_at_the_end_of_a_long_deletion(league):
    sam = actor(league, "sam", is_staff=True)
    ids = [*(play(league, "Ann", "Bob", actor=sam).pk for _ in range(21)), play(league, "Cy", "Di").pk]
    with pytest.raises(NotAllowed):
        undo(league, do(league, games.delete_games, ids, actor=sam), Actor("sam", sam.user_id))
    assert not league.games.exists()


def test_former_staff_are_not_offered_the_undo(league, staff):
    game = play(league, "Ann", "Bob")
    staff.post(desk("games_selected"), {"selected": game.pk, "confirmed": ""})
    page = staff.get(desk("change", latest(league).pk))
    league.memberships.update(role="organiser")
    assert "Undo this change" in words(page) and "Undo this change" not in words(staff.get(page.wsgi_request.path))
    assert send(staff, page).status_code == 403 and not league.games.exists()


def test_former_staff_cannot_bring_back_a_board_with_their_own_games(league):
    sam = actor(league, "sam", is_staff=True)
    play(league, "Ann", "Bob", board="Delta", actor=sam)
    deleted = do(league, changing.delete, named(league, "Delta", Board), action=Action.DELETE, actor=sam)
    with pytest.raises(NotAllowed):
        undo(league, deleted, Actor("sam", sam.user_id))


def test_an_organiser_deletes_their_event_and_brings_it_back_whoever_entered_its_games(league):
    mo = actor(league, "mo")
    event = hold_event(league, "Ann", "Bob", actor=mo)
    game = play(league, "Ann", "Bob", event_id=event.pk, actor=actor(league, "jo"))
    before = everything(league)
    deleted = delete(league, event, actor=mo)
    assert not league.events.exists() and league.games.get().event_id is None
    undone = undo(league, deleted, mo)
    assert everything(league) == before
    undo(league, undone, mo)
    assert not league.events.exists()
    with pytest.raises(NotAllowed):
        correct(league, game, mo, note="Mine now")


def add_game(league):
    play(league, "Di", "Ed")
    return latest(league)


def turn_board(league):
    return do(league, changing.change, named(league, "Delta", Board), "Delta", lowest_wins=True)


def shorten_season(league):
    return do(league, save_season, league.seasons.get().pk, last_day=dt.date(2025, 6, 1))


def play_for_scores(league):
    play(league, ("Ann", 1, {"score": 1}), ("Bob", 2, {"score": 2}), board="Delta", places_from="scores")


@pytest.mark.parametrize(
    ("change", "meanwhile", "difference"),
    [
        (add_game, lambda league: play(league, "Di", "Ann"), "Staying, because other results use them"),
        (add_game, lambda league: do(league, changing.change, named(league, "Di"), "Dee"), "Later changes"),
        (turn_board, play_for_scores, "Games on Delta that are placed again"),
        (shorten_season, lambda league: hold_event(league, "Bob", name="Late"), "was Open, is now Open, Late"),
    ],
)
def test_an_undo_does_only_what_its_page_showed(league, change, meanwhile, difference):
    play(league, "Ann", "Bob", board="Delta"), hold_event(league, "Ann", "Bob")
    made = change(league)
    shown = str(undo_basis(made))
    play(league, "Yan", "Zed")
    assert undo_basis(made).differences(shown) == []
    meanwhile(league)
    before = everything(league)
    with pytest.raises(Outdated, match=difference):
        do(league, take_back, made.pk, basis=shown, action=Action.UNDO)
    assert everything(league) == before
    assert do(league, take_back, made.pk, basis=str(undo_basis(made)), action=Action.UNDO).undoes == made
