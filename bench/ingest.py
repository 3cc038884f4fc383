"""Send the reference workload to a throwaway Playhead, and count the CPU of every server process."""

import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench import workload
from bench.measures import Root, cpu_seconds, postgres_bytes
from tests.support.client import Project
from tests.support.services import Postgres
from tests.support.stack import Stack

SENDERS = 2
WARM_UP_CONVERSATIONS = 100
NO_SEALING = {"PLAYHEAD_SEAL_AFTER_SECONDS": "86400"}


@dataclass(frozen=True)
class Load:
    bodies: list[bytes]
    spans: int


@dataclass(frozen=True)
class Cost:
    spans: int
    cpu_seconds: float
    seconds: float

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.spans + other.spans, self.cpu_seconds + other.cpu_seconds, self.seconds + other.seconds)

    @property
    def spans_per_cpu_second(self) -> float:
        return self.spans / self.cpu_seconds

    @property
    def spans_a_second(self) -> float:
        return self.spans / self.seconds


def make_load(conversations: int, seed: int, hours_ago: int = 2) -> Load:
    talks = list(workload.conversations(conversations, seed, time.time_ns() - hours_ago * 3600 * 10**9))
    return Load(list(workload.bodies(workload.interleave(talks))), sum(len(talk.spans) for talk in talks))


def servers_of(stack: Stack) -> list[Root]:
    return [*stack.processes.values(), *([stack.postgres.process, stack.redis.process] if stack.postgres else [])]


def cost_of(work: Callable[[], None], spans: int, servers: Sequence[Root]) -> Cost:
    spent, started = cpu_seconds(*servers), time.monotonic()
    work()
    return Cost(spans, cpu_seconds(*servers) - spent, time.monotonic() - started)


def post_all(post: Callable[[bytes], int], load: Load) -> None:
    with ThreadPoolExecutor(SENDERS) as senders:
        if (statuses := set(senders.map(post, load.bodies))) != {200}:
            raise SystemExit(f"Not every request was accepted: the answers were {statuses}.")


def await_events(project: Project, expected: int) -> None:
    while (stats := project.stats())["pending"]:
        time.sleep(0.25)
    if stats["events"] != expected:
        raise SystemExit(f"Not every span was stored: {stats}, expected {expected} events.")


def ingest(stack: Stack, project: Project, load: Load) -> Cost:
    """From the first request until every span can be queried."""
    expected = project.stats()["events"] + load.spans

    def work() -> None:
        post_all(lambda body: project.export(body).status, load)
        await_events(project, expected)

    return cost_of(work, load.spans, servers_of(stack))


def seal(stack: Stack) -> float:
    """CPU seconds to seal everything, the start of the command included."""

    def spent() -> float:
        return sum(psutil.Process().cpu_times()[2:4]) + cpu_seconds(*servers_of(stack))

    before = spent()
    stack.run("admin", "maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0", timeout=None)
    return spent() - before


def database_bytes(stack: Stack) -> int:
    if stack.postgres:
        return postgres_bytes(stack.env["PLAYHEAD_DATABASE_URL"])
    stack.query(f"VACUUM INTO '{(copy := stack.home / 'compact.sqlite3')}'")
    return int(copy.stat().st_size)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="playhead-bench-") as folder:
        yield Path(folder)


@contextmanager
def running(embedded: bool, settings: Mapping[str, str] = NO_SEALING) -> Iterator[Stack]:
    with ExitStack() as cleanup:
        postgres = None if embedded else cleanup.enter_context(closing(Postgres()))
        yield cleanup.enter_context(Stack(cleanup.enter_context(scratch_folder()), postgres, **settings)).start()
