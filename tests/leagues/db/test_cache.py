import pytest
from django.db import connection

from leagues.db import fetch
from leagues.db.cache import cache_for


def kilobytes():
    return -fetch("PRAGMA cache_size", [])[0][0] if connection.vendor == "sqlite" else None


@pytest.mark.parametrize(("games", "grows"), [(10, False), (1_000_000, True)])
def test_sqlites_cache_grows_only_for_a_large_write_and_only_until_it_ends(db, games, grows):
    usual = kilobytes()
    with pytest.raises(KeyError), cache_for(games):
        during = kilobytes()
        raise KeyError
    assert during > usual if grows and usual else during == usual
    assert kilobytes() == usual
