import json

import pytest
from django.urls import reverse

from leagues.history.anonymising import forget
from leagues.models import Player
from leagues.names import matching
from leagues.names.merging import merge
from leagues.services.editing import COMMAND_LINE, editing
from tests.factories import play
from tests.laurels.importer.files import games, refusal, run


def beats(winner, loser, day=15):
    return f"date,winner,loser\n2025-03-{day},{winner},{loser}\n"


def bg_stats(*plays, people=("Ann", "Bob", "Cy"), **title):
    players = [{"id": pk, "name": name, "uuid": f"person-{pk}"} for pk, name in enumerate(people)]
    plays = [
        {
            "uuid": f"play-{pk}",
            "playDate": "2025-03-15 19:00:00",
            "gameRefId": 1,
            "playerScores": [{"playerRefId": seat, **score} for seat, score in enumerate(scores)],
        }
        for pk, scores in enumerate(plays)
    ]
    return json.dumps({"players": players, "games": [{"id": 1, "name": "Harbour", **title}], "plays": plays})


def test_case_and_spacing_make_no_new_player(league):
    run(league, beats("Ann Lee", "Bob") + "2025-03-16, ann  lee,Bob\n")
    assert league.players.count() == 2


@pytest.mark.parametrize("spelling", ["Jon Smith", "Jöhn Smith", "Smith John", "John Smyth"])
def test_a_near_match_is_offered_and_never_assumed(league, spelling):
    play(league, "John Smith", "Bob")
    assert f"{spelling}: did you mean John Smith?" in run(league, beats(spelling, "Bob"))
    assert league.players.count() == 3


def test_numbered_names_are_not_near_matches(league):
    play(league, "Player 1", "Bob")
    assert "did you mean" not in run(league, beats("Player 2", "Bob"))


def test_a_chosen_match_is_remembered(league):
    play(league, "John Smith", "Bob")
    run(league, beats("Jon Smith", "Bob"), "--match", "Jon Smith=john-smith")
    assert "1 unchanged" in run(league, beats("Jon Smith", "Bob"))
    assert games(league) == [{"John Smith": 1, "Bob": 2}] * 2


def test_two_new_spellings_in_one_file_can_be_made_one(league):
    sheet = beats("John Smith", "Bob") + "2025-03-16,Jon Smith,Bob\n"
    assert '--match "Jon Smith=John Smith"' in run(league, sheet, "--dry-run")
    run(league, sheet, "--match", "Jon Smith=John Smith")
    assert games(league) == [{"John Smith": 1, "Bob": 2}] * 2


def test_a_name_that_two_players_share_is_a_question(league):
    with editing(league, COMMAND_LINE) as edit:
        matching.add_all(edit, [Player(name="Jo Smith"), Player(name="Jo Smith")])
    assert '--match "Jo Smith=jo-smith-2"' in refusal(league, beats("Jo Smith", "Bob"))
    run(league, beats("Jo Smith", "Bob"), "--match", "Jo Smith=jo-smith-2")
    assert league.games.get().seats.get(place=1).player.slug == "jo-smith-2"


def test_a_merged_players_name_goes_to_the_one_who_was_kept(league):
    play(league, "Ann", "Cy")
    run(league, beats("Annie", "Bob"))
    with editing(league, COMMAND_LINE) as edit:
        merge(edit, league.players.get(name="Annie"), league.players.get(name="Ann"))
    assert "1 new, 0 changed, 1 unchanged" in run(league, beats("Annie", "Bob") + "2025-03-16,Annie,Bob\n")
    assert league.players.get(name="Ann").seats.count() == 3


def test_an_old_file_finds_an_anonymised_player_and_leaves_no_name(league):
    run(league, beats("Zelda Quist", "Bob"))
    stand_in = forget(league, COMMAND_LINE, league.players.get(name="Zelda Quist"))
    run(league, beats("Zelda Quist", "Bob") + "2025-03-16,zelda quist,Bob\n")
    assert games(league) == [{stand_in: 1, "Bob": 2}] * 2
    assert not league.aliases.filter(name__icontains="zelda").exists()


@pytest.mark.parametrize("name", ["x-ray", "Привет", "李伟", "???", "a+1", "007", "NA", "=1+1", "Total", "Name"])
def test_an_odd_name_is_kept_and_has_a_profile(league, client, name):
    run(league, f"rank,name\n1,Bob\n2,{name}\n", "--set", "event=Open", "--set", "date=2025-03-15")
    player = league.players.get(name=name)
    assert name in client.get(reverse("player", args=[league.slug, player.slug])).content.decode()


def test_bg_stats_keeps_two_players_of_one_name_apart(league):
    export = bg_stats([{"winner": True}, {}], people=("Jo", "Jo"))
    run(league, export)
    assert "1 unchanged" in run(league, export)
    assert league.players.filter(name="Jo").count() == 2


def test_bg_stats_finds_players_that_the_league_has_and_follows_their_ids(league):
    play(league, "Ann", "Bob")
    run(league, bg_stats([{"winner": True}, {}]))
    assert "1 unchanged" in run(league, bg_stats([{"winner": True}, {}], people=("Annie L", "Bob")))
    assert league.players.count() == 2


def test_bg_stats_puts_winners_first_then_goes_by_rank_or_else_score(league):
    by_rank = [{"rank": 3, "score": "1"}, {"rank": 2, "score": "9"}, {"winner": True}]
    by_score = [{"score": "gave up"}, {"score": "10-3"}, {"score": "2*4"}]
    report = run(
        league, bg_stats(by_rank, by_score, [{"score": ""}, {"score": None}], [{"winner": True}], highestWins=False)
    )
    assert games(league) == [{"Cy": 1, "Bob": 2, "Ann": 3}, {"Bob": 1, "Cy": 2, "Ann": 3}, {"Ann": None}]
    assert "(undecided)" in report and "Ann won solo" in report
