"""Storing what can no longer be entered."""

import datetime as dt
from contextlib import contextmanager
from unittest import mock

from django.utils import timezone


@contextmanager
def clock_at(time):
    """`with clock_at("2025-01-01 12:00")`, in UTC. A result entered under a later clock is in the future afterwards."""
    with mock.patch.object(timezone, "now", lambda: dt.datetime.fromisoformat(time).replace(tzinfo=dt.UTC)):
        yield
