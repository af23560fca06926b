"""The engine alone."""

import time
from itertools import pairwise
from random import Random
from statistics import median

from games.consumers import messages
from games.engine import record
from games.engine.arena import play_round
from games.engine.cards import shuffle_with
from games.engine.commands import Play
from games.engine.computer import Choice, easy, hard
from games.engine.lifecycle import Dealer, apply
from games.engine.table import Mode, Phase, Sitter, Table
from games.engine.view import ComputerView, view


def play_seconds(rounds: int) -> float:
    """The median time of one play, with both players' states as JSON."""
    dealer, times = Dealer(shuffle_with(Random(0)), 0), []
    for number in range(rounds):
        text = play_round((easy, easy), str(number)).record
        steps = list(record.steps(text))
        for before, step in pairwise(steps):
            if step.card and step.seat is not None:
                table = Table(Mode.ONLINE, before.position, text, (Sitter("a"), Sitter("b")), phase=Phase.PLAYING)
                began = time.perf_counter()
                after = apply(table, step.seat, Play(1, step.card, step.pile), 0, dealer)
                assert isinstance(after, Table)
                messages.state(view(after, 0, 0), 1, "c1", None)
                messages.state(view(after, 1, 0), 1, None, None)
                times.append(time.perf_counter() - began)
    return median(times)


def decision_seconds(rounds: int) -> list[float]:
    """The CPU time of each of Hard's plays, the quickest first."""
    times = []

    def timed(seen: ComputerView) -> Choice | None:
        began = time.thread_time()
        if choice := hard(seen):
            times.append(time.thread_time() - began)
        return choice

    for number in range(rounds):
        play_round((timed, easy), str(number))
    return sorted(times)
