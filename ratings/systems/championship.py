from django.db.models import Model, QuerySet
from django.utils.translation import gettext_lazy

from ratings.engine.store import published_pages
from ratings.systems.base import WITHOUT_TEAMS, System
from ratings.systems.contenders import HOLDERS, ContenderHistory
from ratings.systems.score import SCORE


class Championship(System):
    name, label = "championship", gettext_lazy("Championship")
    scopes = ()
    counted = WITHOUT_TEAMS
    needs = (SCORE,)
    summary, history = HOLDERS, ContenderHistory

    def results(self, league_id: int) -> QuerySet[Model]:
        return published_pages(league_id, HOLDERS)


CHAMPIONSHIP = Championship()
