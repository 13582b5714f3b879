"""The site's own kinds of record. None is in the history, but some hold words that may name a player."""

from pydantic import JsonValue

from laurels.models import Delivery, Invitation, Job, PlayerLink, Report, Token, Upload, Webhook
from leagues.history.erasure import Erasure
from leagues.history.kinds import History, Kind, declare


def new_names(erasure: Erasure, names: dict[str, list[str]]) -> dict[str, list[str]]:
    return names | {"players": [erasure.name(name) for name in names["players"]]}


def job_arguments(erasure: Erasure, arguments: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """They are ids, but for a form's text and a preview's. A preview that named the player no longer holds."""
    erased = dict(arguments)
    for name, value in arguments.items():
        if name in ("typed", "outdated"):
            erased[name] = every_string(erasure, value)
        elif name == "basis" and value and erasure.may_be_in(str(value)):
            erased[name] = ""
        elif name in ("back", "onward"):
            erased[name] = str(value).partition("?")[0]
        elif name == "ids" and isinstance(value, dict):
            erased[name] = job_arguments(erasure, value)
    return erased


def every_string(erasure: Erasure, value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: every_string(erasure, each) for key, each in value.items()}
    if isinstance(value, list):
        return [every_string(erasure, each) for each in value]
    return erasure.passage(value) if isinstance(value, str) else value


declare(
    Kind(
        Report,
        History.NONE,
        personal={"message": Erasure.passage, "sender": Erasure.name, "new_names": new_names},
        kept=("decided_by",),
    ),
    Kind(
        Job,
        History.NONE,
        personal={"arguments": job_arguments, "result": every_string, "error": Erasure.passage},
        kept=("handler",),
    ),
    Kind(Invitation, History.NONE, personal={"note": Erasure.name}, kept=("digest", "password_digest")),
    Kind(PlayerLink, History.NONE, kept=("seed", "digest", "password_digest")),
    Kind(Token, History.NONE, personal={"name": Erasure.name}, kept=("digest", "created_by")),
    Kind(Webhook, History.NONE, personal={"name": Erasure.name}, kept=("address", "secret", "table", "leaders")),
    Kind(Delivery, History.NONE, kept=("uid", "facts", "error", "digest", "players", "message_id")),
    Kind(Upload, History.NONE, discarded=True),  # Whoever was importing a file still has it.
)
