"""The numbers that the page's twin of the engine needs. They stand here alone, and reach it with the page."""

from . import fumbles, head_start, matching, slow_connections
from .computer import PACE_MS
from .judgement import DRAWN, ONE_OF_SEVERAL, PASSED, WEIGHTS
from .lifecycle import TIMER_SLACK_MS
from .view import REMEMBERED

NUMBERS = {
    "paces": PACE_MS,
    "mostHeadStart": head_start.MOST_CARDS,
    "slack": TIMER_SLACK_MS,
    "hard": {
        "weights": list(WEIGHTS.values()),
        "passed": PASSED,
        "oneOfSeveral": ONE_OF_SEVERAL,
        "drawn": DRAWN,
        "remembered": REMEMBERED,
    },
    "fumbles": {
        "window": fumbles.WINDOW_MS,
        "freeze": fumbles.FREEZE_MS,
        "longFreeze": fumbles.LONG_FREEZE_MS,
        "beaten": fumbles.BEATEN_MS,
    },
    "evening": {
        "least": slow_connections.LEAST_EVENED_MS,
        "most": slow_connections.MOST_EVENED_MS,
        "mostFixed": slow_connections.MOST_EVENED_FIXED_MS,
    },
    "matching": {
        "fastest": matching.FASTEST_MS,
        "first": matching.FIRST_MS,
        "slowest": matching.SLOWEST_MS,
        "cardsPerE": matching.CARDS_PER_E,
        "leastWeight": matching.LEAST_WEIGHT,
    },
}
