"""What the rollups can tell before any event is read: where the baseline is, and what is amiss in a bare window."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any
from uuid import UUID

from playhead_server.metrics.dashboard import MAX_OPERATIONS, busiest
from playhead_server.metrics.departures import find_departures
from playhead_server.metrics.histogram import bin_of, lower_ms
from playhead_server.metrics.periods import DAY, HOUR, MINUTE, Period, whole_minutes
from playhead_server.metrics.reading import Table, read_table
from playhead_server.metrics.series import OTHER
from playhead_server.metrics.tally import NOTHING, Tally, total

OUTCOMES = ("status", "min_duration_ms", "max_duration_ms", "min_first_token_ms")
_REACHES = (10 * MINUTE, 2 * HOUR, DAY, 14 * DAY)
_ENOUGH_AROUND = 200
# How far to look each way for an incident that holds the window, and in what buckets.
_INCIDENT_REACHES = ((4 * HOUR, 10 * MINUTE), (2 * DAY, 2 * HOUR))
_OPERATIONS_TRIED = 20
_OPERATION = attrgetter("kind", "name")
_LAST_NS = 2**63 - 1 - DAY


@dataclass(frozen=True)
class Scope:
    window: range
    inside: Table
    """Of the whole minutes that the window touches."""
    sides: tuple[range, range]
    around: list[Table]

    def around_total(self, operation: tuple[str, str] | None = None) -> Tally:
        tables = (table.where(lambda labels: operation in (None, labels[:2])) for table in self.around)
        return total(table.total() for table in tables)

    def expected(self, selection: Mapping[str, Any]) -> tuple[int, int]:
        """About how many of the window's events the selection has, and how many it leaves."""
        tally, period = self.inside.total(), self.inside.period
        durations, first_tokens = tally.durations.cumulative(), tally.first_tokens.cumulative()
        least, most = (bin_of(selection.get(name, 0) * 10**6) for name in ("min_duration_ms", "max_duration_ms"))
        bounds = [max((durations.below(most) if most else tally.events) - durations.below(least), 0)]
        if "status" in selection:
            bounds.append(tally.errors if selection["status"] == "error" else tally.events - tally.errors)
        if "min_first_token_ms" in selection:
            bounds.append(first_tokens.size - first_tokens.below(bin_of(selection["min_first_token_ms"] * 10**6)))
        covered = (self.window.stop - self.window.start) / max(period.end - period.start, 1)
        return round(min(bounds) * covered), round((tally.events - min(bounds)) * covered)


def scope_of(project_id: UUID, window: range, selection: Mapping[str, Any]) -> Scope:
    window = range(min(window.start, _LAST_NS), min(window.stop, _LAST_NS))
    inside = read_table(project_id, Period.of(*whole_minutes(window)), selection)
    scope = Scope(window, inside, *_surroundings(project_id, window, selection))
    # Deep in an incident, what lies round the window is as bad as the window, and no baseline.
    if what_is_amiss(scope) is None and (incident := _incident_round(project_id, window, selection)):
        return Scope(window, inside, *_surroundings(project_id, incident, selection))
    return scope


def _surroundings(
    project_id: UUID, times: range, selection: Mapping[str, Any]
) -> tuple[tuple[range, range], list[Table]]:
    first, last = whole_minutes(times)
    for reach in sorted({max(reach, last - first) for reach in _REACHES}):
        sides = range(max(first - reach, 0), times.start), range(times.stop, min(last + reach, _LAST_NS))
        periods = Period.whole(sides[0].start, first), Period.whole(last, max(sides[1].stop, last))
        around = [read_table(project_id, period, selection) for period in periods]
        if sum(table.total().events for table in around) >= _ENOUGH_AROUND:
            break
    return sides, around


def _incident_round(project_id: UUID, window: range, selection: Mapping[str, Any]) -> range | None:
    middle = (window.start + window.stop) // 2
    for reach, step in _INCIDENT_REACHES:
        if window.stop - window.start > reach:
            continue
        centre = middle - middle % step
        period = Period.of(max(centre - reach, 0), min(centre + reach, _LAST_NS + 1), step)
        operations = busiest(read_table(project_id, period, selection).grouped(_OPERATION), _OPERATIONS_TRIED)
        found = [one for _, table in operations for one in find_departures(table.buckets(), NOTHING)]
        if current := [one for one in found if period.bucket_of(middle) in one.buckets]:
            buckets = max(current, key=attrgetter("evidence")).buckets
            return range(
                min(period.bounds(buckets[0])[0], window.start), max(period.bounds(buckets[-1])[1], window.stop)
            )
    return None


def what_is_amiss(scope: Scope) -> dict[str, Any] | None:
    """The conditions for the slow or failed part of the window, if an operation departed from its baseline there."""
    found = [
        (departure, operation)
        for operation, table in busiest(scope.inside.grouped(_OPERATION), MAX_OPERATIONS)
        if operation[1] != OTHER
        for departure in find_departures(table.buckets(), scope.around_total(operation))
    ]
    if not found:
        return None
    departure, (kind, name) = max(found, key=lambda pair: pair[0].evidence)
    if departure.threshold_bin is None:
        return {"kind": kind, "name": name, "status": "error"}
    return {"kind": kind, "name": name, "min_duration_ms": float(f"{lower_ms(departure.threshold_bin):.3g}")}
