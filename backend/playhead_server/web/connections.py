"""WSGI middleware for senders that stall, and for senders that read nothing until they have sent everything."""

import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

STALL_SECONDS = 15.0
_PIECE_BYTES = 512 * 1024
_LINGER_SECONDS = 5.0


class _PatientInput:
    """granian waits for a body for ever, so each peer that vanished while sending would cost a request thread."""

    def __init__(self, stream: InputStream, length: int | None) -> None:
        self._stream: InputStream | None = stream
        self._left = length
        self.is_complete = False

    def read(self, size: int, patience: float = STALL_SECONDS) -> bytes:
        # The stream holds megabytes of buffer, and this object lives on in the request's reference cycles.
        stream, self._stream = self._stream, None
        if stream is None:
            return b""
        result: Future[bytes] = Future()
        threading.Thread(target=_read_into, args=(result, stream, size), daemon=True).start()
        piece = result.result(patience)
        if self._left is not None:
            self._left -= len(piece)
        self.is_complete = not piece or self._left == 0
        self._stream = None if self.is_complete else stream
        return piece

    # Only multipart forms are read by the line, and no route takes them.
    readline = read

    def drain(self) -> None:
        deadline = time.monotonic() + _LINGER_SECONDS
        with suppress(OSError):
            while (left := deadline - time.monotonic()) > 0 and self.read(_PIECE_BYTES, patience=left):
                pass
        self._stream = None


def _read_into(result: Future[bytes], stream: InputStream, size: int) -> None:
    try:
        result.set_result(stream.read(size))
    except Exception as error:
        result.set_exception(OSError(f"the body could not be read ({type(error).__name__})"))


def mind_senders(application: WSGIApplication) -> WSGIApplication:
    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not length and environ["REQUEST_METHOD"] in ("GET", "HEAD", "DELETE"):
            return application(environ, start_response)
        body = environ["wsgi.input"] = _PatientInput(environ["wsgi.input"], length or None)

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            closing = [] if body.is_complete else [("Connection", "close")]
            return start_response(status, headers + closing, exc_info)

        response = application(environ, start)
        return response if body.is_complete else _then_drain(response, body)

    return middleware


def _then_drain(response: Iterable[bytes], body: _PatientInput) -> Iterator[bytes]:
    """Answer at once, then discard the rest: closing on unread data would reset the connection and lose the answer."""
    try:
        yield from response
    finally:
        if hasattr(response, "close"):
            response.close()
        body.drain()
