"""PostgreSQL takes a league that it has yet to analyse for small, however many games it has."""

import pytest
from django.db import transaction

from benchmarks.generate import Size, generate
from leagues.services.games import stored_games
from tests.leagues.db.test_planning import GAMES, no_dead_rows, reading  # noqa: F401


@pytest.mark.django_db(transaction=True)
def test_a_league_that_has_yet_to_be_analysed_is_not_read_whole_for_a_batch_of_its_games():
    older = generate("older", Size(GAMES, 100, 10, 10))
    with transaction.atomic():  # Statistics are gathered only after it.
        new = generate("new", Size(GAMES // 2, 100, 10, 10))
        ids = list(new.games.values_list("pk", flat=True)[:10])
        assert reading(lambda: stored_games(new, ids)) < GAMES / 10
        assert stored_games(new, ids).keys() == set(ids) and not stored_games(older, ids)
