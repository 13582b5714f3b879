from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connection, transaction

from leagues.db import snapshot
from leagues.models import League
from tests.factories import make_league


def add_a_league():
    make_league("other")
    connection.close()


def test_a_snapshot_sees_one_moment_and_the_next_transaction_can_write(transactional_db):
    with suppress(KeyError), snapshot(), ThreadPoolExecutor() as elsewhere:
        assert League.objects.count() == 0
        elsewhere.submit(add_a_league).result()
        assert League.objects.count() == 0
        raise KeyError
    with transaction.atomic():
        assert League.objects.update(name="Renamed") == 1
