"""Take a backup beside a running server.

An object that the database's snapshot needs could be deleted before it is copied. So objects are copied first, while
everything goes on. Then deletions are held up just long enough to begin the snapshot and copy the few that are new.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.db.models import F, Value
from django.utils import timezone

from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.root import fingerprint
from playhead_server.db.batches import batched
from playhead_server.db.durable import sync_folder
from playhead_server.db.locks import is_postgres, sole_runner
from playhead_server.db.snapshots import snapshot
from playhead_server.storage.blobs import decrypt_segment
from playhead_server.storage.models import Segment
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.base import AT_ONCE
from playhead_server.storage.objects.chosen import object_store, required_store
from playhead_server.tenancy.keyrings import RootKeyMissing, fresh_keyring, root_key
from playhead_server.tenancy.models import Tenant
from playhead_server.upkeep import postgres
from playhead_server.upkeep.backups import databases
from playhead_server.upkeep.backups.manifest import OBJECTS, Manifest, seal
from playhead_server.upkeep.errors import Refused
from playhead_server.upkeep.objects import KINDS, for_each, keys_at, open_store
from playhead_server.upkeep.schema import applied_migrations, own_tables, refuse_newer
from playhead_server.upkeep.verifying.paging import pages

_ROUNDS_AHEAD = 3
_KEYS_AT_ONCE = 500
_KEYRINGS_KEPT = 1024


@dataclass(frozen=True)
class Taken:
    manifest: Manifest
    size: int
    missing: int
    """Objects that the store had already lost."""
    damaged: int
    """Objects that do not open, and were copied as they are."""


def take_backup(folder: Path) -> Taken:
    refuse_newer(applied_migrations(), "The database")
    if isinstance(settings.COLD_STORE, Path) and folder.resolve().is_relative_to(settings.COLD_STORE.resolve()):
        raise Refused(f"{folder} is within the cold folder. Name one outside it.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise Refused(f"{folder} is not empty. Each backup needs a new folder.")
    # Of two that start together, one fails here.
    (folder / OBJECTS).mkdir(mode=0o700)
    try:
        folder.chmod(0o700)
        return _take(folder)
    except BaseException:
        # It may be what has filled the disk that the service needs.
        for entry in folder.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        raise


def _take(folder: Path) -> Taken:
    objects = folder / OBJECTS
    for _ in range(_ROUNDS_AHEAD):
        if _copy_cold(objects)[0] <= AT_ONCE:
            break
    with ExitStack() as open_snapshot:
        with sole_runner("objects", wait=True):
            open_snapshot.enter_context(snapshot())
            manifest, key = _describe(timezone.now()), root_key()
            _, missing = _copy_cold(objects)
        _drop_unneeded(objects)
        damaged = _count_damaged(objects)
        names = databases.save_postgres(folder, manifest.columns) if is_postgres() else databases.save_sqlite(folder)
    # Last, so that it has all that the snapshot knows of, and any erasure that has finished since.
    if store := object_store():
        _copy(objects, (found.key for found in store.list(keys.TOMBSTONES) if "." not in found.key))
    copied = (f"{OBJECTS}/{name}" for kind in KINDS for name in keys_at(objects, kind))
    size = seal(folder, manifest, chain(names, copied), key)
    sync_folder(folder.parent)
    return Taken(manifest, size, missing, damaged)


def _describe(now: datetime) -> Manifest:
    """Its first query fixes the snapshot."""
    tables = own_tables() if is_postgres() else []
    if tables:
        postgres.take_any_time()
        # A migration now waits, as it does for pg_dump.
        postgres.run(f"LOCK TABLE {postgres.quoted(*tables)} IN ACCESS SHARE MODE")
    return Manifest(
        release=version("playhead"),
        taken_at=now,
        database="postgresql" if is_postgres() else "sqlite",
        root_key=fingerprint(root_key().id),
        tenants=list(Tenant.objects.values_list("id", flat=True)),
        migrations=sorted(applied_migrations()),
        columns={table: list(postgres.column_types(table)) for table in tables},
        last_ids=postgres.counters(tables),
    )


def _copy_cold(objects: Path) -> tuple[int, int]:
    """Those that the backup lacks, as an object never changes. Returns how many were copied, and how many missing."""
    wanted = missing = 0
    cold = Segment.objects.filter(is_cold=True)
    for page in pages(cold, Value(0)):
        names = [str(key) for key in cold.filter(id__in=page).values_list("object_key", flat=True)]
        lacking = [key for key in names if not (objects / key).exists()]
        wanted += len(lacking)
        missing += _copy(objects, iter(lacking))
    return wanted - missing, missing


def _copy(objects: Path, names: Iterator[str]) -> int:
    backup = open_store(objects)
    return sum(1 for _ in for_each(lambda key: backup.put(key, required_store().get(key)), names))


def _drop_unneeded(objects: Path) -> None:
    """Those that were erased, expired or rewritten after they had been copied."""
    for some in batched(keys_at(objects, keys.SEGMENTS), _KEYS_AT_ONCE):
        living = Segment.objects.filter(id__in=filter(None, map(keys.segment_id_in, some)))
        for key in set(some).difference(living.values_list("object_key", flat=True)):
            (objects / key).unlink()


def _count_damaged(objects: Path) -> int:
    """Call it within the snapshot, where neither rotation nor erasure can take a key away."""
    keyring_of = lru_cache(_KEYRINGS_KEPT)(fresh_keyring)
    damaged = 0
    cold = Segment.objects.filter(is_cold=True)
    for page in pages(cold, "stored_bytes"):
        for segment in cold.filter(id__in=page).annotate(tenant_id=F("project__tenant_id")):
            if (copy := objects / str(segment.object_key)).exists():
                segment.blob = copy.read_bytes()
                try:
                    decrypt_segment(keyring_of(segment.tenant_id), segment)
                except (Unreadable, RootKeyMissing):
                    damaged += 1
    return damaged
