import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle
from rest_framework.views import APIView

from playhead_server.alerts.limits import TESTS_A_MINUTE
from playhead_server.alerts.models import Destination, Rule
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import MANAGE_PROJECTS

M = TypeVar("M", Rule, Destination)

_HOST = re.compile(r"(?:[\w.-]{1,253}|\[[0-9a-fA-F:]{2,39}\])(?::\d{1,5})?", re.ASCII)
# A test holds one of the few request threads, which ingest needs too.
_tests_under_way = threading.BoundedSemaphore(4)


def access_to_manage(request: Request, model: type[M], row_id: UUID) -> M:
    row = get_object_or_404(model, id=row_id)
    row.project, _ = access_project(request, row.project_id, need=MANAGE_PROJECTS)
    return row


def origin_of(request: Request) -> str:
    host = request.headers.get("Host", "")
    return f"{request.scheme}://{host}" if _HOST.fullmatch(host) else "http://127.0.0.1:4318"


class _TestThrottle(SimpleRateThrottle):
    rate = f"{TESTS_A_MINUTE}/min"

    def __init__(self, tenant_id: UUID) -> None:
        super().__init__()
        self.tenant_id = tenant_id

    def get_cache_key(self, request: Request, view: APIView) -> str:
        return f"alert-tests:{self.tenant_id}"


@contextmanager
def turn_to_test(request: Request, view: APIView, tenant_id: UUID) -> Iterator[None]:
    if not (throttle := _TestThrottle(tenant_id)).allow_request(request, view):
        raise Throttled(throttle.wait(), f"A tenant may send {TESTS_A_MINUTE} tests a minute.")
    if not _tests_under_way.acquire(blocking=False):
        raise Throttled(10, "Other tests are under way.")
    try:
        yield
    finally:
        _tests_under_way.release()
