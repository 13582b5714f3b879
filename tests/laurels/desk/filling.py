"""Filling in the desk's forms as a browser without JavaScript would: whatever the page holds is sent back."""

import re
from html import unescape
from html.parser import HTMLParser

from django.test import Client

from tests.factories import make_user


class Inputs(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.values, self.open = {}, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        name = found.get("name")
        if tag == "input" and found.get("type") in ("checkbox", "radio"):
            if "checked" in found and "disabled" not in found:
                self.values.setdefault(name, []).append(found.get("value", "on"))
        elif tag == "input" and name:
            self.values[name] = found.get("value") or ""
        elif tag in ("textarea", "select"):
            self.open = (tag, name)
        elif tag == "option" and ("selected" in found or self.open[1] not in self.values):
            self.values[self.open[1]] = found["value"]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self.open = None


def signed_in(username, league=None, role="organiser", **fields):
    client = Client()
    client.user = make_user(username, league, role, **fields)
    client.force_login(client.user)
    return client


def send(client, page, *players, **changes):
    """Send a page's form with the first rows' players set. `place_1="2"` sets `place-1`; None unticks a box.

    A column that is typed into is switched on, unless `show` says which are.
    """
    typed = {f"player-{index}": name for index, name in enumerate(players)}
    typed |= {"-".join(name.rsplit("_", 1)) if name[-1].isdigit() else name: value for name, value in changes.items()}
    held = Inputs(page).values
    if 'class="switches"' in page.text:
        held["show"] = [*held.get("show", []), *(name.split("-")[0] for name in typed if "-" in name and typed[name])]
    values = {name: value for name, value in (held | typed).items() if value is not None}
    return client.post(page.wsgi_request.get_full_path(), values)


def reply(client, page, answer, **changes):
    """Send a page's form again, choosing this answer to each question that offers it."""
    names = re.findall(rf'type="radio" name="([^"]*[?=][^"]*)" value="{re.escape(answer)}"', page.text)
    assert names, f"no question offers {answer}"
    return send(client, page, **dict.fromkeys(map(unescape, names), answer), **changes)


def fill(client, url, *players, **changes):
    return send(client, client.get(url), *players, **changes)
