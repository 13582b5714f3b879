"""An event's link: what it can send, what it can see, and when it ends."""

import datetime as dt
import io
import re

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from leagues.history.anonymising import forget
from leagues.models import League
from leagues.services.editing import COMMAND_LINE
from tests.factories import hold_event, play, values
from tests.leagues.history.helpers import correct_event, desk, dump, latest, named, undo, words

STANDINGS = "Rank,Player\n1,Ann\n2,Bob\n3,Cy"
ROUNDS = "Round,Player 1,Score 1,Player 2,Score 2\n1,Ann,12,Bob,8\n2,Cy,15,Ann,5"


@pytest.fixture
def event(league):
    play(league, "Ann", "Bob")
    return hold_event(league, name="Spring Open", on="2025-03-01", weight=2)


@pytest.fixture
def link(staff, event):
    made = staff.post(desk("hand_over", event.pk), {"link": "", "note": "Pat", "last_day": event.league.today()})
    return re.search(r"/admin/event/\w+/", made.text)[0]


@pytest.fixture
def trusted(league):
    type(league).objects.update(approves_links=False)


def preview(client, address, **data):
    return client.post(address, data, follow=True)


def confirm(client, shown, **answers):
    return client.post(shown.request["PATH_INFO"], {"action": "publish", **answers}, follow=True)


def send(client, link, pasted):
    return confirm(client, preview(client, link, pasted=pasted))


def approve(staff, league):
    return confirm(staff, preview(staff, desk("answer_sheet", league.sent_sheets.earliest("id").pk)))


def placed(event):
    return list(event.placings.order_by("place").values_list("player__name", flat=True))


def test_standings_and_rounds_wait_for_staff_and_make_no_names_meanwhile(client, staff, organiser, league, event, link):
    for sheet in ("Rank,Player\n1,Bob\n2,Ann", STANDINGS, ROUNDS, ROUNDS):
        assert "once the league's staff approve" in words(send(client, link, sheet))
    assert (placed(event), league.players.count(), event.games.count()) == ([], 2, 0)
    assert list(league.sent_sheets.order_by("id").values_list("placings", "games")) == [(3, 0), (0, 2)]
    assert "Results to approve" in words(staff.get(desk("home")))
    assert "Results to approve" not in words(organiser.get(desk("home")))
    approve(staff, league)
    approve(staff, league)
    assert (placed(event), event.games.count(), league.sent_sheets.count()) == (["Ann", "Bob", "Cy"], 2, 0)
    undo(league, latest(league))
    assert not event.games.exists()


def test_without_approval_they_count_at_once_and_can_be_corrected(client, league, event, link, trusted):
    for sheet in (STANDINGS, ROUNDS, "Rank,Player\n1,Bob\n2,Ann\n3,Cy"):
        assert "results are saved" in words(send(client, link, sheet))
    assert (placed(event), event.games.count()) == (["Bob", "Ann", "Cy"], 2)
    assert latest(league).who.startswith("event link") and "Cy" in values(league, "score")


def test_placings_and_a_round_can_be_typed(client, event, link, trusted):
    rows = {"place-0": 1, "player-0": "Bob", "faction-0": "Elves", "place-1": 2, "player-1": "=Cy", "show": "faction"}
    confirm(client, preview(client, f"{link}placings/", days=1, rounds=3, name="Mine", weight=9, **rows))
    event.refresh_from_db()
    assert (placed(event), event.name, event.rounds, event.weight) == (["Bob", "=Cy"], "Spring Open", 3, 2)
    assert 'value="Elves"' in client.get(f"{link}placings/").text
    cells = {"player_1": "Ann", "score_1": 3, "player_2": "Bob", "score_2": 7}
    typed = {"form-TOTAL_FORMS": 2, "form-INITIAL_FORMS": 0} | {f"form-0-{name}": cell for name, cell in cells.items()}
    assert "Game 8" in words(preview(client, f"{link}round/", round=2, more="", **typed))
    confirm(client, preview(client, f"{link}round/", round=2, **typed))
    assert list(event.games.filter(seats__place=1).values_list("round", "seats__player__name")) == [(2, "Bob")]


def test_a_workbook_waits_as_text_that_anonymising_can_reach(client, staff, league, event, link):
    play(league, "Zanzibar Quill", "Bob")
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Final standings"], [], ["Rank", "Player"], [1, "Zanzibar Quill"], [2, "Bob"]):
        book.active.append(row)
    book.save(file)
    confirm(client, preview(client, link, file=SimpleUploadedFile("results.xlsx", file.getvalue())))
    stand_in = forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    assert "zanzibar" not in dump()
    approve(staff, league)
    assert placed(event) == [stand_in, "Bob"]


