"""Read a period's tallies, by series and bucket."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Max, Min, Q

from playhead_server.conversations.models import Event
from playhead_server.conversations.selection import label_conditions
from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.dialects.prices import NANO
from playhead_server.metrics.models import LABELS, RESOLUTIONS, Rollup, Series
from playhead_server.metrics.periods import Period, cover
from playhead_server.metrics.rollups import unpacked
from playhead_server.metrics.series import Labels
from playhead_server.metrics.tally import NOTHING, Tally, total

K = TypeVar("K", bound=Hashable)

_RANGES_A_QUERY = 100
_EVENT_COLUMNS = (
    *("series_id", "tallied", "start_ns", "failed", "duration_ns", "first_token_ns"),
    *("input_tokens", "cached_tokens", "output_tokens", "cost"),
)


@dataclass(frozen=True)
class Table:
    period: Period
    cells: dict[Labels, dict[int, Tally]]
    """By bucket. Those without events are left out."""

    def where(self, keep: Callable[[Labels], bool]) -> "Table":
        return Table(self.period, {labels: row for labels, row in self.cells.items() if keep(labels)})

    def grouped(self, key: Callable[[Labels], K]) -> dict[K, "Table"]:
        groups: dict[K, Table] = defaultdict(lambda: Table(self.period, {}))
        for labels, row in self.cells.items():
            groups[key(labels)].cells[labels] = row
        return dict(groups)

    def buckets(self) -> list[Tally]:
        found: dict[int, list[Tally]] = defaultdict(list)
        for row in self.cells.values():
            for bucket, tally in row.items():
                found[bucket].append(tally)
        return [total(found[bucket]) if bucket in found else NOTHING for bucket in range(len(self.period.starts))]

    def total(self) -> Tally:
        return total(tally for row in self.cells.values() for tally in row.values())


def read_table(project_id: UUID, period: Period, filters: Mapping[str, Any]) -> Table:
    """`filters` may have any of the labels, where an empty one means none, and `turns`."""
    conditions = label_conditions(filters, LABELS)
    series = Series.objects.filter(project_id=project_id, **conditions)
    series = series.filter(is_turn=True) if filters.get("turns") else series
    chosen = Q(series_id__in=series.values("id")) if conditions or filters.get("turns") else Q()
    plan = cover(period)
    found: dict[int, dict[int, list[Tally]]] = defaultdict(lambda: defaultdict(list))
    wanted = [
        Q(project_id=project_id, seconds=seconds, start__gte=starts.start, start__lt=starts.stop)
        for seconds, ranges in plan.rollups.items()
        for starts in ranges
    ]
    for some in _any_of(wanted):
        for row in bulk.fetch(Rollup.objects.filter(some, chosen).values_list("series_id", "start", *Tally._fields)):
            found[row[0]][period.bucket_of(row[1] * NANO)].append(unpacked(row[2:]))
    entries = defaultdict(list)
    for some in _any_of(
        [Q(project_id=project_id, start_ns__gte=r.start, start_ns__lt=r.stop) for r in plan.remainders]
    ):
        for event in Event.objects.filter(some, chosen).values_list(*_EVENT_COLUMNS, named=True).iterator():
            entries[event.series_id, period.bucket_of(event.start_ns)].append((event, event.tallied))
    for (series_id, bucket), events in entries.items():
        found[series_id][bucket].append(Tally.of(events))
    named = Series.objects.filter(id__in=found.keys() - {None}).values_list("id", *Labels._fields)
    cells = {Labels(*labels): {at: total(some) for at, some in found[key].items()} for key, *labels in named}
    return Table(period, cells)


def recorded_times(project_id: UUID) -> tuple[int, int] | None:
    """From the first minute with an event to the end of the last."""
    minutes = Rollup.objects.filter(project_id=project_id, seconds=RESOLUTIONS[0])
    ends = minutes.aggregate(first=Min("start"), last=Max("start"))
    return None if ends["first"] is None else (ends["first"] * NANO, (ends["last"] + RESOLUTIONS[0]) * NANO)


def _any_of(conditions: Iterable[Q]) -> Iterator[Q]:
    return (Q(*some, _connector=Q.OR) for some in batched(conditions, _RANGES_A_QUERY))
