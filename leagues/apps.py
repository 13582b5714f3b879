from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        import leagues.db.prepared  # noqa: F401  Registers the `among` lookup.

        autodiscover_modules("kinds")
