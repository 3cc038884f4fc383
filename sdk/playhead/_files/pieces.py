"""What the readers find in a file, and how it goes back together as a request."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playhead._files import wire

PROTOBUF, JSON = "application/x-protobuf", "application/json"


class Signal(NamedTuple):
    name: str
    noun: str
    json_keys: tuple[str, str, str]
    """Of a request's resources, a resource's scopes and a scope's records."""


TRACES = Signal("traces", "span", ("resourceSpans", "scopeSpans", "spans"))
LOGS = Signal("logs", "log record", ("resourceLogs", "scopeLogs", "logRecords"))
METRICS = Signal("metrics", "metric", ("resourceMetrics", "scopeMetrics", "metrics"))


class Place(NamedTuple):
    """Lines or frames, counted from 1. Without a unit, the whole file."""

    unit: str = ""
    first: int = 0
    last: int = 0

    def __str__(self) -> str:
        if self.first == self.last:
            return self.unit and f"{self.unit} {self.first}"
        return f"{self.unit}s {self.first} to {self.last}"


class Fault(NamedTuple):
    """A part of a file that was not imported."""

    place: Place
    reason: str


@dataclass(frozen=True, slots=True)
class Piece:
    """Encoded records that share a resource and a scope."""

    place: Place
    signal: Signal
    content_type: str
    resource: bytes
    """Its holder's fields other than the scopes. In JSON, each is followed by a comma."""
    scope: bytes
    """Likewise, without the records."""
    records: Sequence[bytes]

    @property
    def size(self) -> int:
        return len(self.resource) + len(self.scope) + sum(map(len, self.records))


def request_body(pieces: Sequence[Piece]) -> bytes:
    """One request, from pieces of one signal and content type."""
    if pieces[0].content_type == PROTOBUF:
        return b"".join(map(_protobuf_entry, pieces))
    return _json_object(b"", pieces[0].signal.json_keys[0], [_json_entry(piece) for piece in pieces])


def _protobuf_entry(piece: Piece) -> bytes:
    scope = piece.scope + b"".join(wire.nested(2, record) for record in piece.records)
    return wire.nested(1, piece.resource + wire.nested(2, scope))


def _json_entry(piece: Piece) -> bytes:
    _, scopes, records = piece.signal.json_keys
    return _json_object(piece.resource, scopes, [_json_object(piece.scope, records, piece.records)])


def _json_object(others: bytes, key: str, members: Sequence[bytes]) -> bytes:
    return b'{%b"%b":[%b]}' % (others, key.encode(), b",".join(members))
