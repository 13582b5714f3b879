import datetime as dt
import html
import re
from html.parser import HTMLParser

from django.db.models import Q

from laurels.jobs.tasks import run_job
from laurels.models import Job
from leagues.seasons.plans import save_season
from leagues.services.editing import COMMAND_LINE, editing
from ratings.models import SeasonStanding
from ratings.seasons.rollover import roll_over

day = dt.date.fromisoformat


def season(league, name):
    return league.seasons.get(name=name)


def close(league, name, last_day=None, /, actor=COMMAND_LINE, **following):
    return roll_over(league, actor, season(league, name).pk, last_day and day(last_day), following)


def change(league, which, **values):
    with editing(league, COMMAND_LINE) as edit:
        return save_season(edit, which and season(league, which).pk, **values)


def calendar(league):
    """Each season as "name first last", with "closed" after it if it is."""
    return [
        f"{each.name} {each.first_day} {each.last_day}{' closed' * each.is_closed}" for each in league.seasons.all()
    ]


def record(league, name=None):
    lines = SeasonStanding.objects.filter(Q(season__name=name) if name else Q(), season__league=league)
    return list(lines.order_by("id").values_list())


def run_jobs():
    for pk in Job.objects.filter(finished_at=None).order_by("pk").values_list("pk", flat=True):
        run_job(pk)


def words(response):
    """The text of a page's main part, on one line."""
    main = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?(a|strong|time)\b[^>]*>", "", main))).split())


class Fields(HTMLParser):
    """What a browser would send for the forms on a page."""

    def __init__(self, response):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "input" and (given.get("type") not in ("radio", "checkbox") or "checked" in given):
            self.values[name] = given.get("value", "on" if "checked" in given else "")
        elif tag == "option" and "selected" in given:
            self.values[self.select] = given["value"]
        self.select = name if tag == "select" else self.select
        self.textarea = name if tag == "textarea" else None

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea], self.textarea = data.strip(), None


def submit(client, response, address=None, **changes):
    """Send a page's form back. A change to None unticks a box; `next_name` is the field `next-name`."""
    values = Fields(response).values | {name.replace("next_", "next-"): value for name, value in changes.items()}
    sent = {name: value for name, value in values.items() if value is not None}
    return client.post(address or response.request["PATH_INFO"], sent)
