from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "leagues"

    def ready(self) -> None:
        import leagues.db.prepared  # noqa: F401  Registers the `among` lookup.
