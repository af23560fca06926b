"""A log handler that only remembers, since an error may be the database's, or come from the event loop."""

import logging
import re
from collections import deque

_PATH = re.compile(r"\S*[/\\]\S*")

unstored: deque[list[float | str]] = deque(maxlen=20)  # each a time and a cause


class Remembering(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[0]
        cause = self.format(record).partition("\n")[0][:300] + (f" ({error.__name__})" if error else "")
        unstored.append([record.created, _PATH.sub("…", cause)])
