"""What may reach the log. A room's code and a handover's token are keys, and an address names a visitor."""

import logging
import re
import time

_PATH = re.compile(r"(?i)((?:/|%2f)(?:r|p|move|link|room|party)(?:/|%2f))[^\s'\"]+")
_KEY_PARAMETER = re.compile(r"(?i)([?&]key(?:=|%3d))[^\s&'\"]+")
_CODE = re.compile(r"(?<![a-z2-7])[a-z2-7]{16}(?![a-z2-7])|(?<![A-Z2-7])[A-Z2-7]{16}(?![A-Z2-7])")
_ADDRESS = re.compile(
    r"""
    \btcp[46]:[^\s'",]+                                 # as Autobahn names a peer
    | (?:\b[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){0,6})? :: [0-9a-f:.]*
    | \b[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){7}
    | \b\d{1,3}(?:\.\d{1,3}){3}\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OUR_LOGGERS = ("games.", "speedsite.")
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
        text = _PATH.sub(r"\1…", super().format(record))
        text = _CODE.sub("…", _KEY_PARAMETER.sub(r"\1…", text))
        if record.name.startswith(_OUR_LOGGERS) and not record.exc_info:
            return text  # Any address in our own sentences is a server's, which its operator needs to see.
        return _ADDRESS.sub("<address>", text)


def brief_outages(record: logging.LogRecord) -> bool:
    """Every page meets an outage, so each cause of a 503 is logged once a minute, in one line."""
    if getattr(record, "status_code", None) != 503:
        return True
    error = record.exc_info[1] if record.exc_info else None
    if error and isinstance(record.args, tuple):
        record.msg = f"{record.msg} (%s: %s)"
        record.args += (type(error).__name__, str(error).partition("\n")[0])
        record.exc_info = None
    return _is_due(f"503 {type(error)} {type(error and error.__cause__)}")


def seldom(logger: logging.Logger, message: str, *values: object) -> None:
    """Warn at most once a minute, of something that visitors can bring about at will."""
    if _is_due(message):
        logger.warning(message, *values)


def _is_due(subject: str) -> bool:
    if time.monotonic() - _said_at.get(subject, -60.0) < 60:
        return False
    _said_at[subject] = time.monotonic()
    return True
