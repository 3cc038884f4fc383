"""Cope with senders that vanish, and with senders that read nothing until they have sent everything.

granian gives a read of the body no time limit. It must not be given one from another thread either: if a request
ends while a read is pending, granian waits for that read holding the GIL, and the whole process stops.
"""

import logging
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

logger = logging.getLogger(__name__)

# A peer that is gone, or has stopped reading, is dropped after about 30 seconds.
_TCP_OPTIONS = {"TCP_KEEPIDLE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 30_000}
_PIECE_BYTES = 512 * 1024
_LINGER_SECONDS = 5.0
# A refused sender needs no credentials, so few threads may wait on one.
_lingering = threading.BoundedSemaphore(4)


def notice_vanished_peers(port: int) -> None:
    """Turn on keep-alive probes for the connections that this process accepts on `port` from now on.

    Otherwise each peer that vanished while sending would keep a request thread for ever. granian has no setting for
    this, but accepted sockets inherit their listener's options.
    """
    for descriptor in Path("/dev/fd").glob("*"):
        with suppress(OSError), socket.fromfd(int(descriptor.name), socket.AF_INET6, socket.SOCK_STREAM) as found:
            if found.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN) and found.getsockname()[1:2] == (port,):
                found.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for name, value in _TCP_OPTIONS.items():
                    if hasattr(socket, name):
                        found.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class _Body:
    def __init__(self, stream: InputStream, length: int | None) -> None:
        self._stream: InputStream | None = stream
        self._left = length

    @property
    def is_finished(self) -> bool:
        return self._stream is None

    def read(self, size: int) -> bytes:
        # The stream holds megabytes of buffer, and this object lives on in the request's reference cycles.
        stream, self._stream = self._stream, None
        piece = b"" if stream is None else stream.read(size)
        if self._left is not None:
            self._left -= len(piece)
        if piece and self._left != 0:
            self._stream = stream
        return piece

    # Only multipart forms are read by the line, and no route takes them.
    readline = read

    def drain(self) -> None:
        if _lingering.acquire(blocking=False):
            deadline = time.monotonic() + _LINGER_SECONDS
            with suppress(Exception):
                while time.monotonic() < deadline and self.read(_PIECE_BYTES):
                    pass
            _lingering.release()
        self._stream = None


def mind_senders(application: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            return application(environ, start_response)
        except Exception:
            # Django handles every error but those in making sense of the headers, such as an unknown charset.
            logger.warning("A request's headers could not be read", exc_info=True)
            start_response("400 Bad Request", [("Content-Type", "text/plain")])
            return [b"The request's Content-Type or address is malformed."]

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not length and environ["REQUEST_METHOD"] in ("GET", "HEAD", "DELETE"):
            return answer(environ, start_response)
        body = environ["wsgi.input"] = _Body(environ["wsgi.input"], length or None)

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            return start_response(
                status, headers if body.is_finished else [*headers, ("Connection", "close")], exc_info
            )

        response = answer(environ, start)
        return response if body.is_finished else _then_drain(response, body)

    return middleware


def _then_drain(response: Iterable[bytes], body: _Body) -> Iterator[bytes]:
    """Answer at once, then discard the rest: closing on unread data would reset the connection and lose the answer."""
    try:
        yield from response
    finally:
        if hasattr(response, "close"):
            response.close()
        body.drain()
