"""Split work into parts that fit a query, a transaction or memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Stands in for `itertools.batched`, which Python 3.11 lacks."""
    left = iter(items)
    while batch := list(islice(left, size)):
        yield batch


def batched_by_weight(items: Iterable[T], weight_of: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """An item that weighs more than `most` is a batch by itself."""
    batch: list[T] = []
    total = 0
    for item in items:
        weight = weight_of(item)
        if batch and total + weight > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += weight
    if batch:
        yield batch
