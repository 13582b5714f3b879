"""Players by the sender's own id, many results at once, the list of changes, drafts, search and statuses."""

import pytest
from django.core import serializers
from django.db import connection
from django.test.utils import CaptureQueriesContext

from laurels.models import Token
from leagues.history import feed
from leagues.history.anonymising import forget
from leagues.history.undo import undo
from leagues.models import Action, ChangeItem, Player, PlayerReference
from leagues.names import changing, merging
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import hold_event, make_league, play
from tests.laurels.api.conftest import Caller, event, game
from tests.leagues.history.helpers import named


def user(reference, name=None, **fields):
    return {"reference": reference, **({"name": name} if name else {}), **fields}


def post(bot, *players, **fields):
    """Gives the winner, as the answer has them."""
    reply = bot.send("post", "games", game(*players, **fields))
    assert reply.status_code in (200, 201), reply.content
    return reply.json()["seats"][0]["player"]


def take_back(league, change):
    with editing(league, COMMAND_LINE, Action.UNDO) as edit:
        undo(edit, change.pk)


def test_a_known_reference_is_that_player_and_a_new_name_renames_them(league, bot):
    ann = post(bot, user("u17", "Ann"), "Bob", reference="1")
    assert post(bot, user("u17"), "Bob") == ann
    assert post(bot, user("u17", "Annie"), "Bob") == ann | {"name": "Annie"}
    assert post(bot, user("u17", "Ann"), "Bob", reference="1")["name"] == "Annie"  # Only a retry.
    placed = bot.send("post", "events", event(user("u17", "ANNIE"))).json()["placings"][0]["player"]
    assert placed == ann | {"name": "ANNIE"}
    assert bot.read("players", reference="u17")["items"] == [placed]
    take_back(league, league.changes.latest("pk"))
    assert named(league, "Annie").pk == ann["id"]


def test_a_new_reference_takes_the_player_of_that_name_unless_another_has_them(league, bot):
    play(league, "Ann", "Bob")
    ann = named(league, "Ann")
    assert post(bot, user("u1", "ann"), "Bob")["id"] == ann.pk
    assert post(bot, user("u2", "ann"), user("u1"))["id"] != ann.pk
    assert post(bot, user("other:9", id=ann.pk), "Bob")["id"] == ann.pk


@pytest.mark.parametrize(
    "player", [user("u9"), user("", "Ann"), user("u9", "bye"), user("u\0", "Ann"), user("u9", id=999)]
)
def test_a_reference_that_names_nobody_is_refused(league, bot, player):
    assert bot.send("post", "games", game("Bob", player)).status_code == 422
    assert not league.players.exists()


def test_references_belong_to_their_league_and_only_its_token_can_look_one_up(league, bot, anyone):
    other = make_league("other")
    theirs = post(Caller(other, Token.issue(other, "Bot", "staff")), user("u1", "Zed"), "Bob")
    assert bot.send("post", "games", game(user("u2", id=theirs["id"]), "Bob")).status_code == 422
    assert post(bot, user("u1", "Ann"), "Bob")["id"] != theirs["id"]
    assert anyone.send("get", "players?reference=u1").status_code == 401


def test_references_follow_a_merge_and_its_undo(league, bot, staff):
    ann, annie = post(bot, user("u1", "Ann"), "Bob"), post(bot, user("u2", "Annie"), "Bob")
    with editing(league, COMMAND_LINE, Action.MERGE) as edit:
        merging.merge(edit, named(league, "Annie"), named(league, "Ann"))
    merge = league.changes.latest("pk")
    assert post(bot, user("u2", "Annie"), "Cy") == ann
    assert staff.get(f"/admin/leagues/club/history/{merge.pk}/").status_code == 200
    take_back(league, merge)
    assert post(bot, user("u2"), "Di") == annie


def test_undoing_a_players_first_game_keeps_their_reference_for_as_long_as_they_stay(league, bot):
    post(bot, user("u1", "Ann"), user("u2", "Bob"))
    first = league.changes.latest("pk")
    ann = post(bot, user("u1"), "Cy")
    take_back(league, first)
    assert post(bot, user("u1"), "Cy") == ann
    assert (PlayerReference.objects.count(), league.players.filter(name="Bob").count()) == (1, 0)


