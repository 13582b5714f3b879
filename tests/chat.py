"""Stand-ins on loopback for Discord, Slack and a program, each as strict as its documentation.

with Discord() as discord, serving(**discord.environment) as site:
    discord.connect(league)
    eventually(lambda: any("Ann won" in text for text in discord.texts))
"""

import base64
import hashlib
import hmac
import json
import re
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from laurels.announcements import webhooks
from laurels.announcements.models import Webhook

TOKEN = "s3cr3t-T0KEN_of-the-hook"
SILENCE, DRIP = "no answer", "an endless answer"


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url, service = urlsplit(self.path), self.server.service
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(
            method=self.command, path=url.path, query=dict(parse_qsl(url.query)), headers=self.headers, body=body
        )
        request.json = json.loads(body) if body and self.headers["Content-Type"] == "application/json" else None
        trouble = service.troubles.popleft() if service.troubles else None
        service.requests.append(request)
        if trouble == SILENCE:
            service.closing.wait()
        elif trouble == DRIP:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not service.closing.wait(0.05):
                self.wfile.write(b"z")
        else:
            self.answer(*(service.trouble(trouble) if trouble else service.take(request)))

    def answer(self, status, body="", headers=None):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *arguments):
        pass


class StandIn:
    """`fail(500, SILENCE)` sets how the next requests are answered. `requests` has all that came."""

    def __enter__(self):
        self.requests, self.troubles, self.messages, self.closing = [], deque(), {}, threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.service, self.host = self, f"127.0.0.1:{self.server.server_port}"
        self.address = f"http://{self.host}{self.path}"
        self.environment = {"LAURELS_WEBHOOK_HOSTS": self.host}
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def connect(self, league, **fields):
        self.webhook = webhooks.add(Webhook(league=league, service=self.service, address=self.address, **fields))
        return self.webhook

    def fail(self, *troubles):
        self.troubles.extend(troubles)

    def trouble(self, status):
        """Some servers repeat the address in an error."""
        headers = {302: {"Location": f"http://{self.host}/elsewhere"}, 429: {"Retry-After": "30"}}.get(status)
        return status, self.errors.get(status, f"Error at {self.address}"), headers

    errors = {}


class Discord(StandIn):
    service, path = "discord", f"/api/webhooks/123456789/{TOKEN}"
    errors = {
        404: {"message": "Unknown Webhook", "code": 10015},
        429: {"message": "You are being rate limited.", "retry_after": 29.5, "global": False},
    }

    def take(self, request):
        if not (found := re.fullmatch(f"{self.path}(?:/messages/([0-9]+))?", request.path)):
            return self.trouble(404)
        if (request.method == "POST") == bool(pk := found[1]):
            return 405, {"message": "405: Method Not Allowed", "code": 0}
        if pk and pk not in self.messages:
            return 404, {"message": "Unknown Message", "code": 10008}
        if request.method == "DELETE":
            del self.messages[pk]
            return (204,)
        if not request.json or not 0 < len(request.json.get("content", "").encode("utf-16-le")) <= 2 * 2000:
            return 400, {"message": "Invalid Form Body", "code": 50035}
        pk = pk or str(10**18 + len(self.requests))
        self.messages[pk] = request.json
        return (200, {"id": pk, **request.json}) if found[1] or request.query.get("wait") == "true" else (204,)

    @property
    def texts(self):
        """The channel, as people read it."""
        contents = (re.sub(r"\A\*\*(.*)\*\*", r"\1", each["content"]) for each in list(self.messages.values()))
        return [re.sub(r"\\([^\w\s]|_)", r"\1", content) for content in contents]


class Slack(StandIn):
    service, path = "slack", f"/services/T000/B000/{TOKEN}"
    errors = {404: "no_service", 410: "channel_is_archived", 429: "rate_limited", 500: "rollup_error"}

    def take(self, request):
        if (request.method, request.path) != ("POST", self.path):
            return self.trouble(404)
        if not request.json or not request.json.get("text"):
            return 400, "no_text"
        if not all(0 < len(block["text"]["text"]) <= 3000 for block in request.json.get("blocks", [])):
            return 400, "invalid_blocks"
        self.messages[len(self.requests)] = request.json
        return 200, "ok"

    @property
    def texts(self):
        return [each["blocks"][0]["text"]["text"] for each in list(self.messages.values())]


class Program(StandIn):
    """It checks each signature from the specification's own description, without the library that made it."""

    service, path = "json", f"/hooks/{TOKEN}"

    def take(self, request):
        name, stamp, signatures = (request.headers[f"webhook-{part}"] for part in ("id", "timestamp", "signature"))
        key = base64.b64decode(self.webhook.secret.removeprefix("whsec_"))
        digest = hmac.digest(key, f"{name}.{stamp}.".encode() + request.body, hashlib.sha256)
        if f"v1,{base64.b64encode(digest).decode()}" not in signatures.split() or abs(time.time() - int(stamp)) > 300:
            return 401, "Wrong signature"
        self.messages[name] = request.json
        return (204,)

    @property
    def texts(self):
        return [each["type"] for each in list(self.messages.values())]
