"""Segments' Bloom filters, which rule most of them out of a search without decrypting anything."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Length

from playhead_server.analysis.search import bloom
from playhead_server.analysis.search.bloom import BLOCK_BYTES, Hasher, Probe
from playhead_server.analysis.search.fields import terms_of
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.bits import has_bit
from playhead_server.otlp.spans import Record
from playhead_server.storage.models import Segment, SegmentFilter, SegmentPart

_MOST_PROBES_IN_SQL = 4
_hasher = lru_cache(4)(Hasher)

Need = list[list[Probe]]
"""A blob can meet it only if it holds all the terms of one of these lists."""


def new_filter(keyring: Keyring, segment: Segment, records: Sequence[Record]) -> SegmentFilter:
    bits = bloom.build(terms_of(records), _hasher(_key(keyring)))
    return bulk.make(
        SegmentFilter, segment_id=segment.id, project_id=segment.project_id, version=bloom.VERSION, bits=bits
    )


def need_of(keyring: Keyring, ways: list[list[bytes]]) -> Need:
    """The longest terms come first, as they tend to be the rarest."""
    hasher = Hasher(_key(keyring))
    return [[hasher[term] for term in sorted(terms, key=len, reverse=True)] for terms in ways]


def traces_that_may_meet(project_id: UUID, need: Need) -> QuerySet[Any, Any]:
    """The keys of those with such a segment. The database tests the filters, which saves fetching them."""
    passes = Q(version__lt=bloom.VERSION) | Q(version__gt=bloom.VERSION)
    for probes in need:
        passes |= Q(*(test for probe in islice(probes, _MOST_PROBES_IN_SQL) for test in _bit_tests(probe)))
    filters = SegmentFilter.objects.filter(passes, project_id=project_id)
    return SegmentPart.objects.filter(segment_id__in=filters.values("segment_id")).values("trace_key")


def _bit_tests(probe: Probe) -> list[Any]:
    start = Value(probe[0]) % (Length("bits") / BLOCK_BYTES) * BLOCK_BYTES
    return [has_bit(F("bits"), start + offset, mask) for offset, mask in bloom.single_bits(probe)]


def _key(keyring: Keyring) -> bytes:
    return keyring.digest("search terms", b"")
