import ipaddress
import socket

from django.conf import settings
from django.core.management import CommandParser
from django.db import connection

from laurels.accounts.invitations import owner_link, owners
from laurels.hosting import demo, processes
from laurels.hosting.backup.taking import upgrade
from laurels.hosting.health import broker_answers
from laurels.hosting.memory import usual_web_processes
from laurels.management.base import LaurelsCommand, progress_bar
from leagues.errors import Refused
from leagues.models import League
from ratings.engine.recompute import catch_up


class Command(LaurelsCommand):
    help = "Migrate, then run the web server and the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add a made-up league to look around")
        parser.add_argument(
            "--web-processes", type=int, default=usual_web_processes(), metavar="N", help="default here: %(default)s"
        )
        parser.add_argument("--no-worker", action="store_true", help="when workers run elsewhere")

    def prepare_database(self) -> None:
        """Only once the port is ours, so that a second `serve` cannot migrate underneath a running one."""

    def handle(self, *args: str, host: str, port: int, web_processes: int, **options: object) -> None:
        with processes.listen(host, port) as listener:
            check_options(listener, web_processes)
            with progress_bar("Backing up before the upgrade", "rows") as progress:
                if backup := upgrade(progress):
                    self.stderr.write(f"Upgraded the database. The backup from before is {backup}")
            if options["demo"] and not League.objects.filter(slug=demo.SLUG).exists():
                self.stderr.write("Making up a demo league…")
                catch_up(demo.make_demo())
            address = settings.LAURELS_URL or processes.local_address(listener)
            self.stderr.write(f"Laurels is at {address}/ (Ctrl-C stops it)")
            if not owners().exists():
                self.stderr.write(f"To sign in, make the owner's account at {address}{owner_link()}")
            if settings.REDIS_URL and not broker_answers():
                self.stderr.write("Redis does not answer: check REDIS_URL. Until it does, the sweep does its work.")
            connection.close()
            processes.become_supervisor(listener, web_processes, has_worker=not options["no_worker"])


def check_options(listener: socket.socket, web_processes: int) -> None:
    host, port = listener.getsockname()[:2]
    if not settings.LAURELS_URL and not ipaddress.ip_address(host).is_loopback:
        raise Refused(
            f"--host {host} opens the site to the network, so it needs to know its address. Set LAURELS_URL to what "
            f"visitors will type, such as https://league.example.org or http://192.168.1.20:{port}."
        )
    if not 1 <= web_processes <= 100:
        raise Refused("--web-processes must be from 1 to 100.")
