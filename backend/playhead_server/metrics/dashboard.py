"""All of the dashboard's charts, from one reading of the rollups."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any
from uuid import UUID

from playhead_server.api.fields import iso_time
from playhead_server.db.batches import batched
from playhead_server.dialects.prices import NANO
from playhead_server.metrics.departures import Departure, find_departures
from playhead_server.metrics.histogram import BINS_A_DOUBLING, lower_ms
from playhead_server.metrics.periods import Period
from playhead_server.metrics.reading import Table, read_table
from playhead_server.metrics.series import Labels
from playhead_server.metrics.tally import NOTHING, Tally, total

MAX_GROUPS = 12
MAX_OPERATIONS = 100
_SPARKLINE_POINTS = 30
_HEAT_ROWS = 24
_OPERATION_LABELS = ("kind", "name", "model")


def describe(period: Period) -> dict[str, Any]:
    return {"from": iso_time(period.start), "to": iso_time(period.end), "step": period.step // NANO}


def dashboard(
    project_id: UUID, period: Period, filters: Mapping[str, Any], group_by: str | None, *, compare: bool
) -> dict[str, Any]:
    now, earlier = read_table(project_id, period, filters), period.before()
    before = read_table(project_id, earlier if compare else Period.whole(earlier.start, earlier.end), filters)
    has_turns = any(labels.is_turn for labels in now.cells)
    of_turns = has_turns and not any(name in filters for name in _OPERATION_LABELS)
    subject, subject_before = (table.where(lambda labels: labels.is_turn or not of_turns) for table in (now, before))
    steps = _line(None, now, before, compare=compare)
    operations, departures = _operations(now, before)
    by_model = (table.where(lambda labels: labels.model is not None) for table in (now, before))
    return describe(period) | {
        "starts": [iso_time(start) for start in period.starts],
        "subject": "turns" if of_turns else "steps",
        "latency": _line(None, subject, subject_before, compare=compare) if of_turns else steps,
        "heat_map": _heat_map(subject.buckets()),
        "steps": steps,
        "groups": _groups(attrgetter(group_by), now, before) if group_by else [],
        "models": _groups(attrgetter("model"), *by_model),
        "operations": operations,
        "departures": departures,
        "labels": {name: _commonest(now, name) for name in Labels._fields[:-1]},
    }


def _line(label: str | None, now: Table, before: Table | None, *, compare: bool = False) -> dict[str, Any]:
    buckets = now.buckets()
    return {
        "label": label,
        "total": total(buckets).measures(),
        "buckets": [tally.measures() for tally in buckets],
        "previous_total": (before.total() if before else NOTHING).measures(),
        "previous_buckets": [tally.measures() for tally in before.buckets()] if before and compare else None,
    }


def _events(table: Table) -> int:
    return sum(tally.events for row in table.cells.values() for tally in row.values())


def busiest(groups: dict[Any, Table], most: int) -> list[tuple[Any, Table]]:
    return sorted(groups.items(), key=lambda group: (-_events(group[1]), str(group[0])))[:most]


def _groups(key: Callable[[Labels], Any], now: Table, before: Table) -> list[dict[str, Any]]:
    earlier = before.grouped(key)
    return [_line(label, table, earlier.get(label)) for label, table in busiest(now.grouped(key), MAX_GROUPS)]


def _commonest(table: Table, name: str) -> list[str]:
    return [label for label, _ in busiest(table.grouped(attrgetter(name)), MAX_OPERATIONS) if label]


def _operations(now: Table, before: Table) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    key = attrgetter("kind", "name")
    earlier, operations, departures = before.grouped(key), [], []
    for (kind, name), table in busiest(now.grouped(key), MAX_OPERATIONS):
        buckets, baseline = table.buckets(), earlier[kind, name].total() if (kind, name) in earlier else NOTHING
        if not (whole := total(buckets)).events:
            continue
        width = -(-len(buckets) // _SPARKLINE_POINTS)
        points = [total(some) for some in batched(buckets, width)]
        operations.append(
            {
                "kind": kind,
                "name": name,
                "total": whole.measures(),
                "previous_total": baseline.measures(),
                "sparkline": [
                    {"count": one.events, "errors": one.errors, "p95_ms": one.durations.cumulative().quantile_ms(0.95)}
                    for one in points
                ],
            }
        )
        departures += [
            {"kind": kind, "name": name} | _departure(found, now.period, buckets, baseline)
            for found in find_departures(buckets, baseline)
        ]
    return operations, sorted(departures, key=lambda departure: -departure["evidence"])


def _departure(found: Departure, period: Period, buckets: Sequence[Tally], before: Tally) -> dict[str, Any]:
    first, stop = found.buckets.start, found.buckets.stop
    return {
        "metric": found.metric,
        "from": iso_time(period.bounds(first)[0]),
        "to": iso_time(period.bounds(stop - 1)[1]),
        "min_duration_ms": None if found.threshold_bin is None else lower_ms(found.threshold_bin),
        "affected": found.affected,
        "share": found.affected / found.events,
        "baseline_share": found.baseline_share,
        "during": total(buckets[first:stop]).measures(),
        "baseline": total([before, *buckets[:first], *buckets[stop:]]).measures(),
        "evidence": found.evidence,
    }


def _heat_map(buckets: Sequence[Tally]) -> dict[str, Any]:
    everything = total(buckets).durations.cumulative()
    if not everything.size:
        return {"edges_ms": [], "counts": [[] for _ in buckets]}
    # The quickest few share the lowest row, so that instant steps do not squeeze the rest.
    lowest, highest = everything.quantile_bin(0.02), everything.quantile_bin(1) + 1
    lowest = max(lowest, highest - 20 * BINS_A_DOUBLING)
    height = max(math.ceil((highest - lowest) / _HEAT_ROWS), BINS_A_DOUBLING // 16)
    edges = [0, *range(lowest + height, highest + height, height)]
    below = (
        [cumulative.below(edge) for edge in edges] for cumulative in (one.durations.cumulative() for one in buckets)
    )
    return {
        "edges_ms": [lower_ms(edge) for edge in edges],
        "counts": [[upper - lower for lower, upper in pairwise(column)] for column in below],
    }
