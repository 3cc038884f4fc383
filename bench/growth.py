"""See what changes from 100,000 events in a project to a million: reading, the cost of ingest, and memory.

python -m bench.growth [--events SMALL,LARGE] [--keep FOLDER]
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from bench.ingest import Cost, ingest, make_load
from bench.loading import Loaded, loaded
from bench.measures import machine, peak_memory_mb, say, table
from bench.queries import time_queries

_ROUNDS, _CONVERSATIONS_A_ROUND = 4, 500
# A connection that has gone idle reports what it read within this time.
_STATISTICS_SECONDS = 11
_Row = tuple[str, Sequence[float]]


def rows_read(size: Loaded) -> Counter[str]:
    """So far, by table: in scans of the whole, and through its indexes."""
    scanned = size.stack.query("SELECT relname, seq_tup_read FROM pg_stat_user_tables")
    indexed = size.stack.query("SELECT relname, sum(idx_tup_read)::bigint FROM pg_stat_user_indexes GROUP BY relname")
    return Counter(dict(scanned)) + Counter(dict(indexed))


def ingest_rows(sizes: Sequence[Loaded]) -> list[_Row]:
    """The sizes take turns, so that a drift in the machine's speed falls on both."""
    seed = time.time_ns()
    warm_up = make_load(_CONVERSATIONS_A_ROUND // 5, seed, hours_ago=0)
    for size in sizes:
        ingest(size.stack, size.project, warm_up)
    time.sleep(_STATISTICS_SECONDS)
    costs, before = [Cost(0, 0, 0)] * len(sizes), [rows_read(size) for size in sizes]
    for number in range(1, _ROUNDS + 1):
        load = make_load(_CONVERSATIONS_A_ROUND, seed + number, hours_ago=0)
        costs = [cost + ingest(size.stack, size.project, load) for cost, size in zip(costs, sizes, strict=True)]
    time.sleep(_STATISTICS_SECONDS)
    read = [rows_read(size) - earlier for size, earlier in zip(sizes, before, strict=True)]
    return [
        ("ingest, µs of CPU a span", [10**6 / cost.spans_per_cpu_second for cost in costs]),
        *(
            (f"  rows of {name} read, per 100 spans", [100 * counts[name] / costs[0].spans for counts in read])
            for name, _ in read[-1].most_common(5)
        ),
    ]


def measure(sizes: Sequence[Loaded]) -> list[_Row]:
    say("Reading.")
    times = [time_queries(size.project, size.start_ns) for size in sizes]
    rows: list[_Row] = [(f"{name}, ms", [statistics.median(own[name]) for own in times]) for name in times[0]]
    say("Ingesting.")
    rows += ingest_rows(sizes)
    for role in sizes[0].peak_mb:
        # The larger one loads for ten times as long. Since their restart, the two have done the same work.
        since_restart = [peak_memory_mb(size.stack.processes[role]) for size in sizes]
        rows.append((f"peak memory of {role}, MB", since_restart))
        rows.append(("  while it was loaded", [size.peak_mb[role] for size in sizes]))
    for size in sizes:  # as the next run expects to find a kept one
        size.stack.run("admin", "maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0", timeout=None)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--events", type=lambda text: sorted(map(int, text.split(","))), default="100000,1000000")
    parser.add_argument("--keep", type=Path, help="keep the loaded databases here, and use those that are here")
    arguments = parser.parse_args()
    with ExitStack() as cleanup:
        sizes = [cleanup.enter_context(loaded(events, arguments.keep)) for events in arguments.events]
        heading = ["events", *(size.project.stats()["events"] for size in sizes), "ratio"]
        rows = measure(sizes)
    figures = ([name, *map(round, each), f"{each[-1] / each[0]:.2f}" if each[0] else ""] for name, each in rows)
    print(f"{machine()}\n\n{table([heading, *figures])}")


if __name__ == "__main__":
    main()
