"""The fields that a file can give, and the headers that people use for them."""

import re
from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from leagues import limits, text

# Likeliest first: where two columns could be one field, the earlier name wins.
USUAL_NAMES = {
    "game": "game id, game ref, game reference, game no, game number, game nr, match id, match no, match number, "
    "play id, reference, ref, match, game, table, table no, table number",
    "date": "date, date played, played on, played at, play date, game date, match date, date time, start date, datum, "
    "fecha, event date, tournament date, day, when, timestamp",
    "time": "start time, time",
    "player": "player, player name, full name, name, participant, entrant, competitor, driver, spieler, joueur, "
    "jugador, username, nickname, user",
    "first_name": "first name, forename, given name, player first name, vorname, prenom",
    "last_name": "last name, surname, family name, player last name, nachname",
    "place": "place, placing, placement, final place, final rank, final position, finishing position, finish position, "
    "position, rank, pos, finish, standing, ranking, platz, rang, pl, rk, #",
    "winner": "winner, winners, is winner, winner name, winning player, winning team, winning side, won by, who won, "
    "game winner, match winner, victor, won, win",
    "loser": "loser, losers, loser name, losing player, losing team, defeated",
    "result": "result, outcome, game result, match result, final result, res, w l, win loss, w l d, w d l, w l t, ftr, "
    "ergebnis, resultat, resultado",
    "set": "further set",
    "draw": "draw, is draw, drawn, tie",
    "score": "score, final score, total score, total points, points, pts, victory points, vp, vps, tournament points, "
    "tp, battle points, match points, goals, total, punkte",
    "status": "status, game status, match status",
    "remark": "notes, note, comments, comment, remarks, remark, termination, state, played, forfeit, forfeited, "
    "walkover, wo, default, postponed, cancelled, canceled, void, disqualified, dq, dsq, dnf, conceded, resigned, "
    "surrendered, eliminated, finished, completed",
    "partner": "partner, team mate, partner name",
    "faction": "faction, faction name, army, army name, race, corporation, corp, civilization, civilisation, civ, "
    "character, role, constructor, deck",
    "team": "team, team name",
    "club": "club, club name, gaming club, verein",
    "region": "region, region name",
    "guest": "guest, is guest",
    "board": "board, board name, map, map name, board game, game name, game title, game played, scenario, mission, "
    "circuit, track",
    "event": "event, event name, tournament, tournament name, competition, turnier",
    "round": "round, round no, round number, rnd, rd, runde",
    "private": "private, is private",
    "draft": "draft, is draft",
    "turns": "turns, total turns, turn count, game turns, number of turns",
    "turns_submitted": "turns submitted, submitted turns, turns played",
    "difficulty": "difficulty",
    "cooperative": "cooperative, coop, is cooperative, is coop, cooperative or solo, cooperative result",
    "minutes": "minutes, length in minutes, length min, length mins, duration in minutes, duration min, duration mins, "
    "duration minutes, duration, game duration, game length, play length, play time, playing time, mins",
    "location": "location, venue, where",
    "rounds": "rounds, number of rounds, no of rounds, total rounds",
    "days": "days, number of days, no of days",
    "players": "players, attendance, number of players, no of players, player count, entrants, total players",
    "weight": "weight, weighting, multiplier",
    "season_points": "season points, ranking points, masters points",
    "award": "award, awards, award 1",
    "second_score": "second score, kill points",
    "wins": "games won",
    "draws": "games drawn",
    "losses": "games lost",
    "list_link": "list link, army list link",
    "lowest_wins": "lowest wins, lowest score wins",
    # What exports add.
    "game_uid": "game uid",
    "player_uid": "player uid",
    "event_uid": "event uid",
    "namesake": "has namesake",
    "entry_order": "entry order",
    "places_from": "places from",
    "board_difficulty": "board difficulty",
    "board_cooperative": "board cooperative",
    "event_first_day": "event first day",
    "final_of": "final of",
    "event_draft": "event draft",
    "note": "game note, event note",
    "venue": "event venue",
    "link": "event link",
    "bye": "bye or walkover",
    "game_points": "event game points",
    "bye_points": "event bye points",
    "tie_breaks": "event tie breaks",
}
# The fields that a person may choose for a column.
LABELS = {
    "player": _("Player"),
    "first_name": _("First name"),
    "last_name": _("Last name"),
    "place": _("Place"),
    "score": _("Score"),
    "faction": _("Faction"),
    "date": _("Date"),
    "time": _("Time of day"),
    "event": _("Event"),
    "game": _("Game reference"),
    "board": _("Board"),
    "round": _("Round"),
    "winner": _("Winner"),
    "loser": _("Loser"),
    "result": _("Result"),
    "set": _("A further set of the result"),
    "status": _("Status"),
    "remark": _("Remark, such as postponed"),
    "partner": _("Partner"),
    "team": _("Team"),
    "club": _("Club"),
    "region": _("Region"),
    "guest": _("Guest"),
    "private": _("Private"),
    "draft": _("Draft"),
    "turns": _("Turns"),
    "turns_submitted": _("Turns submitted"),
    "difficulty": _("Difficulty"),
    "cooperative": _("Co-operative: won or lost"),
    "minutes": _("Length in minutes"),
    "location": _("Location"),
    "rounds": _("Rounds"),
    "days": _("Days"),
    "players": _("Attendance"),
    "weight": _("Weight"),
    "season_points": _("Season points"),
    "award": _("Award"),
    "second_score": _("Second score, such as kill points"),
    "wins": _("Wins"),
    "draws": _("Draws"),
    "losses": _("Losses"),
    "list_link": _("Link to an army list"),
    "note": _("Note"),
}
GROUP_FIELDS = ("club", "region")  # They are the player's, and no part of the result.
SEAT_FIELDS = (
    *GROUP_FIELDS,
    *("player", "first_name", "last_name", "place", "winner", "result", "score", "status", "faction", "team", "guest"),
    *("turns_submitted", "player_uid", "namesake", "partner", "second_score"),
)
NAME_FIELDS = ("player", "first_name", "last_name", "placed", "loser", "partner")
# Those that can say who won.
ORDER_FIELDS = frozenset({"place", "placed", "winner", "result", "score"})
TIE_BREAK = "tie_break"  # Any other column that is chosen to decide the order.
GAME_FIELDS = (
    "bye",
    *("game", "date", "time", "board", "event", "round", "private", "draft", "turns", "difficulty", "lowest_wins"),
    *("game_uid", "event_uid", "entry_order", "places_from", "board_difficulty", "event_first_day", "event_draft"),
    *("note", "cooperative", "minutes", "location", "board_cooperative"),
)
# A placing's further figures, which may also be chosen to decide the order.
FIGURE_FIELDS = ("wins", "draws", "losses", "second_score")
PLACING_FIELDS = (
    *GROUP_FIELDS,
    *("team", "partner", "list_link", *FIGURE_FIELDS),
    *("player", "first_name", "last_name", "place", "faction", "score", "season_points", "award", "status"),
    *("player_uid", "namesake"),
)
EVENT_FIELDS = (
    *("event", "date", "rounds", "days", "players", "weight", "draft", "event_uid", "note", "venue", "link"),
    *("game_points", "bye_points", "tie_breaks", "final_of"),
)

