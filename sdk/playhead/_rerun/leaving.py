"""End a stopped process. An exception would not do: frameworks catch it, tell the model, and carry on."""

import os
import sys
import threading
from contextlib import suppress

from opentelemetry import trace

from playhead import _active
from playhead._exit_status import ExitStatus
from playhead._rerun.calls import Stop
from playhead._rerun.session import Session

_LIVE_TOOL_SECONDS = 10.0
_SENDING_SECONDS = 5.0

_first = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_first._at_fork_reinit)  # type: ignore[attr-defined]


def leave(session: Session, problem: Stop) -> None:
    """Never returns. Other threads that come here wait for the first."""
    session.live_effects.abandon_own()
    with _first:
        try:
            if problem.code == "no_supervisor":
                print(f"Playhead stopped this process. {problem.message}", file=sys.stderr)
            session.live_effects.wait(_LIVE_TOOL_SECONDS)
            session.marks.end_open_steps(problem)
            if problem.code != "lost_connection":
                _send_what_is_left()
            for stream in (sys.stdout, sys.stderr):
                with suppress(Exception):
                    stream.flush()
            session.tell("leaving")
        finally:
            os._exit(ExitStatus.STOPPED)


def _send_what_is_left() -> None:
    if _active.recorder:
        _active.recorder.sender.wait(_SENDING_SECONDS)
    with suppress(Exception):
        trace.get_tracer_provider().force_flush(int(_SENDING_SECONDS * 1000))  # type: ignore[attr-defined]
