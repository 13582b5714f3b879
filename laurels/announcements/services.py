"""How Discord, Slack and a program each take a message, and what their answers mean."""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import standardwebhooks
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json

from laurels.announcements.calling import Answer, Call, Failure, Gone, Rejected, call
from laurels.announcements.messages import Message
from laurels.announcements.models import Delivery, Verb, Webhook

LONGEST_LINE = 300
# A backslash makes the next sign plain. Without its “:” and “/”, a name cannot be a link or an emoji either.
MARKDOWN = re.compile(r"[\\*_~`|<>\[\]#@:/]")
NO_PREVIEWS = 1 << 2
UNKNOWN_MESSAGE = 10008


class Sent(NamedTuple):
    message_id: str = ""
    rest: float = 0  # Seconds before the next call.


def fitted(lines: list[str], room: int, escaped: Callable[[str], str]) -> list[str]:
    """As many whole lines as there is room for. Services count in UTF-16."""
    shown = [escaped(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…") for line in lines]
    for count, line in enumerate(shown):
        room -= len(line.encode("utf-16-le")) // 2 + 1
        if room < len("…"):
            return [*shown[:count], "…"]
    return shown


def seconds_in(header: str) -> float:
    return float(header) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", header) else 0


def require_success(answer: Answer, gone: tuple[int, ...], wait: float = 0, is_chat: bool = True) -> None:
    """Of an answer, only its status is repeated: the rest could hold the address."""
    status, wait = answer.status, wait or seconds_in(answer.headers.get("Retry-After", ""))
    if status in gone:
        raise Gone(_("The service says that the address no longer works (%(status)s).") % {"status": status})
    if status == 429:
        raise Failure(_("The service asked for a pause (429)."), wait)
    if is_chat and 400 <= status < 500 and status != 408:
        raise Rejected(_("The service refused the message (%(status)s).") % {"status": status})
    if not 200 <= status < 300:
        raise Failure(_("The service answered with an error (%(status)s).") % {"status": status}, wait)


class DiscordAnswer(BaseModel):
    id: str = Field("", pattern="^[0-9]{1,32}$")
    code: int = 0
    retry_after: float = Field(0, ge=0, allow_inf_nan=False)


def to_discord(webhook: Webhook, message: Message | None, message_id: str = "") -> Sent:
    """Posts a message or, given its id, edits it. With no message, deletes it."""
    url = urlsplit(webhook.address)
    query = dict(parse_qsl(url.query)) | ({} if message_id else {"wait": "true"})  # It may name a thread.
    path = url.path.rstrip("/") + (f"/messages/{message_id}" if message_id else "")
    address = url._replace(path=path, query=urlencode(query)).geturl()
    method = "DELETE" if message is None else "PATCH" if message_id else "POST"
    answer = call(Call(method, address, discord_body(message) if message else b""))
    try:
        said = DiscordAnswer.model_validate_json(answer.body)
    except ValidationError:
        said = DiscordAnswer.model_construct()
    if message_id and said.code == UNKNOWN_MESSAGE:  # Someone deleted it in Discord. The webhook is still good.
        return Sent()
    require_success(answer, (401, 404, 410), said.retry_after)
    is_spent = answer.headers.get("X-RateLimit-Remaining") == "0"
    rest = seconds_in(answer.headers.get("X-RateLimit-Reset-After", "")) if is_spent else 0
    return Sent(message_id=said.id, rest=rest)


def discord_body(message: Message) -> bytes:
    link = [f"<{message.link}>"] if message.link else []
    room = 2000 - len("****\n") - len("".join(link))
    title, *lines = fitted([message.title, *message.lines], room, lambda line: MARKDOWN.sub(r"\\\g<0>", line))
    content = "\n".join([f"**{title}**", *lines, *link])
    return to_json({"content": content, "allowed_mentions": {"parse": []}, "flags": NO_PREVIEWS})


def to_slack(webhook: Webhook, message: Message, verb: str) -> Sent:
    """As plain text, since Slack's own markup has no way to escape a star or an underscore."""
    title = _("Correction: %(title)s") % {"title": message.title} if verb == Verb.CORRECTED else message.title
    lines = fitted([title, *message.lines], 3000, lambda line: escape(line, quote=False))
    texts: list[dict[str, object]] = [{"type": "plain_text", "text": "\n".join(lines), "emoji": False}]
    if message.link:
        texts.append({"type": "mrkdwn", "text": f"<{escape(message.link, quote=False)}>", "verbatim": True})
    blocks = [{"type": "section", "text": text} for text in texts]
    body = {"text": lines[0], "mrkdwn": False, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}
    require_success(call(Call("POST", webhook.address, to_json(body))), (404, 410))
    return Sent(rest=1)


def to_program(webhook: Webhook, delivery: Delivery, data: dict[str, object]) -> Sent:
    kind = delivery.topic if delivery.topic == "test" else f"{delivery.topic}.{verb_for_programs(delivery)}"
    body = to_json({"type": kind, "timestamp": delivery.queued_at, "data": {"league": webhook.league.slug, **data}})
    name, now = f"msg_{delivery.uid}", timezone.now()
    headers = {
        "webhook-id": name,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(name, now, body.decode()),
    }
    require_success(call(Call("POST", webhook.address, body, headers)), (410,), is_chat=False)
    return Sent()


def verb_for_programs(delivery: Delivery) -> str:
    if delivery.topic == "season":
        return "closed" if delivery.verb == Verb.NEW else "reopened"
    return {"leader": "changed", "results": "changed", "player": "anonymised"}.get(delivery.topic, delivery.verb)
