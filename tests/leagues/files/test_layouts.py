import pytest

from tests.laurels.importer.files import games, refusal, run

ANN_WINS, DRAW = {"Ann": 1, "Bob": 2}, {"Ann": 1, "Bob": 1}
ON_A_DAY = ("--set", "date=2025-03-15")


@pytest.mark.parametrize(
    ("sheet", "result"),
    [
        ("Winner,Loser/Ann,Bob", ANN_WINS),
        ("Loser,Winner,Winner rank,Loser rank/Bob,Ann,80,3", ANN_WINS),
        ("Winner,Loser,Draw/Ann,Bob,yes", DRAW),
        ("Home,Away,Home goals,Away goals/Bob,Ann,0,2", ANN_WINS),
        ("Home,Score,Away/Bob,1-3,Ann", ANN_WINS),
        ("Team 1,Team 2,Score 1,Score 2/Ann,Bob,2,2", DRAW),
        ("White,Black,Result/Bob,Ann,0-1", ANN_WINS),
        ("White,Black,Result/Bob,Ann,½-½", DRAW),
        ("Player 1,Player 2,Winner/Bob,Ann,ann", ANN_WINS),
        ("Player 1,Player 2,Winner/Bob,Ann,Player 2", ANN_WINS),
        ("Player 1,Player 2,Winner/Bob,Ann,Draw", DRAW),
        ("Player 1,Player 2,Score,Score/Ann,Bob,5,3", ANN_WINS),
        ("Player 1,Player 2,Score 1,Score 2,Winner/Bob,Ann,9,9,Ann", ANN_WINS),
        ("Player,Opponent,Result/Bob,Ann,Loss", ANN_WINS),
        ("Player,Opponent,Result/Bob,Ann,L/Ann,Bob,W", ANN_WINS),
        ("1st,2nd,3rd/Ann,Bob,", ANN_WINS),
        ("Winner,Runner-up/Ann,Bob", ANN_WINS),
        ("Game,Player,Place/1,Bob,DNF/1,Ann,1st", {"Ann": 1, "Bob": None}),
        ("Game,Player,Place/1,Ann,1/1,Cy,DNS/1,Bob,3", ANN_WINS),
        ("Game,Player,Place,Score/1,Ann,1,99/1,Bob,2,99", ANN_WINS),
        ("Game,Player,Winner/1,Ann,x/1,Bob,/1,Cy,", {**ANN_WINS, "Cy": 2}),
        ("Game,Player,Winner/1,Bob,Ann/1,Ann,Ann", ANN_WINS),
        ("Game,Player,Winner,Score/1,Ann,TRUE,9/1,Cy,FALSE,5/1,Bob,FALSE,9", {**ANN_WINS, "Cy": 3}),
        ("Game,Player,Result/1,Ann,D/1,Bob,D", DRAW),
        ("Game,Player,Winner/1,C,D/1,D,D", {"D": 1, "C": 2}),
        ("Game,First name,Surname,Place/1,Ann,Lee,1/1,Bob,,2", {"Ann Lee": 1, "Bob": 2}),
        ("Game,Player,Place,Guest/1,Ann,1,/1,Bob,2,yes", {"Ann": 1, "guest Bob": 2}),
    ],
)
def test_a_game_in_each_of_the_layouts_that_clubs_keep(league, sheet, result):
    run(league, sheet.replace("/", "\n"), *ON_A_DAY)
    assert games(league) == [result]


def test_a_reference_and_date_may_be_on_a_games_first_row_only(league):
    run(league, "game,date,player,place\n1,2025-03-15,Ann,1\n,,Bob,2\n2,2025-03-15,Ann,1\n,,Bob,1\n")
    assert games(league) == [ANN_WINS, DRAW]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Game,Player,Place/1,Ann,1/1,ann,2", "Line 3, column “Player”: The same player is listed twice"),
        ("Player 1,Player 2,Winner/Ann,Ann,1", "Line 2, column “Player 2”"),
        ("Player 1,Player 2,Winner/Ann,Bob,Cy", "“Cy” is not a player in this game"),
        ("Player 1,Player 2/Ann,Bob", "the place, the winner or the score"),
        ("Player 1,Player 2,Score 1/Ann,Bob,3", "--column score_2="),
        ("Game,Player,Place/1,,1/1,Ann,2/1,Bob,3", "Line 2, column “Player”: There is a result here, but no name"),
        ("Game,Player,Place/1,Ann,1/,Bob,2", "Line 3, column “Game”"),
        ("Game,Map,Player,Place/1,Delta,Ann,1/1,Moon,Bob,2", "Line 3, column “Map”: This differs from line 2"),
        ("Game,Player,Place,Status/1,Ann,1,asleep/1,Bob,2,", "not a status"),
        ("Winner,Loser,Round/Ann,Bob,1e30", "not a whole number"),
    ],
)
def test_a_game_that_makes_no_sense_is_refused_where_it_goes_wrong(league, sheet, cause):
    assert cause in refusal(league, sheet.replace("/", "\n"), *ON_A_DAY)


