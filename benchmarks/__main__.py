"""Runs each size on each set-up in a process and a database of its own, and prints the figures as Markdown."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from benchmarks.timing import FULL_RECOMPUTE, ROOT, Figure

SIZES, SETUPS = ("club", "site", "huge"), ("SQLite", "PostgreSQL")
PARTS = ("recomputing", "pages", "live", "commands", "importing", "placings", "upgrading")
MOST_GROWTH = 11

Figures = dict[str, Figure]


@contextmanager
def fresh_site(setup: str) -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        site = {"DJANGO_SETTINGS_MODULE": "laurels.settings", "LAURELS_DATA": folder, "LAURELS_URL": ""}
        if setup == "SQLite":
            yield site | {"DATABASE_URL": "", "REDIS_URL": ""}
            return
        server, name = os.environ["LAURELS_TEST_POSTGRES"], f"laurels_benchmark_{os.getpid()}"
        address = urlsplit(server)._replace(path=f"/{name}").geturl()
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
            try:
                yield site | {"DATABASE_URL": address, "REDIS_URL": os.environ["LAURELS_TEST_REDIS"]}
            finally:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def measure(setup: str, size: str, asked: argparse.Namespace) -> Figures:
    print(f"{size} on {setup}", file=sys.stderr)
    figures: Figures = {}
    if parts := [part for part in asked.parts if part != "upgrading"]:
        figures |= on_a_fresh_site(setup, "benchmarks.one_size", size, asked.seed, asked.megabytes, *parts)
    if "upgrading" in asked.parts:
        figures |= on_a_fresh_site(setup, "benchmarks.upgrading", size, asked.seed)
    return figures


def on_a_fresh_site(setup: str, module: str, *arguments: object) -> Figures:
    figures, words = {}, [sys.executable, "-m", module, *map(str, arguments)]
    with (
        fresh_site(setup) as site,
        subprocess.Popen(words, env=os.environ | site, cwd=ROOT, stdout=subprocess.PIPE) as run,
    ):
        for line in run.stdout or ():
            figure = Figure(*json.loads(line))
            figures[figure.work] = figure
            print(f"  {figure.work}: {shown(figure)}", file=sys.stderr)
    if run.returncode:
        figures["The run failed"] = Figure("The run failed", 1, "", 0)
    return figures


def add_growth(site: Figures, huge: Figures) -> None:
    if FULL_RECOMPUTE in site and FULL_RECOMPUTE in huge:
        growth = huge[FULL_RECOMPUTE].value / site[FULL_RECOMPUTE].value
        figure = Figure("Full recompute, against site size", growth, "×", MOST_GROWTH)
        huge[figure.work] = figure


def shown(figure: Figure | None) -> str:
    if figure is None:
        return ""
    number = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.{3 if figure.value >= 1 else 2}g}"
    text = f"{number} {figure.unit}".strip()
    return text if figure.is_met else f"**{text}, short**"


def table(size: str, by_setup: dict[str, Figures]) -> Iterator[str]:
    yield f"\n### {size.title()}\n\n| Work | Target | {' | '.join(by_setup)} |\n|---|---|{'---|' * len(by_setup)}"
    for work, figure in {work: each for figures in by_setup.values() for work, each in figures.items()}.items():
        target = "" if figure.target is None else f"{'≥' if figure.is_a_rate else '≤'} {figure.target:g} {figure.unit}"
        cells = (shown(figures.get(work)) for figures in by_setup.values())
        yield f"| {work} | {target.strip()} | {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser("scripts/benchmark", description="Fails if a figure is short of its target.")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--megabytes", type=float, default=20, help="of the file for the part `importing`")
    asked = parser.parse_args()
    found = {size: {setup: measure(setup, size, asked) for setup in asked.setups} for size in asked.sizes}
    for setup in asked.setups:
        add_growth(found.get("site", {}).get(setup, {}), found.get("huge", {}).get(setup, {}))
    for size, by_setup in found.items():
        print(*table(size, by_setup), sep="\n")
    runs = [figures for by_setup in found.values() for figures in by_setup.values()]
    return int(not all(figure.is_met for figures in runs for figure in figures.values()))


if __name__ == "__main__":
    sys.exit(main())
