"""The `playhead` command, with troubles that a test brings on and ends. It has to start warm.

- A span whose name starts with "noisy" cannot be indexed, and has that name said in every way that reaches a log.
- One called "held" keeps the index job busy while a file of that name exists, and makes the file "holding".
- What has not moved on for two seconds counts as stuck.
- A drain of DRAIN_SECONDS lasts until there is a file "drained".
"""

import logging
import threading
import time
import warnings
from pathlib import Path

from playhead._cli import main
from playhead_server.config.health import liveness
from playhead_server.dialects import facts

DRAIN_SECONDS = 777
LIBRARIES = ("botocore.endpoint", "grpc._server", "django.db.backends", "asyncio")
_read_facts, _sleep = facts.read_facts, time.sleep


class _Litter:
    def __init__(self, words):
        self.words = words

    def __del__(self):
        raise ValueError(self.words)


def _say_everywhere(words):
    for library in LIBRARIES:
        for level in (logging.DEBUG, logging.ERROR):
            logging.getLogger(library).log(level, f"about {words}")
            logging.getLogger(library).log(level, "about %s", words)
    logging.getLogger("playhead_server.careless").error("%d", words)
    warnings.warn(words, RuntimeWarning, stacklevel=1)
    _Litter(words)
    thread = threading.Thread(target=int, args=[words])
    thread.start()
    thread.join()
    raise RuntimeError(words)


def read_facts(view, *arguments):
    if view.span.name.startswith("noisy"):
        _say_everywhere(view.span.name)
    while view.span.name == "held" and Path("held").exists():
        Path("holding").touch()
        _sleep(0.05)
    return _read_facts(view, *arguments)


def sleep(seconds):
    if seconds != DRAIN_SECONDS:
        _sleep(seconds)
    while seconds == DRAIN_SECONDS and not Path("drained").exists():
        _sleep(0.05)


if __name__ == "__main__":
    # Not at the top: a worker's replacement for a process imports this file afresh, before Django is set up.
    from playhead_server.conversations import readings

    readings.read_facts, time.sleep, liveness.STUCK_SECONDS = read_facts, sleep, 2
    main()
