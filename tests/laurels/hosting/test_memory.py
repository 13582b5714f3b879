"""What keeps `serve` small."""

import os

import pytest

from laurels.management.commands import serve


@pytest.mark.parametrize(("megabytes", "web_processes"), [(512, 1), (960, 2), (24_000, 2)])
def test_a_small_machine_gets_one_web_process_unless_it_asks_for_more(monkeypatch, megabytes, web_processes):
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": megabytes * 256, "SC_PAGE_SIZE": 4096}.get)
    parser = serve.Command().create_parser("laurels", "serve")
    assert parser.parse_args([]).web_processes == web_processes
    assert parser.parse_args(["--web-processes", "3"]).web_processes == 3
