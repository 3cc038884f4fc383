"""The spans that wait to be sent: bounded in bytes, and shared by the application's threads and the sender's."""

import threading
import time
from collections import deque
from typing import NamedTuple

from playhead._export.ended import EndedSpan
from playhead._export.settings import Settings

MAX_BYTES = 128 * 1024 * 1024
BATCH_BYTES = 4 * 1024 * 1024
# How long a span waits for others to share its request.
LINGER_SECONDS = 0.5


class Waiting(NamedTuple):
    span: EndedSpan
    settings: Settings
    size: int


class Backlog:
    """A batch counts as waiting, and towards the bound, until it is settled."""

    def __init__(self) -> None:
        # Re-entrant, because the garbage collector or a signal handler can end a step at any point.
        self._changed = threading.Condition(threading.RLock())
        self._spans: deque[Waiting] = deque()
        self._bytes = 0
        self._flushes = 0
        self.added = 0
        self.settled = 0

    def add(self, waiting: Waiting) -> bool:
        """False if there is no room. The last span may overshoot, so that a large one is never shut out."""
        with self._changed:
            before = self._bytes
            if before >= MAX_BYTES:
                return False
            self._bytes += waiting.size
            self.added += 1
            self._spans.append(waiting)
            # Waking the sender for every span would cost the application a thread switch each time.
            if before == 0 or before < BATCH_BYTES <= self._bytes:
                self._changed.notify_all()
            return True

    def take(self, timeout: float) -> list[Waiting]:
        """The next batch, all under the same settings; empty if no span came within `timeout`."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._spans, timeout):
                return []
            self._changed.wait_for(lambda: self._flushes or self._bytes >= BATCH_BYTES, LINGER_SECONDS)
            batch = [self._spans.popleft()]
            room = BATCH_BYTES - batch[0].size
            while self._spans and self._spans[0].size <= room and self._spans[0].settings is batch[0].settings:
                batch.append(self._spans.popleft())
                room -= batch[-1].size
            return batch

    def settle(self, batch: list[Waiting]) -> None:
        """Release a batch that has been delivered or dropped."""
        size = sum(waiting.size for waiting in batch)
        with self._changed:
            self._bytes -= size
            self.settled += len(batch)
            self._changed.notify_all()

    def wait_until_settled(self, timeout: float) -> bool:
        """Hurry the sender, and wait for the spans that have been added so far."""
        with self._changed:
            target = self.added
            self._flushes += 1
            self._changed.notify_all()
            try:
                return self._changed.wait_for(lambda: self.settled >= target, min(timeout, threading.TIMEOUT_MAX))
            finally:
                self._flushes -= 1

    def pause(self, *, at_least: float, at_most: float) -> None:
        """Wait before a retry, for the shorter time if someone is waiting for the outcome."""
        time.sleep(at_least)
        with self._changed:
            self._changed.wait_for(lambda: self._flushes, at_most - at_least)
