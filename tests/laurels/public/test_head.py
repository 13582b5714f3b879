from urllib.request import Request, urlopen

from tests.factories import make_league
from tests.laurels.public.helpers import addresses, fill
from tests.processes import serving

LISTS = ("players", "games", "events", "boards", "factions", "tables/elo", "players/ann/history")


def test_head_gives_gets_headers_on_every_page_and_list_without_a_warning(transactional_db, tmp_path):
    league = fill(make_league(accepts_submissions=True))
    paths = [*addresses(league), "/api/", "/api/leagues", *(f"/api/leagues/club/{name}" for name in LISTS)]
    paths += ["/robots.txt", "/admin/login/", "/static/site/site.css"]
    with (tmp_path / "log").open("w") as log, serving(output=log) as server:
        for path in paths:
            with urlopen(Request(server.url + path, method="HEAD")) as head, urlopen(server.url + path) as get:
                for name in ("Content-Type", "Content-Length", "ETag"):
                    assert head.headers[name] == get.headers[name], (path, name)
                assert get.read()
    assert "HEAD" not in (tmp_path / "log").read_text()
