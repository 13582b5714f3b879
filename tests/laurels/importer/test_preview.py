"""The preview says how the sheet was read, and Publish saves what it showed or nothing."""

import html
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from pydantic_core import from_json, to_json

from laurels.jobs.tasks import run_job
from laurels.models import Upload
from leagues.models import Board, League, Season
from leagues.names.merging import merge
from leagues.results.entries import game_entries
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.games import change_game, delete_games
from tests.factories import entrants, make_league, make_user, play
from tests.laurels.importer.files import event_sheet, games, places, run, stored

SCORED = "Date,Board,Player 1,Score 1,Player 2,Score 2\n2025-03-01,Delta,Ann,410,Bob,350\n"
NUMBERED = "Game,Date,Winner,Loser\n1,2025-03-01,Ann,Bob\n"
ANN_WINS, BOB_WINS = {"Ann": 1, "Bob": 2}, {"Ann": 2, "Bob": 1}
EVENT, SWAPPED = event_sheet(["Ann", "Bob", *entrants(8)]), event_sheet(["Bob", "Ann", *entrants(8)])
FOREIGN_HEADERS = {
    "header-with-digit-cell-lost": ["game", "date", "player", "score"],
    "unusual-header-under-facts": ["place", "player", "faction"],
}
TYPED = {"set:event": "Open", "set:date": "2025-03-01"}


class Controls(HTMLParser):
    """What a page's inputs and menus would send untouched, and the choices of each open question."""

    def __init__(self, page):
        super().__init__()
        self.values, self.radios, self.menu = {}, {}, ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "select":
            self.menu = own["name"]
        elif tag == "option" and ("selected" in own or self.menu not in self.values):
            self.values[self.menu] = own["value"]
        elif tag == "input" and ("checked" in own or own["type"] not in ("radio", "checkbox")):
            self.values[own["name"]] = own.get("value", "")
        if own.get("type") == "radio":
            self.radios.setdefault(own["name"], []).append(own["value"])

    @property
    def open_questions(self):
        return {name: choices for name, choices in self.radios.items() if name not in self.values}


class Tab:
    """A preview in a browser's tab."""

    def __init__(self, client, url):
        self.client, self.url = client, url
        self.page = client.get(url, follow=True).content.decode()

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.page)).split())

    def press(self, action, **fields):
        posted = Controls(self.page).values | fields | {"action": action}
        self.page = self.client.post(self.url, posted, follow=True).content.decode()
        return self.text


@pytest.fixture
def paste(client, league):
    client.force_login(make_user("sam", league, "staff"))
    return lambda text: Tab(client, client.post(reverse("desk:import", args=[league.slug]), {"pasted": text}).url)


@pytest.mark.parametrize(
    ("sheet", "sentence"),
    [
        (SCORED, "Ann beat Bob 410–350, 1 March 2025, on Delta"),
        ("Date,Home,Away,Home score,Away score\n2025-03-01,Ann,Bob,1,2\n", "Bob beat Ann 2–1, 1 March 2025"),
        ("Date,Home,Away,Home score,Away score\n2025-03-01,Ann,Bob,1,1\n", "Ann drew with Bob 1–1, 1 March 2025"),
        ("Date,Winner,Loser\n2025-03-01 19:30,Ann,Bob\n", "Ann beat Bob, 1 March 2025, 19:30"),
        ("Date,1st,2nd,3rd\n2025-03-01,Ann,Bob,Cy\n", "Ann beat Bob and Cy, 1 March 2025"),
        (
            "Game,Date,Player,Score,Status\n1,2025-03-01,Cy,9,DNF\n,,Ann,7,\n,,Bob,7,\n",
            "Ann (7) and Bob (7) tied, ahead of Cy (9, eliminated), 1 March 2025",
        ),
        (
            "Game,Date,Player,Team,Place\n1,2025-03-01,Ann,A,2\n,,Bob,B,1\n,,Cy,A,2\n,,Di,B,1\n",
            "Bob & Di beat Ann & Cy, 1 March 2025",
        ),
        (EVENT, "Ann won Open, ahead of Bob, Player 01, Player 02 and 6 more, 15 March 2025"),
    ],
)
def test_the_first_results_are_read_out(league, paste, sheet, sentence):
    assert sentence in paste(sheet).text
    for options in ["--dry-run"], [], []:
        assert f"\n  {sentence}\n" in run(league, sheet, *options)


def test_every_skipped_row_is_listed(league, paste):
    sheet = "Date,Winner,Loser\n2025-03-01,Ann,Bob\n" + "2025-03-01,Ann,BYE\n" * 30
    for shown in paste(sheet).text, run(league, sheet, "--dry-run"):
        assert all(f"Line {line}: a bye" in shown for line in range(3, 33))


def test_a_game_without_any_name_is_not_called_a_bye(league, paste):
    sheet = "Game,Date,Player,Place\n1,2025-03-01,Ann,1\n1,2025-03-01,Bob,2\n2,2025-03-02,,1\n2,2025-03-02,,2\n"
    for shown in paste(sheet).text, run(league, sheet, "--dry-run"):
        assert "Skipped 1 (no player is named): line 4." in shown


