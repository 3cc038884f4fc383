import contextlib
import os
import secrets
import signal
import socket
import subprocess
import time

import psutil

# Nothing that a developer has set for their own install or exporters may reach a test.
# Without bytecode, each of the hundreds of processes that tests start would compile Playhead anew.
_PERSONAL = ("PLAYHEAD_", "OTEL_", "DJANGO_", "CELERY_", "AWS_", "PYTHONDONTWRITEBYTECODE")
ISOLATED = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "no_proxy": "*",
}


def clean_environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_PERSONAL)}
    return inherited | ISOLATED | settings


_handed_out = set()


def free_port():
    """Below the range that outgoing connections use, or one of those could take it before its server starts."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with contextlib.suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            if port not in _handed_out:
                _handed_out.add(port)
                return port


def wait_for(condition, what, seconds=60, pause=None):
    """Without a `pause`, it asks less often as time passes, since asking takes processor time from the work."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, f"waited {seconds} s for {what}"
        time.sleep(pause or min(0.05 + waited / 10, 0.5))
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def spawn(command, log, **options):
    with log.open("ab") as output:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
        )


def kill(process):
    """kill -9 a process from `spawn`, with its children. Returns once they all have let go of their ports and files."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    wait_for(lambda: not _group_lives(process.pid), "the children to end", pause=0.01)


def _group_lives(group):
    """A zombie does not count, since nobody may reap it. One with other threads left is still ending."""
    for pid in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getpgid(pid) == group:
                member = psutil.Process(pid)
                if member.status() != psutil.STATUS_ZOMBIE or member.num_threads() > 1:
                    return True
    return False
