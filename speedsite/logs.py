import logging

_EXPECTED = ("channels_redis.pubsub", "django.security.DisallowedHost")


class Brief(logging.Filter):
    """One line, and no traceback, for what is not a fault of ours: Redis is away, or a Host is wrong."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name in _EXPECTED and record.exc_info:
            record.msg, record.args, record.exc_info = "%r", (record.exc_info[1],), None
        return True
