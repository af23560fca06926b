from pathlib import Path

import pytest

from games.engine import record, stored
from games.engine.table import Phase
from tests.positions import OPENING, playing

STATE = stored.dump(playing(OPENING))


def test_a_table_stored_in_format_1_opens_whole():
    text = Path(__file__).with_name("format_1.json").read_text().strip()
    table = stored.load(text)
    assert (table.phase, table.flips, table.sitters[1].tenancy) == (Phase.PLAYING, 6, 2)
    assert list(record.steps(table.record))[-1].position == table.position
    assert stored.load(stored.dump(table)) == table


@pytest.mark.parametrize("state", ["", "null", b"\xff", STATE[:-9], STATE.replace('"7H"', '"7C"'), '{"format":1}'])
def test_damage_is_recognised(state):
    assert stored.load(state) is None


def test_a_later_format_is_not_taken_for_damage():
    with pytest.raises(stored.NewerFormat):
        stored.load('{"format": 99, "table": "something new"}')
