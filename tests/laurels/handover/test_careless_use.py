"""Other people's events, sheets that wait while things move on, and old sheets that come again."""

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from laurels.handover import links
from leagues.errors import Refused
from leagues.services import games
from leagues.services.editing import actor_for
from ratings.engine.recompute import catch_up
from ratings.seasons import invitations
from tests.factories import entrants, hold_event, play
from tests.laurels.handover.test_links import ROUNDS, STANDINGS, approve, confirm, placed, preview, send
from tests.laurels.handover.test_links import event as event
from tests.laurels.handover.test_links import link as link
from tests.laurels.hosting.test_backup import everything
from tests.leagues.history.helpers import close_seasons, correct, correct_event, desk, do, latest, named, words
from tests.leagues.placings.helpers import order


def imported(staff, pasted):
    return confirm(staff, preview(staff, desk("import"), pasted=pasted))


def standings(header, rows):
    return f"Event,Date,Rank,Player{header}\n" + "".join(f"Open,2025-03-01,{row}\n" for row in rows)


def test_an_organiser_cannot_move_anothers_placings_with_a_game(organiser, league):
    event, user = hold_event(league, on="2025-03-01", game_points="3,1,0"), User.objects.get(username="mo")
    play(league, "Ann", "Bob", on="2025-03-01", event_id=event.pk)
    mo = actor_for(user, league)
    loose, draft = play(league, "Bob", "Ann", actor=mo), play(league, "Bob", "Cy", actor=mo, is_draft=True)
    correct(league, draft, mo, event_id=event.pk)
    for attempt in (
        lambda: play(league, "Bob", "Ann", actor=mo, event_id=event.pk),
        lambda: play(league, "Bob", actor=mo, event_id=event.pk, bye="bye"),
        lambda: correct(league, loose, mo, event_id=event.pk),
        lambda: correct(league, draft, mo, is_draft=False),
    ):
        with pytest.raises(Refused, match="only its organiser"):
            attempt()
    assert "only its organiser" in words(imported(organiser, "Event,Date,Winner,Loser\nOpen,2025-03-01,Bob,Di"))
    assert order(league) == {"Ann": 1, "Bob": 2}
    do(league, links.assign, event.pk, user)
    correct(league, draft, actor_for(user, league), is_draft=False)
    assert order(league) == {"Ann": 1, "Bob": 1, "Cy": 3}
    close_seasons(league)
    with pytest.raises(Refused, match="only its organiser"):
        play(league, "Cy", "Ann", actor=mo, event_id=event.pk)


def test_a_correction_reaches_staff_and_is_applied_although_the_event_was_edited(client, staff, league, event, link):
    send(client, link, STANDINGS)
    approve(staff, league)
    correct_event(league, event, venue="Town Hall")
    send(client, link, "Rank,Player\n1,Cy\n2,Bob\n3,Ann")
    stale = desk("answer_sheet", league.sent_sheets.get().pk)
    approve(staff, league)
    assert placed(event) == ["Cy", "Bob", "Ann"]
    assert "no longer wait" in words(staff.post(stale, follow=True))


def test_a_links_tie_breaks_apply_to_the_games_as_they_are_when_approved(client, staff, league, event, link):
    send(client, link, ROUNDS)
    approve(staff, league)
    choices = {"game_points": "scores", "tie-0": "wins"}
    basis = client.post(f"{link}standings/", choices).context["basis"]
    confirm(client, preview(client, f"{link}standings/", basis=basis, confirm="", **choices))
    late = play(league, ("Di", 1, {"score": 30}), ("Bob", 2, {"score": 1}), on="2025-03-01", event_id=event.pk)
    approve(staff, league)
    assert placed(event) == ["Di", "Ann", "Cy", "Bob"]
    do(league, games.delete_games, [late.pk])
    assert placed(event) == ["Ann", "Cy", "Bob"]


def test_staff_see_when_a_link_ends_and_who_sent_a_sheet(client, staff, league, link):
    assert f"{league.today().year}, 23:59" in words(staff.get(desk("change", latest(league).pk)))
    send(client, link, STANDINGS)
    assert "Pat ·" in words(preview(staff, desk("answer_sheet", league.sent_sheets.get().pk)))


