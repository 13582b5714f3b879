"""What is announced, corrected and taken back."""

import datetime as dt
import re

import pytest
from django.core import serializers
from django.core.management import call_command

from laurels.announcements import webhooks
from laurels.announcements.models import Delivery
from laurels.announcements.tasks import send_next
from leagues.history.anonymising import forget
from leagues.history.undo import undo
from leagues.models import Action
from leagues.names import changing, merging
from leagues.results.entries import PlacingEntry, event_entries
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up
from ratings.seasons.rollover import reopen, roll_over
from tests.chat import Discord
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.announcements.conftest import correct, deliver
from tests.leagues.history.helpers import named


def titles(chat):
    return [text.splitlines()[0] for text in chat.texts]


def undo_last(league):
    with editing(league, COMMAND_LINE, Action.UNDO) as edit:
        undo(edit, league.changes.latest("pk").pk)


def import_games(league, tmp_path, *rows, options=()):
    (path := tmp_path / "games.csv").write_text("\n".join(["game,date,winner,loser,private", *rows]))
    call_command("import_results", league.slug, path, *options)


def test_a_result_is_announced_with_its_rating_changes(league, discord, slack, program, settings):
    settings.LAURELS_URL = "https://league.example.org"
    game = play(league, ("Ann", 1, {"score": 87}), "Bob", board="Delta", reference="7")
    deliver(league)
    link = f"https://league.example.org/leagues/club/games/{game.pk}/"
    for text in (*discord.texts, *slack.texts):
        title, ann, bob, *_link = text.splitlines()
        assert title == "Ann won · Delta · 1 Jan 2025"
        assert ann.startswith("1st Ann (87) · Score 1020 (+20)")  # Twenty, between equals.
        assert bob.startswith("2nd Bob · Score 980 (−20)")
    assert discord.texts[0].endswith(f"<{link}>")
    assert link in slack.requests[0].body.decode()
    (sent,) = program.messages.values()
    assert (sent["type"], sent["data"]["url"], sent["data"]["reference"]) == ("game.new", link, "7")
    assert [seat["changes"]["score"]["after"] for seat in sent["data"]["seats"]] == [1020, 980]


def test_nothing_is_sent_before_the_tables_are_published(league, discord):
    play(league, "Ann", "Bob")
    assert not send_next(discord.webhook.pk)
    catch_up(league)
    play(league, "Cy", "Di", on="2025-01-02")  # A later save does not hold back an earlier one.
    while send_next(discord.webhook.pk):
        pass
    assert titles(discord) == ["Ann won · 1 Jan 2025"]


def test_only_what_is_chosen_is_sent_and_nothing_from_before_or_from_another_league(league, started):
    play(league, "Ann", "Bob")
    hold_event(league, "Bob", name="Earlier")
    (discord := started(Discord)).connect(league, announces_games=False, announces_leaders=False)
    play(league, "Ann", "Bob")
    hold_event(make_league("other"), "Zed")
    hold_event(league, "Ann", "Bob", ("Cy", 3), ("Di", 3), ("Ed", 5))
    deliver(league)
    assert discord.texts == ["Open · 1 Jan 2025\n1st Ann\n2nd Bob\n3rd Cy\n3rd Di"]


def test_drafts_and_private_games_are_never_sent(league, service):
    private, draft = play(league, "Ann", "Bob", is_private=True), play(league, "Cy", "Di", is_draft=True)
    hold_event(league, "Ann", is_draft=True)
    correct(league, private, [2, 1], note='"is_private":false')
    deliver(league)
    assert service.requests == []
    correct(league, draft, is_draft=False)
    deliver(league)
    assert len(service.texts) == 1


def test_a_game_that_is_hidden_while_it_waits_is_not_sent(league, service):
    service.fail(500)
    game = play(league, "Ann", "Bob")
    deliver(league)
    correct(league, game, is_private=True)
    webhooks.hurry(service.webhook)
    deliver(league)
    assert service.texts in ([], ["game.withdrawn"])
    assert not any(b"Ann" in request.body for request in service.requests[1:])


def test_a_correction_edits_the_discord_message_and_follows_the_others(league, discord, slack, program):
    game = play(league, "Ann", "Bob")
    deliver(league)
    correct(league, game, note="Close")
    deliver(league)
    assert (len(discord.requests), len(slack.requests)) == (1, 1)
    correct(league, game, [2, 1])
    deliver(league)
    assert [request.method for request in discord.requests] == ["POST", "PATCH"]
    assert "1st Bob · Score 1020 (+20)" in discord.texts[0]
    assert titles(slack) == ["Ann won · 1 Jan 2025", "Correction: Bob won · 1 Jan 2025"]
    assert program.texts == ["game.new", "game.corrected", "game.corrected"]


