"""What plain Django does on this machine, on SQLite. For each line of input, R or P, it takes that one and prints it.

R: games a second, replaying one rating through the ORM a row at a time, four seats a game, in one transaction.
P: seconds for a stock django-tables2 page of 50 rows and 8 columns out of 50,000.
"""

import random
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import django
from django.conf import settings
from django.db import connection, models, transaction
from django.http import HttpRequest, HttpResponse
from django.test import Client
from django.urls import path

from benchmarks.timing import median_time

PLAYERS, GAMES = 50_000, 500
urlpatterns: list[Any] = []


def model(name: str, /, **fields: Any) -> Any:
    meta = type("Meta", (), {"app_label": "plain"})
    return type(name, (models.Model,), {"__module__": __name__, "Meta": meta, **fields})


def baselines() -> dict[str, Callable[[], float]]:
    import django_tables2  # It needs settings.

    counts = {name: models.IntegerField(default=10) for name in ("games", "wins", "peak", "points")}
    player = model(
        "Player",
        name=models.CharField(max_length=50),
        score=models.IntegerField(db_index=True),
        h_rating=models.FloatField(default=50.0),
        **counts,
    )
    change = model("Change", **{name: models.IntegerField() for name in ("player", "before", "after")})
    with connection.schema_editor() as editor:
        editor.create_model(player)
        editor.create_model(change)
    player.objects.bulk_create(player(name=f"Player {number}", score=number * 7 % 1900) for number in range(PLAYERS))

    class Table(django_tables2.Table):
        name = django_tables2.Column(linkify=lambda record: f"/players/{record.id}/")

        class Meta:
            model = player

    stock: Any = Table

    def page(request: HttpRequest) -> HttpResponse:
        table = stock(player.objects.order_by("-score"))
        django_tables2.RequestConfig(request, paginate={"per_page": 50}).configure(table)
        return HttpResponse(table.as_html(request))

    @transaction.atomic
    def replay() -> None:
        for _ in range(GAMES):
            for seated in player.objects.filter(id__in=chance.sample(range(1, 5000), 4)):
                change.objects.create(player=seated.id, before=seated.score, after=seated.score + 1)
                seated.score += 1
                seated.save()

    urlpatterns.append(path("", page))
    client, chance = Client(), random.Random(1)
    assert client.get("/").content.count(b"<tr") == 51
    return {"P": lambda: median_time(lambda: client.get("/"), 31), "R": lambda: GAMES / median_time(replay, 3)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        settings.configure(
            ALLOWED_HOSTS=["testserver"],
            DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/plain"}},
            INSTALLED_APPS=["django_tables2"],
            ROOT_URLCONF=__name__,
            SECRET_KEY="plain",
            TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
        )
        django.setup()
        take = baselines()
        for line in sys.stdin:
            print(take[line.strip()](), flush=True)
