import re
import struct
import zlib
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

from laurels.web.colours import shades_of
from leagues.models import League, Logo
from leagues.words import Words, reworded
from ratings.engine.recompute import catch_up
from tests.factories import make_league, play
from tests.leagues.history.helpers import latest, undo
from tests.processes import ROOT

LOGO = "/admin/leagues/club/settings/logo/"
CLUB = Words("play", "game", "army")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Games on this board", "Plays on this game"),
        ("A faction’s leader, of all Factions", "An army’s leader, of all Armies"),
        ("Best %(faction)s on %(board)s in a game.", "Best %(faction)s on %(board)s in a play."),
        ("Leaderboard from Board Game Arena, games.csv, --match-board, a game server", None),
    ],
)
def test_a_message_takes_the_leagues_words(message, expected):
    assert reworded(message, CLUB) == (expected or message)


def menu_of(page):
    return re.findall(r">([^<>\n]+)</a>", re.search(r'<nav class="(menu|sections)".*?</nav>', page.text, re.DOTALL)[0])


def test_each_league_has_its_own_words_and_names_stay_as_they_are(league, staff, client):
    for each in (league, make_league("other")):
        play(each, ("Game Boy", 1, {"faction": "Red Faction"}), "Bob", board="The Board Game")
        catch_up(each)
    call_command("configure", "club", "game_word=play", "board_word=game", "faction_word=army")
    for slug, expected in (("club", ["Plays", "Games", "Armies"]), ("other", ["Games", "Boards", "Factions"])):
        assert [word for word in menu_of(client.get(f"/leagues/{slug}/")) if word in expected] == expected
        page = client.get(f"/leagues/{slug}/players/game-boy/").text
        assert all(name in page for name in ("<h1>Game Boy", "Red Faction", "The Board Game"))
        assert f"1 {expected[0][:-1].lower()} ·" in page
    page = staff.get("/admin/leagues/club/factions/")
    assert {"Plays", "Games", "Armies"} < set(menu_of(page)) and "<h1>Armies</h1>" in page.text


def contrast(*colours):
    """From WCAG 2.2."""

    def luminance(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
        parts = [int(digits[at : at + 2], 16) / 255 for at in (0, 2, 4)]
        red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def usual(name, dark):
    """The variable's colours in the two stylesheets."""
    sheets = [(ROOT / "static" / path).read_text() for path in ("site/site.css", "desk/desk.css")]
    found = [re.findall("#[0-9a-f]+", " ".join(re.findall(rf"--{name}: ([^;]+);", sheet))) for sheet in sheets]
    assert any(found), name
    return [colours[-1 if dark else 0] for colours in found if colours]


BACKGROUNDS = ["paper", "page", "card", "wash", "gold-wash", "down-wash", "warning-tint", "on-green", "on-accent"]
AGAINST = {
    "accent": BACKGROUNDS,
    "tint": ["ink", "muted"],
    "bar": ["leaf", "on-band", "on-bar"],
}
OTHERS = [
    {shade: [colour for name in names for colour in usual(name, dark)] for shade, names in AGAINST.items()}
    for dark in (False, True)
]


@given(st.binary(min_size=3, max_size=3))
@example(b"\xff\xff\xff")
@example(b"\xff\xff\x00")
@example(b"\x00\x00\xff")
@example(b"\x77\x77\x77")
def test_any_colour_keeps_text_readable_in_light_and_dark(colour):
    shades = shades_of(colour.hex())
    for dark, others in enumerate(OTHERS):
        pairs = [(shades[shade][dark], other) for shade, colours in others.items() for other in colours]
        pairs += [(shades["accent"][dark], shades["tint"][dark]), (shades["bar"][dark], "#dcdcdc")]
        assert min(contrast(*pair) for pair in pairs) >= 4.5


def test_a_colour_is_a_stylesheet_that_only_its_league_links_to(league, staff, client):
    play(league, "Ann", "Bob")
    assert "/colours/" not in client.get("/leagues/club/").text
    call_command("configure", "club", "colour=#8A1538")
    for page in ("/leagues/club/", "/leagues/club/rankings/elo/embed/", "/admin/leagues/club/"):
        assert 'href="/colours/8a1538.css"' in staff.get(page).text
    assert "--accent: light-dark(#8a1538," in client.get("/colours/8a1538.css").text
    assert client.get("/colours/crimson.css").status_code == 404
    call_command("configure", "club", "colour=")
    assert "/colours/" not in client.get("/leagues/club/").text


def picture(format="PNG", size=(40, 20), colour="red", **options):
    Image.new("RGB", size, colour).save(file := BytesIO(), format, **options)
    return file.getvalue()


def upload(staff, data):
    return staff.post(LOGO, {"picture": SimpleUploadedFile("logo.png", data)})


def shown_logo(client):
    found = re.search(r'<img class="logo" src="([^"]+)"', client.get("/leagues/club/").text)
    return found and found[1]


def test_a_logo_is_turned_upright_made_small_and_stripped_of_all_but_its_pixels(staff, client):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Secret Photographer"  # Turned a quarter, and the artist.
    assert upload(staff, picture("JPEG", (2000, 1000), exif=exif) + b"<script>").status_code == 302
    served = client.get(shown_logo(client))
    assert served["Content-Type"] == "image/png" and Image.open(BytesIO(served.content)).size == (128, 256)
    assert b"Secret" not in served.content and b"<script>" not in served.content


def test_a_logo_that_is_replaced_or_removed_is_gone_until_that_is_undone(league, staff, client):
    upload(staff, picture())
    first = shown_logo(client)
    upload(staff, picture("WEBP", colour="blue"))
    assert shown_logo(client) != first and client.get(first).status_code == 404
    undo(league, latest(league))
    assert shown_logo(client) == first and client.get(first).status_code == 200
    staff.post(LOGO, {"remove": ""})
    assert not shown_logo(client) and client.get(first).status_code == 404


def claiming(width, height):
    png = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


REFUSED = {
    "svg": (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a PNG"),
    "tiff": (picture("TIFF"), "not a PNG"),
    "cut short": (picture()[:50], "damaged"),
    "many pixels": (claiming(5000, 4000), "at most 16 million pixels"),
    "very many pixels": (claiming(60_000, 60_000), "at most 16 million pixels"),
    "many bytes": (picture() + bytes(3 * 2**20), "at most 3 MB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_logo_is_refused_with_the_reason(staff, case):
    data, reason = REFUSED[case]
    assert reason in upload(staff, data).text
    assert not Logo.objects.exists() and not League.objects.get().logo


def test_a_backup_has_the_logo(transactional_db, staff, client, tmp_path):
    upload(staff, picture())
    before = client.get(shown_logo(client)).content
    call_command("backup", tmp_path / "site.jsonl.gz")
    call_command("delete_league", "club", "--yes")
    call_command("restore", tmp_path / "site.jsonl.gz", "--overwrite")
    assert client.get(shown_logo(client)).content == before
