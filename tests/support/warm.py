"""Start `playhead`, or a script that wraps it, as a process that need not import anything. See `warm_parent`.

What a fresh interpreter would do differently is left to `Stack.run`, to stacks that start from nothing, and to
tests/deploy and tests/packaging.
"""

import atexit
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.support.processes import clean_environment, kill

PLAYHEAD = Path(sys.executable).with_name("playhead")
_asking = threading.Lock()


class WarmProcess:
    """As much of a `Popen` as tests use. It leads a session of its own."""

    def __init__(self, command, output, errors, env, cwd):
        self.args, self.returncode, self._reading = [*map(str, command)], None, threading.Lock()
        ours, theirs = socket.socketpair()
        with ours, theirs:
            with _asking:
                socket.send_fds(_parent(), [b"+"], [theirs.fileno(), output.fileno(), errors.fileno()])
            theirs.close()
            ours.sendall(json.dumps([self.args, env, str(cwd)]).encode() + b"\n")
            self._reports = ours.makefile("rb", buffering=0)
        self.pid = int(self._reports.readline())

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def wait(self, timeout=None):
        with self._reading:
            if self.returncode is None:
                if not select.select([self._reports], [], [], timeout)[0]:
                    raise subprocess.TimeoutExpired(self.args, timeout)
                with self._reports:
                    self.returncode = int(self._reports.readline())
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)


def spawn_warm(command, log, *, env, cwd):
    with log.open("ab") as output:
        return WarmProcess(command, output, output, env, cwd)


def try_warm(arguments, environment, folder, program=(PLAYHEAD,)):
    """Returns its status, and what it printed to each stream."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = WarmProcess([*program, *arguments], output, errors, environment, folder)
        try:
            process.wait()
        except BaseException:
            kill(process)
            raise
        output.seek(0)
        errors.seek(0)
        return process.returncode, output.read(), errors.read()


def run_warm(*how):
    """Returns what it printed. It has to succeed."""
    status, output, errors = try_warm(*how)
    assert status == 0, output + errors
    return output


@cache
def _parent():
    """The socket that it listens to. It ends when that closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", Path(__file__).with_name("warm_parent.py"), str(theirs.fileno())]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "pass_fds": [theirs.fileno()]}
        parent = subprocess.Popen(command, env=clean_environment(), start_new_session=True, **streams)
    atexit.register(kill, parent)
    return ours
