import datetime as dt
import random
import re
from decimal import Decimal

import pytest
from django.db import transaction

from ratings.engine.recompute import catch_up
from tests.factories import entrants, make_league, play
from tests.laurels.desk.filling import signed_in
from tests.laurels.public.helpers import Document, read

WHAT_IF = "/leagues/club/what-if/"


def changes_on_its_page(client, game, slug):
    seat = client.get(f"/leagues/club/games/{game.pk}/").text.partition(f'id="seat-{slug}"')[2].partition("<details")[0]
    return [Document(change).text for change in re.findall("<b>(.*?)</b>", seat)]


def test_every_row_is_what_happens_when_that_game_is_entered(client, db):
    league, chance = make_league(elo_k=Decimal("0.1"), points_per_turn=Decimal("0.75")), random.Random(1)
    for _ in range(25):
        play(league, *chance.sample(["Ann", "Bob", "Di", "Ed"], 3), board=chance.choice(["Delta", "Fjord"]))
    play(league, "Cy")  # A newcomer to every table.
    league.boards.update(difficulty=130)
    play(league, "Ann", "Bob", on="2020-01-01")
    catch_up(league)
    listed = ["Bob", "Cy", "Ann", None]
    page = read(client, f"{WHAT_IF}?a=bob&b=cy&c=ann&guests=1&board=delta&turns=30")
    rows = iter(row for row in page.rows if row[0] in ("1st", "2nd", "3rd", "4th", "Draw"))
    for name in listed[:3]:
        others = [other for other in listed if other != name]
        for seats in [*([*others[:at], name, *others[at:]] for at in range(4)), [(each, 1) for each in listed]]:
            with transaction.atomic():
                game = play(league, *seats, on=str(league.today()), board="Delta", turns=30)
                catch_up(league)
                changes = changes_on_its_page(client, game, name.lower())
                transaction.set_rollback(True)
            assert len(changes) == 7
            assert next(rows)[1:] == changes, seats


def test_newcomers_get_the_published_figures_and_even_chances(client, league):
    for name in ("Ann", "Bob"):
        play(league, name)
    page = read(client, f"{WHAT_IF}?a=ann&b=bob&guests=2")
    assert ["1st", "+60", "100.00", "+28", "+727"] in page.rows
    assert [row[-1] for row in page.rows[1:5]] == ["25%"] * 4
    assert "Promotion Spaceman: 1st" in page.text
    assert "too few games" in page.text


def test_the_chances_follow_each_new_result(client, league):
    def chances():
        catch_up(league)
        return [int(row[-1][:-1]) for row in read(client, f"{WHAT_IF}?a=ann&b=bob").rows[1:3]]

    play(league, "Ann", "Bob")
    after_one = chances()
    for _ in range(20):
        play(league, "Ann", "Bob")
    assert 50 < after_one[0] < chances()[0] < 100
    assert sum(after_one) == 100


def test_a_game_today_is_halved_if_the_old_games_date_is_still_to_come(client, db):
    league = make_league(old_games_date=dt.date(2999, 1, 1))
    play(league, "Ann")
    assert ["1st", "+60", "100.00", "+28", "+364"] in read(client, f"{WHAT_IF}?a=ann&guests=3").rows


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("a=player-01", "Add an opponent or a guest."),
        ("a=player-01&b=player-01", "Player 01 is already chosen."),
        ("a=player-01&b=player-02&guests=11", "There is room for 12 seats in all."),
        ("a=player-01&b=player-02&turns=0", "greater than or equal to 1"),
        ("a=player-01&b=player-02&board=moon", "There is no board “moon”."),
    ],
)
def test_a_table_that_cannot_be_played_gets_a_reason_and_no_figures(client, league, query, message):
    play(league, *entrants(2))
    page = read(client, f"{WHAT_IF}?{query}")
    assert message in page.text
    assert page.rows == []


def test_no_more_than_twelve_players_are_seated(client, league):
    play(league, *entrants(14))
    query = "&".join(f"{key}=player-{number:02}" for number, key in enumerate("abcdefghijklmn", 1))
    text = read(client, f"{WHAT_IF}?{query}").text
    assert "12th" in text
    assert "13th" not in text


def test_a_members_only_league_leaves_out_a_game_that_is_still_to_come(db):
    league = make_league(visibility="members")
    play(league, "Ann", "Bob", on=str(league.today() + dt.timedelta(days=1)))
    catch_up(league)
    page = read(signed_in("sam", league), f"{WHAT_IF}?a=ann&b=bob")
    assert "Games dated later than now are left out" in page.text
