"""What a page's notices say, as its friends' socket keeps them."""

import re
import time

from django.utils.html import strip_tags

HTMX = {"HX-Request": "true"}
_PART = re.compile(r'^\s*<div (?:id|data-news)="(friend-call|seat-call|way-back|names|rooms)"', re.MULTILINE)


def words(html):
    return " ".join(strip_tags(html).split())


class Notices:
    def __init__(self, person, room=""):
        query = f"room={room.split('/')[2]}" if room else "solo=1"
        self.socket, self.parts = person.connect(f"/friends/?language=en&{query}"), {}
        self._hear(20)

    def _hear(self, seconds):
        _, *found = _PART.split(self.socket.ws.recv(seconds))
        self.parts |= {name: html.partition(">")[2] for name, html in zip(found[::2], found[1::2], strict=True)}

    def until(self, part, said):
        """Waits for a part to begin with these words, or to be empty. Returns its HTML."""
        deadline = time.monotonic() + 20
        while not (part in self.parts and re.match(re.escape(said) or "$", words(self.parts[part]))):
            try:
                self._hear(max(deadline - time.monotonic(), 0))
            except TimeoutError:
                raise AssertionError(f"{part} says {words(self.parts.get(part, ''))!r}, not {said!r}") from None
        return self.parts[part]

    def request(self, said="Someone asks"):
        """The address at which the request that is shown is answered."""
        return re.search(r'hx-post="([^"]+)"', self.until("seat-call", said))[1]


def pressed(person, path, **headers):
    """A POST, as htmx makes it."""
    return person.http.post(person.site.url + path, headers=HTMX | {"X-CSRFToken": person.token} | headers, timeout=30)


def standing(person, room):
    answer = person.get(f"{room}ask/", headers=HTMX)
    return "granted" if answer.headers.get("HX-Redirect") == room else words(answer.text)
