"""The site beside its peers, in one run: `make bench`. docs/performance.md explains the figures."""

import argparse
import asyncio
import gc
import resource
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Collection
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeAlias, TypeVar

import uvloop

from games.engine.commands import Level
from games.engine.computer import PACE_MS

from . import arrivals, engine, load, party, report, scale
from .contenders import BOARDGAMES, EMBEDDED, HOSTED, LIMIT, NAMES, SITES, Contender, running
from .players import Room, WatchedRoom

T = TypeVar("T")
Found: TypeAlias = AsyncIterator[tuple[str, dict[str, float]]]

RATE = 200
GROUPS = {"sites": SITES, "embedded": SITES[:2], "hosted": SITES[2:]}  # each beside version 1
USUAL_PARTS = ["move", "visit", "crowd", "party", "return"]
MORE_PARTS = ["waiting", "stalls", "scale", "rooms", "rate", "alone"]


class Plan(NamedTuple):
    turns: int = 3
    rooms: int = 100
    arriving: int = 100  # newcomers a second, in a crowd
    seconds: float = 10
    rate_tries: int = 6
    churned_rooms: int = 10_000
    computer_games: int = 200


BRIEF = Plan(turns=1, rooms=2, arriving=10, seconds=0.2, rate_tries=1, churned_rooms=20, computer_games=20)


async def warm_crowd(contender: Contender, codes: list[str]) -> load.Crowd:
    crowd = load.Crowd(contender)
    await crowd.seat(codes)
    await crowd.stagger()
    return crowd


async def steady(crowd: load.Crowd, seconds: float) -> load.Sample:
    """After a run-up, so that work which trails the moves, such as checkpoints, is counted in full."""
    await crowd.play(RATE, seconds * 0.4)
    return await crowd.play(RATE, seconds)


async def cost_of_watching(contender: Contender, plan: Plan) -> dict[str, float]:
    """At a move a second in each room, as people play. A faster player is never silent, and needs no ping."""
    found = {}
    for key, room in (("unwatched", Room), ("watched", WatchedRoom)):
        crowd = await warm_crowd(replace(contender, room=room), await contender.new_codes(plan.rooms))
        await crowd.play(plan.rooms, plan.seconds * 0.2 + 0.5)
        found[key] = (await crowd.play(plan.rooms, plan.seconds * 0.6 + 0.5)).cpu
        crowd.leave()
    return found


async def moves(crowds: dict[str, load.Crowd], plan: Plan) -> Found:
    for _ in range(plan.turns):
        for name, crowd in crowds.items():
            yield name, (await steady(crowd, plan.seconds * 0.4))._asdict()


async def crowds_at_the_door(crowds: dict[str, load.Crowd], plan: Plan) -> Found:
    for _ in range(plan.turns):
        for name, crowd in among(crowds, SITES).items():
            await asyncio.sleep(plan.seconds / 5)  # for the last crowd to be seen out
            yield name, await arrivals.delay_in_a_crowd(crowd, RATE, plan.seconds, plan.arriving)


async def parties(crowds: dict[str, load.Crowd], plan: Plan) -> Found:
    for _ in range(plan.turns):
        for name, crowd in among(crowds, SITES).items():
            yield name, await party.start(crowd, RATE, min(64, plan.rooms * 2))


