from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import NamedTuple, Protocol, TypeVar

from playhead_server.api.problems import Unavailable
from playhead_server.crypto.envelope import Unreadable

AT_ONCE = 16
T = TypeVar("T")
R = TypeVar("R")


class StoreTrouble(Unavailable):
    """The store is away, or refuses. The message names the cause, but no bucket, path or secret."""


class ObjectMissing(Unreadable):
    """The store answers, and has no such object."""

    def __init__(self) -> None:
        super().__init__("Part of this recording is in cold storage, and its object is missing there.")


class Listed(NamedTuple):
    key: str
    modified_at: datetime


class ObjectStore(Protocol):
    """Any of these may raise StoreTrouble. They may be called from several threads."""

    def put(self, key: str, data: bytes) -> None:
        """Whole or not at all, and durable once it returns."""

    def get(self, key: str) -> bytes:
        """Raises ObjectMissing."""

    def list(self, prefix: str, after: str = "") -> Iterator[Listed]:
        """Under a prefix that ends in a slash, in the order of their keys. One with only old versions counts too."""

    def delete(self, key: str) -> None:
        """With every version. It returns only once none is seen to be left, so a missing object is no error."""


def side_by_side(request: Callable[[T], R], items: Sequence[T]) -> list[R | StoreTrouble | ObjectMissing]:
    """Each one's answer or failure. Give it about `AT_ONCE`, so that a store that hangs is waited for only once."""

    def attempt(item: T) -> R | StoreTrouble | ObjectMissing:
        try:
            return request(item)
        except (StoreTrouble, ObjectMissing) as error:
            return error

    if len(items) < 2:
        return list(map(attempt, items))
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(attempt, items))
