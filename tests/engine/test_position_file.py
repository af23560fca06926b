import json
import re
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.engine.cards import PACK
from games.engine.position import Position
from games.engine.position_file import PARTS, read_position
from tests.positions import LAST_TWO

TEXT = msgspec.json.format(msgspec.json.encode(LAST_TWO)).decode()


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.lower().encode(),
        TEXT.replace('"T', '"10').encode(),
        TEXT.replace('H"', '♥"').encode(),
        TEXT.replace("\n", "\r\n").replace('"7H"', '" 7h "').replace("centre", "Center").encode(),
        f'{{"name": "a lesson", "position": {TEXT}}}'.encode(),
    ],
)
def test_a_position_is_read_however_it_was_saved(data):
    assert read_position(data) == LAST_TWO


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"7H"', '"6C"', "doubled: 6C; missing: 7H"),
        ('"7H"', '"1H"', "not a card: '1H'; missing: 7H"),
        ('"7H"', "7", '"hands" holds 7, which is not a card'),
        ('"7H",', "", "hand 0 has 4 slots"),
        ('"7C"', "null", "hand 1 has an empty slot, which needs an empty deck"),
        ('"KD"', "", "centre pile 1 has no card"),
        ('"decks"', '"dex"', '"decks" is missing'),
        ('"decks"', '"hands"', '"hands" is given twice'),
        ('"hands":', '"hands"', "not JSON: Expecting ':' delimiter at line 2"),
        (TEXT, "[]", "expected one object"),
        pytest.param(TEXT, "[" * 100_000, "nested too deeply", id="deep"),
    ],
    ids=lambda value: value[:12],
)
def test_a_wrong_position_names_its_fault(old, new, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read_position(TEXT.replace(old, new).encode())


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.sampled_from(PACK),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from(PARTS), inner),
)
changed = st.dictionaries(st.sampled_from(PARTS), values).map(lambda new: json.dumps(json.loads(TEXT) | new).encode())


@given(st.binary() | changed)
def test_any_file_gives_a_position_or_a_message(data):
    with suppress(ValueError):
        assert isinstance(read_position(data), Position)