def test_a_sheet_whose_ranks_were_cleared_leaves_the_events_places_unless_told(league, paste):
    sheet = "Event,Date,Rank,Player\nOpen,2025-03-01,{},Ann\nOpen,2025-03-01,{},Bob\n"
    run(league, sheet.format(1, 2))
    tab = paste(sheet.format("", ""))
    assert "would lose all its places" in tab.text
    tab.press("publish")
    assert places(league.events.get().placings.all()) == ANN_WINS


def test_publishing_a_corrected_event_untouched_saves_the_table_shown(league, paste):
    run(league, EVENT)
    tab = paste(SWAPPED)
    assert "1 Bob 70 2 Ann 63" in tab.text
    assert "1 updated" in tab.press("publish")
    assert places(league.events.get().placings.all())["Bob"] == 1


def test_changes_that_will_not_be_applied_show_the_table_that_stays(league, paste):
    run(league, EVENT)
    tab = paste(SWAPPED)
    assert "1 Ann 70 2 Bob 63" in tab.press("check", changes="leave") and "will not be applied" in tab.text
    assert "0 updated" in tab.press("publish")
    assert places(league.events.get().placings.all())["Ann"] == 1


def test_an_old_sheet_does_not_undo_a_correction_made_on_the_site(league, paste):
    run(league, NUMBERED)
    ((pk, game),) = game_entries(league.games.all()).items()
    with editing(league, COMMAND_LINE) as edit:
        change_game(edit, pk, replace(game, seats=[replace(seat, place=3 - seat.place) for seat in game.seats]))
    tab = paste(NUMBERED)
    assert "stays as it is 1. Bob, 2. Ann" in tab.text
    tab.press("publish")
    assert games(league) == [BOB_WINS]


def test_each_corrected_copy_can_have_its_own_answer(league, paste):
    run(league, SCORED + "2025-03-02,Delta,Ann,5,Bob,3\n")
    tab = paste(SCORED.replace("410", "140") + "2025-03-02,Delta,Ann,7,Bob,6\n")
    tab.press("check", copies="each")
    tab.press("check", **{"copies:2": "replace", "copies:3": "add"})
    assert "1 added, 1 updated" in tab.press("publish")
    assert games(league) == [BOB_WINS, ANN_WINS, ANN_WINS]


def delete_all_games(league):
    with editing(league, COMMAND_LINE) as edit:
        delete_games(edit, list(league.games.values_list("id", flat=True)))


def merge_ann_into_cy(league):
    with editing(league, COMMAND_LINE) as edit:
        merge(edit, league.players.get(name="Ann"), league.players.get(name="Cy"))


@pytest.mark.parametrize(
    ("sheet", "meanwhile", "said"),
    [
        (SCORED, lambda _: Board.objects.update(lowest_wins=True), "Which way scores count: changed."),
        (SCORED, lambda _: League.objects.update(time_zone="Asia/Tokyo"), "time zone: was UTC, is now Asia/Tokyo."),
        (SCORED, merge_ann_into_cy, "Which player each name means: changed."),
        (SCORED + "2025-01-01,Delta,Ann,2,Di,1\n", delete_all_games, "Results to add: was 1, is now 2."),
        (EVENT, lambda _: Season.objects.update(base=50), "The season's rules: changed."),
        (EVENT, lambda league: run(league, SWAPPED), "Results to add: was 1, is now 0."),
    ],
)
def test_a_preview_that_no_longer_holds_saves_nothing_and_says_why(league, paste, sheet, meanwhile, said):
    run(league, SCORED.splitlines()[0] + "\n2025-01-01,Delta,Ann,2,Di,1\n")
    run(league, event_sheet(["Cy", "Di"], "Earlier", "2025-02-01"))
    tab = paste(sheet)
    meanwhile(league)
    before = stored()
    assert said in tab.press("publish")
    assert stored() == before
    assert "Review or undo this import" in tab.press("publish")


def test_other_work_does_not_hold_a_confirmation_up(league, paste):
    tab = paste(SCORED)
    play(league, "Ann", "Cy", on="2025-02-01", board="Delta")
    League.objects.update(description="New")
    assert "1 added" in tab.press("publish")


def test_a_change_of_direction_is_shown_before_it_is_saved(league, paste):
    tab = paste(SCORED)
    assert "Bob beat Ann 350–410" in tab.press("publish", **{"direction:delta": "lowest"})
    assert games(league) == []
    tab.press("publish")
    assert games(league) == [BOB_WINS]


def test_one_tab_cannot_publish_what_another_has_edited(league, client, paste):
    tab = paste(SCORED)
    Tab(client, tab.url).press("check", pasted=SCORED.replace("410", "10"))
    assert "How the sheet is read: changed." in tab.press("publish")
    assert games(league) == []


