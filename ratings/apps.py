from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        from leagues.services.editing import change_committed
        from leagues.services.league import settings_changed
        from ratings.changed_settings import replay_for_settings
        from ratings.tasks import wake_for_league

        change_committed.connect(wake_for_league)
        settings_changed.connect(replay_for_settings)
