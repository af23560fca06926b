"""The workers' reports, as Prometheus reads them."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from ..consumers.counters import COMMIT_BUCKETS, Counters
from ..models import Room, Worker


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
