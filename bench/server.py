"""The site beside its peers, in one run: `make bench`. docs/performance.md explains the figures."""

import argparse
import asyncio
import gc
import resource
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import uvloop

from games.engine.commands import Level
from games.engine.computer import PACE_MS

from . import engine, load, report
from .contenders import EMBEDDED, HOSTED, NAMES, Contender, running

RATE = 200


class Plan(NamedTuple):
    turns: int = 3
    rooms: int = 100
    seconds: float = 10
    rate_tries: int = 6
    churned_rooms: int = 10_000
    computer_games: int = 200


BRIEF = Plan(turns=1, rooms=2, seconds=0.2, rate_tries=1, churned_rooms=20, computer_games=20)


async def one_turn(contender: Contender, plan: Plan, parts: list[str]) -> dict[str, float]:
    crowd, codes = load.Crowd(contender), contender.new_codes(plan.rooms * 10)
    await crowd.seat(codes[: plan.rooms])
    for _ in range(2):
        await crowd.stagger()
    await crowd.play(RATE, plan.seconds / 5)
    found = dict(zip(("cpu", "median", "p99"), await crowd.play(RATE, plan.seconds), strict=True))
    if "rooms" in parts:
        few, memory = crowd.rooms[:], contender.memory()
        await crowd.seat(codes[plan.rooms :])
        await asyncio.sleep(plan.seconds / 5)
        # Long enough to take in a whole round of every server's pings.
        found["idle"] = await crowd.idle(plan.seconds * 2.2)
        await crowd.stagger()
        await crowd.play(RATE, plan.seconds * 0.6)
        found["cpu_many"] = (await crowd.play(RATE, plan.seconds * 2)).cpu_per_move
        found["memory"] = (contender.memory() - memory) / (len(crowd.rooms) - len(few))
    if "rate" in parts:
        found["rate"] = await crowd.highest_rate(1 / found["cpu"], plan.seconds / 4, plan.rate_tries)
    crowd.leave()
    return found


async def site_alone(name: str, plan: Plan) -> list[str]:
    with running(name) as contender:
        batches = min(20, plan.churned_rooms // 10)
        memory = await load.churn(contender, plan.churned_rooms, plan.churned_rooms // batches)
        gaps = await load.computer_gaps(contender, plan.computer_games, max(5, plan.seconds * 2))
    pace = PACE_MS[Level.HARD] / 1000
    # A longer gap means that it had no card at its turn in between.
    pace_found = median(gap for gap in gaps if gap < 1.5 * pace)
    early, half, last = (f"{memory[index] / 1e6:.0f}" for index in (batches // 4 - 1, batches // 2 - 1, -1))
    return [name, f"{early}, {half}, {last}", f"{pace_found * 1000:.1f}"]


async def run(plan: Plan, names: list[str], parts: list[str], chart: Path | None) -> None:
    turns: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for turn in range(plan.turns):
        for name in names:
            with running(name) as contender:
                found = await one_turn(contender, plan, parts)
            gc.collect()
            print(f"turn {turn + 1}, {name}:", *(f"{key} {value:.3g}" for key, value in found.items()), file=sys.stderr)
            for key, value in found.items():
                turns[name][key].append(value)
    print(report.figures(turns), report.targets(turns), sep="\n", flush=True)
    if "alone" in parts:
        rows = [await site_alone(name, plan) for name in names if name in (EMBEDDED, HOSTED)]
        churned = f"Workers' memory after a quarter, half and all of {plan.churned_rooms:,} rooms, MB"
        print(report.table(["", churned, f"Hard's median pace in {plan.computer_games} games, ms"], rows))
        decisions = engine.decision_seconds(plan.rooms * 10)
        print(f"The engine alone, a play with both states as JSON: {engine.play_seconds(plan.rooms) * 1e6:.1f} µs.")
        print(f"Hard's decision: median {median(decisions) * 1e6:.0f} µs, slowest {decisions[-1] * 1e6:.0f} µs.")
    if chart:
        await asyncio.to_thread(chart.write_text, report.chart(turns))


def main() -> None:
    parts = ["rooms", "rate", "alone"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brief", action="store_true", help="only show that the benchmark works")
    parser.add_argument("--turns", type=int)
    parser.add_argument("--only", nargs="+", choices=NAMES, default=list(NAMES), metavar="CONTENDER")
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts, help="besides the cost of a move")
    parser.add_argument("--chart", type=Path, metavar="SVG")
    options = parser.parse_args()
    plan = BRIEF if options.brief else Plan()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))
    # A collection here would be counted as the server's delay.
    gc.disable()
    uvloop.run(run(plan._replace(turns=options.turns or plan.turns), options.only, options.parts, options.chart))


if __name__ == "__main__":
    main()
