from django.utils.translation import gettext_lazy

from ratings.engine.batch import Batch, game_by_game
from ratings.engine.records import Array
from ratings.formulas import h_rating, score
from ratings.systems.base import WITHOUT_TEAMS, Field, System
from ratings.systems.h_rating import H_RATING


def score_order(standings: Array) -> list[Array]:
    return [standings["score"], h_rating.hundredths(standings["won"], standings["lost"]), standings["last_scored"]]


class Score(System):
    name, label = "score", gettext_lazy("Score")
    fields = (Field("score", "<i4", score.START, in_careers=True), Field("last_scored", "<i8"))
    counted = WITHOUT_TEAMS
    needs = (H_RATING,)  # It breaks ties.

    def step(self, batch: Batch) -> None:
        counted = self.counted.among(batch.seats)
        firsts, _, tables = batch.games(counted)
        winners = batch.seats["winners"][firsts].tolist()
        batch.set("score", counted, game_by_game(score.play, batch.standings["score"].tolist(), tables, winners))
        batch.set("last_scored", counted, batch.seats["moment"][counted])


SCORE = Score()
