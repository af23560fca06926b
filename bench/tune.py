"""Fits Hard's weights by policy gradient against the first-fit player: `python -m bench.tune`."""

import argparse
from math import exp, sqrt
from random import Random

from games.engine.arena import play_round
from games.engine.computer import Choice, choices, easy
from games.engine.judgement import WEIGHTS, features, opponent_odds
from games.engine.view import ComputerView

BATCH = 1000


class Learner:
    """Chooses by softmax, and sums the gradient of the log-probability of what it chose."""

    def __init__(self, weights: list[float], random: Random) -> None:
        self.weights, self.random = weights, random
        self.gradient = [0.0] * len(weights)

    def __call__(self, view: ComputerView) -> Choice | None:
        options = choices(view)
        if len(options) < 2:
            return easy(view)
        held = opponent_odds(view)
        rows = [features(view, held, *option) for option in options]
        odds = [exp(sum(w * x for w, x in zip(self.weights, row, strict=True))) for row in rows]
        [chosen] = self.random.choices(range(len(options)), odds)
        total = sum(odds)
        for index, column in enumerate(zip(*rows, strict=True)):
            expected = sum(x * odd for x, odd in zip(column, odds, strict=True)) / total
            self.gradient[index] += column[chosen] - expected
        return options[chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=800)
    batches = parser.parse_args().batches
    random = Random(1)
    weights, squares = [0.0] * len(WEIGHTS), [0.0] * len(WEIGHTS)
    for batch in range(batches):
        step, wins = [0.0] * len(weights), 0
        for number in range(BATCH):
            learner = Learner(weights, random)
            end = play_round((learner, easy), f"tune {batch} {number}").position
            wins += end.winner == 0
            # The margin says more than the result alone, so it learns faster.
            reward = max(-4, min(4, end.cards_left(1) - end.cards_left(0))) - 0.5
            step = [total + reward * part for total, part in zip(step, learner.gradient, strict=True)]
        squares = [0.9 * old + 0.1 * new * new for old, new in zip(squares, step, strict=True)]
        rate = 0.12 * (1 - batch / batches)
        weights = [w + rate * g / sqrt(s + 1e-9) for w, g, s in zip(weights, step, squares, strict=True)]
        print(batch, wins / BATCH, {name: round(w, 2) for name, w in zip(WEIGHTS, weights, strict=True)})


if __name__ == "__main__":
    main()
