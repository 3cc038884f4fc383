"""Store calls off the request's path, so that a slow or absent database neither delays nor breaks them."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from django.db import Error, close_old_connections

from playhead_server.db.failures import is_outage
from playhead_server.gateway.calls import Call
from playhead_server.gateway.limits import MAX_UNSTORED_BYTES, STORE_RETRY_SECONDS
from playhead_server.gateway.spans import spans_of
from playhead_server.ingest import inbox
from playhead_server.ingest.allowance import Allowance, allowance_of
from playhead_server.ingest.errors import NotStored, OverQuota, TooFast
from playhead_server.ingest.refusals import note_refusal
from playhead_server.otlp.spans import RawSpan
from playhead_server.tenancy.models import Project

logger = logging.getLogger(__name__)
# Roughly what a waiting call holds besides its bodies.
_OVERHEAD_BYTES = 16 * 1024
_NOT_RECORDED = "A gateway call of project %s was not recorded"


class _Recorder:
    def __init__(self) -> None:
        self._writers = ThreadPoolExecutor(2, thread_name_prefix="gateway-store")
        self._lock = threading.Lock()
        self._waiting_bytes = 0

    def record(self, project: Project, call: Call) -> None:
        size = len(call.body) + len(call.exchange.body) + _OVERHEAD_BYTES
        with self._lock:
            if self._waiting_bytes + size > MAX_UNSTORED_BYTES:
                logger.error(f"{_NOT_RECORDED}: too many are waiting for the database.", project.id)
                return
            self._waiting_bytes += size
        self._writers.submit(self._write, project, call, size, time.monotonic() + STORE_RETRY_SECONDS)

    def _write(self, project: Project, call: Call, size: int, deadline: float) -> None:
        try:
            _store(project, spans_of(call), deadline)
        except Exception:
            logger.exception(_NOT_RECORDED, project.id)
            note_refusal([project.id], NotStored.code, "A gateway call was answered, but could not be recorded.")
        finally:
            with self._lock:
                self._waiting_bytes -= size


def _store(project: Project, spans: list[RawSpan], deadline: float) -> None:
    while True:
        close_old_connections()
        try:
            allowance = allowance_of(project.tenant_id)
            allowance.require_room()
            inbox.store(project, spans, partial(_charge, allowance))
            return
        except OverQuota as refusal:
            message = f"A gateway call was answered, but not recorded: the tenant's {refusal.code} was full."
            note_refusal([project.id], refusal.code, message)
            return
        except Error as error:
            if not is_outage(error) or time.monotonic() > deadline:
                raise
        time.sleep(1)


def _charge(allowance: Allowance, spans: int) -> None:
    """Nobody can send a call again, so one that is over the rate is kept all the same."""
    with suppress(TooFast):
        allowance.charge(spans)


record = _Recorder().record
