import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from playhead_server.alerts.limits import TESTS_A_MINUTE
from playhead_server.alerts.models import Destination, Rule
from playhead_server.api.throttling import limit_rate
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import MANAGE_PROJECT

M = TypeVar("M", Rule, Destination)

# A test holds one of the few request threads, which ingest needs too.
_tests_under_way = threading.BoundedSemaphore(4)


def access_to_manage(request: Request, model: type[M], row_id: UUID) -> M:
    row = get_object_or_404(model, id=row_id)
    row.project, _ = access_project(request, row.project_id, need=MANAGE_PROJECT)
    return row


@contextmanager
def room_to_test(tenant_id: UUID) -> Iterator[None]:
    limit_rate(
        f"alert-tests:{tenant_id}", f"{TESTS_A_MINUTE}/min", f"A tenant may send {TESTS_A_MINUTE} tests a minute."
    )
    if not _tests_under_way.acquire(blocking=False):
        raise Throttled(10, "Other tests are under way.")
    try:
        yield
    finally:
        _tests_under_way.release()
