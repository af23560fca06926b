"""What a worker counts, and how Prometheus reads the sum of the workers' reports."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from ..models import Room, Worker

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


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        tables = GaugeMetricFamily("speed_tables", "Tables open in a worker.", labels=["worker"])
        sockets = GaugeMetricFamily("speed_sockets", "Open sockets.", labels=["worker"])
        moves = CounterMetricFamily("speed_moves", "Plays and flips stored.", labels=["worker"])
        commits = HistogramMetricFamily("speed_commit_seconds", "Time to store a change.", labels=["worker"])
        refused = CounterMetricFamily("speed_refused", "Commands and sockets that storage failed.", labels=["worker"])
        bounds = [*map(str, COMMIT_BUCKETS), "+Inf"]
        for worker in Worker.objects.live():
            counters = Counters(**worker.counters)
            tables.add_metric([worker.id], counters.tables)
            sockets.add_metric([worker.id], counters.sockets)
            moves.add_metric([worker.id], counters.moves)
            refused.add_metric([worker.id], counters.refused)
            buckets = list(zip(bounds, accumulate(counters.commits), strict=True))
            commits.add_metric([worker.id], buckets, counters.commit_seconds)
        yield from (tables, sockets, moves, refused, commits)
        yield GaugeMetricFamily("speed_rooms", "Rooms in the database.", Room.objects.count())
