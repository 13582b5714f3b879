import pytest

from tests.factories import make_league
from tests.laurels.public.helpers import fill


@pytest.fixture
def full(db):
    return fill(make_league(accepts_submissions=True))
