"""Copy objects between stores."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import connection

from playhead_server.db.batches import batched
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.base import AT_ONCE, ObjectMissing, ObjectStore, StoreTrouble, side_by_side
from playhead_server.storage.objects.folder import FolderStore
from playhead_server.storage.objects.keys import Bucket
from playhead_server.upkeep.errors import Refused

KINDS = (keys.SEGMENTS, keys.TOMBSTONES)
_CLAIMS = "filling/"
_CLAIM = f"{_CLAIMS}claim"


def open_store(place: Bucket | Path) -> ObjectStore:
    """Unlike the install's own, it asks the database nothing. A folder is made as soon as it is listed."""
    if isinstance(place, Path):
        return FolderStore(place, lambda: False)
    from playhead_server.storage.objects.s3 import S3Store

    return S3Store(*place)


def name_of(place: Bucket | Path) -> str:
    return str(place) if isinstance(place, Path) else f"s3://{place.name}/{place.prefix}"


def keys_at(place: Bucket | Path, prefix: str) -> Iterator[str]:
    """It leaves a folder as it is."""
    if isinstance(place, Bucket):
        yield from (found.key for found in open_store(place).list(prefix))
    elif (place / prefix).is_dir():
        for folder, _, names in os.walk(place / prefix, onerror=_raise):
            # A name with a suffix is a write that was cut short.
            yield from (Path(folder, name).relative_to(place).as_posix() for name in names if "." not in name)


def _raise(error: OSError) -> None:
    raise error


def for_each(work: Callable[[str], object], names: Iterable[str]) -> Iterator[str]:
    """Several at a time. Yields the keys of those that were missing."""
    for some in batched(names, AT_ONCE):
        for key, outcome in zip(some, side_by_side(work, some), strict=True):
            if isinstance(outcome, StoreTrouble):
                raise outcome
            if isinstance(outcome, ObjectMissing):
                yield key


def copy_objects(source: ObjectStore, target: ObjectStore, names: Iterable[str], *, replace: bool = True) -> None:
    """Each is read back. One that is there already is not sent again."""

    def copy(key: str) -> None:
        content = source.get(key)
        with suppress(ObjectMissing):
            if target.get(key) == content or not replace:
                return
        target.put(key, content)
        if target.get(key) != content:
            raise StoreTrouble("The object store gave back other bytes than it was sent.")

    for key in for_each(copy, names):
        raise StoreTrouble(f"The object {key} went missing while it was being copied.")


def is_free(place: Bucket | Path, purpose: str) -> bool:
    """Whether it is empty, or holds only what an interrupted attempt at the same thing left."""
    if _CLAIM in keys_at(place, _CLAIMS):
        with suppress(ObjectMissing):
            if open_store(place).get(_CLAIM) == _claim(purpose):
                return True
    return not any(any(keys_at(place, kind)) for kind in KINDS)


@contextmanager
def filling(place: Bucket | Path | None, purpose: str) -> Iterator[None]:
    """Until this ends well, an empty store stays free for the same purpose and database."""
    if place is not None and is_free(place, purpose):
        open_store(place).put(_CLAIM, _claim(purpose))
    yield
    if place is not None:
        open_store(place).delete(_CLAIM)


def _claim(purpose: str) -> bytes:
    return " ".join([purpose, *(str(connection.settings_dict[part]) for part in ("HOST", "PORT", "NAME"))]).encode()


def refuse_used_store(place: Bucket | Path, purpose: str, otherwise: str) -> None:
    if not is_free(place, purpose):
        raise Refused(
            f"{name_of(place)} is not empty. Two installs that share a store delete each other's objects, so give "
            f"this one a bucket, prefix or folder of its own. {otherwise}"
        )