def test_the_worker_checks_the_basis_too(league, client, paste):
    play(league, "Ann", "Cy", board="Delta")
    url = paste(SCORED + "\n" * 400_000).url
    run_job(league.jobs.get().pk)
    Tab(client, url).press("publish")
    Board.objects.update(lowest_wins=True)
    run_job(league.jobs.latest("id").pk)
    assert "Which way scores count: changed." in Tab(client, url).text and league.games.count() == 1


def test_a_preview_left_by_the_first_release_can_be_published(league, client, paste):
    url = paste(SCORED).url
    report = from_json(Upload.objects.get().report)
    newer = {"header_line", "top_lines", "reading", "skipped", "dropped", "basis", "horizon", "outdated"}
    Upload.objects.update(
        report=to_json({key: report[key] for key in report.keys() - newer} | {"warning": ""}).decode()
    )
    assert "1 added" in Tab(client, url).press("publish")


def test_a_paste_with_a_bad_cell_is_edited_and_looked_at_again(league, paste):
    tab = paste(SCORED.replace("410", "4l0"))
    assert "4l0,Bob,350\n</textarea>" in tab.page
    assert "Ann beat Bob 410–350" in tab.press("publish", pasted=SCORED)
    assert games(league) == []
    assert "1 added" in tab.press("publish", pasted=SCORED.replace("\n", "\r\n"))


@pytest.mark.parametrize("edited", ["", "\0"])
def test_an_edit_that_cannot_be_used_loses_nothing(paste, edited):
    text = paste(SCORED).press("publish", pasted=edited)
    assert "The paste is as it was" in text and "Ann beat Bob" in text


def test_editing_a_header_forgets_what_was_chosen_for_it(paste):
    tab = paste(NUMBERED.replace("Date", "Wann"))
    tab.press("check", **{"column-1": "date"})
    assert "Ann beat Bob" in tab.press("check", pasted=NUMBERED)


def test_a_column_is_never_ignored_unannounced(paste):
    tab = paste("Date,Board,Winner,Loser,Where\n2025-03-01,Delta,Ann,Bob,Kiel\n")
    assert "“Board” is now ignored, because “Where” is read as board." in tab.press("check", **{"column-4": "board"})
    assert "on Delta" in tab.press("reset")


def test_a_column_that_the_layout_cannot_use_is_named(paste):
    tab = paste("Event,Date,Rank,Player,Where\nOpen,2025-03-01,1,Ann,Kiel\n")
    assert re.search("“Where”: [^.]*no use for “board”", tab.press("check", **{"column-4": "board"}))
    assert '<option value="board" selected>' in tab.page


def test_a_discarded_preview_says_so_and_leads_on(client, paste):
    tab = paste(SCORED)
    tab.press("discard")
    for text in Tab(client, tab.url).text, tab.press("publish"):
        assert "has been discarded" in text and "Paste from a spreadsheet" in text


def test_a_fact_from_above_the_header_can_be_declined(league, paste):
    tab = paste("Tournament,Winter War,Date,2025-12-05,Rounds,5\n\nRank,Player\n1,Ann\n2,Bob\n")
    tab.press("check")
    tab.press("check", **{"set:rounds": ""})
    tab.press("check")
    tab.press("publish")
    assert league.events.values_list("name", "rounds").get() == ("Winter War", None)


def test_lines_left_out_are_chosen_again_once_an_edit_moves_them(paste):
    rows = ["Date,Winner,Loser", "2025-03-01,Cy,Cy", "2025-03-01,Ann,Bob"]
    tab = paste("\n".join(rows))
    assert "Skipped 1 (left out as asked): line 2." in tab.press("check", **{"leave-out": "2"})
    text = tab.press("check", pasted="\n".join(rows[::2]))
    assert "The lines have new numbers" in text and "Ann beat Bob" in text


def test_every_misread_file_has_a_way_through(db, client, data):
    """By answering what is asked and leaving out what is at fault. One press of Publish then saves it."""
    client.force_login(make_user("owner", is_superuser=True))
    for number, file in enumerate(sorted((data / "misread").iterdir())):
        league = make_league(f"club-{number}")
        upload = SimpleUploadedFile(file.name, file.read_bytes())
        tab = Tab(client, client.post(reverse("desk:import", args=[league.slug]), {"file": upload}).url)
        tab.press("check", **{f"column-{at}": field for at, field in enumerate(FOREIGN_HEADERS.get(file.stem, []))})
        for _ in range(5):
            if 'value="publish"' in tab.page:
                break
            controls = Controls(tab.page)
            answers = {name: choices[0] for name, choices in controls.open_questions.items()}
            answers |= {name: value for name, value in TYPED.items() if controls.values.get(name) == ""}
            tab.press("check", **answers, **{"leave-out": re.findall(r'"leave-out" value="(\d+)"', tab.page)})
        assert "The sheet says" in tab.text and "Review or undo" in tab.press("publish"), file.name
