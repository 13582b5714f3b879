"""A cell that was read before is not read again, but brings nothing else from the row that it was in."""

from leagues import limits
from tests.laurels.importer.files import refusal, run

HEADER = "game,date,player,place,faction\n"


def sheet(*games):
    return HEADER + "".join(f"{number},2025-03-15,{row}\n" for number, rows in enumerate(games, 1) for row in rows)


def test_what_a_name_says_of_its_seat_stays_with_that_row(league):
    run(league, sheet(["Ann,1,Red", "Bob (DQ),2,"], ["Bob,1,Red", "Ann,2,"], ["Ann,1,Red", "Bob (DQ),2,"]))
    seats = [seat for game in league.games.in_order() for seat in game.seats.order_by("id")]
    assert [(seat.player.name, seat.place, seat.status == "finished") for seat in seats] == [
        *[("Ann", 1, True), ("Bob", 2, False)],
        *[("Bob", 1, True), ("Ann", 2, True)],
        *[("Ann", 1, True), ("Bob", 2, False)],
    ]


def test_a_cell_at_fault_is_named_each_time_that_it_comes(league):
    message = refusal(league, sheet(*[["Ann,1,", "Bob,2,", "Cy,3,"]] * 2, *[["Ann,1,", "Bob,2,", "Cy,what,"]] * 2))
    assert "Line 10, column “place”" in message and "Line 13, column “place”" in message


def test_known_players_cannot_overfill_a_game(league):
    rows = [f"Player {number},1," for number in range(limits.SEATS + 1)]
    assert f"at most {limits.SEATS} seats" in refusal(league, sheet(rows[:-1], rows[1:], rows))
