"""The benchmark's figures as Markdown tables and a chart."""

from collections.abc import Mapping, Sequence
from math import inf
from statistics import median
from typing import TypeAlias

from .contenders import BOARDGAME, EMBEDDED, HOSTED, LIMIT, STOCK

Turns: TypeAlias = Mapping[str, Mapping[str, Sequence[float]]]  # contender, figure, one value for each turn
Columns: TypeAlias = Mapping[str, tuple[str, float, int]]  # figure: title, scale, decimal places

MOVE: Columns = {
    "cpu": ("CPU per move, µs", 1e6, 0),
    "median": ("To the opponent: median, ms", 1e3, 2),
    "p99": ("99th percentile, ms", 1e3, 2),
}
SCALE: Columns = {
    "cpu_few": ("CPU per move, µs", 1e6, 0),
    "cpu_many": ("With ten times the rooms", 1e6, 0),
    "memory": ("Memory per room, KB", 1e-3, 0),
    "idle": ("Idle, % of a core", 100, 2),
    "rate": ("Highest rate, moves/s", 1, 0),
}

# A figure, the figure that it is divided by, and the most that the ratio may be.
TARGETS = [
    ("CPU per move, embedded, to the limit", (EMBEDDED, "cpu"), (LIMIT, "cpu"), 2),
    ("CPU per move, embedded, to boardgame.io", (EMBEDDED, "cpu"), (BOARDGAME, "cpu"), 1),
    ("CPU per move, Redis, to the limit", (HOSTED, "cpu"), (LIMIT, "cpu"), 3),
    ("CPU per move, Redis, to stock Channels", (HOSTED, "cpu"), (STOCK, "cpu"), 0.5),
    ("99th percentile, embedded, to the better peer", (EMBEDDED, "p99"), ("peer", "p99"), 1),
    ("99th percentile, Redis, to the better peer", (HOSTED, "p99"), ("peer", "p99"), 1),
    ("CPU per move at ten times the rooms, embedded", (EMBEDDED, "cpu_many"), (EMBEDDED, "cpu_few"), 1.25),
    ("CPU per move at ten times the rooms, Redis", (HOSTED, "cpu_many"), (HOSTED, "cpu_few"), 1.25),
    ("Idle CPU, embedded, to the limit", (EMBEDDED, "idle"), (LIMIT, "idle"), 3),
    ("Idle CPU, Redis, to the limit", (HOSTED, "idle"), (LIMIT, "idle"), 3),
]


def spread(values: Sequence[float], scale: float, places: int) -> str:
    middle, low, high = (f"{pick(values) * scale:,.{places}f}" for pick in (median, min, max))
    return f"{middle} ({low}–{high})" if len(values) > 1 else middle


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)) + "\n"


def figures(turns: Turns, columns: Columns) -> str:
    rows = [
        [name, *(spread(found[key], *columns[key][1:]) if found.get(key) else "" for key in columns)]
        for name, found in turns.items()
    ]
    return table(["", *(title for title, _, _ in columns.values())], rows)


def targets(turns: Turns) -> str:
    """Each ratio is taken within a turn."""
    peers = [turns[name]["p99"] for name in (STOCK, BOARDGAME) if name in turns]
    known = {**turns, "peer": {"p99": [min(turn) for turn in zip(*peers, strict=True)]}}
    rows = []
    for title, *terms, most in TARGETS:
        above, below = (known.get(name, {}).get(key, ()) for name, key in terms)
        if above and below:
            ratios = [a / b if b else inf for a, b in zip(above, below, strict=True)]
            rows.append([title, spread(ratios, 1, 2), str(most), "met" if median(ratios) <= most else "**missed**"])
    return table(["Ratio", "Measured", "At most", ""], rows)


def chart(turns: Turns) -> str:
    most = max(max(found["cpu"]) for found in turns.values())
    parts = ['<text x="12" y="24" font-weight="bold">Server CPU per move at 200 moves a second, µs</text>']
    for row, (name, found) in enumerate(turns.items()):
        y = 42 + row * 30
        middle, low, high = (190 + 400 * pick(found["cpu"]) / most for pick in (median, min, max))
        colour = "#176747" if name in (EMBEDDED, HOSTED) else "#a9b3ae"
        parts += [
            f'<text x="180" y="{y + 15}" text-anchor="end">{name}</text>',
            f'<rect x="190" y="{y}" width="{middle - 190:.0f}" height="20" fill="{colour}"/>',
            f'<path d="M{low:.0f} {y + 10}H{high:.0f}" stroke="#e0a000" stroke-width="3"/>',
            f'<text x="{high + 8:.0f}" y="{y + 15}">{median(found["cpu"]) * 1e6:.0f}</text>',
        ]
    size = f'width="650" height="{50 + 30 * len(turns)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
