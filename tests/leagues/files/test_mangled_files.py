import contextlib
import io
import os
import random
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from tests.laurels.importer.files import ods, run, stored, xls, xlsx
from tests.laurels.importer.test_names import bg_stats

SAMPLES = {
    "long": "game,date,event,round,board,player,place,score,team,status,turns,turns_submitted,guest,difficulty\n"
    "1,15/03/2025 19:30,Cup,1,Delta,Ann,1,9,A,,60,50,,100\n1,15/03/2025 19:30,Cup,1,Delta,Bob,DNF,3.5,B,left,60,,,\n"
    "2,16 Mar 2025,,,,Ann,,4,,,,,,\n2,16 Mar 2025,,,,Cy,,7,,,,,yes,\n",
    "wide": "Date;Time;Map;Player 1;Score 1;Player 2;Score 2;Winner;Result\n"
    "2025-03-15;19:30;Delta;Ann;2,5;Bob;2;Ann;1-0\n"
    "2025-03-16;;;Ann;3;BYE;;;\n2025-03-17;;;Cy;;Bob;;;½-½\n",
    "event": "Title\n\nevent\tdate\trank\tname\tarmy\tpoints\trounds\tdays\tplayers\tweight\tseason_points\n"
    "Cup\t2025-03-15\t1st\tAnn\tElves\t60\t5\t2\t20\t1.5\t80\nCup\t2025-03-15\t=2\tBob\t\t50\t5\t2\t20\t1.5\t70\n",
    "bg stats": bg_stats(
        [{"score": "1+2", "winner": True, "role": "Elves"}, {"rank": 2, "team": "1"}], [{"score": "4"}, {"score": "5"}]
    ),
}
ODD = [
    *(
        "",
        " ",
        "\0",
        '"',
        "\n",
        ",",
        ";",
        "\t",
        "%s",
        "%(x)s",
        "{",
        "=1+1",
        "-1",
        "0",
        "1",
        "2",
        "1.5",
        "1e999",
        "1e-999",
        "nan",
    ),
    *(
        "9" * 30,
        "9" * 5000,
        "x" * 200,
        "²",
        "٣",
        "\u202e",
        "\u200b",
        "ﷺ" * 99,
        "bye",
        "guest",
        "DNS",
        "draw",
        "yes",
        "Ann",
        "ann",
    ),
    *(
        "1000-01-01",
        "2999-12-31 23:59-23:00",
        "1000-01-01T00:00+23:00",
        "99:99",
        "03/04/2025",
        "1/0/2025",
        "1-2",
        "null",
        "[]",
    ),
    *(
        "player",
        "date",
        "place",
        "score 3",
        "player 0",
        "player_999",
        "game_uid",
        "event_uid",
        "player_uid",
        "opponent",
        "1st",
    ),
]
TRIES = int(os.environ.get("LAURELS_MANGLINGS", 60))


def mangled_text(text, chance):
    parts = re.split(r'([,;\t\n"]|: )', text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(0, len(parts), 2)
        old, new = parts[at], chance.choice(ODD)
        if chance.random() < 0.4:
            parts = [new if part == old else part for part in parts]
        parts[at] = chance.choice([new, new, new, old + new, chance.choice(parts)])
    return "".join(parts).encode()


def mangled_bytes(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content))
        content[at : at + chance.choice([0, 1, 1, 1, 20])] = chance.randbytes(1)
    return bytes(content)


def assert_all_or_nothing(league, content, *options):
    with transaction.atomic():
        before = stored()
        try:
            run(league, content, *options)
        except CommandError:
            assert stored() == before
        else:
            after = stored()
            # Had any of it been left out, it would be new now.
            with contextlib.suppress(CommandError):
                assert ": 0 new, 0 changed" in run(league, content, *options), content
            assert stored() == after
        transaction.set_rollback(True)


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_mangled_text_gives_a_traceback_or_a_partial_import(league, sample):
    chance = random.Random(sample)
    for attempt in range(TRIES):
        if attempt == TRIES // 2:
            run(league, SAMPLES[sample])
        text = mangled_text(SAMPLES[sample], chance)
        assert_all_or_nothing(league, text if attempt % 4 else mangled_bytes(text, chance), "--update")


def test_no_mangled_export_gives_a_traceback_or_a_partial_import(league, tmp_path):
    chance = random.Random(1)
    for sample in "event", "long":
        run(league, SAMPLES[sample])
    call_command("export_results", league.slug, str(tmp_path), stderr=io.StringIO())
    for _ in range(TRIES):
        text = (tmp_path / chance.choice(["games.csv", "events.csv"])).read_text("utf-8")
        assert_all_or_nothing(league, mangled_text(text, chance), "--update")


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_no_mangled_workbook_gives_a_traceback_or_a_partial_import(league, save):
    chance, book = random.Random(1), save([line.split(",") for line in SAMPLES["long"].splitlines()])
    for _ in range(TRIES // 10):
        assert_all_or_nothing(league, mangled_bytes(book, chance))
