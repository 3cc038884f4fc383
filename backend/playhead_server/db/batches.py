"""Split work into parts that fit a query."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Stands in for `itertools.batched`, which Python 3.11 lacks."""
    left = iter(items)
    while batch := list(islice(left, size)):
        yield batch
