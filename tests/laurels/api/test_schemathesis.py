"""Generated requests against a real server. The parameters lead most of them to records that exist."""

import subprocess
import sys

from laurels.models import Token
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, make_league, play

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
CONFIG = """
[dictionaries.leagues]
values = ["club"]
[dictionaries.players]
values = ["ann", "player-01"]
[dictionaries.ids]
values = {ids}
[dictionaries.dates]
values = ["2025-03-01", "2025-03-01T19:30:00Z", "1000-01-01", "2999-12-31T23:59:59-12:00"]
[parameters]
"path.league" = {{ dictionary = "leagues", probability = 0.95 }}
"path.player" = {{ dictionary = "players", probability = 0.8 }}
"path.id" = {{ dictionary = "ids", probability = 0.8 }}
"body.date" = {{ dictionary = "dates", probability = 0.8 }}
"""


def test_schemathesis_finds_no_server_error_or_schema_mismatch(served, tmp_path):
    league = make_league()
    results = [play(league, "Ann", (name, 2, {"faction": "Elves"}), board="Delta") for name in entrants(20)]
    results += [hold_event(league, *entrants(12), name=name, rounds=3) for name in entrants(5)]
    catch_up(league)
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(ids=sorted({result.pk for result in results})))
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served}/api/openapi.json", "--checks", CHECKS]
    options = ["--seed", "1", "--max-examples", "25", "--phases", "examples,coverage,fuzzing", "--no-color"]
    options += ["--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "60"]
    token = ["--header", f"Authorization: Bearer {Token.issue(league, 'Fuzzer', 'staff')}"]
    run = subprocess.run([*command, *options, *token], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert set(league.changes.filter(who="Fuzzer (API)").values_list("action", flat=True)) == {"add", "edit", "delete"}
