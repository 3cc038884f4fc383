"""Packs under a tenant's keys."""

import logging
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID, uuid4

from django.utils import timezone

from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Key, Unreadable
from playhead_server.crypto.keyring import Keyring, blob_context
from playhead_server.db import bulk
from playhead_server.otlp.spans import Record
from playhead_server.storage import packs
from playhead_server.storage.models import Chunk, Segment
from playhead_server.storage.objects.base import ObjectMissing, StoreTrouble
from playhead_server.storage.objects.chosen import required_store

logger = logging.getLogger(__name__)
_OWN_KEY = 0


def encrypt_batch(keyring: Keyring, batch_id: UUID, spans: Sequence[Record]) -> bytes:
    return keyring.encrypt(packs.pack(spans, packs.WIDE), "batch", batch_id)


def open_batch(keyring: Keyring, batch_id: UUID, blob: bytes | memoryview) -> list[Record]:
    return packs.unpack(keyring.decrypt(blob, "batch", batch_id))


def new_chunk(
    keyring: Keyring, project_id: UUID, trace_key: UUID, spans: Sequence[Record], received_at: datetime
) -> Chunk:
    chunk_id = uuid4()
    return bulk.make(
        Chunk,
        id=chunk_id,
        project_id=project_id,
        trace_key=trace_key,
        span_ids=b"".join(dict.fromkeys([span.span_id for span in spans])),
        weight=packs.weight(spans),
        received_at=received_at,
        blob=keyring.encrypt(packs.pack(spans, packs.QUICK), "chunk", chunk_id),
    )


def open_chunk(keyring: Keyring, chunk: Chunk) -> list[Record]:
    return packs.unpack(keyring.decrypt(chunk.blob, "chunk", chunk.id))


def new_segment(keyring: Keyring, project_id: UUID, received_at: datetime, spans: Sequence[Record]) -> Segment:
    """Its key is its own and lives only in its row, so deleting the row makes every copy of the blob unreadable."""
    segment_id, secret = uuid4(), envelope.new_secret()
    context = blob_context(keyring.tenant_id, "segment", segment_id)
    weight = packs.weight(spans)
    blob = envelope.encrypt(Key(_OWN_KEY, secret), packs.pack(spans, packs.tight_for(weight)), context)
    return Segment(
        id=segment_id,
        project_id=project_id,
        day=received_at.date(),
        weight=weight,
        sent_bytes=packs.sent_bytes(spans),
        stored_bytes=len(blob),
        received_at=received_at,
        sealed_at=timezone.now(),
        wrapped_key=keyring.encrypt(secret, "segment key", segment_id),
        blob=blob,
    )


def open_segment(keyring: Keyring, segment: Segment) -> list[Record]:
    """Warm or cold. Raises Unreadable, or StoreTrouble."""
    return packs.unpack(decrypt_segment(keyring, segment))


def decrypt_segment(keyring: Keyring, segment: Segment) -> bytes:
    """Enough to prove that every byte of it is as it was written."""
    key = Key(_OWN_KEY, keyring.decrypt(segment.wrapped_key, "segment key", segment.id))
    context = blob_context(keyring.tenant_id, "segment", segment.id)
    try:
        return envelope.decrypt(key, blob_of(segment), context)
    except Unreadable as error:
        if isinstance(error, ObjectMissing) or not segment.is_cold:
            raise
        logger.error("The object %s is damaged", segment.object_key)
        raise Unreadable("Part of this recording is in cold storage, and its object is damaged.") from error


def blob_of(segment: Segment) -> bytes:
    if segment.blob is not None:
        return bytes(segment.blob)
    try:
        return required_store().get(str(segment.object_key))
    except ObjectMissing:
        logger.warning("The object %s is missing", segment.object_key)
        raise
    except StoreTrouble as error:
        raise StoreTrouble(f"Part of this recording is in cold storage. {error}") from error
