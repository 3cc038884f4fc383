"""Room on the embedded database's disk.

Reading a conversation writes to the audit log, and so do logging in and erasing. So senders are turned away before the
disk is quite full, and a reserve file is given up if something else fills it.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from django.db import connection

from playhead_server.db.locks import is_postgres

_MIB = 2**20
FULL_DISK_BYTES = 24 * _MIB
_RESERVE_BYTES = 8 * _MIB
# What SQLite's log grows to between checkpoints.
_LOG_BYTES = 4 * _MIB
_LAST_BYTES = _RESERVE_BYTES + 2 * _LOG_BYTES


def disk_is_full() -> bool:
    if is_postgres():
        return False
    if (room := _room()) >= FULL_DISK_BYTES:
        return False
    # Removing recordings makes room inside the database's file, which never shrinks.
    return room < _LAST_BYTES or room + _unused_bytes() < FULL_DISK_BYTES


def is_down_to_reserve() -> bool:
    """Work that can wait should, since what room is left is for reading, logging in and erasing."""
    return not is_postgres() and _room() < _LAST_BYTES


def keep_reserve() -> None:
    """Call it when the disk is not full."""
    if is_postgres() or _size(reserve := _reserve_of(connection.settings_dict["NAME"])) == _RESERVE_BYTES:
        return
    with suppress(OSError), open(reserve, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if hasattr(os, "posix_fallocate"):
            os.posix_fallocate(file.fileno(), 0, _RESERVE_BYTES)
        else:
            file.write(bytes(_RESERVE_BYTES))


def spend_reserve_if_needed(database: str) -> None:
    with suppress(OSError):
        if shutil.disk_usage((reserve := _reserve_of(database)).parent).free < _LOG_BYTES:
            reserve.unlink()


def _room() -> int:
    reserve = _reserve_of(connection.settings_dict["NAME"])
    return shutil.disk_usage(reserve.parent).free + _size(reserve)


def _reserve_of(database: str) -> Path:
    return Path(f"{database}.reserve")


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def _unused_bytes() -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
        return int(cursor.fetchone()[0])
