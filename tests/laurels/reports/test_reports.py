import pytest

from laurels.public.reports.mistakes import FROM_ONE_VISITOR
from leagues.models import Player
from leagues.names import changing
from leagues.services import games
from tests.factories import hold_event, make_league, play, values
from tests.laurels.desk.filling import fill
from tests.leagues.history.helpers import desk, do, latest, named, queries_for, words

REPORT, SUBMIT = "/leagues/club/report/", "/leagues/club/submit/"


@pytest.fixture
def league(db):
    return make_league(accepts_submissions=True)


def game_of(*players, **fields):
    seats = {
        f"{name}-{row}": value
        for row, player in enumerate(players)
        for name, value in (("player", player), ("place", row + 1))
    }
    return {
        "date": "2025-03-04",
        "token": "t",
        "show": "on",
        **seats,
        **{name.replace("_", "-"): value for name, value in fields.items()},
    }


def answer(client, league, verdict):
    return client.post(desk("answer_report", league.reports.latest("id").pk), {verdict: "", "front": ""}, follow=True)


def test_a_mistake_in_a_game_event_or_profile_reaches_the_front_page(league, client, organiser):
    game, event = play(league, "Ann", "Bob"), hold_event(league, "Ann", "Bob")
    for about in (f"game={game.pk}", f"event={event.slug}", "player=ann"):
        sent = client.post(f"{REPORT}?{about}", {"message": f"<b>{about[:4]}</b>"}, follow=True)
        assert "Thank you" in words(sent)
    page = organiser.get(desk("home"))
    assert "3 reports are waiting" in words(page) and "&lt;b&gt;game&lt;/b&gt;" in page.text


def test_accepting_a_report_opens_the_result_and_dismissing_keeps_a_record(league, client, staff):
    game = play(league, "Ann", "Bob")
    client.post(f"{REPORT}?game={game.pk}", {"message": "Bob won"})
    accepted = answer(staff, league, "accept")
    assert accepted.redirect_chain[-1][0] == desk("game_edit", game.pk) and "Bob won" in words(accepted)
    assert "already dealt with" in words(answer(staff, league, "dismiss"))
    client.post(REPORT, {"message": "Nonsense"})
    assert "waiting" not in words(answer(staff, league, "dismiss"))
    assert "Nonsense Dismissed · sam" in words(staff.get(desk("queue", past=1)))


def test_a_report_outlives_its_game(league, client, organiser):
    game = play(league, "Ann", "Bob")
    client.post(f"{REPORT}?game={game.pk}", {"message": "Never played"})
    do(league, games.delete_games, [game.pk])
    assert "since been deleted Never played" in words(organiser.get(desk("queue")))


def test_nothing_hidden_can_be_reported_on(league, client):
    game, event = play(league, "Ann", "Bob", is_private=True), hold_event(league, "Ann", "Bob", is_draft=True)
    elsewhere = play(make_league("other"), "Zed", "Yan")
    nonsense = ["game=x", "game=9999999999", f"game={'9' * 30}", "player=%00x"]
    for about in (f"game={game.pk}", f"game={elsewhere.pk}", f"event={event.slug}", "player=ann", *nonsense):
        assert client.get(f"{REPORT}?{about}").status_code == 404


@pytest.mark.parametrize("message", ["", " ", "a\0b", "x" * 2001])
def test_a_report_needs_words_of_a_sensible_length(league, client, message):
    assert 'class="error"' in client.post(REPORT, {"message": message}).text
    assert not league.reports.exists()


def test_a_second_tap_sends_nothing_twice(league, client):
    for _ in range(2):
        client.post(REPORT, {"message": "Wrong"})
        client.post(SUBMIT, game_of("Ann", "Bob"))
    assert (league.reports.count(), league.games.count()) == (2, 1)


def test_a_flood_is_throttled_without_losing_what_was_typed(league, client):
    FROM_ONE_VISITOR.count("127.0.0.1", 585)
    for number in range(15):
        assert client.post(REPORT, {"message": f"Number {number}"}).status_code == 302
    for refused in (client.post(REPORT, {"message": "Mine"}), client.post(SUBMIT, game_of("Mine", "Bob"))):
        assert refused.status_code == 429 and "Mine" in refused.text and int(refused["Retry-After"]) > 3000
    assert client.post(REPORT, {"message": "Mine"}, REMOTE_ADDR="192.0.2.7").status_code == 302
    assert league.reports.count() == 16


def test_only_a_league_that_asks_for_games_takes_them(db, client):
    league = make_league()
    assert client.post(SUBMIT, game_of("Ann", "Bob")).status_code == 404
    assert not league.games.exists()


def test_a_submitted_game_is_a_draft_that_adds_no_name_until_any_organiser_accepts_it(league, client, organiser):
    do(league, changing.add, Player(name="Ann"))
    client.post(SUBMIT, game_of("ann", "Newt", "Gus", guest_2="on", board="Delta", faction_0="Elves"))
    assert (league.players.count(), league.boards.count(), league.factions.count()) == (1, 0, 0)
    assert values(league, "score") == {}
    assert "New or unclear: Newt, Delta, Elves" in words(organiser.get(desk("home")))
    answer(organiser, league, "accept")
    assert values(league, "score", board="Delta") == {"Ann": 1040, "Newt": 980}
    assert league.games.get().seats.get(place=1).faction.name == "Elves"
    assert not league.reports.waiting().exists()


