"""Fit the allocators to a process that passes megabytes through many threads."""

import ctypes
import gc
import platform
from functools import cache

_MIB = 1024 * 1024
# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def collect_seldom() -> None:
    """Importing, migrating and indexing make many objects and few cycles. By default, collecting takes a fifth."""
    gc.set_threshold(20_000, 20, 20)


def tune_memory() -> None:
    """Once the process has started."""
    gc.freeze()
    collect_seldom()
    if (glibc := _glibc()) is None:
        return
    # By default each thread keeps a heap of its own, and each large buffer is fetched from the kernel page by page.
    glibc.mallopt(_M_ARENA_MAX, 1)
    glibc.mallopt(_M_MMAP_THRESHOLD, 32 * _MIB)
    glibc.mallopt(_M_TRIM_THRESHOLD, 128 * _MIB)


def return_free_memory() -> None:
    """When there is nothing to do. While there is, what one batch frees is kept for the next."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
