"""What may reach the log. A room's code and a handover's token are keys, so they may not."""

import logging
import re
import time

_PATH = re.compile(r"(?i)((?:/|%2f)(?:r|p|move|link|room|party)(?:/|%2f))[^\s'\"]+")
_CODE = re.compile(r"(?<![a-z2-7])[a-z2-7]{16}(?![a-z2-7])|(?<![A-Z2-7])[A-Z2-7]{16}(?![A-Z2-7])")
_REFUSALS = "django.security."
_said_at: dict[str, float] = {}


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith(_REFUSALS):
            record.exc_info = None  # no fault of ours
        if hasattr(record, "request") and isinstance(record.args, tuple):
            # A path or a referrer can carry a code in any spelling, so only the route is named.
            route = getattr(getattr(record.request, "resolver_match", None), "view_name", "no route")
            record.args = tuple(f"<{route}>" if str(each).startswith("/") else each for each in record.args)
        return _CODE.sub("…", _PATH.sub(r"\1…", super().format(record)))


def not_an_outage(record: logging.LogRecord) -> bool:
    """An outage is logged when it begins and when it ends, not for each page that meets it."""
    return getattr(record, "status_code", None) != 503


def seldom(logger: logging.Logger, message: str, *values: object) -> None:
    """Warn at most once a minute, of something that visitors can bring about at will."""
    if time.monotonic() - _said_at.get(message, -60.0) >= 60:
        _said_at[message] = time.monotonic()
        logger.warning(message, *values)
