"""Positions as people write them: JSON, forgiving of spelling and strict about the cards."""

import json
from typing import Any

from .cards import Card
from .position import Position

PARTS = ("hands", "decks", "centre", "reserves")
_SUIT_SIGNS = str.maketrans("♣♦♥♠", "CDHS", " \u00a0\ufe0f")


def read_position(data: bytes) -> Position:
    """Raises a ValueError that names the fault."""
    try:
        # Given bytes, `json` tells UTF-8 from UTF-16 and skips a byte-order mark.
        found = json.loads(data, object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if isinstance(found, dict):
        found = found.get("position", found)
    if not isinstance(found, dict):
        raise ValueError(f"expected one object with {', '.join(PARTS)}")
    position = Position(*(_pair(found, part) for part in PARTS))
    if not any(position.hands[0] + position.hands[1]):
        raise ValueError("both hands are empty")
    return position


def _fields(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for spelling, value in pairs:
        name = spelling.strip().lower().replace("center", "centre")
        if name in fields and name in PARTS:
            raise ValueError(f'"{name}" is given twice')
        fields[name] = value
    return fields


def _pair(found: dict[str, object], part: str) -> Any:
    if part not in found:
        raise ValueError(f'"{part}" is missing')
    match found[part]:
        case [list(first), list(second)]:
            return tuple(tuple(_card(value, part) for value in side) for side in (first, second))
    raise ValueError(f'"{part}" must hold two lists of cards')


def _card(value: object, part: str) -> Card | None:
    if value is None and part == "hands":
        return None
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f'"{part}" holds {json.dumps(value)[:20]}, which is not a card')
    return value.strip().upper().translate(_SUIT_SIGNS).replace("10", "T")
