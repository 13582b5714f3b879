"""What happened on the made-up site after its two imports. It is run by `write`, with the code of that release."""

import datetime as dt
import json
from dataclasses import replace

from django.contrib.auth.models import User
from django.test import Client
from laurels.desk.invitations import invite
from laurels.people import submissions
from laurels.people.forgetting import forget
from leagues.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry, game_entries
from ratings.rollover import roll_over

from laurels.models import Report, Token
from leagues.models import Action, Board, Faction, League, Player, Role
from leagues.services import events, games, members, merging, names, people
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from leagues.services.league import change_settings

PASSWORD = "made-up password"
league = League.objects.get()
accounts = {name: User.objects.create_user(name, password=PASSWORD) for name in ("sam", "olly")}
User.objects.create_superuser("owner", password=PASSWORD)
with editing(league, COMMAND_LINE) as edit:
    members.admit(edit, accounts["sam"], Role.STAFF)
    members.admit(edit, accounts["olly"], Role.ORGANISER)
sam, olly = (actor_for(account, league) for account in accounts.values())
changes = {}


def do(label, deed, actor=sam, action=Action.EDIT):
    with editing(league, actor, action) as edit:
        deed(edit)
    changes[label] = edit.change.pk


def player(name):
    return league.players.get(name=name)


def add_game(edit, day, order, board="Amber Coast", **facts):
    ids = names.find_or_add(edit, Player, order)
    seats = [SeatEntry(ids[name], place) for place, name in enumerate(order, 1)]
    board_id = names.find_or_add(edit, Board, [board])[board]
    games.add_game(edit, GameEntry(league.start_of(dt.date.fromisoformat(day)), seats, board_id=board_id, **facts))


def on(day):
    return league.games.get(played_at=league.start_of(dt.date.fromisoformat(day)))


def correct(edit, day, **facts):
    pk = on(day).pk
    games.change_game(edit, pk, replace(game_entries(league.games.filter(pk=pk))[pk], **facts))


def add_team_game(edit):
    raiders = Faction.objects.get(name="Raiders").pk
    seats = [
        SeatEntry(player("Ada Voss").pk, 1, 12.5, team="Red", faction_id=raiders, turns_submitted=18),
        SeatEntry(None, 1, team="Red", guest_name="A visitor"),
        SeatEntry(player("Bo Kerr").pk, 3, 7, team="Blue", status="surrendered"),
        SeatEntry(player("Cy Lund").pk, 3, team="Blue"),
    ]
    time = dt.datetime(2025, 6, 6, 19, 30, tzinfo=league.zone)
    games.add_game(edit, GameEntry(time, seats, True, 2, reference="T1", turns=20, difficulty=120, note="Doubles"))


def add_draft_event(edit):
    placings = [PlacingEntry(player("Bo Kerr").pk, 1, score=61, award="Best painted")]
    facts = {"days": 2, "rounds": 5, "attendance": 12, "venue": "The hall", "link": "https://example.org/cup"}
    events.add_event(edit, EventEntry("Summer Cup", dt.date(2025, 7, 5), placings, is_draft=True, **facts))


def add_alike_names(edit):
    """Names that this release tells apart by their apostrophes alone."""
    add_game(edit, "2025-03-07", ["Pat O'Hara", "Pat O’Hara"], "King's Road")
    add_game(edit, "2025-03-14", ["Pat O’Hara", "Bo Kerr"], "King’s Road")


about = "Every name and result here is made up."
do("settings", lambda edit: change_settings(edit, accepts_submissions=True, description=about))
do("alias", lambda edit: people.add_alias(edit, player("Nia O’Dell"), "Nia’s alias"))
do("game of a duplicate", lambda edit: add_game(edit, "2025-02-07", ["Ada Vos", "Bo Kerr"]), olly, Action.ADD)
do("merge", lambda edit: merging.merge(edit, player("Ada Vos"), player("Ada Voss")), action=Action.MERGE)
do("game of a newcomer", lambda edit: add_game(edit, "2025-02-14", ["Eve D’Souza", "Cy Lund"]), olly, Action.ADD)
do("rename", lambda edit: people.change(edit, player("İlkay Işık"), "İlkay Işık-Demir", keep_old=True))
do("alike names", add_alike_names, action=Action.ADD)
do("team game", add_team_game, olly, Action.ADD)
do("draft", lambda edit: add_game(edit, "2025-03-21", ["Cy Lund", "Ada Voss"], is_draft=True), olly, Action.ADD)
do("private", lambda edit: add_game(edit, "2025-03-28", ["Bo Kerr", "Cy Lund"], is_private=True), olly, Action.ADD)
do("draft event", add_draft_event, olly, Action.ADD)
do("moved game", lambda edit: correct(edit, "2024-04-12", played_at=league.start_of(dt.date(2024, 4, 19))))
do("game to delete", lambda edit: add_game(edit, "2025-05-02", ["Dee Marsh", "Bo Kerr"]), olly, Action.ADD)
do("deletion", lambda edit: games.delete_games(edit, [on("2025-05-02").pk]), olly, Action.DELETE)
do("K", lambda edit: change_settings(edit, elo_k="0.1"))
roll_over(league, sam, league.seasons.get(name="2024").pk)
forget(league, sam, player("Zed D’Arcy"))

seats = [SeatEntry(None, 1, guest_name="Fay Newcomer"), SeatEntry(None, 2, guest_name="Bo Kerr")]
game = GameEntry(league.start_of(dt.date(2025, 8, 1)), seats, uid="0" * 32)
submissions.submit(league, submissions.Submission(game, [False] * 2, ["Nomads", ""], "Iron Hills", "Close one", "Fay"))
Report.objects.create(league=league, game=on("2025-01-10"), message="Cy scored 37, not 27.", sender="Cy")
invite(league, Role.ORGANISER, accounts["sam"], "For a new helper")

token = Token.issue(league, "Game server", "sam")
posted = {"reference": "1042", "date": "2025-09-05T20:00", "seats": [{"player": "Dee Marsh", "place": 1}]}
posted["seats"].append({"player": "Cy Lund", "place": 2})
client = Client(headers={"authorization": f"Bearer {token}", "host": "localhost"})
assert client.post("/api/leagues/club/games", posted, "application/json").status_code == 201

submission = league.reports.get(is_submission=True).pk
facts = {"password": PASSWORD, "token": token, "posted": posted, "changes": changes, "submission": submission}
print(json.dumps(facts, indent=2))
