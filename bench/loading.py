"""A sealed Playhead on PostgreSQL with an hour of the reference workload, which can be kept and started again."""

import json
import random
import shutil
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from bench import workload
from bench.ingest import NO_SEALING, SENDERS, await_events, scratch_folder
from bench.measures import peak_memory_mb, say
from tests.support.client import Project
from tests.support.processes import free_port
from tests.support.programs import need_postgres
from tests.support.services import Postgres
from tests.support.stack import Stack

RARE_WORD, RARE_CONVERSATION = "zyzzyva", "the-rare-one"
_EVENTS_A_CONVERSATION = 18
_MINUTE_NS = 60 * 10**9


class Loaded(NamedTuple):
    stack: Stack
    project: Project
    start_ns: int
    """Of its hour of traffic."""
    peak_mb: dict[str, float]
    """Of each role's largest process, while that was sent, indexed and sealed."""


class KeptPostgres(Postgres):  # type: ignore[misc]
    """Lives in `folder`, and is still there after it is closed."""

    folder: Path

    def __init__(self, folder: Path) -> None:
        if not folder.exists():
            super().__init__()
            self.close()
            shutil.move(self.folder, folder)
        self.programs, self.folder, self.log, self.port = need_postgres(), folder, folder / "log", free_port()
        self._options = {"cwd": folder, "user": folder.stat().st_uid}
        self.start()

    def close(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait()


def _post(port: int, key: str, body: bytes) -> None:
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/x-protobuf"}
    while True:
        with closing(HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
            connection.request("POST", "/v1/traces", body, headers)
            status = connection.getresponse().status
        if status == 200:
            return
        if status != 503:
            raise SystemExit(f"The server answered a batch with {status}.")
        time.sleep(1)


def _send(port: int, key: str, conversations: int, start_ns: int, seed: int) -> int:
    """One sender's share, made as it is sent. Returns the number of spans."""
    sent = 0

    def counted() -> Iterator[workload.Conversation]:
        nonlocal sent
        for talk in workload.conversations(conversations, seed, start_ns):
            sent += len(talk.spans)
            yield talk

    for body in workload.bodies(workload.interleave(counted())):
        _post(port, key, body)
    return sent


def _load(stack: Stack, events: int) -> dict[str, Any]:
    project, start_ns = stack.project(), (time.time_ns() // _MINUTE_NS - 120) * _MINUTE_NS
    # The oldest of all, so that a search has the furthest to go.
    rare = workload.Conversation(RARE_CONVERSATION, "the-rare-user", start_ns, random.Random(0))
    rare.turn(tool_calls=0, question=f"What is a {RARE_WORD}?")
    _post(stack.port, project.ingest_key, workload.request(rare.spans).SerializeToString())
    say(f"Sending about {events:,} events.")
    send = partial(_send, stack.port, project.ingest_key, events // _EVENTS_A_CONVERSATION // SENDERS, start_ns)
    with ProcessPoolExecutor(SENDERS) as senders:
        sent = len(rare.spans) + sum(senders.map(send, range(SENDERS)))
    await_events(project, sent)
    say("Sealing the rest.")
    while stack.query("SELECT 1 FROM conversations_conversation WHERE hot_since IS NOT NULL LIMIT 1"):
        time.sleep(2)
    with psycopg.connect(stack.env["PLAYHEAD_DATABASE_URL"], autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")
    return {
        "database": stack.env["PLAYHEAD_DATABASE_URL"].rpartition("/")[2],
        "root_key": stack.env["PLAYHEAD_ROOT_KEY"],
        "made": {
            "project": project.id,
            "tenant": project.tenant,
            "ingest_key": project.ingest_key,
            "api_token": project.api_token,
        },
        "email": project.email,
        "start_ns": start_ns,
        "peak_mb": {role: peak_memory_mb(root) for role, root in stack.processes.items()},
    }


@contextmanager
def loaded(events: int, keep: Path | None) -> Iterator[Loaded]:
    keep = keep and keep.resolve()
    with ExitStack() as cleanup:
        home = cleanup.enter_context(scratch_folder())
        record = (keep or home) / f"{events}.json"
        record.parent.mkdir(parents=True, exist_ok=True)
        postgres = cleanup.enter_context(closing(KeptPostgres(keep / str(events)) if keep else Postgres()))
        if not record.exists():
            with Stack(home, postgres, PLAYHEAD_SEAL_AFTER_SECONDS="30") as loading:
                record.write_text(json.dumps(_load(loading.start(), events)))
        kept = json.loads(record.read_text())
        own = {"PLAYHEAD_DATABASE_URL": postgres.url(kept["database"]), "PLAYHEAD_ROOT_KEY": kept["root_key"]}
        stack = cleanup.enter_context(Stack(home, postgres, **own, **NO_SEALING)).start()
        project = Project(stack.request, kept["made"], None, kept["email"])
        yield Loaded(stack, project, kept["start_ns"], kept["peak_mb"])