@pytest.mark.parametrize("how", ["private", "draft", "deleted", "undone"])
def test_hiding_takes_it_back_where_the_service_allows(league, discord, slack, program, how):
    game = play(league, "Ann", "Bob")
    deliver(league)
    if how == "deleted":
        with editing(league, COMMAND_LINE, Action.DELETE) as edit:
            games.delete_games(edit, [game.pk])
    elif how == "undone":
        undo_last(league)
    else:
        correct(league, game, **{f"is_{how}": True})
    deliver(league)
    assert (discord.texts, len(slack.requests)) == ([], 1)
    assert program.requests[-1].json["data"] == {"league": "club", "id": game.pk}
    undo_last(league)
    deliver(league)
    assert (titles(discord), len(slack.requests)) == (["Ann won · 1 Jan 2025"], 1)
    assert program.texts == ["game.new", "game.withdrawn", "game.new"]


def test_a_message_that_was_deleted_in_discord_stays_deleted(league, discord):
    game = play(league, "Ann", "Bob")
    deliver(league)
    discord.messages.clear()
    for places in ([2, 1], [1, 2]):
        correct(league, game, places)
        deliver(league)
    play(league, "Cy", "Di")
    deliver(league)
    assert [request.method for request in discord.requests] == ["POST", "PATCH", "POST"]


def test_anonymising_takes_every_name_that_the_player_had_out_of_discord(league, discord, slack, program):
    discord.webhook.announces_leaders = True
    webhooks.change(discord.webhook, ["announces_leaders"])
    for players in (["Zelda Old", "Bob"], ["Zelda Twin", "Cy"], [(None, 1, {"guest_name": "Zelda New"}), "Di", "Ed"]):
        play(league, *players)
        deliver(league)
    hold_event(league, "Bob", name="Zelda New Cup")
    with editing(league, COMMAND_LINE) as edit:
        zelda = changing.change(edit, named(league, "Zelda Old"), "Zelda New")
    with editing(league, COMMAND_LINE, Action.MERGE) as edit:
        merging.merge(edit, named(league, "Zelda Twin"), zelda)
    deliver(league)
    count, told_slack = len(discord.texts), len(slack.requests)
    assert sum("Zelda" in text for text in discord.texts) >= 6
    stand_in = forget(league, COMMAND_LINE, zelda)
    assert "Zelda" not in serializers.serialize("json", Delivery.objects.all())
    deliver(league)
    assert (len(discord.texts), len(slack.requests)) == (count, told_slack)
    assert "Zelda" not in "".join(discord.texts)
    last = program.requests[-1].json
    assert (last["type"], last["data"]["player"]["name"], len(last["data"]["ids"])) == (
        "player.anonymised",
        stand_in,
        2,
    )


def test_an_import_is_one_message_even_with_a_new_leader(league, service, tmp_path):
    service.webhook.announces_leaders = True
    webhooks.change(service.webhook, ["announces_leaders"])
    import_games(league, tmp_path, *(f"{n},2025-01-01,Ann,Player {n},no" for n in range(30)), "99,2025-01-01,X,Y,yes")
    deliver(league)
    (request,) = service.requests
    if service.service == "json":
        assert request.json["data"]["games"] == {"new": 30, "corrected": 0, "withdrawn": 0}
    else:
        assert service.texts[0].splitlines()[1:] == ["30 new games", "New leader in Score: Ann"]
    undo_last(league)
    deliver(league)
    assert len(service.texts) == {"discord": 0, "slack": 1, "json": 2}[service.service]


def test_deleting_many_takes_back_each_message_and_posts_none(league, discord, program):
    ids = [play(league, "Ann", other).pk for other in ("Bob", "Cy", "Di")]
    deliver(league)
    with editing(league, COMMAND_LINE, Action.DELETE) as edit:
        games.delete_games(edit, ids[:2])
    deliver(league)
    assert ["Di" in text for text in discord.texts] == [True]
    assert program.texts[3:] == ["results.changed"]


def test_a_new_leader_is_announced_once_and_goes_with_the_game_that_made_them(league, started):
    play(league, "Ann", "Bob")
    catch_up(league)
    (discord := started(Discord)).connect(league, announces_games=False)
    play(league, "Ann", "Cy")
    deliver(league)
    assert discord.texts == []
    game = play(league, "Di", "Ann", "Bob", "Cy", on="2025-01-02")
    deliver(league)
    assert discord.texts == ["New leader in Score: Di"]
    correct(league, game, is_private=True)
    deliver(league)
    assert discord.texts == ["New leader in Score: Ann"]
    for is_private, leaders in ((False, ["Ann", "Di"]), (True, ["Ann"])):
        correct(league, game, is_private=is_private)
        deliver(league)
        assert discord.texts == [f"New leader in Score: {name}" for name in leaders]


