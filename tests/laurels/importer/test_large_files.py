"""What keeps an import's memory down: a file stays on disk, and its games are saved a batch at a time."""

from contextlib import contextmanager

import pytest

from laurels.importer import pipeline
from leagues.errors import Stale
from leagues.files.findings import Options
from leagues.progress import quietly
from leagues.services.editing import COMMAND_LINE
from tests.laurels.importer.files import games, refusal, run


def test_a_file_that_changes_while_it_is_read_is_refused(league, tmp_path):
    (file := tmp_path / "results.csv").write_text("date,winner,loser\n" + "2025-03-15,Ann,Bob\n" * 5000)

    def overwrite(done, total):
        with file.open("r+") as stream:
            stream.write("date,loser,winner")

    @contextmanager
    def stage(name, unit):
        yield overwrite if name == "Reading" else quietly

    with pytest.raises(Stale, match="file changed"):
        pipeline.Import(league, COMMAND_LINE, file, Options(), stage=stage).run()
    assert not league.games.exists()


def test_new_and_corrected_games_are_saved_across_batches(league, monkeypatch):
    monkeypatch.setattr(pipeline, "GAMES_AT_A_TIME", 2)
    run(league, "game,date,winner,loser\n2,2025-03-02,Ann,Bob\n5,2025-03-05,Ann,Bob\n")
    run(league, "game,date,winner,loser\n" + "".join(f"{n},2025-03-0{n},Bob,Ann\n" for n in range(1, 6)), "--update")
    assert games(league) == [{"Bob": 1, "Ann": 2}] * 5


def test_a_fault_names_its_own_line_where_a_games_rows_are_apart(league):
    sheet = "game,date,player,place\n1,2025-03-01,Ann,1\n2,2025-03-01,Cy,1\n2,2025-03-01,Di,2\n1,2025-03-01,Ann,2\n"
    assert "Line 5" in refusal(league, sheet)
