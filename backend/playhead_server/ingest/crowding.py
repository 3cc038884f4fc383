"""Keep one tenant's senders, however many, from taking all of a process's request threads or of its interpreter."""

import threading
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cache
from uuid import UUID

from playhead._recent import Recent
from playhead_server.db.locks import lock_holds_up_ingest
from playhead_server.tenancy.credentials import digest_of

WAITING_ROOM = 128
"""How many exports may wait for their tenant's turn. Each takes a thread, but no database connection."""
_LONGEST_WAIT_SECONDS = 20
_tenants_by_header = Recent[str, UUID](20_000)


@dataclass
class _Lane:
    inside: int = 0
    waiting: deque[threading.Event] = field(default_factory=deque)


class Lanes:
    """Lets `width` of each key in at a time. The rest wait in order, as long as there is room for them."""

    def __init__(self, width: int, room: int | None = WAITING_ROOM) -> None:
        """With a room of None, any number wait for any time."""
        self._width, self._room = width, room
        self._lock = threading.Lock()
        self._lanes: dict[Hashable, _Lane] = {}

    @contextmanager
    def enter(self, key: Hashable) -> Iterator[bool]:
        """Whether it got a place."""
        has_place = self._take_place(key)
        try:
            yield has_place
        finally:
            if has_place:
                self._hand_on(key)

    def _take_place(self, key: Hashable) -> bool:
        with self._lock:
            lane = self._lanes.setdefault(key, _Lane())
            if lane.inside < self._width:
                lane.inside += 1
                return True
            if self._room is not None and sum(len(each.waiting) for each in self._lanes.values()) >= self._room:
                return False
            lane.waiting.append(called := threading.Event())
        called.wait(None if self._room is None else _LONGEST_WAIT_SECONDS)
        with self._lock:
            if not called.is_set():
                lane.waiting.remove(called)
            return called.is_set()

    def _hand_on(self, key: Hashable) -> None:
        with self._lock:
            lane = self._lanes[key]
            if lane.waiting:
                lane.waiting.popleft().set()
            elif lane.inside > 1:
                lane.inside -= 1
            else:
                del self._lanes[key]


def lanes_for(threads: int) -> Lanes:
    """Ahead of so many request threads, of which a quarter are always left for other tenants."""
    return Lanes(threads - threads // 4)


def sender_of(authorization: str) -> Hashable:
    """Its tenant, if the key was seen before. That only picks a lane: the key is checked afterwards."""
    digest = digest_of(authorization)
    return _tenants_by_header.get(digest) or digest


def remember_sender(authorization: str, tenant_id: UUID) -> None:
    _tenants_by_header.put(digest_of(authorization), tenant_id)


def turn_to_work(tenant_id: UUID) -> AbstractContextManager[bool]:
    """For parsing and storing a body that has arrived. Threads share one core, so more at once would be no faster."""
    return _working().enter(tenant_id)


@cache
def _working() -> Lanes:
    # PostgreSQL overlaps commits. SQLite queues them, ahead of every other tenant's.
    return Lanes(2 if lock_holds_up_ingest() else 4)
