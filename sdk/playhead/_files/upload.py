"""Gather pieces into requests of a good size, and narrow a refusal down to its line."""

import gzip
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from playhead._files.pieces import Fault, Piece, Signal, request_body
from playhead._http.answers import explanation, rejections
from playhead._http.service import Service
from playhead._render.labels import counted
from playhead._wire import MAX_REQUEST_BYTES

# Far below the service's limits, so that it answers soon and a retry costs little.
_BATCH_BYTES = 4 * 1024 * 1024
_BATCH_RECORDS = 5000


@dataclass
class _Batch:
    pieces: list[Piece] = field(default_factory=list)
    size: int = 0
    records: int = 0


class Upload:
    """Of one file, whose pieces all have the same content type."""

    def __init__(self, service: Service, report: Callable[[Fault], None]) -> None:
        self._service, self._report = service, report
        self._batches: dict[Signal, _Batch] = {}
        self.accepted: Counter[Signal] = Counter()

    def add(self, whole: Piece) -> None:
        for piece in _within_limits(whole):
            size, records = piece.size, len(piece.records)
            if size > MAX_REQUEST_BYTES:
                reason = f"a {piece.signal.noun} is over the limit of {MAX_REQUEST_BYTES // 2**20} MiB"
                self._report(Fault(piece.place, reason))
                continue
            batch = self._batches.get(piece.signal)
            if batch and (batch.size + size > _BATCH_BYTES or batch.records + records > _BATCH_RECORDS):
                self._send(self._batches.pop(piece.signal).pieces)
            batch = self._batches.setdefault(piece.signal, _Batch())
            batch.pieces.append(piece)
            batch.size += size
            batch.records += records

    def finish(self) -> None:
        for batch in self._batches.values():
            self._send(batch.pieces)
        self._batches.clear()

    def _send(self, pieces: list[Piece]) -> None:
        first, records = pieces[0], sum(len(piece.records) for piece in pieces)
        headers = {"Content-Type": first.content_type, "Content-Encoding": "gzip"}
        body = gzip.compress(request_body(pieces), compresslevel=1)
        response = self._service.request("POST", f"/v1/{first.signal.name}", body, headers)
        status = response.status_code
        if status in (400, 413):
            rejected, reason = records, explanation(response)
        elif status == 200 and (partial := rejections(response)):
            rejected, reason = partial
        else:
            raise self._service.unexpected(response)

        # The service keeps one copy of a record, so it does no harm to send again those that it took.
        if rejected and len(pieces) > 1 and (status != 200 or first.place != pieces[-1].place):
            self._send(pieces[: len(pieces) // 2])
            self._send(pieces[len(pieces) // 2 :])
        elif status == 413 and records > 1:
            for half in _halves(first):
                self._send([half])
        else:
            self.accepted[first.signal] += records - rejected
            if rejected:
                left_out = f"{counted(rejected, first.signal.noun)} left out"
                self._report(Fault(first.place, f"{left_out} ({reason.rstrip('.')})" if reason else left_out))


def _within_limits(piece: Piece) -> Iterator[Piece]:
    if len(piece.records) == 1 or (len(piece.records) <= _BATCH_RECORDS and piece.size <= _BATCH_BYTES):
        yield piece
    else:
        for half in _halves(piece):
            yield from _within_limits(half)


def _halves(piece: Piece) -> tuple[Piece, Piece]:
    middle = len(piece.records) // 2
    return replace(piece, records=piece.records[:middle]), replace(piece, records=piece.records[middle:])