# The words that tell the two seats of a row apart.
SIDES = {"home": 1, "away": 2, "visitor": 2, "white": 1, "black": 2, "opponent": 2, "opp": 2, "winner": 1, "loser": 2}
SIDES |= {"winning": 1, "losing": 2, "attacker": 1, "defender": 2, "winners": 1, "losers": 2, "opponents": 2}
SIDE_SCORES = {
    1: "for, points for, goals for, score for, scored, pf, gf, my score, own score, our score, player score, hg, fthg, "
    "s1, w score, w pts, w points",
    2: "against, points against, goals against, score against, pa, ga, their score, ag, ftag, s2, l score, l pts, "
    "l points",
}
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
# Only where it stands apart, as in "Score B": "scored" and "PF" are no seats.
SEAT_LETTER = re.compile(r"(?:(?<=\w[ _-])[a-fA-F]|(?<=[a-z])[A-F]|(?<=^player)[a-f])(?![a-z])")
ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "runnerup": 2}
LONGEST_HEADER = 100


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


@lru_cache(4096)
def squeezed(header: str) -> str:
    """Without case, spacing or punctuation."""
    plain = text.plain(header[:LONGEST_HEADER])
    return re.sub("[^a-z0-9]", "", plain) or plain


FIELD_OF = {
    squeezed(name): (field, rank) for field, names in USUAL_NAMES.items() for rank, name in enumerate(names.split(", "))
}
FIELD_OF |= {squeezed(name): (f"score_{seat}", 1) for seat, names in SIDE_SCORES.items() for name in names.split(", ")}
SEAT_FIELD_OF = {name: field for name, (field, _rank) in FIELD_OF.items() if field in SEAT_FIELDS}
SEAT_NAMES = "|".join(SEAT_FIELD_OF)
NUMBER = "|".join(["[0-9]{1,3}", *NUMBERS])
SIDE = "|".join(SIDES)
PLACED = re.compile(rf"(?:([0-9]{{1,2}})(?:st|nd|rd|th)|({'|'.join(ORDINALS)}))(?:place)?({SEAT_NAMES}|)")
NUMBERED = [
    re.compile(pattern)
    for pattern in (
        rf"(?:player|p|seat)(?P<seat>{NUMBER})s?(?P<field>{SEAT_NAMES}|)",
        rf"(?P<field>{SEAT_NAMES})(?:player|p|)(?P<seat>{NUMBER}|{SIDE})",
        rf"(?P<seat>{SIDE})s?(?:team|side|player|)(?P<field>(?!team){SEAT_NAMES}|)",
        rf"team(?P<seat>{NUMBER})(?P<field>score|points|pts|goals|name|result)",
    )
]


