"""The benchmarks still run, have every figure, and stop when a contender plays wrongly. No time is asserted."""

import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from msgspec.json import decode

from bench.contenders import NAMES
from bench.peers.relays import STATE
from bench.players import Room, WrongPlay
from bench.report import RATIOS, SCALE, TABLES
from tests.harness.servers import ROOT


def output(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def cells(report):
    """By the titles of their row and column."""
    found = {}
    for table in re.findall(r"(?:^\|.*\n)+", report, re.MULTILINE):
        header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        found |= {(row[0], title): cell for row in rows for title, cell in zip(header[1:], row[1:], strict=True)}
    return found


@pytest.mark.slow
@pytest.mark.timeout(900)  # It starts some forty servers, one after another.
def test_the_server_benchmark_has_every_figure(tmp_path):
    parts = ["visit", "waiting", "crowd", "party", "stalls", "scale", "alone"]
    found = cells(output("bench.server", "--brief", "--parts", *parts, "--chart", tmp_path / "chart.svg"))
    wanted = [(name, title) for name in NAMES for title, _, _ in TABLES[0].values()]
    wanted += [(name, title) for name in NAMES[-2:] for table in TABLES[1:5] for title, _, _ in table.values()]
    wanted += [(NAMES[-2], title) for title, _, _ in TABLES[5].values()]
    wanted += [(ratio[0], name) for ratio in RATIOS for name in NAMES[-2:]]
    wanted += [("200 sockets on 4 workers", title) for title, _, _ in SCALE.values()]
    assert [cell for cell in wanted if not re.match(r"-?\d", found.get(cell, ""))] == []
    assert NAMES[-1] in (tmp_path / "chart.svg").read_text()


@pytest.mark.parametrize("answer", [decode(STATE), {"type": "rejected"}], ids=["the card is not laid", "refused"])
async def test_a_contender_that_plays_wrongly_stops_the_benchmark(answer):
    room = Room("code", [])
    room.states, room.wires = [decode(STATE)] * 2, [SimpleNamespace(send=lambda _: None)] * 2
    room.move(0)
    room.saw(0, answer)
    with pytest.raises(WrongPlay):
        await room.answered()


@pytest.mark.slow
def test_the_page_benchmark_has_every_figure():
    found = cells(output("bench.page", "--taps", "2"))
    assert len(found) == 5 * 3
    assert all(re.match(r"\d", cell) for cell in found.values())


@pytest.mark.slow
def test_the_tuner_learns_weights():
    assert "'chain':" in output("bench.tune", "--batches", "1")
