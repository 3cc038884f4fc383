"""Pair two rows of nodes without crossing, in time that grows about as their length does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise

from playhead._comparison.outline import Node

Match = tuple[int, int]

WINDOW = 40
"""How far ahead a row is weighed against the other where no unique step says how they line up."""
_ANCHOR_KEYS: tuple[Callable[[Node], Hashable], ...] = (
    lambda node: node.whole,
    lambda node: (node.label, node.newest),
    lambda node: (node.label, node.output),
)
# One pair that is equal by chance must not pull two long rows apart.
_PAIRS_AN_ANCHOR_IS_WORTH = 4


def in_order(a: Sequence[Node], b: Sequence[Node], tier: int = 0) -> list[Match]:
    """Positions in `a` and `b`, both rising."""
    if len(a) * len(b) <= WINDOW**2 or tier == len(_ANCHOR_KEYS):
        return _by_windows(a, b)
    anchors = _anchors(a, b, _ANCHOR_KEYS[tier])
    matches = list(anchors)
    for range_a, range_b in gaps(anchors, len(a), len(b)):
        within = in_order(a[range_a], b[range_b], tier + 1)
        matches += [(range_a.start + i, range_b.start + j) for i, j in within]
    return sorted(matches)


def gaps(matches: list[Match], length_a: int, length_b: int) -> Iterator[tuple[slice, slice]]:
    """The stretches between matches that hold something on both sides."""
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *matches, (length_a, length_b)]):
        if next_i > i + 1 and next_j > j + 1:
            yield slice(i + 1, next_i), slice(j + 1, next_j)


def _anchors(a: Sequence[Node], b: Sequence[Node], key: Callable[[Node], Hashable]) -> list[Match]:
    """As in a patience diff: the longest rising run of the nodes that each side has exactly once."""
    once_a, once_b = _unique(a, key), _unique(b, key)
    anchors = _longest_rising([(i, once_b[value]) for value, i in once_a.items() if value in once_b])
    room = sum(min(x.stop - x.start, y.stop - y.start) for x, y in gaps(anchors, len(a), len(b)))
    lost = min(len(a), len(b)) - len(anchors) - room
    return anchors if lost <= len(anchors) * _PAIRS_AN_ANCHOR_IS_WORTH else []


def _unique(nodes: Sequence[Node], key: Callable[[Node], Hashable]) -> dict[Hashable, int]:
    values = [key(node) for node in nodes]
    counts = Counter(values)
    return {value: index for index, value in enumerate(values) if counts[value] == 1}


def _longest_rising(candidates: list[Match]) -> list[Match]:
    ends: list[Match] = []
    before: dict[Match, Match | None] = {}
    for match in candidates:
        length = bisect_left(ends, match[1], key=lambda end: end[1])
        before[match] = ends[length - 1] if length else None
        ends[length : length + 1] = [match]
    run = []
    last = ends[-1] if ends else None
    while last is not None:
        run.append(last)
        last = before[last]
    return run[::-1]


def _by_windows(a: Sequence[Node], b: Sequence[Node]) -> list[Match]:
    matches: list[Match] = []
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i].whole == b[j].whole:
            matches.append((i, j))
            i, j = i + 1, j + 1
            continue
        if (len(a) - i) * (len(b) - j) <= WINDOW**2:
            return matches + [(i + x, j + y) for x, y in _best(a[i:], b[j:])]
        # The far half of a window is weighed without what follows it, so it is weighed again with the next.
        found = _best(a[i : i + WINDOW], b[j : j + WINDOW])
        kept = [match for match in found if max(match) < WINDOW // 2] or found[:1]
        matches += [(i + x, j + y) for x, y in kept]
        if kept:
            i, j = i + kept[-1][0] + 1, j + kept[-1][1] + 1
        elif len(a) - i > len(b) - j:
            i += WINDOW // 2
        else:
            j += WINDOW // 2
    return matches


def _best(a: Sequence[Node], b: Sequence[Node]) -> list[Match]:
    """The pairing with the most likeness in all. Of equal ones, that which pairs earliest."""
    if {node.label for node in a}.isdisjoint(node.label for node in b):
        return []
    scores = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in reversed(range(len(a))):
        x, row, below, best = a[i], scores[i], scores[i + 1], 0
        for j in reversed(range(len(b))):
            if below[j] > best:
                best = below[j]
            if x.label == b[j].label and (paired := below[j + 1] + _likeness(x, b[j])) > best:
                best = paired
            row[j] = best
    matches = []
    i = j = 0
    while scores[i][j]:
        if a[i].label == b[j].label and scores[i][j] == scores[i + 1][j + 1] + _likeness(a[i], b[j]):
            matches.append((i, j))
            i, j = i + 1, j + 1
        elif scores[i][j] == scores[i + 1][j]:
            i += 1
        else:
            j += 1
    return matches


def _likeness(x: Node, y: Node) -> int:
    if x.whole == y.whole:
        return 12
    return (
        1 + 2 * (x.input == y.input) + 3 * (x.newest == y.newest) + 3 * (x.output == y.output) + (x.manner == y.manner)
    )
