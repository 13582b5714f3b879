from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        from leagues.db import planning, prepared  # noqa: F401  The latter registers the `among` lookup.

        post_migrate.connect(planning.gather_statistics, self)
        connection_created.connect(planning.discard_measured_statistics)
        autodiscover_modules("kinds")
