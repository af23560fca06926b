"""What a worker counts for its report."""

from bisect import bisect_left
from dataclasses import dataclass, field

COMMIT_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1.0)


@dataclass(slots=True)
class Counters:
    tables: int = 0
    sockets: int = 0
    moves: int = 0
    refused: int = 0
    commit_seconds: float = 0.0
    commits: list[int] = field(default_factory=lambda: [0] * (len(COMMIT_BUCKETS) + 1))

    def count_commit(self, seconds: float) -> None:
        self.commit_seconds += seconds
        self.commits[bisect_left(COMMIT_BUCKETS, seconds)] += 1
