"""Rows go in by the block, and the last few by themselves."""

import pytest
from django.db import IntegrityError, transaction

from leagues.db import BLOCK, insert_rows
from leagues.models import Seat
from tests.factories import play

COLUMNS = ["game_id", "guest_name", "status", "team", "place", "score", "second_score"]


def guests(league):
    game = play(league, "Ann", "Bob").pk
    scores = {1: 2.5, BLOCK + 1: 7.0}
    return [(game, f"Guest {n} %s ?", "finished", "", n % 9 + 1, scores.get(n), None) for n in range(2 * BLOCK + 3)]


def test_every_value_arrives_in_its_row(league):
    rows = guests(league)
    insert_rows(Seat, COLUMNS, iter(rows))
    assert list(Seat.objects.filter(player=None).order_by("id").values_list(*COLUMNS)) == rows


def test_rows_may_be_all_alike(league):
    rows = guests(league)[:1] * BLOCK
    insert_rows(Seat, COLUMNS, rows)
    assert list(Seat.objects.filter(player=None).values_list(*COLUMNS)) == rows


def test_a_row_that_breaks_a_constraint_leaves_none(league):
    rows = guests(league)
    rows[30] = (*rows[30][:4], 0, None, None)
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_rows(Seat, COLUMNS, rows)
    assert not Seat.objects.filter(player=None).exists()
