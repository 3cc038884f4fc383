"""Send the reference workload to a throwaway Playhead, and count the CPU of every server process.

python -m bench.ingest [--embedded] [--conversations N] [--json]
"""

import argparse
import json
import platform
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import psycopg

from bench import workload
from tests.support.client import Project
from tests.support.services import Postgres
from tests.support.stack import Stack

SENDERS = 2
WARM_UP_CONVERSATIONS = 100


@dataclass(frozen=True)
class Load:
    bodies: list[bytes]
    spans: int


def make_load(conversations: int, seed: int) -> Load:
    talks = list(workload.conversations(conversations, seed, time.time_ns() - 2 * 3600 * 10**9))
    return Load(list(workload.bodies(workload.interleave(talks))), sum(len(talk.spans) for talk in talks))


def cpu_by_role(stack: Stack) -> dict[str, float]:
    """Seconds so far, of each process with its living and its finished children."""
    roots = dict(stack.processes)
    if stack.postgres:
        roots |= {"postgres": stack.postgres.process, "redis": stack.redis.process}
    seconds = dict.fromkeys(roots, 0.0)
    for role, root in roots.items():
        parent = psutil.Process(root.pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                seconds[role] += sum(process.cpu_times()[:4])
    return seconds


def ingest(project: Project, load: Load) -> None:
    """Returns when every span can be queried."""
    expected = project.stats()["events"] + load.spans
    with ThreadPoolExecutor(SENDERS) as senders:
        statuses = {answer.status for answer in senders.map(project.export, load.bodies)}
    while (stats := project.stats())["pending"]:
        time.sleep(0.25)
    if statuses != {200} or stats["events"] != expected:
        raise SystemExit(f"Not every span was stored: answers {statuses}, {stats}, expected {expected} events.")


def database_bytes(stack: Stack) -> int:
    """Tables and indexes, without the free space that the inbox and chunks leave for reuse."""
    if stack.postgres:
        with psycopg.connect(stack.env["PLAYHEAD_DATABASE_URL"], autocommit=True) as connection:
            connection.execute("VACUUM FULL")
            sizes = connection.execute("SELECT pg_total_relation_size(relid) FROM pg_stat_user_tables")
            return sum(size for (size,) in sizes)
    pragmas = "pragma_page_count, pragma_freelist_count, pragma_page_size"
    return int(stack.query(f"SELECT (page_count - freelist_count) * page_size FROM {pragmas}")[0][0])


@contextmanager
def running(embedded: bool) -> Iterator[Stack]:
    with ExitStack() as cleanup:
        postgres = None if embedded else cleanup.enter_context(closing(Postgres()))
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="playhead-bench-")))
        yield cleanup.enter_context(Stack(home, postgres, PLAYHEAD_SEAL_AFTER_SECONDS="86400")).start()


def seal(stack: Stack) -> float:
    """CPU seconds to seal everything, the start of the command included."""

    def spent() -> float:
        return sum(psutil.Process().cpu_times()[2:4]) + sum(cpu_by_role(stack).values())

    before = spent()
    stack.run("admin", "maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0", timeout=None)
    return spent() - before


def measure(conversations: int, embedded: bool) -> dict[str, Any]:
    warm_up, load = make_load(WARM_UP_CONVERSATIONS, seed=0), make_load(conversations, seed=1)
    with running(embedded) as stack:
        project = stack.project()
        ingest(project, warm_up)
        before, started = cpu_by_role(stack), time.monotonic()
        ingest(project, load)
        elapsed = time.monotonic() - started
        cpu = {role: seconds - before[role] for role, seconds in cpu_by_role(stack).items()}
        stored_spans = warm_up.spans + load.spans
        sealing = seal(stack) * load.spans / stored_spans
        size = database_bytes(stack)
    return {
        "database": "SQLite" if embedded else "PostgreSQL",
        "machine": f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}",
        "spans": load.spans,
        "bytes sent a span": round(sum(map(len, load.bodies)) / load.spans),
        "CPU seconds": {role: round(seconds, 2) for role, seconds in cpu.items()},
        "spans per CPU-second": round(load.spans / sum(cpu.values())),
        "spans per CPU-second, with sealing": round(load.spans / (sum(cpu.values()) + sealing)),
        "spans a second": round(load.spans / elapsed),
        "database bytes a span, sealed": round(size / stored_spans),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--embedded", action="store_true", help="SQLite, instead of PostgreSQL with Celery")
    parser.add_argument("--conversations", type=int, default=3000)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    results = measure(arguments.conversations, arguments.embedded)
    print(json.dumps(results) if arguments.json else "\n".join(f"{name:36}{value}" for name, value in results.items()))


if __name__ == "__main__":
    main()