def test_a_reference_never_brings_back_an_anonymised_name(league, bot):
    zelda = post(bot, user("zelda", "Zelda"), user("u2", "Bob"))
    stand_in = forget(league, COMMAND_LINE, named(league, "Zelda"))
    for player in (user("zelda", "Zelda"), user("zelda", "Zelda Two"), user("new", "zelda")):
        found = post(bot, player, user("u2", "Zelda"))
        assert (found["id"], found["name"]) == (zelda["id"], stand_in)
    stored = [each for model in (Player, PlayerReference, ChangeItem) for each in model.objects.all()]
    assert "zelda" not in serializers.serialize("json", stored).lower()


def test_a_new_reference_is_placed_by_its_first_mention_in_a_list(league, bot):
    play(league, "Ann", "Bob")
    ann = named(league, "Ann")
    bot.send("post", "results", {"games": [game(user("u1", name), "Bob") for name in ("Ann", "Annie")]})
    assert (named(league, "Annie"), ann.seats.count(), league.players.count()) == (ann, 3, 2)


def many(count):
    return [game(user(f"u{n}", f"Player {n}"), f"Rival {n % 7}", reference=str(n), board="Delta") for n in range(count)]


def test_500_results_are_one_change_in_few_queries_and_safe_to_retry(league, bot):
    body = {"games": many(499), "events": [event(user("u1"), "Ann")]}
    before = league.changes.count()
    with CaptureQueriesContext(connection) as queries:
        reply = bot.send("post", "results", body)
    assert (reply.status_code, league.changes.count() - before, league.games.count()) == (201, 1, 499)
    assert len(queries) < 100
    assert [each["reference"] for each in reply.json()["games"]] == [str(n) for n in range(499)]
    again = bot.send("post", "results", body)
    assert (again.status_code, again.json()) == (200, reply.json())
    assert bot.send("post", "results", {"games": many(500), "events": [event("Ann")]}).status_code == 422
    assert bot.send("post", "results", {"games": many(500)}).status_code == 201
    assert league.games.count() == 500


@pytest.mark.parametrize(
    ("bad", "status", "field"),
    [
        (game("Ann", "ann"), 422, "player"),
        (game("Ann", "bye"), 422, "player"),
        (game("Ann", "Bob", date="2999-01-01"), 422, "date"),
        (game("Ann", "Bob", round="one"), 422, "round"),
        (game("Ann", "Bob", event=999), 422, "event"),
        (game("Ann", "Bob", reference="0"), 422, "reference"),
        (game("Cy", "Di", reference="old"), 409, "reference"),
    ],
)
def test_one_bad_result_saves_none_and_is_pointed_out(league, bot, bad, status, field):
    post(bot, "Di", "Cy", reference="old")
    reply = bot.send("post", "results", {"games": [*many(2), bad], "events": [event("Flo")]})
    fault = reply.json()["faults"][0]
    assert (reply.status_code, fault["result"], fault["field"]) == (status, "games[2]", field)
    assert (league.games.count(), league.events.count(), league.players.count()) == (1, 0, 2)


def summary(page):
    return [(each["kind"], each["id"], each["removed"]) for each in page["items"]]


def test_changes_give_corrections_renamings_and_removals_since_a_cursor(league, bot, anyone):
    kept, hidden, deleted = (play(league, "Ann", other).pk for other in ("Bob", "Cy", "Di"))
    first = anyone.read("changes")
    assert summary(first) == [("game", pk, False) for pk in (kept, hidden, deleted)]
    assert anyone.read("changes", since=first["cursor"]) == first | {"items": []}
    now = anyone.read("changes", since="now")
    bot.send("put", f"games/{kept}", game("Bob", "Ann"))
    bot.send("put", f"games/{hidden}", game("Ann", "Cy", private=True))
    bot.send("delete", f"games/{deleted}")
    with editing(league, COMMAND_LINE) as edit:
        ann = changing.change(edit, named(league, "Ann"), "Annie").pk
        changing.change(edit, named(league, "Cy"), "Cyril")
    held = hold_event(league, "Bob").pk
    page = anyone.read("changes", since=first["cursor"])
    games = [("game", kept, False), ("game", hidden, True), ("game", deleted, True)]
    assert summary(page) == [*games, ("player", ann, False), ("event", held, False)]
    assert [each["record"] for each in page["items"][:3]] == [anyone.read(f"games/{kept}"), None, None]
    assert (now["items"], anyone.read("changes", since=now["cursor"])) == ([], page)


