"""The database finds exactly the pages asked for. SQLite's seek-scan, up to 3.40 at least, did not always."""

import random

import numpy as np
import pytest
from django.db import connection

from ratings.engine.records import PageKind
from ratings.engine.store import Packed, Store
from ratings.moments import END, START, Point

KIND = PageKind(1, "history", np.dtype([("moment", "<i8"), ("game", "<i4")]), per_page=1)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("is_analysed", [False, True])
def test_some_owners_pages_between_two_points(league, is_analysed):
    chance, store = random.Random(1), Store(league.pk, 1)
    points = [Point(moment, game) for moment in range(1, 6) for game in (1, 2)]
    stored = sorted((owner, point) for owner in range(1, 30) for point in chance.sample(points, chance.randint(0, 3)))
    store.write(Packed(KIND.number, owner, *point, b"") for owner, point in stored)
    if is_analysed:  # As an operator might. SQLite chooses the scan where most kinds have few pages.
        store.write(Packed(kind, 0, *END, b"") for kind in range(2, 20))
        connection.connection.execute("ANALYZE")
        connection.close()
    for since in [START, *points]:
        for until in [*points, END]:
            owners = chance.sample(range(1, 30), 20)
            found = store.pages(KIND, owners, since, until=until).values_list("owner", "moment", "game")
            assert list(found) == [(owner, *at) for owner, at in stored if owner in owners and since <= at < until]
