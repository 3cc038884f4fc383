"""The short attributes of whole turns, read many at a time and within a budget."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from uuid import UUID

from opentelemetry.proto.common.v1.common_pb2 import KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, Span

from playhead_server.analysis.attributes import MAX_KEY_LENGTH, short_values
from playhead_server.conversations import ids
from playhead_server.conversations.models import Trace
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.otlp.spans import RawSpan, Record
from playhead_server.otlp.values import plain
from playhead_server.storage.holdings import Holding, Moved, Outage, Shelf
from playhead_server.storage.models import Chunk, Segment, SegmentPart
from playhead_server.storage.objects.base import StoreTrouble

MAX_BYTES = 512 * 2**20
MAX_SECONDS = 3
_MAX_KEYS_A_SPAN = 200


@dataclass
class Turn:
    conversation_id: UUID
    spans: dict[int, dict[str, set[str]]] = field(default_factory=dict)
    """With their resources' attributes."""
    values: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


class TurnReader:
    """Whatever is missing, damaged, being sealed or past the budget is left out, since a sample can do without it."""

    def __init__(self, keyring: Keyring, is_wanted: Callable[[str], bool]) -> None:
        self.turns: dict[int, Turn] = {}
        self.outage = Outage()
        self._keyring, self._is_wanted = keyring, cache(is_wanted)
        self._resource = cache(lambda origin: self._short(ResourceSpans.FromString(origin).resource.attributes))
        self._bytes_left, self._deadline = MAX_BYTES, time.monotonic() + MAX_SECONDS

    @property
    def is_spent(self) -> bool:
        return self._bytes_left <= 0 or time.monotonic() > self._deadline

    def read(self, trace_ids: Sequence[int]) -> None:
        """If the budget runs out, it is the last of these that go without."""
        new = [number for number in dict.fromkeys(trace_ids) if number not in self.turns]
        found = bulk.fetch(Trace.objects.filter(id__in=new).values_list("id", "key", "otlp_id", "conversation_id"))
        self.turns |= {number: Turn(conversation_id) for number, *_, conversation_id in found}
        by_otlp_id = {bytes(otlp_id): self.turns[number] for number, _, otlp_id, _ in found}
        keys = {number: key for number, key, *_ in found}
        for record in self._records([keys[number] for number in new if number in keys]):
            if isinstance(record, RawSpan) and (turn := by_otlp_id.get(record.trace_id)):
                own = self._resource(record.origin) | self._short(Span.FromString(record.body).attributes)
                turn.spans[ids.span_number(record.span_id)] = own
                for key, value in own.items():
                    turn.values[key].update(value)

    def _records(self, keys: Sequence[UUID]) -> Iterator[Record]:
        holdings = defaultdict(list)
        chunks = Chunk.objects.filter(trace_key__in=keys).values_list("trace_key", "id", "weight")
        for key, chunk_id, weight in bulk.fetch(chunks):
            holdings[key].append(Holding(Chunk, chunk_id, weight))
        parts = SegmentPart.objects.filter(trace_key__in=keys).values_list("trace_key", "segment_id", "segment__weight")
        for key, segment_id, weight in bulk.fetch(parts):
            holdings[key].append(Holding(Segment, segment_id, weight))
        chosen = self._affordable(holding for key in keys for holding in holdings[key])
        shelf = Shelf(self._keyring, chosen, self.outage)
        for holding in chosen:
            if time.monotonic() > self._deadline:
                return
            with suppress(Moved, Unreadable, StoreTrouble):
                yield from shelf.open(holding)

    def _affordable(self, holdings: Iterable[Holding]) -> list[Holding]:
        chosen: dict[UUID, Holding] = {}
        for holding in holdings:
            if self._bytes_left > 0 and holding.id not in chosen:
                chosen[holding.id] = holding
                self._bytes_left -= holding.weight
        return list(chosen.values())

    def _short(self, attributes: Iterable[KeyValue]) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for pair in attributes:
            # The key first, so that prompts are never decoded.
            if len(key := pair.key) <= MAX_KEY_LENGTH and self._is_wanted(key) and len(found) < _MAX_KEYS_A_SPAN:
                texts = short_values(key, plain(pair.value))
                found |= {key: set(texts)} if texts else {}
        return found
