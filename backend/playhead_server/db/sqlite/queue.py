"""Writers take turns.

SQLite's own waiting is a poll, so a writer that commits and begins again at once starves every other.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError
from filelock import FileLock, Timeout

WAIT_SECONDS = 30
_BUSY = "the database stayed busy for too long"


class WriterQueue:
    """First come, first served, among the threads of one process."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets: deque[object] = deque()

    def enter(self) -> None:
        ticket = object()
        with self._changed:
            self._tickets.append(ticket)
            try:
                if not self._changed.wait_for(lambda: self._tickets[0] is ticket, WAIT_SECONDS):
                    raise OperationalError(_BUSY)
            except BaseException:
                self._tickets.remove(ticket)
                self._changed.notify_all()
                raise

    def leave(self) -> None:
        with self._changed:
            self._tickets.popleft()
            self._changed.notify_all()


@contextmanager
def turnstile(database: str) -> Iterator[None]:
    """Held while waiting for SQLite's write lock, so that the process that has it cannot take it again first."""
    try:
        with FileLock(f"{database}.turn", mode=0o600).acquire(timeout=WAIT_SECONDS, poll_interval=0.002):
            yield
    except Timeout:
        raise OperationalError(_BUSY) from None
