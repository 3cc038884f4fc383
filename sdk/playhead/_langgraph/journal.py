"""Write a run as the text of one attribute, with each checkpoint as its changes from one that was sent before."""

import hashlib
import json
import time
from dataclasses import replace
from typing import NamedTuple

from playhead._langgraph.checkpoints import Checkpoint, Run
from playhead._langgraph.deltas import patch
from playhead._langgraph.trees import Tree
from playhead._recent import Recent
from playhead._values import encodable

MAX_CHECKPOINT_CHARACTERS = 12_000_000
# Retention removes turns one by one, and a turn can be lost on its way. So no state rests on many, or on old ones.
MOST_RUNS_ON_ONE_BASE = 20
OLDEST_BASE_SECONDS = 3600

_dump = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class _Base(NamedTuple):
    """A checkpoint with which a run ended."""

    digest: bytes
    runs: int
    """How many runs it takes to put its state together, and when the first of them was sent."""
    since: float


_bases: Recent[tuple[str, str], _Base] = Recent(4096)


def write_run(run: Run, conversation_id: str | None) -> str:
    """The checkpoints of `run` have whole values. Those that do not fit are left out, and it is marked as cut.

    Without a conversation id, nothing rests on an earlier run.
    """
    latest: dict[str, Checkpoint] = {}
    rests_on: dict[str, _Base] = {}
    texts: list[str] = []
    room = MAX_CHECKPOINT_CHARACTERS
    for checkpoint in run.checkpoints:
        before = latest.get(checkpoint.namespace)
        if before is None and (base := _base_of(checkpoint, conversation_id)) is not None:
            before, rests_on[checkpoint.namespace] = checkpoint, base
        sent = checkpoint
        if before is not None:
            sent = replace(checkpoint, base_id=before.id, values=patch(before.values, checkpoint.values))
        text = _dump(sent.to_json())
        if (room := room - len(text)) < 0:
            run.is_cut = True
            break
        texts.append(text)
        latest[checkpoint.namespace] = checkpoint

    if conversation_id is not None and run.thread_id is not None:
        for namespace, last in latest.items():
            # A subgraph that has finished is not loaded again, unless it keeps its state between calls.
            if last.tasks or ":" not in namespace:
                _, runs, since = rests_on.get(namespace, (b"", 0, time.monotonic()))
                _bases.put((conversation_id, last.id), _Base(_digest(last.values), runs + 1, since))
    head = replace(run, checkpoints=[]).to_json()
    del head["checkpoints"]
    return encodable(f'{_dump(head)[:-1]},"checkpoints":[{",".join(texts)}]}}')


def _base_of(checkpoint: Checkpoint, conversation_id: str | None) -> _Base | None:
    base = _bases.get((conversation_id, checkpoint.id)) if conversation_id and checkpoint.is_loaded else None
    if base is None or base.runs >= MOST_RUNS_ON_ONE_BASE or time.monotonic() - base.since > OLDEST_BASE_SECONDS:
        return None
    # A checkpointer need not give back quite what it was given.
    return base if base.digest == _digest(checkpoint.values) else None


def _digest(values: dict[str, Tree]) -> bytes:
    return hashlib.blake2b(json.dumps(sorted(values.items()), check_circular=False).encode(), digest_size=16).digest()
