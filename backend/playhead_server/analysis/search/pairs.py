"""Decide for which events a selection's attributes hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.analysis.attributes import short_values
from playhead_server.otlp.spans import RawSpan, Record
from playhead_server.otlp.values import Attributes, Origin

_Pairs = set[tuple[str, str | None]]
_NOT_SHORT: Sequence[str | None] = (None,)


class Pairs:
    """An attribute holds for an event if its span or resource has it; if they lack the key, if any of its turn does."""

    def __init__(self, wanted: Sequence[tuple[str, str]]) -> None:
        self._wanted = wanted
        self._keys = {key: key.encode(errors="replace") for key, _ in wanted}
        self._of_origin: dict[bytes, _Pairs] = {}
        self._of_span: dict[tuple[bytes, bytes], _Pairs] = {}
        self._of_turn: dict[bytes, _Pairs] = defaultdict(set)

    def read(self, records: Iterable[Record]) -> None:
        for span in (record for record in records if isinstance(record, RawSpan)):
            if span.origin not in self._of_origin:
                self._of_origin[span.origin] = self._pairs(Origin.parse(span.origin).resource)
            pairs = self._of_origin[span.origin]
            if any(key in span.body for key in self._keys.values()):
                pairs = pairs | self._pairs(Attributes(Span.FromString(span.body).attributes))
            self._of_span[span.trace_id, span.span_id] = pairs
            self._of_turn[span.trace_id] |= pairs

    def hold_for(self, trace_id: bytes, span_id: bytes) -> bool:
        if (own := self._of_span.get((trace_id, span_id))) is None:
            return False
        own_keys = {key for key, _ in own}
        return all(pair in (own if pair[0] in own_keys else self._of_turn[trace_id]) for pair in self._wanted)

    def _pairs(self, attributes: Attributes) -> _Pairs:
        present = (key for key in self._keys if key in attributes)
        return {(key, text) for key in present for text in short_values(key, attributes[key]) or _NOT_SHORT}