def test_changes_betray_nothing_that_was_never_public(league, bot, anyone):
    play(league, "Ann", "Bob")
    play(make_league("other"), "Ann", "Bob")
    before = anyone.read("changes")
    private = play(league, "Ann", "Secret", is_private=True, note='"is_private":false').pk
    draft = play(league, "Ann", "Bob", is_draft=True).pk
    bot.send("delete", f"games/{private}")
    assert anyone.read("changes") == bot.read("changes") == before
    assert summary(bot.read("changes", since=before["cursor"], drafts=True)) == [("game", draft, False)]


@pytest.mark.parametrize(("most_changes", "most_items", "limit"), [(2, 3, 100), (3, 1000, 2), (200, 1, 1), (200, 5, 3)])
def test_following_next_gives_every_change_once_however_they_are_sliced(
    league, bot, anyone, monkeypatch, most_changes, most_items, limit
):
    monkeypatch.setattr(feed, "MOST_CHANGES", most_changes)
    monkeypatch.setattr(feed, "MOST_ITEMS", most_items)
    for size in (1, 7, 2, 1, 1, 5, 3):
        games = [game("Ann", f"P{size}{n}", private=(size + n) % 3 == 0) for n in range(size)]
        assert bot.send("post", "results", {"games": games}).status_code == 201
    public = list(league.games.public().order_by("pk").values_list("pk", flat=True))
    assert [each["id"] for each in anyone.read_all("changes", limit=limit)] == public


def test_only_the_leagues_token_reads_its_drafts(league, bot, anyone):
    play(league, "Ann", "Bob")
    draft, held = play(league, "Ann", "Cy", is_draft=True).pk, hold_event(league, "Ann", is_draft=True).pk
    private = play(league, "Ann", "Di", is_draft=True, is_private=True).pk
    other = make_league("other")
    stranger = Caller(league, Token.issue(other, "Bot", "staff"))
    for kind, pk in (("games", draft), ("events", held)):
        assert [each["id"] for each in bot.read(kind, drafts=True)["items"]] == [pk]
        assert bot.read(f"{kind}/{pk}", drafts=True)["draft"]
        for path in (kind, f"{kind}/{pk}", "changes"):
            replies = [each.send("get", f"{path}?drafts=true") for each in (bot, anyone, stranger)]
            assert [reply.status_code for reply in replies] == [200, 401, 403]
            assert "private" in replies[0]["Cache-Control"]
    assert bot.send("get", f"games/{private}?drafts=true").status_code == 404


def test_search_finds_public_names_by_any_part(league, anyone):
    play(league, ("Joanna Müller", 1, {"faction": "High Elves"}), "Ann Lee", "Bob", board="Amber Coast")
    play(league, "Annika", "Bob", is_private=True)
    hold_event(league, "Bob", name="Spring Open"), hold_event(league, "Bob", name="Winter Cup")

    def found(kind, typed):
        return [each["name"] for each in anyone.read(kind, search=typed)["items"]]

    assert (found("players", "ann"), found("players", "MULL")) == (["Ann Lee", "Joanna Müller"], ["Joanna Müller"])
    assert found("boards", "coa") + found("factions", "elv") == ["Amber Coast", "High Elves"]
    assert (found("events", "spr"), found("players", "%")) == (["Spring Open"], [])


def with_statuses(*statuses):
    return game() | {"seats": [{"player": f"P{n}", "place": n, "status": each} for n, each in enumerate(statuses, 1)]}


def test_statuses_are_read_as_in_a_file(bot):
    reply = bot.send("post", "games", with_statuses("Finished", "DNF", "dq", "resigned", "booted", "quit", "DNS"))
    wanted = ["finished", "eliminated", "eliminated", "surrendered", "left", "left"]
    assert [seat["status"] for seat in reply.json()["seats"]] == wanted


@pytest.mark.parametrize("status", ["asleep", "cancelled", "forfeit"])
def test_an_unknown_status_or_an_unplayed_game_is_refused(league, bot, status):
    reply = bot.send("post", "games", with_statuses("finished", status))
    assert (reply.status_code, reply.json()["faults"][0]["field"], league.games.count()) == (422, "status", 0)