async def visits(contenders: dict[str, Contender], plan: Plan) -> Found:
    count, returners = max(2, int(plan.seconds * 15)), {}
    visited = among(contenders, (*BOARDGAMES, *SITES))
    for name, contender in visited.items():
        await arrivals.whole_visit(contender)
        if name in SITES:
            returners[name] = arrivals.Returners(contender, await contender.new_codes(count))
            await arrivals.at_rate(100, count, returners[name].come_and_go)
    for _ in range(plan.turns):
        for name, contender in visited.items():
            found = {}
            if name in SITES:
                found["connection"] = await arrivals.cost_of(contender, 50, count, returners[name].come_and_go)
            found["visit"] = await arrivals.cost_of(contender, 4, count // 10 + 1, partial(_visit, contender))
            yield name, found


async def _visit(contender: Contender, _number: int) -> None:
    await arrivals.whole_visit(contender)


def among(everyone: dict[str, T], names: Collection[str]) -> dict[str, T]:
    return {name: each for name, each in everyone.items() if name in names}


async def side_by_side(names: list[str], plan: Plan, parts: list[str]) -> Found:
    """All are up, and one at a time has the load, so that a ratio's two terms are only seconds apart."""
    with ExitStack() as stack:
        contenders = {name: stack.enter_context(running(name)) for name in names}
        if "visit" in parts:
            async for found in visits(contenders, plan):
                yield found
        with_play = among({"move": moves, "crowd": crowds_at_the_door, "party": parties}, parts)
        if with_play:
            crowds = {
                name: await warm_crowd(each, await each.new_codes(plan.rooms)) for name, each in contenders.items()
            }
            for measuring in with_play.values():
                async for found in measuring(crowds, plan):
                    yield found
            for crowd in crowds.values():
                crowd.leave()
        for name, contender in among(contenders, (EMBEDDED, HOSTED)).items():
            for _ in range(plan.turns):
                if "stalls" in parts:
                    yield name, await cost_of_watching(contender, plan)
                if "waiting" in parts:
                    yield name, await arrivals.cost_of_waiting(contender, plan.rooms * 10, plan.seconds * 2.2)
        if "return" in parts:
            for name, contender in among(contenders, (LIMIT, *SITES)).items():
                async for figures in arrivals.return_after_restart(contender, plan.rooms * 20, plan.turns):
                    yield name, figures


async def one_at_a_time(names: list[str], plan: Plan, parts: list[str]) -> Found:
    """These need a server that has seen no other load."""
    if {"rooms", "rate"} & set(parts):
        for name in names:
            with running(name) as contender:
                yield name, await many_rooms(contender, plan, parts)


async def many_rooms(contender: Contender, plan: Plan, parts: list[str]) -> dict[str, float]:
    codes = await contender.new_codes(plan.rooms * 10)
    crowd = await warm_crowd(contender, codes[: plan.rooms])
    found = {"cpu_few": (await steady(crowd, plan.seconds)).cpu}
    if "rooms" in parts:
        few, memory = crowd.rooms[:], contender.memory()
        await crowd.seat(codes[plan.rooms :])
        await asyncio.sleep(plan.seconds / 5)
        # Long enough to take in a whole round of every server's pings.
        found["idle"] = await crowd.idle(plan.seconds * 2.2)
        await crowd.stagger()
        found["cpu_many"] = (await steady(crowd, plan.seconds * 2)).cpu
        found["memory"] = (contender.memory() - memory) / (len(crowd.rooms) - len(few))
    if "rate" in parts:
        found["rate"] = await crowd.highest_rate(1 / found["cpu_few"], plan.seconds / 4, plan.rate_tries)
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
    for measuring in (side_by_side, one_at_a_time):
        async for name, found in measuring(names, plan, parts):
            gc.collect()
            print(f"{name}:", *(f"{key} {value:.3g}" for key, value in found.items()), file=sys.stderr)
            for key, value in found.items():
                turns[name][key].append(value)
    print(*filter(None, (report.figures(turns, columns) for columns in report.TABLES)), report.ratios(turns), sep="\n")
    if chart:
        await asyncio.to_thread(chart.write_text, report.chart(turns))
    if "scale" in parts:
        found = await scale.measure(plan.rooms * 100, RATE * 2, plan.seconds)
        title = f"{plan.rooms * 100:,} sockets on {scale.WORKERS} workers"
        print(report.figures({title: {key: [value] for key, value in found.items()}}, report.SCALE))
    if "alone" in parts:
        rows = [await site_alone(name, plan) for name in names if name in (EMBEDDED, HOSTED)]
        churned = f"Workers' memory after a quarter, half and all of {plan.churned_rooms:,} rooms, MB"
        print(report.table(["", churned, f"Hard's median pace in {plan.computer_games} games, ms"], rows))
    if "move" in parts:
        print_engine(plan)


def print_engine(plan: Plan) -> None:
    decisions = engine.decision_seconds(plan.rooms * 5)
    print(f"The engine alone, a play with both states as JSON: {engine.play_seconds(plan.rooms) * 1e6:.1f} µs.")
    print(f"Hard's decision: median {median(decisions) * 1e6:.0f} µs, slowest {decisions[-1] * 1e6:.0f} µs.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brief", action="store_true", help="only show that the benchmark works")
    parser.add_argument("--turns", type=int, help="how often each figure is taken, 3 unless given")
    parser.add_argument("--seconds", type=float, help="sets the length of every load, 10 unless given")
    parser.add_argument("--arriving", type=int, help="newcomers a second in a crowd, 100 unless given")
    parser.add_argument("--only", nargs="+", choices=[*NAMES, *GROUPS], default=NAMES, metavar="CONTENDER")
    parser.add_argument("--parts", nargs="+", choices=[*USUAL_PARTS, *MORE_PARTS], default=USUAL_PARTS)
    parser.add_argument("--chart", type=Path, metavar="SVG")
    options = parser.parse_args()
    given = {name: value for name in ("turns", "seconds", "arriving") if (value := getattr(options, name))}
    plan = (BRIEF if options.brief else Plan())._replace(**given)
    names = [name for each in options.only for name in GROUPS.get(each, [each])]
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))
    # A collection here would be counted as the server's delay.
    gc.disable()
    uvloop.run(run(plan, names, options.parts, options.chart))


if __name__ == "__main__":
    main()
