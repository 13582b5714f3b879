"""The site's own kinds of record. None can be undone, but some hold words that may name a player."""

from pydantic import JsonValue

from laurels.models import Delivery, EventLink, Invitation, Job, PlayerLink, Report, SentSheet, Token, Upload, Webhook
from leagues.history.erasure import Erasure
from leagues.history.kinds import History, Kind, declare


def new_names(erasure: Erasure, names: dict[str, list[str]]) -> dict[str, list[str]]:
    return names | {"players": [erasure.name(name) for name in names["players"]]}


def proposal(erasure: Erasure, facts: dict[str, JsonValue]) -> dict[str, JsonValue]:
    erased = {name: every_string(erasure, value) for name, value in facts.items()}
    return erased | {"link": erasure.address(str(facts["link"]))}


def whole_text(erasure: Erasure, text: str) -> str:
    """Never cut short, as a passage may be."""
    return erasure.mentions.replaced(text, erasure.stand_in)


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
        personal={"message": Erasure.passage, "sender": Erasure.name, "new_names": new_names, "proposal": proposal},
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
    Kind(EventLink, History.SHOWN, personal={"note": Erasure.name}, kept=("digest",), unlogged=("digest",)),
    Kind(SentSheet, History.NONE, personal={"text": whole_text, "options": whole_text, "sender": Erasure.name}),
    Kind(Upload, History.NONE, discarded=True),  # Whoever was importing a file still has it.
)
