"""Record what an AI agent saw and did, and replay it."""

import importlib as _importlib
import os as _os
import typing as _typing

_TO_RECORD = {
    "MemoryReadStep": "_lookups",
    "RetrievalStep": "_lookups",
    "Step": "_step",
    "configure": "_configure",
    "conversation": "_conversation",
    "force_flush": "_configure",
    "record_decision": "_moments",
    "record_feedback": "_scores",
    "record_memory_delete": "_moments",
    "record_memory_write": "_moments",
    "record_policy_check": "_moments",
    "record_score": "_scores",
    "record_snapshot": "_moments",
    "recorded_inputs": "_conversation",
    "trace_agent": "_decorators",
    "trace_memory_read": "_lookups",
    "trace_retrieval": "_lookups",
    "trace_span": "_step",
    "trace_tool": "_decorators",
}
_TO_REPLAY = {
    "Comparison": "_comparison",
    "Event": "_replay.records",
    "Frame": "_replay.frames",
    "Recording": "_replay.recording",
    "ReplayStats": "_replay.stats",
    "Replayer": "_replay.replayer",
    **dict.fromkeys(
        ["AccessDenied", "NotFound", "PlayheadError", "RerunStopped", "Unavailable", "UnreadableFile"], "_errors"
    ),
}
_TO_RERUN = {"Rerun": "_rerun.api", "rerun": "_rerun.api"}
_TO_TEST = {"replay_regression": "_regressions.offline", "run_regression": "_regressions.live"}
_GROUPS = (_TO_RECORD, _TO_REPLAY, _TO_RERUN, _TO_TEST, {"Client": "_client"})

if _typing.TYPE_CHECKING:
    from playhead._client import Client as Client
    from playhead._comparison import Comparison as Comparison
    from playhead._configure import configure as configure
    from playhead._configure import force_flush as force_flush
    from playhead._conversation import conversation as conversation
    from playhead._conversation import recorded_inputs as recorded_inputs
    from playhead._decorators import trace_agent as trace_agent
    from playhead._decorators import trace_tool as trace_tool
    from playhead._errors import AccessDenied as AccessDenied
    from playhead._errors import NotFound as NotFound
    from playhead._errors import PlayheadError as PlayheadError
    from playhead._errors import RerunStopped as RerunStopped
    from playhead._errors import Unavailable as Unavailable
    from playhead._errors import UnreadableFile as UnreadableFile
    from playhead._lookups import MemoryReadStep as MemoryReadStep
    from playhead._lookups import RetrievalStep as RetrievalStep
    from playhead._lookups import trace_memory_read as trace_memory_read
    from playhead._lookups import trace_retrieval as trace_retrieval
    from playhead._moments import record_decision as record_decision
    from playhead._moments import record_memory_delete as record_memory_delete
    from playhead._moments import record_memory_write as record_memory_write
    from playhead._moments import record_policy_check as record_policy_check
    from playhead._moments import record_snapshot as record_snapshot
    from playhead._regressions.live import run_regression as run_regression
    from playhead._regressions.offline import replay_regression as replay_regression
    from playhead._replay.frames import Frame as Frame
    from playhead._replay.recording import Recording as Recording
    from playhead._replay.records import Event as Event
    from playhead._replay.replayer import Replayer as Replayer
    from playhead._replay.stats import ReplayStats as ReplayStats
    from playhead._rerun.api import Rerun as Rerun
    from playhead._rerun.api import rerun as rerun
    from playhead._scores import record_feedback as record_feedback
    from playhead._scores import record_score as record_score
    from playhead._step import Step as Step
    from playhead._step import trace_span as trace_span
else:
    __all__ = sorted(name for group in _GROUPS for name in group)

    # Names load on first use. The CLI imports this package too, and OpenTelemetry's API takes 100 ms to import.
    def __getattr__(name: str) -> object:
        homes = next((group for group in _GROUPS if name in group), None)
        if homes is None:
            raise AttributeError(f"module 'playhead' has no attribute {name!r}")
        # A group at once: a process that forks while another thread is importing can hang on that import.
        for public, home in homes.items():
            globals()[public] = getattr(_importlib.import_module(f"playhead.{home}"), public)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__all__, *(name for name in globals() if name.startswith("_"))})


# `python -I` and `-S` pass over the start-up hook of `playhead rerun`.
if "PLAYHEAD_RERUN" in _os.environ:
    _importlib.import_module("playhead._rerun.joining").join_from_environment()