def test_an_upcoming_event_is_announced_when_it_has_a_podium(league, discord):
    play(league, "Ann", "Bob", is_private=True)
    event = hold_event(league)
    deliver(league)
    assert discord.texts == []
    with editing(league, COMMAND_LINE) as edit:
        entry = event_entries(league.events.all())[event.pk]
        entry.placings = [PlacingEntry(named(league, "Bob").pk, 1)]
        events.change_event(edit, event.pk, entry)
    deliver(league)
    assert discord.texts == ["Open · 1 Jan 2025\n1st Bob"]


def test_a_closed_season_is_announced_and_a_reopened_one_taken_back(league, discord, program):
    season = hold_event(league, *entrants(16), rounds=3).season
    catch_up(league)
    roll_over(league, COMMAND_LINE, season.pk)
    deliver(league)
    assert discord.texts[1] == f"Season {season.name} is closed\n1st Player 01\n2nd Player 02\n3rd Player 03"
    reopen(league, COMMAND_LINE, season.pk, "A slip")
    deliver(league)
    assert (len(discord.texts), program.texts[1:]) == (1, ["season.closed", "season.reopened"])


NAMES = ["@everyone", "<@&123> <!channel>", "**b** _i_ ~~s~~ `c` ||x||", "[a](https://x.example) :joy: &amp; \\"]


def test_names_never_ping_or_become_markup(league, discord, slack):
    game = play(league, *NAMES[:3], (None, 4, {"guest_name": NAMES[3]}), board="# big")
    deliver(league)
    correct(league, game, [2, 1, 3, 4])
    deliver(league)
    assert all(name in discord.texts[0] for name in NAMES)
    for request in discord.requests:
        assert request.json["allowed_mentions"] == {"parse": []}
        unescaped = re.sub(r"\\.", "", request.json["content"])
        assert re.findall(r"[*_~`|<>\[\]#@:\\]", unescaped) == ["*"] * 4  # The title's own.
    for request in slack.requests:
        assert not set("<>") & set(request.body.decode())
        assert request.json["mrkdwn"] is False
        assert [block["text"]["type"] for block in request.json["blocks"]] == ["plain_text"]
    assert "&amp;amp;" in slack.texts[0]


def test_the_largest_game_fits_every_service(league, service):
    play(league, *((f"{number}{'*&🏆' * 49}", 1 + number // 50) for number in range(100)))
    deliver(league)
    assert len(service.texts) == 1


def test_what_was_sent_long_ago_is_forgotten_unless_it_can_still_be_edited(league, service):
    play(league, "Ann", "Bob")
    deliver(league)
    Delivery.objects.update(tried_at=dt.datetime(2020, 1, 1, tzinfo=dt.UTC))
    play(league, "Cy", "Di")
    deliver(league)
    assert Delivery.objects.count() == (2 if service.service == "discord" else 1)


def test_a_co_operative_game_is_won_together(league, discord):
    play(league, ("Ann", None), ("Bob", None), cooperative="won")
    deliver(league)
    assert titles(discord) == ["Ann, Bob won together · 1 Jan 2025"]


def test_a_closed_ladder_gives_the_main_tables_podium_and_the_other_champions(db, started):
    league = make_league(season_ladders=True, main_table="elo")
    play(league, "Ann", "Bob")
    catch_up(league)
    (discord := started(Discord)).connect(league)
    roll_over(league, COMMAND_LINE, league.seasons.get().pk)
    deliver(league)
    assert discord.texts[0].splitlines()[1:4] == ["1st Ann", "2nd Bob", "First in Score: Ann"]


def test_an_event_placed_by_its_games_has_its_podium_after_the_last_one(league, discord):
    event = hold_event(league, rounds=2, game_points="3,1,0")
    for number, pair in ((1, "AB"), (1, "CD")):
        play(league, *pair, event_id=event.pk, round=number)
    deliver(league)
    assert len(discord.texts) == 2
    _, final = (play(league, *pair, event_id=event.pk, round=2) for pair in ("BD", "AC"))
    deliver(league)
    assert discord.texts[4].startswith("Open · 1 Jan 2025\n1st A\n")
    correct(league, final, [2, 1])
    deliver(league)
    assert (len(discord.texts), discord.texts[4].splitlines()[1]) == (5, "1st C")


def test_staff_announce_the_podium_of_an_event_that_someone_left_and_a_bye_is_no_result(league, discord, staff):
    today = league.today().isoformat()
    event = hold_event(league, on=today, rounds=2, game_points="3,1,0")
    play(league, "Ann", "Bob", on=today, event_id=event.pk, round=1)
    play(league, "Ann", on=today, event_id=event.pk, round=2, bye="bye")
    deliver(league)
    page = f"/admin/leagues/club/settings/announcements/{discord.webhook.pk}/"
    assert (len(discord.texts), "Announce now" in staff.get(page).text) == (1, True)
    for _ in range(2):
        staff.post(page, {"podium": event.pk})
    deliver(league)
    assert [text.splitlines()[1:] for text in discord.texts[1:]] == [["1st Ann", "2nd Bob"]]
