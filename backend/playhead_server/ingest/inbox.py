"""Commit spans, so that they may be acknowledged."""

import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from playhead_server.db import bulk
from playhead_server.ingest.models import Batch
from playhead_server.otlp.spans import Record
from playhead_server.storage import packs
from playhead_server.storage.blobs import encrypt_batch
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

# A large request becomes several batches, so that no index transaction holds the project's lock for long.
BATCH_BYTES = 8 * 1024 * 1024
BATCH_SPANS = 2048

arrived = threading.Event()
"""Set after every commit, for whatever in this process runs or nudges the indexer."""


def store(project: Project, spans: Sequence[Record]) -> None:
    keyring, now = keyring_of(project.tenant_id), timezone.now()
    batches = []
    for run in packs.divide(spans, BATCH_BYTES, BATCH_SPANS):
        blob_id = uuid4()
        blob = encrypt_batch(keyring, blob_id, run)
        batches.append(
            Batch(
                tenant_id=project.tenant_id,
                project_id=project.id,
                blob_id=blob_id,
                span_count=len(run),
                weight=packs.weight(run),
                received_at=now,
                stored_bytes=len(blob),
                blob=blob,
            )
        )
    with transaction.atomic():
        bulk.insert(batches)
    arrived.set()


def is_full(tenant_id: UUID) -> bool:
    limit: int = settings.MAX_BACKLOG_BYTES
    return _backlog_bytes(tenant_id, second=int(time.monotonic())) >= limit


@lru_cache(maxsize=1024)
def _backlog_bytes(tenant_id: UUID, second: int) -> int:
    return Batch.objects.filter(tenant_id=tenant_id).aggregate(total=Sum("stored_bytes"))["total"] or 0
