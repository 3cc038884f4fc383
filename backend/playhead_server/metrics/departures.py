"""Pure: the stretch of time in which an operation was slower, or failed more, than its own baseline.

The baseline is the rest of the range with the period before. What is tested is the share of events over a threshold,
rather than a percentile, so that a slow minority shows however few events a bucket has.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from playhead_server.metrics.histogram import BINS_A_DOUBLING, bin_of
from playhead_server.metrics.likelihood import log_likelihood_ratio
from playhead_server.metrics.tally import Tally, total

# Of the log-likelihood ratio. Many stretches, thresholds and operations are tried, so chance alone reaches about 10.
LEAST_EVIDENCE = 14
_LEAST_AFFECTED = 5
_LEAST_BASELINE = 20
_LEAST_RISE = 2.5
_LEAST_SHARE = 0.01
_LEAST_SLOW_NS = 10_000_000


class Departure(NamedTuple):
    metric: Literal["latency", "errors"]
    buckets: range
    evidence: float
    affected: int
    events: int
    baseline_share: float
    threshold_bin: int | None = None


def find_departures(buckets: Sequence[Tally], before: Tally) -> list[Departure]:
    errors = _stretch("errors", [(one.errors, one.events) for one in buckets], (before.errors, before.events))
    timed = [one.durations.cumulative() for one in (*buckets, before)]
    slow = []
    for threshold in _thresholds(total([*buckets, before])):
        *counts, earlier = [(one.size - one.below(threshold), one.size) for one in timed]
        if found := _stretch("latency", counts, earlier):
            slow.append(found._replace(threshold_bin=threshold))
    return [found for found in (max(slow, key=lambda one: one.evidence, default=None), errors) if found]


def _thresholds(everything: Tally) -> set[int]:
    durations = everything.durations.cumulative()
    if not durations.size:
        return set()
    # The lower quartile too, in case most of the range is the incident.
    usual = (durations.quantile_bin(0.25), durations.quantile_bin(0.5))
    multiples = {bin_ + round(math.log2(times) * BINS_A_DOUBLING) for bin_ in usual for times in (2, 3, 5, 10)}
    tails = {durations.quantile_bin(share) for share in (0.9, 0.97, 0.995)}
    return {bin_ for bin_ in multiples | tails if bin_ >= max(min(multiples), bin_of(_LEAST_SLOW_NS))}


def _stretch(
    metric: Literal["latency", "errors"], counts: Sequence[tuple[int, int]], before: tuple[int, int]
) -> Departure | None:
    """`counts` are each bucket's affected events, and all its events."""
    all_affected, all_events = (sum(column) for column in zip(*counts, before, strict=True))
    if not _LEAST_AFFECTED <= all_affected < all_events:
        return None
    overall = all_affected / all_events
    found, line = None, min(1.5 * overall, (1 + overall) / 2)
    for _ in range(2):
        best = _heaviest_run([affected - line * events for affected, events in counts])
        affected, events = (sum(counts[at][column] for at in best) for column in (0, 1))
        rest_affected, rest = all_affected - affected, all_events - events
        if affected < _LEAST_AFFECTED or rest < _LEAST_BASELINE:
            break
        evidence = log_likelihood_ratio(affected, events, rest_affected, rest)
        found = Departure(metric, best, evidence, affected, events, rest_affected / rest)
        # Again, with the share that best tells these two rates apart, which trims quiet buckets off the ends.
        high, low = (affected + 0.5) / (events + 1), (rest_affected + 0.5) / (rest + 1)
        if high <= low:
            return None
        line = math.log((1 - low) / (1 - high)) / math.log(high * (1 - low) / (low * (1 - high)))
    if found is None or found.evidence < LEAST_EVIDENCE:
        return None
    return found if found.affected / found.events >= max(_LEAST_RISE * found.baseline_share, _LEAST_SHARE) else None


def _heaviest_run(weights: Sequence[float]) -> range:
    best, most, start, running = range(0), 0.0, 0, 0.0
    for at, weight in enumerate(weights):
        if running <= 0:
            start, running = at, 0.0
        running += weight
        if running > most:
            best, most = range(start, at + 1), running
    return best
