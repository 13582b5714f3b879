"""Times the upgrade of a site that format 1's own code has generated. Prints a line of JSON for each figure."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import django

from benchmarks.one_size import settle
from benchmarks.timing import ROOT, Figure, command

FORMAT_1 = "a8b9a05"  # A commit, so this needs a clone with its history.


def generate_in_format_1(size: str, seed: int) -> None:
    code = f"from benchmarks.generate import generate; generate('timed', {size!r}, {seed})"
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", FORMAT_1], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        for words in (["migrate"], ["shell", "--no-imports", "--command", code]):
            subprocess.run([sys.executable, "manage.py", *words, "--verbosity", "0"], cwd=folder, check=True)


def figures(size: str, seed: int) -> Iterator[Figure]:
    from benchmarks.commands import both, called
    from laurels.hosting.backup.taking import upgrade

    generate_in_format_1(size, seed)
    settle()
    yield from both("Upgrade from format 1", called(upgrade))  # As `serve` starts, so on SQLite with a backup.
    yield from both("Recompute after that upgrade", command("recompute", "timed"))


if __name__ == "__main__":
    django.setup()
    for figure in figures(sys.argv[1], int(sys.argv[2])):
        print(json.dumps(figure), flush=True)
