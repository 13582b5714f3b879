import datetime as dt

import pytest
from django.utils import timezone


@pytest.fixture
def clock(monkeypatch):
    """`clock("2025-01-01 12:00")` sets the time, in UTC."""

    def set_to(time):
        monkeypatch.setattr(timezone, "now", lambda: dt.datetime.fromisoformat(time).replace(tzinfo=dt.UTC))

    return set_to
