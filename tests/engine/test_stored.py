import json
from pathlib import Path

import msgspec
import pytest

from games.engine import record, stored
from games.engine.table import Phase
from games.engine.view import view
from tests.positions import OPENING, playing

STATE = stored.dump(playing(OPENING))


def test_a_table_stored_in_format_1_opens_whole():
    text = Path(__file__).with_name("format_1.json").read_text().strip()
    table = stored.load(text)
    assert (table.phase, table.flips, table.sitters[1].tenancy) == (Phase.PLAYING, 6, 2)
    assert list(record.steps(table.record))[-1].position == table.position
    assert stored.load(stored.dump(table)) == table


@pytest.mark.parametrize(
    "state", ["", "null", b"\xff", STATE[:-9], STATE.replace('"7H"', '"7C"'), '{"format":1}', '{"format":2,"table":[]}']
)
def test_damage_is_recognised(state):
    assert stored.load(state) is None


def test_a_later_format_is_not_taken_for_damage():
    with pytest.raises(stored.NewerFormat):
        stored.load('{"format": 99, "table": "something new"}')


@pytest.mark.parametrize("damage", [("flip JD", "fl1p JD"), ("4000 0 flip", "x"), ("8H 1", "8H 0")])
def test_a_damaged_record_costs_the_rounds_history_and_not_its_cards(damage):
    text = Path(__file__).with_name("format_1.json").read_text()
    sound = stored.load(text)
    assert stored.with_sound_record(sound) is sound
    mended = stored.with_sound_record(stored.load(text.replace(*damage)))
    assert [step.position for step in record.steps(mended.record)] == [sound.position]


def test_a_table_stored_in_format_2_opens_whole():
    text = Path(__file__).with_name("format_2.json").read_text().strip()
    table = stored.load(text)
    assert (table.paused_by.why, table.clocks.spent, table.terms.patience_ms) == ("dropped", (3000, 0), 30_000)
    assert stored.load(stored.dump(table)) == table
    assert view(table, 0, 0).centre == ("7H", "KD")


def in_format_2(**fields):
    state = json.loads(Path(__file__).with_name("format_2.json").read_text())
    return stored.load(json.dumps({"format": 2, "table": state["table"] | fields}))


def test_format_2_keeps_its_players_its_stall_and_its_reason_for_a_forfeit():
    assert in_format_2(sitters=[{"browser": "a"}, {}]).sitters[0].player == "a"
    assert in_format_2(stalled=True).stalled
    forfeited = in_format_2(phase="finished", verdict={"ended": "forfeit", "winner": 0}, forfeit_reason="left")
    assert view(forfeited, 0, 0).forfeit_reason == "left"


def test_a_hidden_start_in_format_2_stays_hidden():
    unplayed = in_format_2(record=record.begin(OPENING), position=msgspec.to_builtins(OPENING), clock=0)
    assert view(unplayed, 0, 0).centre == ("??", "??")
