"""Points for the SVG charts, in the plot area that their templates draw axes around."""

from collections.abc import Iterable, Sequence

from ..engine.position import Seat
from ..engine.record import Step

LEFT, TOP, WIDTH, HEIGHT = 64, 10, 286, 120


def _points(values: Iterable[tuple[float, float]], most_x: float, most_y: float) -> str:
    return " ".join(
        f"{LEFT + WIDTH * x / (most_x or 1):.1f},{TOP + HEIGHT * (1 - y / (most_y or 1)):.1f}" for x, y in values
    )


def cards_left(steps: Sequence[Step], seat: Seat, most: int) -> str:
    values: list[tuple[int, int]] = []
    for step in steps:
        if values:
            values.append((step.at, values[-1][1]))
        values.append((step.at, step.position.cards_left(seat)))
    return _points(values, steps[-1].at, most)


def series(values: Sequence[int], most: int) -> str:
    return _points(enumerate(values), len(values) - 1, most)
