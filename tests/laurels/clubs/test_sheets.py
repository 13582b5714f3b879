from django.core.management import call_command

from tests.factories import make_league, play
from tests.laurels.clubs.conftest import SPRING, belonging, make_circuit
from tests.leagues.history.helpers import desk, latest, undo, words

HEADER = "Event,Date,Rank,Player,Club\n"


def test_a_sheets_columns_put_players_in_clubs_and_regions_until_that_is_undone(league):
    found = belonging(league)
    assert (found["Cat"], found["Eve"], found["Fay"]) == (("Bears", "North"), ("Bears", None), (None, "South"))
    undo(league, latest(league))
    assert not league.clubs.exists() and not league.regions.exists() and not league.players.exists()


def test_importing_again_changes_nothing(league, sheet):
    before = latest(league)
    assert "join" not in sheet(SPRING) and latest(league) == before


def test_a_new_result_moves_a_player_and_an_old_one_does_not(league, sheet):
    assert "Ann: Owls → Bears" in sheet(f"{HEADER}Summer,2024-07-01,1,Ann,Bears\nSummer,2024-07-01,2,Bob,\n")
    assert (belonging(league)["Ann"], belonging(league)["Bob"]) == (("Bears", "North"), ("Bears", "South"))
    move = latest(league)
    assert "Left in their club" in sheet(SPRING, "--update")
    sheet(f"{HEADER}Winter,2024-01-01,1,Ann,Larks\n")
    assert belonging(league)["Ann"][0] == "Bears" and not league.clubs.filter(name="Larks")
    undo(league, move)
    assert belonging(league)["Ann"][0] == "Owls"


def test_a_corrected_club_is_shown_and_applied_only_when_asked(league, sheet):
    corrected = SPRING.replace("Gus,Moles", "Gus,Owls").replace("Fay,,", "Fay,Moles,")
    assert "Gus: Moles → Owls" in sheet(corrected)
    assert (belonging(league)["Gus"][0], belonging(league)["Fay"][0]) == ("Moles", "Moles")
    sheet(corrected, "--update")
    assert belonging(league)["Gus"][0] == "Owls"


def test_a_players_latest_row_speaks_for_them_wherever_it_is(db, sheet):
    league = make_league()
    rows = ["A,2024-02-01,1,Ann,Owls", "B,2024-06-01,1,Ann,Bears", "C,2024-04-01,1,Ann,Moles"]
    sheet(HEADER + "\n".join(rows))
    assert belonging(league)["Ann"][0] == "Bears" and league.clubs.count() == 1


def test_games_give_clubs_too_in_either_layout(db, sheet):
    league = make_league()
    sheet("Game,Date,Player,Place,Club\n1,2024-03-01,Ann,1,Owls\n1,2024-03-01,Bob,2,Bears\n")
    sheet("Date,Player 1,Club 1,Score 1,Player 2,Club 2,Score 2\n2024-04-01,Cat,Owls,3,Bob,Moles,1\n")
    assert {name: club for name, (club, _region) in belonging(league).items()} == {
        "Ann": "Owls",
        "Bob": "Moles",
        "Cat": "Owls",
    }


def test_a_draft_moves_nobody(league, sheet):
    sheet(f"{HEADER}Summer,2024-07-01,1,Ann,Bears\n", "--set", "draft=yes")
    assert belonging(league)["Ann"][0] == "Owls"


def test_a_misspelt_club_can_be_matched_and_is_then_an_alias(league, sheet):
    assert "Bearss: did you mean Bears?" in sheet(f"{HEADER}Summer,2024-07-01,1,Ann,Bearss\n", "--dry-run")
    sheet(f"{HEADER}Summer,2024-07-01,1,Ann,Bearss\n", "--match-club", "Bearss=Bears")
    sheet(f"{HEADER}Autumn,2024-09-01,1,Gus,Bearss\n")
    assert (belonging(league)["Ann"][0], belonging(league)["Gus"][0]) == ("Bears", "Bears")


def test_the_desk_can_publish_a_sheet_whose_only_news_is_a_club(league, staff):
    preview = staff.post(desk("import"), {"pasted": SPRING.replace("Fay,,", "Fay,Moles,")}, follow=True)
    assert "Fay: – → Moles" in words(preview) and 'value="publish"' in preview.text


def test_an_export_brings_them_back_and_has_no_such_columns_in_a_league_without(league, tmp_path):
    play(league, "Ann", "Hal")
    league.players.filter(name="Hal").update(club=league.clubs.get(name="Moles"))
    copy, plain = make_circuit("copy"), make_league("plain")
    call_command("export_results", "club", tmp_path)
    for name in ("games.csv", "events.csv"):
        call_command("import_results", "copy", tmp_path / name)
    assert belonging(copy) == belonging(league)
    play(plain, "Ann", "Bob")
    call_command("export_results", "plain", tmp_path)
    assert "club" not in (tmp_path / "games.csv").read_text("utf-8")
