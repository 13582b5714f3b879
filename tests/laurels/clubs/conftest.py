import pytest
from django.core.management import call_command

from tests.factories import make_league

# With 10, 8, 6, 5, 3, 2, 1 for the places. The best two members count: Owls 10 + 5, Bears 8 + 6.
SPRING = """Event,Date,Rank,Player,Club,Region
Spring,2024-03-01,1,Ann,Owls,North
Spring,2024-03-01,2,Bob,Bears,South
Spring,2024-03-01,3,Cat,bears,North
Spring,2024-03-01,4,Dan,Owls,South
Spring,2024-03-01,5,Eve,Bears,-
Spring,2024-03-01,6,Fay,,South
Spring,2024-03-01,7,Gus,Moles,
"""


@pytest.fixture
def sheet(tmp_path, capsys):
    """Imports some text, and returns the report."""

    def run(text, *options, slug="club"):
        (tmp_path / "sheet.csv").write_text(text)
        call_command("import_results", slug, tmp_path / "sheet.csv", *options)
        return capsys.readouterr().err

    return run


def make_circuit(slug="club"):
    return make_league(slug, season_start="01-01", scheme="table", points_table="10,8,6,5,3,2,1", best_per_club=2)


@pytest.fixture
def league(db, sheet):
    league = make_circuit()
    sheet(SPRING)
    return league


def belonging(league):
    return {
        name: (club, region) for name, club, region in league.players.values_list("name", "club__name", "region__name")
    }
