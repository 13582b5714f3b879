from functools import partial

import numpy as np
from django.utils.translation import gettext_lazy

from ratings.engine.batch import Batch, game_by_game, per_game, wide
from ratings.engine.records import Array
from ratings.formulas import elo
from ratings.formulas.numbers import scaled
from ratings.systems.base import WITHOUT_LEAVERS, Field, System


def elo_successes(seats: Array) -> Array:
    return np.asarray(elo.success(*wide(seats, "place", "tied", "size")))


class Elo(System):
    name, label = "elo", gettext_lazy("Elo")
    fields = (Field("elo", "<f8", elo.START, in_careers=True),)
    counted = WITHOUT_LEAVERS
    settings = ("elo_k",)

    def step(self, batch: Batch) -> None:
        counted, play = self.counted.among(batch.seats), partial(elo.play, float(batch.league.elo_k))
        _, sizes, tables = batch.games(counted)
        successes = per_game(elo_successes(batch.seats)[counted].tolist(), sizes)
        batch.set("elo", counted, game_by_game(play, batch.standings["elo"].tolist(), tables, successes))

    def shown(self, figures: Array) -> Array:
        return np.asarray(scaled(figures))

    def in_data(self, figures: Array) -> Array:
        return np.asarray(scaled(figures, 100) / 100)


ELO = Elo()
