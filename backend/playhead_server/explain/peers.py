"""Where one step stands among the same operation's events round its time. Only rollups are read."""

from itertools import pairwise
from typing import Any, NamedTuple

from playhead_server.api.fields import iso_time
from playhead_server.conversations.models import Event
from playhead_server.metrics.departures import Departure, find_departures
from playhead_server.metrics.histogram import BINS_A_DOUBLING, Cumulative, bin_of, lower_ms
from playhead_server.metrics.models import Series
from playhead_server.metrics.periods import DAY, HOUR, MINUTE, Period
from playhead_server.metrics.reading import read_table
from playhead_server.metrics.tally import Tally, total

FEWEST_PEERS = 20
_ENOUGH_PEERS = 50
# How far to look each way, and in what buckets. A wider one is taken if a narrower has too few events, or lies
# so far inside an incident that it has no baseline.
_REACHES = ((30 * MINUTE, MINUTE), (12 * HOUR, 10 * MINUTE), (7 * DAY, 2 * HOUR))
_BARS = 20
_OUTLYING_SHARE = 0.95
_OUTLYING_TIMES_MEDIAN = 2
_LEAST_SLOW_MS = 10
_USUALLY_FAILS = 0.5
_LAST_NS = 2**63 - 1 - 8 * DAY


class _Window(NamedTuple):
    period: Period
    peers: Tally
    departure: Departure | None


def peers_of(event: Event) -> dict[str, Any]:
    # The series' labels, since past a limit on names these are not the event's.
    series = Series.objects.filter(id=event.series_id or 0).first() or event
    operation = {"kind": series.kind, "name": series.name, "model": series.model}
    filters = {name: value for name, value in operation.items() if value is not None}
    chosen = None
    for reach, step in _REACHES:
        window = _look(event, filters, reach, step)
        is_incident = window.departure is not None and _is_part_of(event, window.departure)
        if is_incident or chosen is None or chosen.peers.events < _ENOUGH_PEERS:
            chosen = window
        if is_incident:
            break
    assert chosen is not None
    period, everything, departure = chosen
    durations = everything.durations.cumulative()
    return operation | {
        "verdict": _verdict(event, everything, departure),
        "from": iso_time(period.start),
        "to": iso_time(period.end),
        "count": everything.events,
        "error_count": everything.errors,
        "p50_ms": durations.quantile_ms(0.5),
        "p95_ms": durations.quantile_ms(0.95),
        "share_quicker": _share_quicker(event, durations),
        "distribution": _distribution(event, durations),
        "incident": departure and _incident(departure, period),
    }


def _look(event: Event, filters: dict[str, str], reach: int, step: int) -> _Window:
    moment = min(event.start_ns, _LAST_NS)
    middle = moment - moment % step
    period = Period.of(max(middle - reach, 0), middle + reach, step)
    buckets, earlier = read_table(event.project_id, period, filters).buckets(), period.before()
    before = read_table(event.project_id, Period.whole(earlier.start, earlier.end), filters).total()
    current = [found for found in find_departures(buckets, before) if period.bucket_of(moment) in found.buckets]
    departure = max(current, key=lambda found: (_is_part_of(event, found), found.evidence), default=None)
    return _Window(period, total(buckets), departure)


def _is_part_of(event: Event, departure: Departure) -> bool:
    if departure.threshold_bin is None:
        return event.failed
    return bin_of(event.duration_ns or 0) >= departure.threshold_bin


def _verdict(event: Event, peers: Tally, departure: Departure | None) -> str:
    if departure and _is_part_of(event, departure):
        return "incident"
    if peers.events < FEWEST_PEERS:
        return "too_few"
    if event.failed and peers.errors < _USUALLY_FAILS * peers.events:
        return "isolated"
    durations = peers.durations.cumulative()
    slow_ms = max(_OUTLYING_TIMES_MEDIAN * (durations.quantile_ms(0.5) or 0), _LEAST_SLOW_MS)
    is_outlying = (_share_quicker(event, durations) or 0) >= _OUTLYING_SHARE
    return "isolated" if is_outlying and (event.duration_ns or 0) >= slow_ms * 10**6 else "usual"


def _share_quicker(event: Event, durations: Cumulative) -> float | None:
    if event.duration_ns is None or not durations.size:
        return None
    own = bin_of(event.duration_ns)
    # Others of the same length count as half quicker, so that among equals a step is in the middle.
    ties = max(durations.below(own + 1) - durations.below(own) - 1, 0)
    return min((durations.below(own) + ties / 2) / max(durations.size - 1, 1), 1)


def _distribution(event: Event, durations: Cumulative) -> dict[str, Any] | None:
    if event.duration_ns is None or not durations.size:
        return None
    own = bin_of(event.duration_ns)
    lowest, highest = min(durations.quantile_bin(0.01), own), max(durations.quantile_bin(0.99), own)
    width = max((highest - lowest) // _BARS + 1, BINS_A_DOUBLING // 16)
    first = (lowest + highest + 1 - width * _BARS) // 2
    below = [0, *(durations.below(first + width * bar) for bar in range(1, _BARS)), durations.size]
    return {"counts": [upper - lower for lower, upper in pairwise(below)], "position": (own - first) // width}


def _incident(departure: Departure, period: Period) -> dict[str, Any]:
    return {
        "metric": departure.metric,
        "from": iso_time(period.bounds(departure.buckets[0])[0]),
        "to": iso_time(period.bounds(departure.buckets[-1])[1]),
        "min_duration_ms": None if departure.threshold_bin is None else lower_ms(departure.threshold_bin),
        "share": departure.affected / departure.events,
        "baseline_share": departure.baseline_share,
    }
