"""Original spans and log records, together in one zstd frame. Inbox batches, chunks and segments are all packs.

The frame holds a MessagePack map, to which later formats may add keys:

    origins  the distinct resources and scopes
    spans    [trace id, span id, index of its origin, the span as it was sent]
    logs     the same for log records, and then their position and repeat; left out if there are none
"""

import threading
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from playhead._batches import batches
from playhead_server.crypto.envelope import Unreadable
from playhead_server.otlp.spans import RawLog, RawSpan, Record
from playhead_server.otlp.zstd import zstd

_Parameter = zstd.CompressionParameter


class Effort(threading.local):
    """How hard to compress. Each thread keeps its compressor, which takes longer to set up than a chunk to pack."""

    def __init__(self, options: dict[int, int]) -> None:
        self._compressor = zstd.ZstdCompressor(options=options)

    def compress(self, data: bytes) -> bytes:
        # Given everything at once, zstd fits its tables to the size and records it in the frame.
        return self._compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


QUICK = Effort({_Parameter.compression_level: 1})
# A batch interleaves many traces. Looking this far back makes it less than half the size, in less time.
WIDE = Effort(
    {_Parameter.compression_level: 1, _Parameter.window_log: 22, _Parameter.hash_log: 16, _Parameter.min_match: 7}
)
_TIGHT = Effort({_Parameter.compression_level: 6})
# Every model call resends the history, so matches lie as far back as the pack is long.
_TIGHT_AND_FAR = Effort(
    {_Parameter.compression_level: 6, _Parameter.window_log: 24, _Parameter.enable_long_distance_matching: 1}
)


def tight_for(size: int) -> Effort:
    """Looking far back makes a small pack larger, and takes longer."""
    return _TIGHT if size < 512 * 1024 else _TIGHT_AND_FAR


class _Pack(msgspec.Struct, omit_defaults=True):
    origins: list[bytes]
    spans: list[tuple[bytes, bytes, int, bytes]]
    logs: list[tuple[bytes, bytes, int, bytes, int, int]] = []


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(_Pack).decode


def pack(records: Iterable[Record], effort: Effort) -> bytes:
    origins: dict[bytes, int] = {}
    packed = _Pack([], [], [])
    for record in records:
        origin = origins.setdefault(record.origin, len(origins))
        if isinstance(record, RawLog):
            packed.logs.append((record.trace_id, record.span_id, origin, record.body, record.position, record.repeat))
        else:
            packed.spans.append((record.trace_id, record.span_id, origin, record.body))
    packed.origins = list(origins)
    return effort.compress(_encode(packed))


def unpack(packed: bytes) -> list[Record]:
    try:
        read = _decode(zstd.decompress(packed))
    except (zstd.ZstdError, msgspec.DecodeError) as error:
        raise Unreadable("The stored data decrypts, but is not a pack of spans.") from error
    return [
        *(RawSpan(trace_id, span_id, read.origins[origin], body) for trace_id, span_id, origin, body in read.spans),
        *(RawLog(log[0], log[1], read.origins[log[2]], *log[3:]) for log in read.logs),
    ]


def weight(spans: Iterable[Record]) -> int:
    """About the most that these spans take before compression, however they are later divided."""
    return sum([len(span.body) + len(span.origin) for span in spans])


def sent_bytes(spans: Sequence[Record]) -> int:
    """About what they take as one uncompressed protobuf request."""
    return sum(len(span.body) for span in spans) + sum(map(len, {span.origin for span in spans}))


def divide(spans: Sequence[Record], most_bytes: int, most_spans: int | None = None) -> Iterator[list[Record]]:
    return batches(spans, lambda span: len(span.body) + len(span.origin), most_bytes=most_bytes, most_items=most_spans)
