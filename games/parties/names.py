"""The names that people play under."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from django.utils.translation import gettext as _

LONGEST = 24

_JOINERS = "\u200c\u200d"  # part of the spelling in some scripts, and of some emoji
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # letters that show nothing
_LOOK_ALIKE = str.maketrans("аеёорсухкмтнві", "aeeopcyxkmthbi", f" {_JOINERS}\ufe0f")


def tidied(typed: str) -> str:
    """Without what cannot be seen, or would turn the text around it. Empty if nothing is left."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    seen = "".join(
        c for c in spaced if c in _JOINERS or not (unicodedata.category(c) in ("Cc", "Cf", "Cs") or c in _BLANKS)
    )
    return (
        " ".join(seen.split())
        if any(unicodedata.category(c)[0] in "LNSP" or unicodedata.category(c) == "Cn" for c in seen)
        else ""
    )


def told_apart(name: str, taken: Iterable[str]) -> str:
    looks = set(map(_look, taken))
    return next(each for n in count(1) if _look(each := name if n == 1 else f"{name} {n}") not in looks)


def offered(seed: str) -> str:
    """`seed` is hexadecimal. Each adjective goes with each animal, in every language."""
    adjectives = _("Swift, Brave, Merry, Clever, Nimble, Lucky, Sunny, Calm").split(", ")
    animals = _("Fox, Badger, Hedgehog, Raccoon, Tiger, Beaver, Falcon, Dolphin, Penguin, Elk, Owl, Cat").split(", ")
    number = int(seed[:8], 16)
    return f"{adjectives[number % len(adjectives)]} {animals[number // len(adjectives) % len(animals)]}"


def _look(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().translate(_LOOK_ALIKE)
