"""The benchmarks still run, have every figure, and stop when a contender plays wrongly. No time is asserted."""

import re
import subprocess
import sys
from math import inf
from types import SimpleNamespace

import pytest
from msgspec.json import decode

from bench.contenders import BOARDGAME, EMBEDDED, HOSTED, RELEASED_EMBEDDED, RELEASED_HOSTED
from bench.peers.relays import STATE
from bench.players import Room, WrongPlay
from bench.report import TABLES, ratios
from tests.harness.servers import ROOT, Site


def output(module, *arguments):
    """Its sites start from the prepared data folder, and so need not compress their files and migrate."""
    program = (
        "import pathlib, runpy; from tests.harness.servers import Site;"
        f"Site.prepared = pathlib.Path({str(Site.prepared)!r}); runpy.run_module({module!r}, run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", program, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def cells(report):
    """By the titles of their row and column."""
    found = {}
    for table in re.findall(r"(?:^\|.*\n)+", report, re.MULTILINE):
        header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        found |= {(row[0], title): cell for row in rows for title, cell in zip(header[1:], row[1:], strict=True)}
    return found


def number(cell):
    return float(cell.split()[0].replace(",", ""))


@pytest.mark.slow
def test_the_server_benchmark_measures_the_site_and_a_peer(tmp_path):
    chart = tmp_path / "chart.svg"
    found = cells(output("bench.server", "--brief", "--only", EMBEDDED, BOARDGAME, "--chart", chart))
    titles = {key: title for table in reversed(TABLES) for key, (title, _, _) in table.items()}
    ours = {key: number(found[EMBEDDED, titles[key]]) for key in ("cpu", "median", "p99", "crowded", "visit")}
    assert all(0 < figure < inf for figure in ours.values()), ours
    assert all(
        number(found[EMBEDDED, titles[key]]) < inf for key in ("connection", "newcomer", "party_start", "return")
    )
    assert [number(found[EMBEDDED, titles[key]]) for key in ("turned_away", "refused")] == [0, 0]
    ratio = ours["cpu"] / number(found[BOARDGAME, titles["cpu"]])
    assert number(found["CPU per move ÷ boardgame.io's in memory", EMBEDDED]) == pytest.approx(ratio, abs=0.02)
    assert f">{ours['cpu']:.0f}</text>" in chart.read_text()


def test_a_ratio_is_taken_turn_by_turn_against_the_same_set_up_of_the_release():
    turns = {
        EMBEDDED: {"return": [1, 4, 9]},
        RELEASED_EMBEDDED: {"return": [4, 8, 9]},
        HOSTED: {"return": [3]},
        RELEASED_HOSTED: {"return": [2]},
    }
    title = "Time until all are back after a restart ÷ version 1's"
    assert cells(ratios(turns)) == {(title, EMBEDDED): "0.50 (0.25–1.00)", (title, HOSTED): "1.50"}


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
    assert len(found) == 2 * 3 + 3 * 4
    assert all(0 < number(cell) < inf for cell in found.values()), found


@pytest.mark.slow
def test_the_tuner_learns_weights():
    assert "'chain':" in output("bench.tune", "--batches", "1")
