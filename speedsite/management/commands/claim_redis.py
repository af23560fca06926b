from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from redis import RedisError

from games.ordering import redis_keys
from speedsite import schema, set_up


class Command(BaseCommand):
    help = "Deletes whatever a Speed site keeps in the Redis of REDIS_URL, and makes it this site's."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("REDIS_URL is not set.")
        schema.migrate()
        try:
            if not redis_keys.empty(settings.REDIS_URL):
                raise CommandError("A site is running on this Redis. Stop it first, so that it saves its games.")
        except RedisError as error:
            raise CommandError(f"Cannot use Redis ({error}). Start it, or check REDIS_URL.") from None
        set_up.check_redis()
        self.stdout.write("This Redis database is now this site's.")
