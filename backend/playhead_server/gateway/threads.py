"""Keep the gateway's long calls apart from the threads and database connections that ingest needs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from playhead_server.gateway.errors import Refusal

_slots = threading.BoundedSemaphore(settings.GATEWAY_MAX_CALLS)


@contextmanager
def slot() -> Iterator[None]:
    """One of the request threads that the server has for the gateway. Waiting for one would take one of ingest's."""
    if not _slots.acquire(blocking=False):
        raise Refusal(503, "gateway_busy", "Too many calls are open (PLAYHEAD_GATEWAY_MAX_CALLS). Try again shortly.")
    try:
        yield
    finally:
        _slots.release()
