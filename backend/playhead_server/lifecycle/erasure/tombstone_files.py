"""Tombstones as objects, where a restore of the database does not reach them.

A file is an envelope around a MessagePack map, under a key derived from the tenant's hash key. That key never rotates,
so a backup of any age can open the file, and nobody who holds only the bucket can read or forge one.
"""

from datetime import datetime
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Key, Unreadable
from playhead_server.crypto.keyring import blob_context
from playhead_server.removal.burial import held_conversations
from playhead_server.removal.models import Erasure, Progress, Tombstone, TombstoneFile
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.keyrings import keyring_of

_PURPOSE = "tombstones"
_MOST_IN_A_FILE = 20_000


class Request(msgspec.Struct):
    """The columns of an erasure that a restored database needs."""

    id: UUID
    scope: str
    project_id: UUID | None
    requester_id: UUID
    requester: str
    requested_at: datetime
    asked: int
    expected_turns: int
    counts: dict[str, int]
    receipt: str | None
    is_complete: bool


class File(msgspec.Struct):
    saved_at: datetime
    request: Request
    tombstones: list[tuple[UUID, str, UUID | None]]
    """Each one's key, kind and project."""
    held: list[tuple[UUID, UUID]]


def unsaved(erasure: Erasure) -> QuerySet[Tombstone]:
    """But for those that a late span has just added. Being unsaved, they bring the job back to the erasure."""
    return Tombstone.objects.filter(erasure_id=erasure.id, is_saved=False).exclude(progress=Progress.DUE)


def save_file(erasure: Erasure, file_id: UUID | None = None) -> None:
    """With the erasure as it is in memory, and as many of its unsaved tombstones as a file holds."""
    rows = list(unsaved(erasure).values_list("key", "kind", "project_id")[:_MOST_IN_A_FILE])
    file_id = file_id or uuid4()
    key = keys.tombstones_key(erasure.tenant_id, file_id)
    if store := object_store():
        request = msgspec.convert(erasure, Request, from_attributes=True)
        content = msgspec.msgpack.encode(File(timezone.now(), request, rows, held_conversations(erasure)))
        store.put(key, envelope.encrypt(_key(erasure.tenant_id), content, _context(erasure.tenant_id, file_id)))
    with transaction.atomic():
        TombstoneFile.objects.get_or_create(key=key)
        # By kind too: one that has changed since it was read must be saved again.
        for kind in {kind for _, kind, _ in rows}:
            saved = [row[0] for row in rows if row[1] == kind]
            unsaved(erasure).filter(kind=kind, key__in=saved).update(is_saved=True)


def open_file(tenant_id: UUID, file_id: UUID, blob: bytes) -> File:
    try:
        return msgspec.msgpack.decode(envelope.decrypt(_key(tenant_id), blob, _context(tenant_id, file_id)), type=File)
    except msgspec.DecodeError as error:
        raise Unreadable("The stored data decrypts, but is not a file of tombstones.") from error


def _key(tenant_id: UUID) -> Key:
    return Key(0, keyring_of(tenant_id).digest(_PURPOSE, b""))


def _context(tenant_id: UUID, file_id: UUID) -> bytes:
    return blob_context(tenant_id, _PURPOSE, file_id)
