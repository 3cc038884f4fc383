import os
from functools import cache
from pathlib import Path

from django.conf import settings

from playhead_server.storage.models import DoomedObject, Segment
from playhead_server.storage.objects.base import ObjectStore, StoreTrouble
from playhead_server.storage.objects.folder import FolderStore
from playhead_server.storage.objects.keys import Bucket


def object_store() -> ObjectStore | None:
    """None where the operator has given neither a bucket nor a folder. Nothing goes cold then."""
    return _store(settings.COLD_STORE, os.getpid()) if settings.COLD_STORE else None


def required_store() -> ObjectStore:
    if (store := object_store()) is None:
        raise StoreTrouble("The server has no object store: its operator must set PLAYHEAD_S3_BUCKET.")
    return store


@cache
def _store(place: Bucket | Path, process: int) -> ObjectStore:
    """A forked process must not share its parent's connections."""
    if isinstance(place, Path):
        return FolderStore(place, _should_hold_something)
    # Only here, since boto3 takes tens of megabytes.
    from playhead_server.storage.objects.s3 import S3Store

    return S3Store(*place)


def _should_hold_something() -> bool:
    return Segment.objects.filter(is_cold=True).exists() or DoomedObject.objects.exists()
