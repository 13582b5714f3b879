from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        import leagues.db  # noqa: F401  Registers its lookups.
