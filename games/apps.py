from django.apps import AppConfig
from django.db.backends.signals import connection_created


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = "Speed"

    def ready(self) -> None:
        from .ordering.sqlite_turns import give_way_to_moves

        connection_created.connect(give_way_to_moves)
