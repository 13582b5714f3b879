"""A form carries what it showed when it was opened, so that its user's changes can be told from someone else's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.core.signing import BadSignature, Signer

from laurels.web.rows import Row

SALT = "a result's form"


class Opened(NamedTuple):
    uid: str
    fields: Mapping[str, str]
    rows: Sequence[Row]

    def packed(self) -> str:
        return Signer(salt=SALT).sign_object(self, compress=True)


def unpacked(packed: str) -> Opened | None:
    try:
        return Opened(*Signer(salt=SALT).unsign_object(packed))
    except BadSignature:
        return None
