import random
from types import SimpleNamespace

import pytest

from playhead_server.metrics.departures import find_departures
from playhead_server.metrics.tally import NOTHING, Counts, Tally


def bucket(rng, events, *, slow_share=0, times=1, error_rate=0.03, spread=0.5):
    def event():
        duration = 200e6 * rng.lognormvariate(0, spread) * (times if rng.random() < slow_share else 1)
        return SimpleNamespace(duration_ns=int(duration), failed=rng.random() < error_rate, first_token_ns=None)

    return Tally.of([(event(), Counts.EVENT) for _ in range(events)])


@pytest.mark.parametrize(("events", "spread"), [(1, 0.5), (10, 2), (100, 0.5)])
def test_steady_traffic_has_no_departure(events, spread):
    rng = random.Random(events)
    for _ in range(25):
        assert find_departures([bucket(rng, events, spread=spread) for _ in range(60)], NOTHING) == []


@pytest.mark.parametrize(
    ("events", "during", "trouble", "metric"),
    [
        (10, range(30, 36), {"slow_share": 1 / 3, "times": 12}, "latency"),
        (300, range(10, 12), {"slow_share": 0.1, "times": 8}, "latency"),
        (40, range(50, 60), {"slow_share": 1, "times": 2}, "latency"),
        (20, range(20, 60), {"slow_share": 1, "times": 6}, "latency"),
        (30, range(5, 9), {"error_rate": 0.4}, "errors"),
    ],
)
def test_an_incident_is_found_with_its_times(events, during, trouble, metric):
    rng = random.Random(1)
    [found] = find_departures([bucket(rng, events, **trouble if at in during else {}) for at in range(60)], NOTHING)
    assert found.metric == metric
    assert (found.buckets.start, found.buckets.stop) == pytest.approx((during.start, during.stop), abs=1)


def test_an_incident_that_fills_the_range_departs_from_the_period_before():
    rng = random.Random(1)
    [found] = find_departures([bucket(rng, 20, slow_share=1, times=5) for _ in range(10)], bucket(rng, 200))
    assert found.buckets == range(10)
