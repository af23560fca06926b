"""The names that people play under."""

import unicodedata
from collections.abc import Iterable
from itertools import count
from zlib import crc32

import regex
from django.utils.translation import gettext as _

from ..models import Player

LONGEST = 24  # in the characters that people see
_MOST_CODE_POINTS = 15 * LONGEST

_JOINERS = "\u200c\u200d"  # part of the spelling in some scripts, and of some emoji
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # letters that show nothing
_LOOK_ALIKE = str.maketrans("аеёорсухкмтнві", "aeeopcyxkmthbi")
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\s]")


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


def is_too_long(name: str) -> bool:
    return len(name) > _MOST_CODE_POINTS or len(regex.findall(r"\X", name)) > LONGEST


def too_long() -> str:
    return _("A name may have up to %(most)d characters.") % {"most": LONGEST}


def of_players(players: Iterable[str]) -> dict[str, str]:
    """The names that friends see. A browser that has none is left out."""
    return dict(Player.objects.filter(id__in=players).exclude(name="").values_list("id", "name"))


def told_apart(name: str, taken: Iterable[str]) -> str:
    looks = set(map(_look, taken))
    return next(each for n in count(1) if _look(each := name if n == 1 else f"{name} {n}") not in looks)


def is_numbered(name: str, first: str) -> bool:
    """Whether `name` is what `told_apart` makes of one that looks like `first`."""
    stem, _space, number = name.rpartition(" ")
    return number.isdigit() and _look(stem) == _look(first)


def offered(seed: str) -> str:
    """Each adjective goes with each animal, in every language."""
    adjectives = _("Swift, Brave, Merry, Clever, Nimble, Lucky, Sunny, Calm").split(", ")
    animals = _("Fox, Badger, Hedgehog, Raccoon, Tiger, Beaver, Falcon, Dolphin, Penguin, Elk, Owl, Cat").split(", ")
    number = crc32(seed.encode())
    return f"{adjectives[number % len(adjectives)]} {animals[number // len(adjectives) % len(animals)]}"


def _look(name: str) -> str:
    return unicodedata.normalize("NFKC", _UNSEEN.sub("", name)).casefold().translate(_LOOK_ALIKE)
