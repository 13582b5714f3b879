import os
import threading

from django.core.management import CommandParser

from laurels.celery import app
from laurels.hosting.memory import use_small_database_caches
from laurels.jobs.sweep import Listening, Sweep, sweep_now
from laurels.management.base import LaurelsCommand
from leagues.db.freed_space import overwrite_for_ever
from leagues.services.editing import change_committed
from ratings.engine.recompute import tables_published


class Command(LaurelsCommand):
    help = "Run a Celery worker, with the sweep that finds whatever a lost message missed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--threads", type=int, default=4, help="for each kind of work, such as tables (default 4)")

    def handle(self, *args: str, threads: int, **options: object) -> None:
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # They load every page, which most work has no use for.
        use_small_database_caches()
        app.steps["consumer"].add(Listening)
        for signal in (change_committed, tables_published):
            signal.connect(sweep_now)
        for chore in (Sweep().for_ever, overwrite_for_ever):
            threading.Thread(target=chore, daemon=True).start()
        # With any of these three, Celery can stop consuming for good after Redis restarts.
        alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
        app.Worker(concurrency=threads, quiet=True, **alone).start()  # Celery's command line would cost 10 MB.
