"""Keep the gateway's long calls apart from the threads and database connections that ingest needs."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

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


def confine_other_routes(application: WSGIApplication, threads: int) -> WSGIApplication:
    """A thread keeps its database connection, so other routes must not spread over the gateway's threads."""
    pool = ThreadPoolExecutor(threads, thread_name_prefix="request")

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith("/gateway/"):
            return application(environ, start_response)
        return pool.submit(application, environ, start_response).result()

    return middleware