def test_it_touches_nothing_but_its_own_event(client, league, event, link, trusted):
    other = hold_event(league, "Bob", "Ann", name="Cup", on="2025-03-01")
    same = play(
        league, ("Ann", 1, {"score": 12}), ("Bob", 2, {"score": 8}), on="2025-03-01", round=1, event_id=other.pk
    )
    header = "Event,Date,Rank,Player,Weight,Draft,event_uid\n"
    send(client, link, header + "".join(f"Cup,2025-03-01,{row},5,yes,{other.uid}\n" for row in ("1,Ann", "2,Bob")))
    send(client, link, ROUNDS)
    event.refresh_from_db()
    assert (placed(event), event.weight, event.is_draft, event.games.count()) == (["Ann", "Bob"], 2, False, 2)
    assert (placed(other), list(other.games.all()), league.events.count()) == (["Bob", "Ann"], [same], 2)


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ("Event,Rank,Player\nOne,1,Ann\nTwo,1,Bob", "several events"),
        ("Date,Winner,Loser\n2024-01-20,Ann,Bob", "not on the days"),
        ("Winner,Loser,Private\nAnn,Bob,yes", "Private games and drafts"),
        ("Rank,Player,Season points\n1,Ann,99\n2,Bob,1", "would go unused"),
    ],
)
def test_a_sheet_that_reaches_further_is_refused(client, league, link, trusted, sheet, reason):
    before = latest(league)
    assert reason in words(send(client, link, sheet))
    assert latest(league) == before and not league.sent_sheets.exists()


def test_hidden_names_look_new_and_go_to_staff(client, staff, league, event, link, trusted):
    play(league, ("Secret Sue", 1, {"faction": "Secret Sect"}), "Ann", is_private=True, event_id=event.pk)
    hold_event(league, "Secret Sal", name="Secret Cup", is_draft=True)
    play(league, "Zanzibar Quill", "Bob")
    stand_in = forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    uid = named(league, "Secret Sal").uid
    near = preview(client, link, pasted=f"Rank,Player,Faction,player_uid\n1,Secrt Sue,Secrt Sect,\n2,X,,{uid}")
    pages = [near, client.get(link), client.get(f"{link}placings/"), client.get(f"{link}names/player/?q=sec")]
    assert not any("Secret" in page.text for page in pages)
    shown = preview(client, link, pasted="Rank,Player\n1,Zanzibar Quill\n2,Secret Sue\n3,Ann")
    assert shown.context["report"].new_players.items == ["Zanzibar Quill", "Secret Sue"] and stand_in not in shown.text
    confirm(client, shown)
    assert placed(event) == []
    approve(staff, league)
    assert placed(event) == [stand_in, "Secret Sue", "Ann"]


def test_a_members_only_league_shows_it_no_names(client, league, link):
    assert "Ann" in client.get(f"{link}names/player/?q=an").text
    type(league).objects.update(visibility="members")
    assert client.get(f"{link}names/player/?q=an").json() == {"names": []}


def test_it_cannot_open_an_organisers_preview(client, staff, link):
    theirs = preview(staff, desk("import"), pasted="Date,Winner,Loser\n2025-01-20,Secret Sue,Bob").context["upload"]
    assert "Secret" not in client.get(f"{link}preview/{theirs.pk}/", follow=True).text


@pytest.mark.parametrize("ending", ["expires", "revoked", "event deleted", "maker leaves"])
def test_it_ends(staff, league, event, link, ending):
    client = Client()
    shown = preview(client, link, pasted=STANDINGS)
    if ending == "expires":
        league.event_links.update(expires_at=timezone.now() - dt.timedelta(seconds=1))
    elif ending == "revoked":
        staff.post(desk("hand_over", event.pk), {"revoke": league.event_links.get().pk})
        assert "Deleted event link" in words(staff.get(desk("change", latest(league).pk)))
    elif ending == "event deleted":
        staff.post(desk("events_selected"), {"selected": event.pk, "confirmed": ""})
    else:
        league.memberships.update(role="organiser")
    assert (client.get(link).status_code, confirm(client, shown).status_code) == (404, 404)
    assert link.split("/")[-2] not in dump() and not league.sent_sheets.exists()


def test_typed_teams_stay_teams(client, event, link, trusted):
    rows = {}
    for at, (name, team) in enumerate(zip(("Ann", "Bob", "Cy", "Di"), ("Owls", "Owls", "Hares", "Hares"), strict=True)):
        rows |= {f"place-{at}": at + 1, f"player-{at}": name, f"team-{at}": team}
    confirm(client, preview(client, f"{link}placings/", days=1, show="team", **rows))
    assert set(event.placings.values_list("team", "place")) == {("Owls", 1), ("Hares", 2)}


def test_rounds_with_a_bye_place_an_event_that_follows_its_games(client, league, event, link, trusted):
    correct_event(league, event, game_points="3,1,0")
    typed = {"form-TOTAL_FORMS": 2, "form-INITIAL_FORMS": 0, "form-1-player_1": "Cy", "form-1-player_2": "bye"}
    typed |= {"form-0-player_1": "Ann", "form-0-score_1": 0, "form-0-player_2": "Bob", "form-0-score_2": 1}
    confirm(client, preview(client, f"{link}round/", round=1, **typed))
    assert dict(event.placings.values_list("player__name", "place")) == {"Bob": 1, "Cy": 1, "Ann": 3}


def test_its_pages_use_the_leagues_words(client, link):
    League.objects.update(game_word="match")
    assert "More matches" in words(client.get(f"{link}round/"))
