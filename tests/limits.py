import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPMessage
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from laurels.hosting import throttle


def forget_limits():
    for store in throttle.stores():
        store.storage.reset()
        store.rests_until = 0


def at_once(work, things):
    things = list(things)
    with ThreadPoolExecutor(min(len(things), 50)) as pool:
        return list(pool.map(work, things))


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    text: str

    def json(self):
        assert self.headers["Content-Type"].startswith("application/json")
        return json.loads(self.text)

    def says_when_to_retry(self, status):
        return self.status == status and int(self.headers["Retry-After"]) > 0


class Visitor:
    """Talks to a real server, and follows no redirect."""

    CSRF = "c" * 32

    def __init__(self, url, session=""):
        self.host, self.cookies = urlsplit(url).netloc, f"csrftoken={self.CSRF}; sessionid={session}"

    def ask(self, path, method="GET", body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(HTTPConnection(self.host, timeout=90)) as connection:
            connection.request(method, path, body, {"Cookie": self.cookies, **headers})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode(errors="replace"))

    def send_form(self, path, fields, **headers):
        body = urlencode({"csrfmiddlewaretoken": self.CSRF, **fields})
        return self.ask(path, "POST", body, Content_Type="application/x-www-form-urlencoded", **headers)

    def sign_in(self, password, **headers):
        return self.send_form("/admin/login/", {"username": "sam", "password": password}, **headers)

    def post_game(self, token, number=0, slug="club"):
        seats = [{"player": f"Winner {number}", "place": 1}, {"player": "Loser", "place": 2}]
        body = json.dumps({"date": "2025-03-01", "reference": f"game {number}", "seats": seats})
        return self.ask(f"/api/leagues/{slug}/games", "POST", body, Authorization=f"Bearer {token}")

    def health(self):
        return self.ask("/healthz").json()
