"""Undo a request's Content-Encoding without ever holding more than the limit."""

import zlib
from collections.abc import Callable
from typing import Protocol

from playhead_server.otlp.errors import TooLarge, Undecodable, UnsupportedFormat
from playhead_server.otlp.limits import MAX_REQUEST_BYTES
from playhead_server.otlp.zstd import zstd

# A stream's end leaves a copy of the unread input, so many tiny streams fed whole would take quadratic time.
_FEED_BYTES = 16 * 1024
_MAX_STREAMS = 10_000


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, /, max_length: int) -> bytes: ...


def _deflate(body: bytes) -> _Decompressor:
    # HTTP's "deflate" has a zlib header, but some senders leave it out.
    has_header = len(body) > 1 and body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


_DECOMPRESSORS: dict[str, Callable[[bytes], _Decompressor]] = {
    "gzip": lambda _: zlib.decompressobj(zlib.MAX_WBITS | 16),
    "deflate": _deflate,
    "zstd": lambda _: zstd.ZstdDecompressor(),
}


def content_coding(header: str) -> str | None:
    """The compression that a Content-Encoding header names, or None for a plain body."""
    coding = header.strip().lower().removeprefix("x-")
    if coding in ("", "identity", "none"):
        return None
    if coding not in _DECOMPRESSORS:
        raise UnsupportedFormat("Content-Encoding must be gzip, deflate or zstd, or be left out.")
    return coding


def decompress(body: bytes, coding: str | None, limit: int = MAX_REQUEST_BYTES) -> bytes:
    if coding is None or not body:
        return body
    pieces: list[bytes] = []
    room, position = limit, 0
    # Both gzip and zstd allow several streams in a row.
    for _ in range(_MAX_STREAMS):
        stream = _DECOMPRESSORS[coding](body)
        while not stream.eof:
            if position == len(body):
                raise Undecodable(f"The {coding} body ends too early.")
            feed = body[position : position + _FEED_BYTES]
            position += len(feed)
            try:
                pieces.append(stream.decompress(feed, max_length=room + 1))
            except (zlib.error, zstd.ZstdError):
                raise Undecodable(f"The body is not valid {coding}, which its Content-Encoding names.") from None
            room -= len(pieces[-1])
            if room < 0:
                raise TooLarge(f"The body is over {limit // 2**20} MiB once decompressed. Send smaller batches.")
        position -= len(stream.unused_data)
        if position == len(body):
            return b"".join(pieces)
    raise TooLarge(f"The body holds more than {_MAX_STREAMS:,} {coding} streams.")
