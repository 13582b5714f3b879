"""Games that are won or lost by everyone in them."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from leagues.models import Cooperative


def shared_result(won: Iterable[bool]) -> str:
    """From whether each seat won. Blank where they differ."""
    verdicts = set(won)
    return "" if len(verdicts) != 1 else Cooperative.WON.value if verdicts.pop() else Cooperative.LOST.value


def label_of(result: str, seats: int) -> str:
    if result == Cooperative.WON:
        return _("Won together") if seats > 1 else _("Won solo")
    return _("Lost together") if seats > 1 else _("Lost solo")


def sentence_of(result: str, names: str, seats: int) -> str:
    if result == Cooperative.WON:
        return (_("%(names)s won together") if seats > 1 else _("%(names)s won solo")) % {"names": names}
    return (_("%(names)s lost together") if seats > 1 else _("%(names)s lost solo")) % {"names": names}
