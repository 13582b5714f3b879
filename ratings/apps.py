from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        from leagues.seasons.games import player_replaced
        from leagues.services.editing import change_committed
        from leagues.services.league import settings_changed
        from ratings.changed_settings import replay_for_settings
        from ratings.seasons.ladders import follow_replacement
        from ratings.tasks import wake_for_league

        change_committed.connect(wake_for_league)
        player_replaced.connect(follow_replacement)
        settings_changed.connect(replay_for_settings)
