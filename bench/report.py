"""The benchmark's figures as Markdown tables and a chart."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import TypeAlias

from .contenders import (
    BOARDGAME,
    EMBEDDED,
    HOSTED,
    IN_FILES,
    IN_POSTGRES,
    LIMIT,
    RELEASED,
    SLOW_DISK,
    STOCK,
    STOCK_ALONE,
)

Turns: TypeAlias = Mapping[str, Mapping[str, Sequence[float]]]  # contender, figure, one value for each turn
Columns: TypeAlias = Mapping[str, tuple[str, float, int]]  # figure: title, scale, decimal places

TABLES: list[Columns] = [
    {
        "cpu": ("CPU per move, µs", 1e6, 0),
        "median": ("To the opponent: median, ms", 1e3, 2),
        "p99": ("99th percentile, ms", 1e3, 2),
    },
    {
        "connection": ("CPU for a connection and its close, ms", 1e3, 2),
        "visit": ("CPU for a whole visit, ms", 1e3, 0),
    },
    {
        "crowded": ("Moves' 99th percentile in a crowd, ms", 1e3, 1),
        "turned_away": ("Newcomers turned away, %", 100, 0),
        "newcomer": ("The others' median wait, s", 1, 2),
    },
    {
        "return": ("All back after a restart, s", 1, 2),
        "refused": ("Refused or ousted", 1, 0),
        "socket_memory": ("Memory per socket, KB", 1e-3, 0),
    },
    {
        "at_tables": ("Idle sockets at tables, % of a core", 100, 2),
        "waiting": ("As many waiting sockets, % of a core", 100, 2),
    },
    {
        "unwatched": ("CPU per move at a person's pace, µs", 1e6, 0),
        "watched": ("With connections watched for stalls, µs", 1e6, 0),
    },
    {
        "party_start": ("From a party's Start to its last match, s", 1, 2),
        "party_p99": ("Other moves' 99th percentile meanwhile, ms", 1e3, 1),
    },
    {
        "cpu_few": ("CPU per move, µs", 1e6, 0),
        "cpu_many": ("With ten times the rooms", 1e6, 0),
        "memory": ("Memory per room, KB", 1e-3, 0),
        "idle": ("Idle, % of a core", 100, 2),
        "rate": ("Highest rate, moves/s", 1, 0),
    },
]
SCALE: Columns = {
    "seating": ("Seated in, s", 1, 0),
    "lost": ("Lost", 1, 0),
    "memory": ("Memory per room, KB", 1e-3, 0),
    "idle": ("Idle, % of a core", 100, 1),
    "cpu": ("CPU per move, µs", 1e6, 0),
    "p99": ("99th percentile, ms", 1e3, 1),
    "redis": ("Commits/s, one Redis core", 1, 0),
    "postgres": ("Checkpoints/s, one connection", 1, 0),
}

# A figure of the site's, and what it is divided by: for the embedded site, then for the one on Redis.
RATIOS = [
    ("CPU per move ÷ boardgame.io's in memory", "cpu", (BOARDGAME, BOARDGAME), "cpu"),
    ("CPU per visit ÷ boardgame.io's in memory", "visit", (BOARDGAME, BOARDGAME), "visit"),
    ("CPU per move ÷ boardgame.io's with a store", "cpu", (IN_FILES, IN_POSTGRES), "cpu"),
    ("CPU per visit ÷ boardgame.io's with a store", "visit", (IN_FILES, IN_POSTGRES), "visit"),
    ("CPU per move ÷ stock Channels'", "cpu", (STOCK_ALONE, STOCK), "cpu"),
    ("CPU per move ÷ the bare relay's", "cpu", (LIMIT, LIMIT), "cpu"),
    ("CPU per move ÷ version 1's", "cpu", RELEASED, "cpu"),
    ("CPU per connection ÷ version 1's", "connection", RELEASED, "connection"),
    ("CPU per visit ÷ version 1's", "visit", RELEASED, "visit"),
    ("A newcomer's wait in a crowd ÷ version 1's", "newcomer", RELEASED, "newcomer"),
    ("Moves' 99th percentile in a crowd ÷ version 1's", "crowded", RELEASED, "crowded"),
    ("Time for a party to start ÷ version 1's", "party_start", RELEASED, "party_start"),
    ("Time until all are back after a restart ÷ version 1's", "return", RELEASED, "return"),
    ("Memory per socket ÷ version 1's", "socket_memory", RELEASED, "socket_memory"),
    ("CPU per move with connections watched for stalls ÷ without", "watched", (EMBEDDED, HOSTED), "unwatched"),
    ("CPU for waiting sockets ÷ for as many idle at tables", "waiting", (EMBEDDED, HOSTED), "at_tables"),
    ("Time until all are back after a restart ÷ the bare relay's", "return", (LIMIT, LIMIT), "return"),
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
        if any(map(found.get, columns))
    ]
    return table(["", *(title for title, _, _ in columns.values())], rows) if rows else ""


def ratios(turns: Turns) -> str:
    """Each is taken between neighbouring slices."""

    def ratio(name: str, key: str, peer: str, peers_key: str) -> str:
        above, below = turns.get(name, {}).get(key, ()), turns.get(peer, {}).get(peers_key, ())
        found = [ours / theirs for ours, theirs in zip(above, below, strict=False) if theirs]
        return spread(found, 1, 2) if found else ""

    rows = [
        [title, ratio(EMBEDDED, key, peers[0], by), ratio(HOSTED, key, peers[1], by)]
        for title, key, peers, by in RATIOS
    ]
    return table(["Ratio", EMBEDDED, HOSTED], [row for row in rows if any(row[1:])])


def chart(turns: Turns) -> str:
    turns = {name: found for name, found in turns.items() if "cpu" in found and name not in RELEASED}
    most = max(max(found["cpu"]) for found in turns.values())
    parts = ['<text x="12" y="24" font-weight="bold">Server CPU per move at 200 moves a second, µs</text>']
    for row, (name, found) in enumerate(turns.items()):
        y = 42 + row * 30
        middle, low, high = (230 + 400 * pick(found["cpu"]) / most for pick in (median, min, max))
        colour = "#176747" if name in (EMBEDDED, HOSTED, SLOW_DISK) else "#a9b3ae"
        parts += [
            f'<text x="220" y="{y + 15}" text-anchor="end">{name}</text>',
            f'<rect x="230" y="{y}" width="{middle - 230:.0f}" height="20" fill="{colour}"/>',
            f'<path d="M{low:.0f} {y + 10}H{high:.0f}" stroke="#e0a000" stroke-width="3"/>',
            f'<text x="{high + 8:.0f}" y="{y + 15}">{median(found["cpu"]) * 1e6:.0f}</text>',
        ]
    size = f'width="690" height="{50 + 30 * len(turns)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