@lru_cache(4096)
def recognise(header: str) -> tuple[str, int]:
    """The field (blank if unknown) and how unlikely a name this is for it.

    In a row per game a seat's fields are numbered, as `score_2`; `placed_2` names who came second.
    """
    name = squeezed(header)
    spaced = re.sub(r"\W+", " ", header[:LONGEST_HEADER])
    lettered = squeezed(SEAT_LETTER.sub(lambda letter: str("abcdef".index(letter[0].lower()) + 1), spaced))
    if name not in FIELD_OF and not (numbered(name) or numbered(lettered)):
        name = squeezed(re.sub(r"\s[(\[]\D*[)\]]\s*$", "", header[:LONGEST_HEADER]))  # As in "Date (dd/mm/yyyy)".
    if name in FIELD_OF:
        return FIELD_OF[name]
    if found := PLACED.fullmatch(name):
        field = SEAT_FIELD_OF.get(found[3], "player").replace("player", "placed")
        return f"{field}_{int(found[1] or ORDINALS[found[2]])}", 0
    return numbered(name) or numbered(lettered), 0


def numbered(name: str) -> str:
    for pattern in NUMBERED:
        if found := pattern.fullmatch(name):
            field, seat = SEAT_FIELD_OF.get(found["field"], "player"), found["seat"]
            # "Home rank" is a standing from before the game, not a place in it.
            is_standing = field == "place" and seat in SIDES
            return "" if is_standing else f"{field}_{SIDES.get(seat) or NUMBERS.get(seat) or int(seat)}"
    return ""


@lru_cache(4096)
def seat_of(field: str) -> tuple[str, int]:
    """`score_2` is ("score", 2), and `score` is ("score", 0)."""
    stem, _sign, number = field.rpartition("_")
    return (stem, int(number)) if re.fullmatch("[0-9]{1,3}", number) else (field, 0)


def seat_in(header: str) -> int:
    return seat_of(recognise(header)[0])[1]


def field_named(name: str) -> str:
    """A field as somebody typed it; blank if there is none such."""
    stem, seat = seat_of(name)
    is_exact = name in USUAL_NAMES or (stem in (*SEAT_FIELDS, "placed", "loser") and 0 < seat <= limits.SEATS)
    return name if is_exact else recognise(name)[0]
