"""A way in for the demo's sender, which could not verify a certificate made out to the public name."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler
from wsgiref.types import WSGIApplication

from django.core.servers.basehttp import ThreadedWSGIServer


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def plain_door(application: WSGIApplication) -> Iterator[str]:
    """Serves plain HTTP on a free port of loopback for the time being, and gives its address."""
    with ThreadedWSGIServer(("127.0.0.1", 0), _Quiet) as server:
        server.set_app(application)
        threading.Thread(target=server.serve_forever, name="plain-door", daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
