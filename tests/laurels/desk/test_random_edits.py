"""However a game is edited, the stored winner is the one that the form showed when it was saved."""

from itertools import count
from random import Random

import pytest

from leagues.models import Board
from leagues.names import matching
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import play
from tests.laurels.desk.filling import Inputs, signed_in

PLAYERS = ["Ann", "Bob", "Cy", "Dora", "Edgar", "Flo", "Gustav", "Hal"]
CELLS = ("player", "score", "status")


def rows_of(form):
    return range(next(row for row in count() if f"player-{row}" not in form))


def taken(form):
    return [row for row in rows_of(form) if form[f"player-{row}"]]


def change_something(form, random):
    one, other = random.choice(rows_of(form)), random.choice(rows_of(form))
    kind = random.choice(["clear", "replace", "swap", "score", "place", "status", "way", "board", "note"])
    if kind == "clear" and len(taken(form)) > 2:
        form |= {f"{cell}-{one}": "" for cell in CELLS}
    elif kind == "replace":
        free = [name for name in PLAYERS if name not in form.values()]
        form |= {f"player-{one}": random.choice(free), f"score-{one}": str(random.randrange(6))}
    elif kind == "swap":
        form |= {f"{cell}-{a}": form[f"{cell}-{b}"] for cell in CELLS for a, b in ((one, other), (other, one))}
    elif kind in ("score", "place"):
        form[f"{kind}-{one}"] = str(random.randrange(1, 6))
    elif kind == "status":
        form |= {f"status-{one}": random.choice(["", "left"]), "show": [*form["show"], "status"]}
    elif kind == "way":
        form["by_score"] = [random.choice(["", "on"])]
    elif kind == "board":
        form["board"] = random.choice(["Golf", "Darts"])
    elif kind == "note":
        form["note"] = str(random.random())


def shown_winners(form):
    """Read off the form by the rules, as a person would."""
    answers = {name.split("?")[0]: value[0] for name, value in form.items() if "?" in name}
    sign = 1 if form["board"] == "Golf" else -1

    def merit(row):
        did_not_finish = bool(form[f"status-{row}"])
        if form["by_score"] == ["on"] or answers.get("scores") == "scores":
            return did_not_finish, sign * float(form[f"score-{row}"])
        return answers.get("unfinished") == "finishers" and did_not_finish, float(form[f"place-{row}"])

    best = min(map(merit, taken(form)))
    return {form[f"player-{row}"] for row in taken(form) if merit(row) == best}


def save(client, url, form, random):
    """Answers whatever is asked. Returns the form as it stood when the save went through."""
    for _ in range(6):
        response = client.post(url, form)
        if response.status_code == 302:
            return form
        form = Inputs(response).values
        for question in response.context["form"].remarks.questions.values():
            options = [each.value for each in question.options if each.value != "guest"]
            form.setdefault(question.name, [random.choice(options)])
    raise AssertionError(response.text)


@pytest.mark.parametrize("seed", range(4))
def test_the_stored_winner_is_the_one_that_the_form_showed(league, seed):
    random = Random(seed)
    with editing(league, COMMAND_LINE) as edit:
        matching.add_all(edit, [Board(name="Golf", lowest_wins=True)])
    seats = [(name, place, {"score": 5 - place}) for place, name in enumerate(PLAYERS[:3], 1)]
    game = play(league, *seats, board="Darts", places_from="scores")
    url = f"/admin/leagues/club/games/{game.pk}/"
    editors = [signed_in(name, league, "staff") for name in ("sam", "tess")]

    def winners():
        return set(game.seats.filter(place=1).values_list("player__name", flat=True))

    for _ in range(10):
        tabs = [(client, Inputs(client.get(url)).values) for client in editors[: random.randint(1, 2)]]
        for client, form in tabs:
            note = form["note"]
            for _ in range(random.randint(1, 3)):
                change_something(form, random)
            note = form["note"] if form["note"] != note else league.games.get().note
            saved = save(client, url, form, random)
            assert (winners(), league.games.get().note) == (shown_winners(saved), note)
            if random.random() < 0.4:
                version = league.games.get().version
                client.post(url, saved)
                assert (winners(), league.games.get().version) == (shown_winners(saved), version)
