import random
import string

import pytest

from leagues.names.duplicates import candidates, likely_duplicates
from leagues.text import plain


@pytest.mark.parametrize(
    "other", ["Jon Smith", "John Smiht", "Xohn Smith", "Smith, John", "Jöhn Smith", "John Q Smith", "JohnSmith"]
)
def test_another_spelling_is_found_in_a_crowd_of_johns_and_smiths(other):
    draw = random.Random(1)
    stems = ["".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(300)]
    crowd = [name for stem in stems for name in (f"john {stem}", f"{stem} smith")]
    pairs = likely_duplicates(dict(enumerate(["john smith", plain(other), *crowd])))
    assert pairs[0][:2] == (0, 1)


def test_names_that_differ_on_purpose_are_not_offered():
    assert likely_duplicates(dict(enumerate(["table 1", "table 2", "ann lee", "bob ray", "???", "!!!"]))) == []


@pytest.mark.parametrize("spelling", ["jo smith", "player {}"])
def test_even_the_worst_names_are_not_all_compared_with_each_other(spelling):
    def comparisons(count):
        return sum(1 for _ in candidates({pk: spelling.format(pk + 10_000) for pk in range(count)}))

    assert comparisons(2000) < 5 * comparisons(500)
