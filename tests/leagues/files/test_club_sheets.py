"""Sheets as clubs keep them: each is read rightly, or raises a question whose advice works."""

import re
import shlex

import pytest

from tests.laurels.importer.files import games, places, refusal, run

DAY = ("--set", "date=2025-03-15")
EVENT = (*DAY, "--set", "event=Open")


def sheet(rows):
    return rows.replace(" ~ ", "\n") + "\n"


def told(result):
    """As in “Ann Bob > Cy”, best first."""
    order = sorted(set(result.values()), key=lambda place: place or 999)
    return " > ".join(" ".join(sorted(name for name in result if result[name] == place)) for place in order)


def results(league):
    shared = league.games.in_order().values_list("cooperative", flat=True)
    return ", ".join(f"{told(game)} {result}".strip() for game, result in zip(games(league), shared, strict=True))


def advice(message):
    """The options of each answer to the first question."""
    return [shlex.split(each) for each in re.search("Answer with: (.*)", message)[1].split(" | ")]


CLEAN = [
    # Each side's score.
    ("Player A,Player B,A Score,B Score ~ Bob,Ann,350,410", "Ann > Bob"),
    ("B pts,A pts,Player A,Player B ~ 410,350,Bob,Ann", "Ann > Bob"),
    ("A,B,Score A,Score B ~ Bob,Ann,35,41", "Ann > Bob"),
    ("A Name,A Score,B Name,B Score ~ Bob,35,Ann,41", "Ann > Bob"),
    ("Player 1,Player 2,1 Score,2 Score ~ Bob,Ann,35,41", "Ann > Bob"),
    ("Player 1,Player 2,Sets 1,Sets 2 ~ Bob,Ann,1,3", "Ann > Bob"),
    ("Player 1,Player 2,Result 1,Result 2 ~ Bob,Ann,11,21", "Ann > Bob"),
    ("Player,Opponent,For,Against ~ Bob,Ann,3,5", "Ann > Bob"),
    ("Player,Opponent,Score,Opp score ~ Bob,Ann,3,5", "Ann > Bob"),
    ("HomeTeam,AwayTeam,FTHG,FTAG,FTR ~ Bob,Ann,0,2,A", "Ann > Bob"),
    ("Home,Away,H,A ~ Bob,Ann,0,2", "Ann > Bob"),
    ("Red,Blue,Red score,Blue score ~ Bob,Ann,3,10", "Ann > Bob"),
    ("Red,Blue,Winner ~ Bob,Ann,Blue", "Ann > Bob"),
    ("Corp player,Runner player,Corp points,Runner points ~ Bob,Ann,3,7", "Ann > Bob"),
    ("East,South,West,East score,South score,West score ~ Bob,Ann,Cy,30,45,25", "Ann > Bob > Cy"),
    ("Player 1,,Player 2, ~ Name,Score,Name,Score ~ Bob,3,Ann,5", "Ann > Bob"),
    ("Player 1,Player 2,Score ~ Bob,Ann,6-0 6-7(4) 5-7", "Ann > Bob"),
    ("Away,Score,Home,Score ~ Bob,15,Ann,21", "Ann > Bob"),
    ("Loser,Score,Winner,Score ~ Bob,15,Ann,21", "Ann > Bob"),
    ("Player (White),Player (Black),Score (Black),Score (White) ~ Bob,Ann,40,24", "Ann > Bob"),
    ("Home,Away,Result ~ Bob,Ann,2-2 (3-4 pens) ~ Cy,Ann,3 x 1", "Ann > Bob, Cy > Ann"),
    ("Player,Opponent,Result ~ Bob,Ann,L 350-410 ~ Cy,Ann,T", "Ann > Bob, Ann Cy"),
    ("Game,Player,Result ~ 1,Bob,2nd ~ 1,Ann,1st", "Ann > Bob"),
    ("Game,Player,Winner ~ 1,Bob,Void ~ 1,Void,Void", "Void > Bob"),
    ("Player,Opponent,Score ~ Bob,Ann,350 ~ Ann,Bob,410", "Ann > Bob"),
    ("Player 1,Player 2,Score 1,Score 2,Points 1,Points 2,Winner ~ Ann,Bob,30,10,3,0,Ann", "Ann > Bob"),
    ("Winner,Loser,Notes ~ Ann,Bob,Draw ~ Ann,Cy,close", "Ann Bob, Ann > Cy"),
    ("Game,Player,Goals,Conceded ~ 1,Ann,3,1 ~ 1,Bob,1,0", "Ann > Bob"),
    ("Game,Player,Score,Finished ~ 1,Bob,5,no ~ 1,Ann,2,yes", "Ann > Bob"),
    ("Club log ~ Kept by,Ann ~ Ann,Bob,Cy ~ 71,64, ~ 58,,80", "Ann > Bob, Cy > Ann"),
    # Results in a word or a number.
    ("White,Black,Result ~ Ann,Bob,1 ~ Bob,Cy,0 ~ Cy,Ann,.5", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("White,Black,White Score ~ Ann,Bob,1 ~ Bob,Cy,0 ~ Cy,Ann,½", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("White,Black,Black points ~ Ann,Bob,0 ~ Bob,Cy,1 ~ Cy,Ann,0.5", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("Player;Opponent;Score ~ Ann;Bob;1 ~ Bob;Cy;0 ~ Cy;Ann;0,5", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("White,Black,Result ~ Ann,Bob,1:0 ~ Bob,Cy,0–1 ~ Cy,Ann,1/2-1/2", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("White,Black,Result ~ Ann,Bob,W ~ Bob,Cy,B ~ Cy,Ann,D", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("Home,Away,Result ~ Ann,Bob,1 ~ Bob,Cy,2 ~ Cy,Ann,X", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("Home,Away,Result ~ Ann,Bob,H ~ Bob,Cy,A ~ Cy,Ann,D", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("Player,Opponent,W/L/D ~ Ann,Bob,W ~ Bob,Cy,L ~ Cy,Ann,D", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("Player 1,Player 2,P1 result ~ Ann,Bob,win ~ Bob,Cy,loss ~ Cy,Ann,tie", "Ann > Bob, Cy > Bob, Ann Cy"),
    ("Player,Opponent,Won? ~ Ann,Bob,yes ~ Bob,Cy,no", "Ann > Bob, Cy > Bob"),
    ("Black,White,Result ~ Ann,Bob,B+R ~ Bob,Cy,W+3.5", "Ann > Bob, Cy > Bob"),
    ("Player,Opponent,Result,Score ~ Bob,Ann,L,300", "Ann > Bob"),
    ("Player 1,Player 2,Result ~ Bob,Ann,Ann won", "Ann > Bob"),
    ("Game,Player,Status ~ 1,Bob,lost ~ 1,Ann,won", "Ann > Bob"),
    ("Winner,Loser 1,Loser 2 ~ Ann,Bob,Cy", "Ann > Bob Cy"),
    ("Player 1,Player 2,Player 3,1st,2nd,3rd ~ Cy,Bob,Ann,Ann,Cy,Bob", "Ann > Cy > Bob"),
    # Two a side.
    *(
        (f"{header} ~ Cy,Di,Ann,Bob,6,10", "Ann Bob > Cy Di")
        for header in [
            "Blue 1,Blue 2,Green 1,Green 2,Blue score,Green score",
            "Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2,Team 1 Score,Team 2 Score",
            "Player 1 Team A,Player 2 Team A,Player 1 Team B,Player 2 Team B,Score A,Score B",
            "T1P1,T1P2,T2P1,T2P2,T1 score,T2 score",
            "A1,A2,B1,B2,A,B",
            "Player 1a,Player 1b,Player 2a,Player 2b,Score 1,Score 2",
            "home_player_1,home_player_2,away_player_1,away_player_2,home_score,away_score",
            "Red defence,Red attack,Blue defence,Blue attack,Red goals,Blue goals",
            "Player 1,Partner 1,Player 2,Partner 2,Score 1,Score 2",
            "Player,Partner,Opponent 1,Opponent 2,Score,Opponent score",
            "Black 1,Black 2,Yellow 1,Yellow 2,Black,Yellow",
            "Team A,,Team B,,Score A,Score B",
            "Loser 1,Loser 2,Winner 1,Winner 2,Losing score,Winning score",
        ]
    ),
    ("Home 1,Away 1,Home 2,Away 2,Score ~ Cy,Ann,Di,Bob,6-10", "Ann Bob > Cy Di"),
    ("Blue 1,Blue 2,Green 1,Green 2,Winner ~ Cy,Di,Ann,Bob,Green ~ Cy,,Ann,,Blue", "Ann Bob > Cy Di, Cy > Ann"),
    ("Game,Player,Partner,Score ~ 1,Cy,Di,6 ~ 1,Ann,Bob,10", "Ann Bob > Cy Di"),
    # A column per player.
    ("Ann,Bob,Cy ~ 71,64, ~ 58,-,80", "Ann > Bob, Cy > Ann"),
    (
        "Game,Ann Lee,Bob,Victor,Minutes,Notes ~ Delta,71,64,,90,fun ~ Delta,58,,80,45,",
        "Ann Lee > Bob, Victor > Ann Lee",
    ),
    ("Ann,Bob,Cy,Winner ~ 71,71,,Ann ~ 58,,80,Cy", "Ann > Bob, Cy > Ann"),
    ("Ann,Bob,Cy ~ 1st,2nd, ~ 2nd,,1st", "Ann > Bob, Cy > Ann"),
    ("Ann,Bob,Cy ~ W,L, ~ L,,W", "Ann > Bob, Cy > Ann"),
    ("Ann's place,Bob's place,Cy's place ~ 1,2, ~ 2,0,1", "Ann > Bob, Cy > Ann"),
    ("Score (Ann),Score (Bob),Score (Cy) ~ 2,1, ~ 1,,3", "Ann > Bob, Cy > Ann"),
    ("Ann,,Bob, ~ Faction,Score,Faction,Score ~ Owls,71,Moles,64", "Ann > Bob"),
    # Columns that only look as if they had a say.
    ("Player,Score,Opponent,Opponent score,Minute,Second ~ Bob,350,Ann,410,4,17", "Ann > Bob"),
    ("Player 1,Player 2,First player,Winner ~ Bob,Ann,Bob,Ann", "Ann > Bob"),
    ("Game,Player,Opponent,Result ~ 1,Bob,Ann,L ~ 2,Cy,Ann,W", "Ann > Bob, Cy > Ann"),
    ("Game,Player,Opponent,Result ~ 1,Bob,Ann,L ~ 1,Ann,Bob,W", "Ann > Bob"),
    ("Player 1,Player 2,Leader 1,Leader 2,Colour 1,Colour 2,Winner ~ Bob,Ann,Duke,Earl,red,blue,Ann", "Ann > Bob"),
    ("Winner,Loser,Referee ~ Ann,Bob,Cy ~ Cy,Bob,Ann", "Ann > Bob, Cy > Bob"),
    ('Winner,Loser ~ "Lee, Ann","Lee, Bob"', "Lee, Ann > Lee, Bob"),
    ("Game,Player,Place,Winner,Score ~ 1,Bob,1,Ann,9 ~ 1,Ann,1,Ann,9 ~ 1,Cy,3,Ann,2", "Ann > Bob > Cy"),
    ("Home,Away,Home goals,Away goals ~ Ann,Bob,1,0 ~ Ann,Cy,0,0", "Ann > Bob, Ann Cy"),
    ("Game,Player,Winner,Score ~ 1,Ann,no,2 ~ 1,Bob,no,2", "Ann Bob"),
    # Seats that did not finish.
    ("Game,Player,Score,Notes ~ 1,Bob,80,DQ ~ 1,Ann,55,well played", "Ann > Bob"),
    ("Game,Player,Score,Disqualified ~ 1,Bob,80,yes ~ 1,Ann,55,no", "Ann > Bob"),
    ("Game,Player,Score,Status ~ 1,Cy,80,forfeit ~ 1,Ann,55, ~ 1,Bob,50,", "Ann > Bob > Cy"),
    ("Player 1,Score 1,Status 1,Player 2,Score 2,Status 2 ~ Bob,80,resigned,Ann,5,", "Ann > Bob"),
]


@pytest.mark.parametrize(("rows", "expected"), CLEAN)
def test_a_clean_sheet_is_read_with_no_question(league, rows, expected):
    run(league, sheet(rows), *DAY)
    assert results(league) == expected


@pytest.mark.parametrize(
    "rows",
    [
        *(
            f"White,Black,Result ~ Ann,Bob,1-0 ~ Cy,Di,{cell}"
            for cell in [
                "0-0",
                "+/-",
                "-/+",
                "+:-",
                "--+",
                "+ - -",
                "1-0 FF",
                "1F-0F",
                "0-1 (def)",
                "w/o",
                "W.O.",
                "*",
                "P-P",
                "Postponed",
                "void",
                "",
                "-",
            ]
        ),
        *(
            f"Home,Away,Home score,Away score,{header} ~ Ann,Bob,3,1,{played} ~ Cy,Di,3,0,{unplayed}"
            for header, played, unplayed in [
                ("Status", "FT", "Cancelled"),
                ("Status", "", "abandoned"),
                ("Result", "", "Home win by forfeit"),
                ("Notes", "close", "walkover"),
                ("Type", "League", "Walkover"),
                ("Forfeit", "no", "Di"),
                ("Played?", "yes", "no"),
            ]
        ),
        "Home,Away,Home score,Away score ~ Ann,Bob,3,1 ~ Cy,Di,P,P",
        "Home,Away,Home score,Away score ~ Ann,Bob,3,1 ~ Cy,Di,,",
        "White,Black,White score,Black score ~ Ann,Bob,1,0 ~ Cy,Di,0,0",
        "Winner,Loser,Score ~ Ann,Bob,6-1 6-1 ~ Cy,Di,W/O",
        "Player 1,Player 2,Result 1,Result 2,Score 1,Score 2 ~ Ann,Bob,W,L,5,3 ~ Cy,Di,L,L,5,3",
        "Game,Player,Result,Score ~ 1,Ann,W,5 ~ 1,Bob,L,3 ~ 2,Cy,Loss,5 ~ 2,Di,Loss,3",
        "Game,Player,Result ~ 1,Ann,1 ~ 1,Bob,0 ~ 2,Cy,0 ~ 2,Di,0",
        "Game,Player,Place,Status ~ 1,Ann,1, ~ 1,Bob,2, ~ 2,Cy,1, ~ 2,Di,2,forfeit",
        "Game,Player,Score,Status ~ 1,Ann,2, ~ 1,Bob,1, ~ 2,Cy,0,postponed ~ 2,Di,0,",
    ],
)
def test_what_was_not_played_is_listed_and_not_rated(league, rows):
    assert "unplayed" in run(league, sheet(rows), *DAY)
    assert (results(league), league.players.count()) == ("Ann > Bob", 2)


# With what each answer that is offered must give.
DOUBTFUL = [
    ("Game,Player,Rank,Score ~ 1,Bob,1,5 ~ 1,Ann,2,9", ["Bob > Ann", "Ann > Bob"]),
    ("Game,Player,Position,Result ~ 1,Bob,1,L ~ 1,Ann,2,W", ["Bob > Ann", "Ann > Bob"]),
    ("Game,Player,Winner,Result ~ 1,Bob,x,L ~ 1,Ann,,W", ["Bob > Ann", "Ann > Bob"]),
    ("Player 1,Player 2,Score 1,Score 2,Winner ~ Bob,Ann,5,9,Bob", ["Bob > Ann", "Ann > Bob"]),
    ("Player 1,Player 2,Score 1,Score 2,Result ~ Bob,Ann,5,9,1-0", ["Bob > Ann", "Ann > Bob"]),
    ("Player 1,Player 2,Score 1,Score 2,Result ~ Bob,Ann,5,9,Draw", ["Ann Bob", "Ann > Bob"]),
    ("White,Black,Winner,Result ~ Bob,Ann,Bob,0-1", ["Bob > Ann", "Ann > Bob"]),
    ("Player 1,Rank 1,Player 2,Rank 2,Winner ~ Bob,4,Ann,7,Ann", ["Bob > Ann", "Ann > Bob"]),
    ("First,Second,Winner ~ Bob,Ann,Ann", ["Bob > Ann", "Ann > Bob"]),
    ("Winner,Loser,Winner score,Loser score ~ Ann,Bob,7,7", ["Ann > Bob", "Ann Bob"]),
    ("Winner,Loser,Score ~ Ann,Bob,2-2", ["Ann > Bob", "Ann Bob"]),
    ("Game,Player,Place,Status ~ 1,Bob,1,DQ ~ 1,Ann,2,", ["Ann > Bob", "Bob > Ann"]),
    ("Game,Player,Winner,Status ~ 1,Bob,yes,conceded ~ 1,Ann,no,", ["Ann > Bob", "Bob > Ann"]),
    ("Game,Player,Score,Points ~ 1,Bob,5,3 ~ 1,Ann,9,0", ["Ann > Bob", "Bob > Ann"]),
    ("Game,Player,Place,Rank ~ 1,Bob,2,1 ~ 1,Ann,1,2", ["Ann > Bob", "Bob > Ann"]),
    ("Game,Player,Name,Place ~ 1,u1,Ann,1 ~ 1,u2,Bob,2", ["u1 > u2", "Ann > Bob"]),
    ("Winner,Loser ~ Ann,Bob ~ Cy,BYE 1", ["Ann > Bob", "Ann > Bob, Cy > BYE 1"]),
    ("Winner,Loser ~ Ann,Bob ~ Cy,No opponent", ["Ann > Bob", "Ann > Bob, Cy > No opponent"]),
    ("Winner,Loser ~ 17,45", ["17 > 45"]),
    ("Game,Player,Score ~ 1,Ann,5 ~ 2,Bob,3", ["Ann, Bob"]),
    ("Team 1,Team 2,Score ~ Cy & Di,Ann + Bob,1-3", ["Ann Bob > Cy Di", "Ann Bob > Cy Di", "Ann + Bob > Cy & Di"]),
    ("Winner,Losers ~ Ann,Bob and Cy ~ Bob,Cy and Ann", ["Ann > Bob Cy, Bob > Ann Cy"] * 2),
    ("Ann,Bob,Cy ~ 1,2,3 ~ 2,,1", ["Ann > Bob > Cy, Cy > Ann", "Cy > Bob > Ann, Ann > Cy"]),
    ("Ann,Bob,Cy ~ 50,40,0 ~ 30,0,45", ["Ann > Bob, Cy > Ann", "Ann > Bob > Cy, Cy > Ann > Bob"]),
    ("Ann,Bob,Kitty ~ 50,40,900", ["Kitty > Ann > Bob"]),
    ("Away,Home,Score ~ Ann,Bob,3-1", ["Ann > Bob", "Bob > Ann"]),
    ("Player 1,Player 2,Result ~ Ann,Bob,2 ~ Ann,Cy,0", ["Bob > Ann, Ann Cy", "Ann > Bob, Cy > Ann"]),
    ("Player 1,Player 2,Score ~ Ann,Bob,410-350 ~ Ann,Cy,0-0", ["Ann > Bob", "Ann > Bob, Ann Cy"]),
    ("Game,Player,Result ~ 1,Ann,W ~ 1,Bob,W", ["", "Ann Bob"]),
    ("Winner,Loser,Notes ~ Ann,Bob, ~ Ann,Cy,Postponed from May", ["Ann > Bob", "Ann > Bob, Ann > Cy"]),
    (
        "Player,Opponent,Result ~ Ann,Bob,W ~ Bob,Ann,L ~ Cy,Di,W",
        ["Ann > Bob, Cy > Di", "Ann > Bob, Ann > Bob, Cy > Di"],
    ),
    ("Player,Opponent,Result ~ Ann,Bob,W ~ Bob,Ann,W", ["Ann > Bob", "Ann > Bob, Bob > Ann"]),
    ("Player 1,Player 2,Score ~ Ann,Bob,41-35 ~ Bob,Ann,35-41", ["Ann > Bob", "Ann > Bob, Ann > Bob"]),
    ("Winner,Loser,With ~ Ann,Bob,Cy ~ Cy,Bob,Ann", ["Ann > Bob, Cy > Bob"]),
    (
        "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2 ~ Cy,Di,Ann,Bob,6,10",
        ["Ann Bob > Cy Di", "Bob Di > Ann Cy"],
    ),
    ("Player 1,Player 2,Player 3,Player 4,Winning team ~ Cy,Di,Ann,Bob,2", ["Ann Bob > Cy Di", "Bob Di > Ann Cy"]),
    ("Player 1,Player 2,Player 3,Player 4,Score ~ Cy,Di,Ann,Bob,15-21", ["Ann Bob > Cy Di", "Bob Di > Ann Cy"]),
    ("Game,Player,Winner,Score ~ 1,Ann,no,5 ~ 1,Bob,no,2", ["", "Ann > Bob"]),
    ("Home,Away,Home score,Away score ~ Ann,Bob,3,1 ~ Cy,Di,,0", ["Ann > Bob", "Ann > Bob, Di > Cy"]),
    ("Game,Player,Rank ~ 1,Ann,7 ~ 1,Bob,14", ["Ann > Bob"]),
    ("Game,Player,Place,Winner ~ 1,Bob Ray,1,Ann ~ 1,Ann Lee,2,Ann", ["Bob Ray > Ann Lee", "Ann Lee > Bob Ray"]),
    ("Winner,Loser ~ Ann,Bob ~ Cy,Di (forfeit)", ["Ann > Bob"]),
    ("Ann,Bob,Cy,Wager ~ 71,64,,90 ~ 50,,30,80", ["Wager > Ann > Bob, Wager > Ann > Cy"]),
    ("Winner,Loser,Difficulty ~ Ann,Bob,2", ["Ann > Bob"] * 2),
]


@pytest.mark.parametrize(
    ("rows", "answer", "expected"),
    [(rows, answer, expected) for rows, each in DOUBTFUL for answer, expected in enumerate(each)],
)
def test_a_doubtful_sheet_asks_and_each_answer_works(league, rows, answer, expected):
    options = advice(refusal(league, sheet(rows), *DAY))[answer]
    run(league, sheet(rows), *DAY, *options)
    assert results(league) == expected


def test_two_a_side_is_a_team_game_and_rivals_in_one_cell_are_not(league):
    rows = sheet("Winner,Loser ~ Ann/Bob,Cy/Di")
    run(league, rows, *DAY, "--answer", "pairs=team")
    run(league, rows, "--set", "date=2025-04-15", "--answer", "pairs=rivals", "--add")
    assert [game.has_teams for game in league.games.in_order()] == [True, False]


def test_a_name_that_the_league_has_raises_no_doubt(league):
    run(league, sheet("Winner,Loser ~ Ann,Tom Bye"), *DAY, "--answer", "byes=keep")
    run(league, sheet("Winner,Loser ~ Tom Bye,Cy"), "--set", "date=2025-04-15")
    assert results(league) == "Ann > Tom Bye, Tom Bye > Cy"


def test_winners_who_always_have_the_lowest_score_show_which_way_a_new_board_counts(league):
    rows = "".join(f" ~ {n},Golf,Ann,x,7{n} ~ {n},Golf,Cy,,9{n} ~ {n},Golf,Bob,,8{n}" for n in range(5))
    assert "Lowest wins" in run(league, sheet("Game,Board,Player,Winner,Score" + rows), *DAY)
    assert set(map(told, games(league))) == {"Ann > Bob > Cy"}


def test_saying_that_the_lowest_score_wins_settles_a_disagreement(league):
    run(league, sheet("Game,Player,Place,Score ~ 1,Ann,1,70 ~ 1,Bob,2,80"), *DAY, "--lowest-wins", "")
    assert results(league) == "Ann > Bob"


def test_one_penalty_among_the_lower_places_is_only_noted(league):
    rows = "".join(f" ~ {n},Ann,1,9{n} ~ {n},Bob,2,{5 if n else 1} ~ {n},Cy,3,2" for n in range(10))
    assert "lower places differ from the scores, and stand: line 2." in run(
        league, sheet("Game,Player,Place,Score" + rows), *DAY
    )


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("Game,Player,Score,Coins ~ 1,Bob,9,1 ~ 1,Ann,9,4 ~ 1,Cy,2,8", "--order-by Score,Coins", "Ann > Bob > Cy"),
        ("Game,Player,Lap ~ 1,Bob,1:02.5 ~ 1,Ann,0:59.9", "--order-by Lap:lowest", "Ann > Bob"),
        ("Player 1,Player 2,Score 1,Score 2,K1,K2 ~ Bob,Ann,3,3,0,1", "--order-by 'Score 1,K1,K2'", "Ann > Bob"),
        ("Game,Player,Winner,Score ~ 1,Ann,x,1 ~ 1,Cy,,5 ~ 1,Bob,,9", "--order-by Winner,Score", "Ann > Bob > Cy"),
        ("Game,Player,Winner,Score ~ 1,Ann,x,1 ~ 1,Cy,,5 ~ 1,Bob,,9", "--order-by Winner", "Ann > Bob Cy"),
        ("Player,Place ~ Ann,1 ~ Bob,2 ~  ~ Cy,1 ~ Ann,2", "--layout long", "Ann > Bob, Cy > Ann"),
        ("Player,Place ~ Ann,1 ~ Di,x ~ Bob,2", "--layout long --skip-line 3", "Ann > Bob"),
        (
            'Game,Players,Winner ~ Delta,"Ann, Bob, Cy",Ann ~ Delta,"Ann, Cy",Cy',
            "--answer pairs=rivals",
            "Ann > Bob Cy, Cy > Ann",
        ),
        ("White,Black,Ann ~ 50,40,45", "--layout player-columns", "White > Ann > Black"),
        ("Ann,Bob,Kitty ~ 50,40,900", "--column =Kitty", "Ann > Bob"),
        ("Ann,Ann score,Bob,Bob score ~ Owls,5,Moles,3", "--layout player-columns", "Ann > Bob"),
        ("Oben,Unten,Oben score,Unten score ~ Ann,Bob,5,3", "--layout wide", "Ann > Bob"),
        ("Winner,Loser ~ Ann,Bob ~ x ~ Cy,Cy ~ Di,Di", "--skip-line 3-4 --skip-line 5", "Ann > Bob"),
        ("Winner,Loser ~ Cy,Di ~ Loser,Winner ~ Bob,Ann", "--header-line 3", "Ann > Bob"),
        ('Winner,Loser ~ "Cy,Di ~ Ann,Bob', "--skip-line 2", "Ann > Bob"),
        ("Ann,Bob", "--header-line 0 --column winner=A --column loser=B", "Ann > Bob"),
    ],
)
def test_the_options_leave_a_way_through(league, rows, options, expected):
    run(league, sheet(rows), *DAY, *shlex.split(options))
    assert results(league) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--column place=Ending", "no use for “place”"),
        ("--column weight=Ending", "no use for “weight”"),
        ("--column team=", "none to ignore"),
        ("--column board=Ending --column event=Ending", "only one field"),
        ("--column board=Ending --column board=Result", "Only one column"),
        ("--teams", "no use for --teams"),
        ("--sheet Results", "no use for --sheet"),
        ("--skip-line 9", "nothing on line 9"),
        ("--skip-line two", "as numbers"),
        ("--header-line 9", "cannot be the header"),
        ("--order-by Points", "No column is headed “Points”"),
        ("--order-by Opponent", "cannot decide the order"),
        ("--answer byes=skip", "no question “byes”"),
        ("--lowest-wins ''", "of no use"),
    ],
)
def test_an_option_that_goes_unused_is_refused(league, options, cause):
    rows = sheet("Player,Opponent,Result,Ending ~ Ann,Bob,W,1 ~ Cy,Di,L,2")
    assert cause in refusal(league, rows, *DAY, *shlex.split(options))


def test_advice_for_a_row_per_game_fits_it_and_works(league):
    rows = sheet("White,Black,Ausgang ~ Bob,Ann,0-1")
    offered = advice(refusal(league, rows, *DAY))
    assert ["--column", "result=HEADER"] in offered and ["--column", "place=HEADER"] not in offered
    run(league, rows, *DAY, "--column", "result=Ausgang")
    assert results(league) == "Ann > Bob"


def test_a_second_table_does_not_hide_the_first(league):
    rows = sheet("Round,Winner,Loser ~ 1,Ann,Bob ~  ~ Rank,Player,Points,Army ~ 1,Ann,3,Owls")
    assert advice(refusal(league, rows, *EVENT)) == [["--header-line", "1"], ["--header-line", "4"]]


def test_of_two_columns_that_change_no_result_the_one_that_is_read_is_named(league):
    report = run(league, sheet("Timestamp,Date,Winner,Loser ~ 2025-03-20 10:00,2025-03-15,Ann,Bob"))
    assert "“Date” is read as the date, and not “Timestamp”" in report


@pytest.mark.parametrize(
    ("rows", "answer", "expected"),
    [
        ("Player,Points,SoS ~ Cy,6,1.5 ~ Bob,6,2.5 ~ Ann,9,1", 0, {"Ann": 1, "Bob": 2, "Cy": 3}),
        ("Player,Points,SoS ~ Cy,6,1.5 ~ Bob,6,2.5 ~ Ann,9,1", 1, {"Ann": 1, "Bob": 2, "Cy": 2}),
        ("Player,Points,Status ~ Cy,9,DQ ~ Bob,3,dropped ~ Ann,6,paid", 0, {"Ann": 1, "Bob": 2, "Cy": None}),
        ("Place,Player,Notes ~ 1,Cy,DQ for dice ~ 2,Ann, ~ 3,Bob,", 0, {"Ann": 1, "Bob": 2, "Cy": None}),
        ("Place,Player,Status ~ 1,Cy,DSQ ~ 2,Ann,paid ~ 3,Bob,", 1, {"Ann": 2, "Bob": 3, "Cy": 1}),
        ("#,Player,Points ~ 1,Ann,9 ~ 2,Cy,3 ~ 3,Bob,6", 1, {"Ann": 1, "Bob": 2, "Cy": 3}),
    ],
)
def test_standings_whose_places_are_in_doubt_ask(league, rows, answer, expected):
    run(league, sheet(rows), *EVENT, *advice(refusal(league, sheet(rows), *EVENT))[answer])
    assert places(league.events.get().placings.all()) == expected


def test_a_final_won_by_the_second_seed_is_no_doubt(league):
    run(league, sheet("Rank,Player,Points ~ 1,Ann,12 ~ 2,Bob,15 ~ 3,Cy,9 ~ 4,Di,6"), *EVENT)
    assert told(places(league.events.get().placings.all())) == "Ann > Bob > Cy > Di"


@pytest.mark.parametrize(
    "above",
    [
        "Tournament,Winter War,Date,2025-12-05,Rounds,5",
        "Event:,Winter War ~ Date:,5 Dec 2025 ~ Rounds:,5 ~ ",
        "Winter War ~ Date: 5 December 2025,Rounds: 5",
        "Winter War ~ 5 Dec 2025,5 rounds",
    ],
)
def test_facts_above_the_header_are_offered(league, above):
    rows = sheet(f"{above} ~ Rank,Player,Army ~ 1,Ann,Owls ~ 2,Bob,Moles")
    offered = re.findall("Answer with: (.*)", refusal(league, rows))
    run(league, rows, *shlex.split(" ".join(offered)))
    event = league.events.get()
    assert (event.name, str(event.date), event.rounds) == ("Winter War", "2025-12-05", 5)