def test_a_rollover_warns_of_what_waits(client, staff, league, event, link):
    send(client, link, ROUNDS)
    assert "Results wait for approval" in words(staff.get(f"/admin/leagues/club/seasons/{event.season_id}/rollover/"))
    close_seasons(league)
    assert client.get(f"{link}round/").url == link


def test_a_bye_gives_way_to_a_game_in_its_round(league):
    own = {"event_id": hold_event(league, game_points="3,1,0").pk, "round": 1}
    play(league, "Ann", bye="bye", **own)
    play(league, "Late Lou", "Ann", **own)
    assert order(league, "score") == {"Late Lou": 3, "Ann": 0}


def test_club_mates_who_dropped_out_make_no_team_event(staff, league):
    imported(staff, standings(",Team", ["1,Ann,Owls", "2,Bob,Hares", ",Cy,Owls", ",Di,Hares"]))
    assert order(league, "place", "team") == {"Ann": (1, ""), "Bob": (2, ""), "Cy": (None, ""), "Di": (None, "")}


def test_a_team_with_no_place_is_still_a_team(staff, league):
    imported(staff, standings(",Team", ["1,Ann,Owls", ",Bob,Owls", ",Cy,Hares", ",Di,Hares"]))
    assert (league.events.get().teams, order(league)) == (2, {"Ann": 1, "Bob": 1, "Cy": None, "Di": None})


def test_an_old_sheet_does_not_make_a_team_event_unasked(staff, league):
    hold_event(league, ("Ann", 1), ("Bob", 1), ("Cy", 3), ("Di", 3), on="2025-03-01")
    league.changes.update(action="import")
    shown = preview(staff, desk("import"), pasted=standings(",Team", ["1,Ann,A", "1,Bob,A", "2,Cy,B", "2,Di,B"]))
    assert "would become a team event" in words(shown)
    confirm(staff, shown)
    assert league.events.get().teams == 0


def test_old_figures_and_byes_in_a_closed_season_do_not_block_new_results(staff, league):
    hold_event(league, "Ann", "Bob", on="2025-03-01")
    close_seasons(league)
    imported(staff, standings(",W", ["1,Ann,3", "2,Bob,1"]) + "Cup,2025-12-01,1,Bob,2\nCup,2025-12-01,2,Cy,0")
    imported(staff, "Event,Date,Winner,Loser\nOld,2025-04-01,Ann,BYE\nCup,2025-12-01,Bob,Cy")
    assert (sorted(league.events.values_list("name", flat=True)), league.games.count()) == (["Cup", "Open"], 1)


@pytest.mark.django_db(transaction=True)
def test_a_backup_brings_back_a_whole_circuit(client, staff, league, event, link, tmp_path):
    send(client, link, STANDINGS)
    correct_event(league, event, game_points="3,1,0", tie_breaks="sos", organiser_id=User.objects.get().pk)
    play(league, "Ann", bye="bye", on="2025-03-01", event_id=event.pk)
    imported(staff, standings(",Club,Region", [f"{at},{name},Owls,North" for at, name in enumerate(entrants(10), 1)]))
    catch_up(league)
    do(league, invitations.mark, event.season_id, [named(league, "Player 01").pk], "declined")
    do(league, invitations.set_final, event.season_id, hold_event(league, "Ann", name="Masters", on="2025-12-01"))
    call_command("rollover", "club", "--season", event.season.name)
    league.uploads.all().delete()  # No backup holds these.
    before = everything()
    assert all(before[f"laurels.{name}"] for name in ("EventLink", "SentSheet"))
    assert all(before[f"leagues.{name}"] for name in ("Invitee", "Club", "Region", "Belonging"))
    call_command("backup", tmp_path / "backup")
    league.invitees.all().delete()
    call_command("restore", tmp_path / "backup", "--overwrite")
    assert everything() == before and client.get(link).status_code == 200