@pytest.mark.parametrize("opponent", ["BYE", "bye", ""])
def test_a_bye_is_no_player_and_no_game(league, opponent):
    run(league, f"Player 1,Player 2,Score 1,Score 2\nAnn,{opponent},20,0\n", *ON_A_DAY)
    run(league, f"Game,Player,Place\n1,Ann,1\n1,{opponent},2\n", *ON_A_DAY)
    assert (league.games.count(), league.players.count()) == (0, 0)


def test_a_game_column_of_titles_is_the_board(league):
    run(league, "Game,Winner,Loser\nHarbour,Ann,Bob\nHarbour,Bob,Ann\n", *ON_A_DAY)
    assert league.boards.get().games.count() == 2


def test_a_new_board_can_be_lowest_wins_and_stays_so(league):
    sheet = "Board,Player 1,Score 1,Player 2,Score 2\nGolf,Ann,70,Bob,80\n"
    assert '--lowest-wins "Golf"' in run(league, sheet, "--dry-run", *ON_A_DAY)
    run(league, sheet, "--lowest-wins", "golf", *ON_A_DAY)
    run(league, sheet, "--set", "date=2025-03-16")
    assert games(league) == [ANN_WINS, ANN_WINS]
    assert {game.places_from for game in league.games.all()} == {"scores"}


def test_a_team_column_of_clubs_is_a_question(league):
    sheet = "Game,Player,Score,Team\n1,Ann,9,North\n1,Bob,5,South\n1,Cy,1,north\n"
    assert "--column team= | --teams" in refusal(league, sheet, *ON_A_DAY)
    run(league, sheet, "--column", "team=", *ON_A_DAY)
    run(league, sheet, "--column", "team=Team", "--teams", "--add", "--set", "date=2025-03-16")
    assert games(league) == [{**ANN_WINS, "Cy": 3}, {"Ann": 1, "Cy": 1, "Bob": 3}]
    assert [game.has_teams for game in league.games.in_order()] == [False, True]


def test_the_league_remembers_a_mapping(league):
    sheet = "Tag,Sieger,Verlierer\n2025-03-15,Ann,Bob\n"
    assert "Tag, Sieger, Verlierer" in refusal(league, sheet)
    run(league, sheet, "--column", "date=tag", "--column", "winner=Sieger", "--column", "loser=Verlierer")
    run(league, "Verlierer,Sieger,Ort,Tag\nBob,Ann,Kiel,2025-03-16\n")
    assert games(league) == [ANN_WINS, ANN_WINS]


def test_ignoring_a_usual_column_is_remembered_only_for_that_kind_of_sheet(league):
    run(league, "Winner,Loser,Map\nAnn,Bob,x\n", "--column", "board=", *ON_A_DAY)
    run(league, "Winner,Loser,Map\nAnn,Cy,y\n", "--set", "date=2025-03-16")
    run(league, "Date,Winner,Loser,Map\n2025-03-17,Ann,Di,Delta\n")
    assert [board.name for board in league.boards.all()] == ["Delta"]


def test_a_sheet_with_no_header_is_mapped_by_column_letters(league):
    run(league, "1,Ann\n2,Bob\n", "--column", "place=A", "--column", "player=B", "--set", "game=1", *ON_A_DAY)
    assert games(league) == [ANN_WINS]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--column plaice=Winner", "no field “plaice”"),
        ("--column place=Rang", "No column is headed “Rang”"),
        ("--set round=final", "not a number"),
        ("--set weight=2", "no use for “weight”"),
        ("--match Zed=Ann", "no player “zed”"),
        ("--lowest-wins Golf", "no board “golf”"),
    ],
)
def test_an_option_that_fits_nothing_is_refused(league, option, cause):
    assert cause in refusal(league, "Winner,Loser\nAnn,Bob\n", *option.split(), *ON_A_DAY)


def test_games_that_would_count_nowhere_are_listed(league):
    report = run(
        league, "Game,Player,Place,Private\n1,Ann,1,\n2,Ann,,\n2,Bob,,\n3,Ann,1,y\n3,Bob,2,y\n", "--dry-run", *ON_A_DAY
    )
    for line in "(line 2): It has fewer than two sides", "(line 3): Nobody was placed", "(line 5): It is private":
        assert line in report
    assert not league.games.exists()
