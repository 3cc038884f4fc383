"""Pure: sampled events, and how two samples are given the same mix of operations."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

Pair = tuple[str, str]


class Sample(NamedTuple):
    conversation: Hashable
    turn: Hashable
    operation: Hashable
    values: Mapping[str, Collection[str]]
    labels: Mapping[str, str] = {}
    borrowed: Collection[str] = ()
    """The keys that come from the rest of its turn, and so may have several values."""

    def holds(self, key: str, value: str, label: str | None = None) -> bool:
        return self.labels.get(label) == value if label else value in self.values.get(key, ())


def with_the_same_mix(selected: Sequence[Sample], baseline: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """The most telling parts of both in which each operation has the same share."""
    inside, outside = _by_operation(selected), _by_operation(baseline)
    sizes = {operation: (len(some), len(outside[operation])) for operation, some in inside.items()}
    sizes = {operation: pair for operation, pair in sizes.items() if all(pair)}

    def kept(ratio: float) -> dict[Hashable, int]:
        return {operation: min(ours, int(theirs / ratio + 1e-9)) for operation, (ours, theirs) in sizes.items()}

    ratios = sorted({theirs / ours for ours, theirs in sizes.values()})
    ratio = max(ratios, key=lambda ratio: sum(kept(ratio).values()) * ratio / (1 + ratio), default=1)
    counts = {operation: count for operation, count in kept(ratio).items() if round(count * ratio)}
    return (
        [sample for operation, count in counts.items() for sample in inside[operation][:count]],
        [sample for operation, count in counts.items() for sample in outside[operation][: round(count * ratio)]],
    )


def _by_operation(samples: Sequence[Sample]) -> dict[Hashable, list[Sample]]:
    grouped = defaultdict(list)
    for sample in samples:
        grouped[sample.operation].append(sample)
    return grouped
