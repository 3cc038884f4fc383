"""Make this process part of a run, and no longer part of it."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playhead import _active, _configure, _wire
from playhead._exit_status import ExitStatus
from playhead._rerun import all_spans, link
from playhead._rerun.calls import Stop
from playhead._rerun.leaving import leave
from playhead._rerun.session import Session


def join_from_environment() -> None:
    """For a process of a supervised command. It ends as soon as the run is stopped, whatever it catches."""
    address = os.environ.get(_wire.RERUN_VARIABLE)
    if address is None or _active.rerun is not None:
        return
    try:
        session = _join(address, leave)
    except Stop as problem:
        print(f"Playhead did not start this process. {problem.message}", file=sys.stderr, flush=True)
        os._exit(ExitStatus.STOPPED)
    threading.Thread(target=session.wait_for_stop, name="playhead-rerun", daemon=True).start()


@contextmanager
def joined(address: str, on_stop: Callable[[Session, Stop], None]) -> Iterator[Session]:
    with _configure.restored_afterwards():
        try:
            yield _join(address, on_stop)
        finally:
            _active.rerun = None


def _join(address: str, on_stop: Callable[[Session, Stop], None]) -> Session:
    session = Session(address, on_stop, **link.ask(address, "join", pid=os.getpid()))
    all_spans.install()
    _active.rerun = session
    _configure.send_to(session.url, session.run_token)
    return session
