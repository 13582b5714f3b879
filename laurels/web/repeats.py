"""The question for a result that looks like one that is there already."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from laurels.web.remarks import Option, Remarks

SAME, ANOTHER = "same", "another"


def ask_if_repeated(remarks: Remarks, twins: Sequence[int], message: str, link: str = "") -> str:
    """Returns SAME, ANOTHER, or blank while it is not answered."""
    if not twins:
        return ANOTHER
    options = [Option(SAME, _("It is the same one: drop this copy")), Option(ANOTHER, _("It is another: keep both"))]
    return remarks.ask("repeat", twins, message, options, link)
