"""A zip file that is sent as it is written."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import connections

_PIECE_BYTES = 2**20


class _Outlet(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any, /) -> int:
        self._written += data
        return len(data)

    def drain(self) -> Iterator[bytes]:
        if self._written:
            yield bytes(self._written)
            self._written.clear()


def zipped(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    outlet = _Outlet()
    try:
        with zipfile.ZipFile(outlet, "w") as archive:
            for name, content in files:
                entry = zipfile.ZipInfo(name, time.gmtime()[:6])
                entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, len(content)
                with archive.open(entry, "w") as file:
                    for start in range(0, len(content), _PIECE_BYTES):
                        file.write(content[start : start + _PIECE_BYTES])
                        yield from outlet.drain()
        yield from outlet.drain()
    finally:
        # A streamed body is read outside the request threads, which alone may keep a connection.
        connections.close_all()
