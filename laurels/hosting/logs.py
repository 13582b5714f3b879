"""Django's log messages, where their advice does not fit Laurels."""

import logging

from django.conf import settings


def wrong_host(record: logging.LogRecord) -> bool:
    """One line that names the setting to change, in place of a traceback and advice about ALLOWED_HOSTS."""
    if request := getattr(record, "request", None):
        record.msg = "Refused a request for the host %.300r. LAURELS_URL is %s."
        record.args = (request.headers.get("Host", ""), settings.LAURELS_URL or "not set, so only loopback is served")
        record.exc_info = None
    return True
