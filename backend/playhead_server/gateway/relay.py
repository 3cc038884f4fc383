"""Pass a response's body on as it arrives."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from urllib3 import BaseHTTPResponse

from playhead_server.gateway.calls import Exchange
from playhead_server.gateway.errors import Failure
from playhead_server.gateway.limits import MAX_RESPONSE_SECONDS
from playhead_server.gateway.outbound import refusal_for

ABANDONED = Failure("client_disconnected", "The client hung up before the response ended.")
_TOO_LONG = Failure("upstream_timeout", f"The response had not ended after {MAX_RESPONSE_SECONDS} s.")
_PIECE_BYTES = 64 * 1024
_PROBE_SECONDS = 0.5


class CutShort(Exception):
    """Makes the server drop the connection, so that the client cannot take part of a response for all of it."""


class Relay:
    """A WSGI body. The server notices that a client has left only when it is given something to send, so another
    thread waits on the upstream, and this one offers an empty piece whenever that is silent."""

    def __init__(self, response: BaseHTTPResponse, exchange: Exchange, on_close: Callable[[], object]) -> None:
        self._response, self._exchange, self._on_close = response, exchange, on_close
        self._pieces: queue.Queue[bytes | Failure | None] = queue.Queue(maxsize=16)
        self._closed = threading.Event()
        self._failure: Failure | None = ABANDONED
        threading.Thread(target=self._read, name="gateway-read", daemon=True).start()

    def __iter__(self) -> Iterator[bytes]:
        while isinstance(piece := self._next(), bytes):
            if piece:
                self._exchange.add(piece)
            yield piece
        self._failure = piece
        if piece is not None:
            raise CutShort(piece.message)

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        # Wakes the reader, and stops the model. It is refused if the response has already ended.
        with suppress(OSError, RuntimeError, ValueError):
            self._response.shutdown()
        self._exchange.end(self._failure)
        self._on_close()

    def _next(self) -> bytes | Failure | None:
        if self._exchange.elapsed > MAX_RESPONSE_SECONDS:
            return _TOO_LONG
        try:
            return self._pieces.get(timeout=_PROBE_SECONDS)
        except queue.Empty:
            return b""

    def _read(self) -> None:
        try:
            while not self._closed.is_set() and (piece := self._response.read1(_PIECE_BYTES, decode_content=True)):
                self._hand_over(piece)
            self._hand_over(None)
        except Exception as error:
            self._hand_over(refusal_for(error).failure)
        finally:
            # A connection whose response was read to its end is back in the pool already, and stays open.
            self._response.close()
            self._response.release_conn()

    def _hand_over(self, piece: bytes | Failure | None) -> None:
        while not self._closed.is_set():
            with suppress(queue.Full):
                self._pieces.put(piece, timeout=_PROBE_SECONDS)
                return
