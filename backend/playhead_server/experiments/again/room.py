"""Each open try has a thread. A process has room for so many, and no tenant gets all of it."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from rest_framework.exceptions import Throttled

from playhead_server.api.problems import Unavailable
from playhead_server.experiments.again.limits import MAX_OPEN_TRIES, MAX_OPEN_TRIES_OF_A_TENANT

_open: Counter[UUID] = Counter()
_lock = threading.Lock()


@contextmanager
def taking_places(tenant_id: UUID, count: int) -> Iterator[None]:
    """They are given back if the block fails. Otherwise they are the tries' to free."""
    _take_places(tenant_id, count)
    try:
        yield
    except BaseException:
        free_places(tenant_id, count)
        raise


def _take_places(tenant_id: UUID, count: int) -> None:
    """All of them or none, and at once: to wait would hold a request thread."""
    with _lock:
        if _open[tenant_id] + count > MAX_OPEN_TRIES_OF_A_TENANT:
            raise Throttled(
                detail=f"A tenant may have {MAX_OPEN_TRIES_OF_A_TENANT} tries open at once, and yours has "
                f"{_open[tenant_id]}. Wait for their answers."
            )
        if _open.total() + count > MAX_OPEN_TRIES:
            raise Unavailable("Too many calls are being sent again. Try again shortly.")
        _open[tenant_id] += count


def free_places(tenant_id: UUID, count: int) -> None:
    with _lock:
        _open.subtract({tenant_id: count})
        if not _open[tenant_id]:
            del _open[tenant_id]
