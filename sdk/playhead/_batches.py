"""Pure: divide work into parts that fit a request, a transaction or memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T], size_of: Callable[[T], int], *, most_bytes: int, most_items: int | None = None
) -> Iterator[list[T]]:
    """In order, and within both limits. An item that is too large by itself is a batch of its own."""
    batch: list[T] = []
    batch_size = 0
    for item in items:
        size = size_of(item)
        if batch and (len(batch) == most_items or batch_size + size > most_bytes):
            yield batch
            batch, batch_size = [], 0
        batch.append(item)
        batch_size += size
    if batch:
        yield batch
