"""Rebuild search filters of an earlier format. Until then their segments are searched by decrypting them."""

import logging
from collections.abc import Iterator

from playhead_server.analysis.search import bloom
from playhead_server.crypto.envelope import Unreadable
from playhead_server.db import bulk
from playhead_server.storage.blobs import open_segment
from playhead_server.storage.filters import new_filter
from playhead_server.storage.models import Segment, SegmentFilter
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.tenancy.keyrings import keyring_of

logger = logging.getLogger(__name__)

_AT_ONCE = 100


def rebuild_old_filters() -> Iterator[None]:
    """Yields between segments, so that the caller may stop."""
    old = SegmentFilter.objects.filter(version__lt=bloom.VERSION)
    while page := list(old.values_list("segment_id", "project__tenant_id")[:_AT_ONCE]):
        for segment_id, tenant_id in page:
            bits = bloom.PASSES_EVERYTHING
            for segment in bulk.load(Segment.objects.filter(id=segment_id)):
                try:
                    keyring = keyring_of(tenant_id)
                    bits = bytes(new_filter(keyring, segment, open_segment(keyring, segment)).bits)
                except Unreadable:
                    logger.exception("Segment %s cannot be read", segment_id)
                except StoreTrouble:
                    return
            old.filter(segment_id=segment_id).update(version=bloom.VERSION, bits=bits)
            yield
