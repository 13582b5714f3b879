"""Refusals that pass with time. The site answers each with its status and a Retry-After."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext


class TryLater(Exception):
    """Neither `Refused` nor a database error, so no view or session mistakes it for a fault of its own."""

    status = 503
    seconds = 5


class TooMany(TryLater):
    status = 429
    message = gettext_lazy("Too many requests just now. Try again in %(wait)s.")

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds
        if seconds < 120:
            wait = ngettext("%(count)s second", "%(count)s seconds", seconds) % {"count": seconds}
        else:
            minutes = -(-seconds // 60)
            wait = ngettext("%(count)s minute", "%(count)s minutes", minutes) % {"count": minutes}
        super().__init__(self.message % {"wait": wait})


class TooManyPasswords(TooMany):
    message = gettext_lazy("Too many tries with a wrong username or password. Try again in %(wait)s.")


class Busy(TryLater):
    def __init__(self) -> None:
        super().__init__(_("The site is busy saving something large, such as an import. Try again in a few seconds."))


class Unavailable(TryLater):
    seconds = 15

    def __init__(self) -> None:
        super().__init__(_("The site cannot use its database or its disk just now. Try again shortly."))
