"""What processes and databases use."""

import platform
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

Root = subprocess.Popen[bytes]


def family(roots: Iterable[Root]) -> Iterator[psutil.Process]:
    for root in roots:
        parent = psutil.Process(root.pid)
        yield from (parent, *parent.children(recursive=True))


def cpu_seconds(*roots: Root) -> float:
    """User and system time so far, with that of their living and their finished children."""
    seconds = 0.0
    for process in family(roots):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def memory_mb(*roots: Root) -> float:
    """The sum of their resident sets, with their children's."""
    return sum(process.memory_info().rss for process in family(roots)) / 10**6


def peak_memory_mb(root: Root) -> float:
    """The most that it, or any one of its children, has ever had resident. Only Linux tells."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in family([root]))
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) * 1024 / 10**6


def postgres_bytes(url: str) -> int:
    """Tables and indexes, without the free space that deleted rows leave for reuse."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM FULL")
        sizes = connection.execute("SELECT pg_total_relation_size(relid) FROM pg_stat_user_tables")
        return sum(size for (size,) in sizes)


def machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).partition(": ")[2]
    gigabytes = psutil.virtual_memory().total / 10**9
    return f"{psutil.cpu_count()} cores of {processor}, {gigabytes:.0f} GB, Python {platform.python_version()}"


def table(rows: Iterable[Iterable[object]]) -> str:
    """Labels on the left, and figures aligned on the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int | float) else str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) + 3 for column in zip(*cells, strict=True))
    return "\n".join(row[0].ljust(first) + "".join(map(str.rjust, row[1:], widths)) for row in cells)


def say(progress: str) -> None:
    print(time.strftime("%X"), progress, file=sys.stderr, flush=True)
