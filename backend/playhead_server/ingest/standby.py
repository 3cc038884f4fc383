"""Index for the tenants who are kept waiting while a job is busy with something long.

A round gives each tenant one transaction, but one that adds to an enormous trace takes seconds, and so does a round
of many floods. Threads beside the job then take up whoever has waited, and is not being served by anyone.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.db import connection
from django.db.models import Min, Sum
from django.utils import timezone

from playhead_server.db.failures import is_outage
from playhead_server.ingest import inbox
from playhead_server.ingest.indexer import index_turn
from playhead_server.ingest.models import Batch

logger = logging.getLogger(__name__)
_WAIT_SECONDS = 0.4
# One for any tenant, and one that no flood can take: it is only for backlogs that a short transaction clears.
_POSTS = {False: threading.Lock(), True: threading.Lock()}
_served: set[UUID] = set()
_served_lock = threading.Lock()


def serve_alone(tenant_id: UUID, *, unless_begun: bool = False) -> bool:
    """A turn, unless another thread of this process is giving the tenant one."""
    with _served_lock:
        if tenant_id in _served:
            return False
        _served.add(tenant_id)
    try:
        return index_turn(tenant_id, unless_begun=unless_begun)
    finally:
        _served.discard(tenant_id)


@contextmanager
def standing_by() -> Iterator[None]:
    done = threading.Event()
    for small_only in _POSTS:
        # Not waited for: a turn is safe to kill at any point.
        threading.Thread(target=_stand_by, args=[done, small_only], name="standby", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _stand_by(done: threading.Event, small_only: bool) -> None:
    while not done.wait(_WAIT_SECONDS):
        # A thread of an earlier job may still be at this post.
        if _POSTS[small_only].acquire(blocking=False):
            break
    else:
        return
    try:
        while not done.is_set():
            if _serve_the_overdue(small_only):
                inbox.arrived.set()  # the job may have skipped that tenant, and there may be more
            else:
                done.wait(_WAIT_SECONDS)
    except Exception:
        logger.debug("A standby stopped", exc_info=True)  # the job meets the same failure, and reports it
    finally:
        try:
            connection.close()
        finally:
            _POSTS[small_only].release()


def _serve_the_overdue(small_only: bool) -> bool:
    backlogs = Batch.objects.values("tenant_id").annotate(
        since=Min("received_at"), spans=Sum("span_count"), size=Sum("weight")
    )
    overdue = backlogs.filter(since__lt=timezone.now() - timedelta(seconds=_WAIT_SECONDS))
    if small_only:
        overdue = overdue.filter(spans__lte=inbox.BATCH_SPANS, size__lte=2 * inbox.BATCH_BYTES)
    worked = False
    for tenant_id in list(overdue.order_by("spans").values_list("tenant_id", flat=True)):
        try:
            worked |= serve_alone(tenant_id, unless_begun=True)
        except Exception as error:
            # Such as one tenant's damaged key, which the job reports.
            if is_outage(error):
                raise
    return worked