@pytest.mark.parametrize("verdict", ["accept", "dismiss"])
def test_undoing_a_verdict_puts_the_game_back_in_the_queue(league, client, organiser, verdict):
    client.post(SUBMIT, game_of("Ann", "Bob"))
    answer(organiser, league, verdict)
    assert league.players.count() == {"accept": 2, "dismiss": 0}[verdict]
    organiser.post(desk("change", latest(league).pk))
    assert (league.reports.waiting().count(), league.players.count(), league.games.get().is_draft) == (1, 0, True)


def test_a_visitor_cannot_tell_which_names_the_league_holds(league, client):
    play(league, "Secret", "Jo", is_private=True)
    do(league, changing.add_alias, named(league, "Secret"), "Alias")
    do(league, changing.add, Player(name="Jo"), as_namesake=True)
    pairs = [("Secret", "Alias"), ("Jo", "Secrett"), ("Nobody", "Else")]
    assert len({words(client.post(SUBMIT, game_of(*pair), follow=True)) for pair in pairs}) == 1
    assert league.reports.count() == 3


def test_a_shared_name_is_left_for_the_organiser_to_settle(league, client, organiser):
    for _ in range(2):
        do(league, changing.add, Player(name="Jo"), as_namesake=True)
    client.post(SUBMIT, game_of("Jo", "Bob"))
    assert "More than one is called “Jo”" in words(answer(organiser, league, "accept"))
    assert league.players.count() == 2
    form = words(answer(organiser, league, "correct"))
    assert "Edit a game" in form and "Someone else entered" not in form


@pytest.mark.parametrize(
    ("sent", "fault"),
    [
        (game_of("Ann"), "fewer than two sides"),
        (game_of(), "fewer than two sides"),
        (game_of("Ann", "BYE"), "fewer than two sides"),
        (game_of("Ann", " ann"), "listed twice"),
        (game_of("Ann", "x" * 151), "at most 150 characters"),
        (game_of("Ann", "Bob", faction_1="x" * 151), "at most 150 characters"),
        (game_of("Ann", "Bob", place_0="first"), "Place: Enter a number"),
        (game_of("Ann", "Bob", place_0="0"), "from 1 up"),
        (game_of("Ann", "Bob", place_0="", place_1=""), "Nobody was placed"),
        (game_of("Ann", "Bob", score_0="inf"), "Score: Enter a number"),
        (game_of("Ann", "Bob", date="2999-01-01"), "not come yet"),
        (game_of("Ann", "Bob", date="0001-01-01"), "greater than or equal"),
        (game_of("Ann", "Bob", board="a\0b"), "Null characters"),
        (game_of(*(f"P{number}" for number in range(300))), "between 1 and 100 seats"),
    ],
)
def test_a_faulty_game_is_explained_and_not_kept(league, client, sent, fault):
    assert fault in words(client.post(SUBMIT, sent))
    assert not league.games.exists()


def test_more_rows_come_without_javascript_and_keep_what_was_typed(league, client):
    page = client.post(SUBMIT, game_of("Ann", "Bob", board="Delta", more="")).text
    assert all(part in page for part in ('name="player-5"', 'value="Ann"', 'value="Delta"', 'value="2025-03-04"'))
    assert not league.games.exists()


def test_the_queues_queries_do_not_grow_with_it(league, client, organiser):
    def grow(numbers):
        for number in numbers:
            client.post(SUBMIT, game_of(f"P{number}", "Bob"))
        return queries_for(organiser, desk("queue"))

    assert grow(range(1)) == grow(range(1, 9))


def corrected_first(organiser, league, **changes):
    answer(organiser, league, "correct")
    return fill(organiser, desk("game_edit", league.reports.get().game_id), **changes)


def test_publishing_a_submitted_game_from_its_form_accepts_it(league, client, organiser):
    client.post(SUBMIT, game_of("Ann", "Bob", board="Delta"))
    corrected_first(organiser, league, is_draft=None)
    assert values(league, "score", board="Delta") == {"Ann": 1020, "Bob": 980}
    assert league.reports.get().verdict == "accepted"


def test_new_factions_stay_with_their_players_when_a_seat_is_taken_out(league, client, organiser):
    factions = {f"faction-{row}": name for row, name in enumerate(["Elves", "Orcs", "Dwarfs"])}
    client.post(SUBMIT, game_of("Ann", "Bob", "Cy", **factions))
    corrected_first(organiser, league, player_0="", faction_0="")
    answer(organiser, league, "accept")
    assert dict(league.games.get().seats.values_list("player__name", "faction__name")) == {
        "Bob": "Orcs",
        "Cy": "Dwarfs",
    }
