"""The names that people play under."""

import unicodedata
from collections.abc import Iterable
from itertools import count
from typing import Any
from zlib import crc32

import regex
from django import forms
from django.utils.translation import gettext as _

from ..models import Player

LONGEST = 24  # in the characters that people see
_MOST_CODE_POINTS = 15 * LONGEST

# The flags of Scotland, Wales and England are a black flag and then letters that show nothing by themselves.
_FLAG = r"(?P<flag>\U0001F3F4[\U000E0061-\U000E007A]{2}[\U000E0030-\U000E0039\U000E0061-\U000E007A]{1,4}\U000E007F)"
# Joiners and variation selectors are part of the spelling in some scripts, and of some emoji.
_SPELLING = r"[\u200c\u200d\p{Variation_Selector}]"
_IGNORABLE = r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Cs}\p{Noncharacter_Code_Point}]"
# Unicode calls these letters, marks or symbols, but they are drawn as blanks.
_BLANK = r"[\u2800\ufffc\U00013441\U00013442\U00016FE4\U0001D159]"

_UNWANTED = regex.compile(rf"{_FLAG}|(?!{_SPELLING}){_IGNORABLE}|{_BLANK}")
_SPELLS_NOTHING = regex.compile(rf"(?<!\S){_SPELLING}+")
_VISIBLE = regex.compile(r"[\p{L}\p{N}\p{S}\p{P}\p{Extended_Pictographic}]")
_NO_PART_OF_THE_LOOK = regex.compile(rf"{_FLAG}|{_IGNORABLE}|\s")
_LOOK_ALIKE = str.maketrans("аеёорсухкмтнві", "aeeopcyxkmthbi")


class NameField(forms.CharField):
    """A typed name, tidied. It is empty if nothing in it can be seen."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)

    def to_python(self, value: Any) -> str:
        typed = str(value or "")
        if len(typed) > 3 * _MOST_CODE_POINTS or is_too_long(name := tidied(typed)):
            raise forms.ValidationError(too_long(), code="too_long")
        return name


def tidied(typed: str) -> str:
    """Without what cannot be seen, or would turn the text around it. Empty if nothing is left."""
    spaced = " ".join(typed.split())
    seen = _SPELLS_NOTHING.sub("", _without(_UNWANTED, spaced))
    name = unicodedata.normalize("NFC", " ".join(seen.split()))
    return name if _VISIBLE.search(name) else ""


def is_too_long(name: str) -> bool:
    return len(name) > _MOST_CODE_POINTS or len(regex.findall(r"\X", name)) > LONGEST


def too_long() -> str:
    # Translators: Under the field for a name, and when one is refused. %(most)d is a number, 24.
    return _("A name may have up to %(most)d characters.") % {"most": LONGEST}


def of_players(players: Iterable[str]) -> dict[str, str]:
    """The names that friends see. A player who has none is left out."""
    return dict(Player.objects.filter(id__in=players).exclude(name="").values_list("id", "name"))


def look_alike(first: str, second: str) -> bool:
    return _look(first) == _look(second)


def told_apart(name: str, taken: Iterable[str]) -> str:
    """The name itself, or with the lowest number after it that makes it look like no other."""
    looks = {_look(each) for each in taken}
    if _look(name) not in looks:
        return name
    return next(f"{name} {number}" for number in count(2) if _look(f"{name} {number}") not in looks)


def is_numbered(name: str, first: str) -> bool:
    """Whether `name` is what `told_apart` makes of one that looks like `first`."""
    stem, _space, number = name.rpartition(" ")
    return number.isdigit() and look_alike(stem, first)


def offered(seed: str, taken: Iterable[str] = ()) -> str:
    """A friendly name in the active language. It is the same for the same seed, unless someone has it already."""
    # Translators: Friendly names that a party offers to people who type none, separated by commas. Write any whole
    # names that are natural in your language: they need not match these. Each has at most 24 characters. With 64 or
    # more, nobody in a full party needs a number after theirs.
    listed = _(
        "Swift Fox, Brave Fox, Merry Fox, Clever Fox, Nimble Badger, Lucky Badger, Sunny Badger, Calm Badger,"
        " Swift Hedgehog, Brave Hedgehog, Merry Hedgehog, Clever Hedgehog, Nimble Raccoon, Lucky Raccoon,"
        " Sunny Raccoon, Calm Raccoon, Swift Tiger, Brave Tiger, Merry Tiger, Clever Tiger, Nimble Beaver,"
        " Lucky Beaver, Sunny Beaver, Calm Beaver, Swift Falcon, Brave Falcon, Merry Falcon, Clever Falcon,"
        " Nimble Dolphin, Lucky Dolphin, Sunny Dolphin, Calm Dolphin, Swift Penguin, Brave Penguin, Merry Penguin,"
        " Clever Penguin, Nimble Elk, Lucky Elk, Sunny Elk, Calm Elk, Swift Owl, Brave Owl, Merry Owl, Clever Owl,"
        " Nimble Cat, Lucky Cat, Sunny Cat, Calm Cat, Swift Otter, Brave Otter, Merry Otter, Clever Otter,"
        " Nimble Panda, Lucky Panda, Sunny Panda, Calm Panda, Swift Hare, Brave Hare, Merry Hare, Clever Hare,"
        " Nimble Lynx, Lucky Lynx, Sunny Lynx, Calm Lynx"
    )
    choices = [name.strip() for name in listed.split(",") if name.strip()]
    start = crc32(seed.encode()) % len(choices)
    in_turn = choices[start:] + choices[:start]
    used = list(taken)
    return told_apart(next((name for name in in_turn if name not in used), in_turn[0]), used)


def _look(name: str) -> str:
    plain = unicodedata.normalize("NFKC", _without(_NO_PART_OF_THE_LOOK, name))
    return plain.casefold().translate(_LOOK_ALIKE)


def _without(pattern: regex.Pattern[str], text: str) -> str:
    """A whole flag is kept."""
    return pattern.sub(lambda found: found["flag"] or "", text)
