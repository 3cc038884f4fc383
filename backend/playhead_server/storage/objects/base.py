from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, Protocol


class StoreTrouble(Exception):
    """The store is away, or refuses. The message names the cause, holds no secret, and may be shown to an admin."""


class ObjectMissing(Exception):
    """The store answers, and has no such object."""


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
        """In the order of their keys, however many. A key of which only old versions are left is listed too."""

    def delete(self, key: str) -> None:
        """With every version. It returns only once none is seen to be left, so a missing object is no error."""
