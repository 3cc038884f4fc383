"""Tell the developer what went wrong, without flooding their log, quoting a payload or raising."""

import contextlib
import functools
import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from typing import ParamSpec

P = ParamSpec("P")

logger = logging.getLogger("playhead")

QUIET_SECONDS = 30.0


class Problems:
    """Logs a message at once, then at most every `QUIET_SECONDS`. Losses in between are added up."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        # Re-entrant, because the garbage collector or a signal handler can end a step at any point.
        self._lock = threading.RLock()
        self._quiet_until: dict[str, float] = {}
        self._unreported: Counter[str] = Counter()

    def warn(self, message: str) -> None:
        if self._is_due(message):
            _log(message)

    def dropped(self, count: int, cause: str) -> None:
        with self._lock:
            self._unreported[cause] += count
        self.report_losses()

    def report_losses(self, *, everything: bool = False) -> None:
        with self._lock:
            causes = [cause for cause in list(self._unreported) if self._is_due(cause) or everything]
            losses = [(self._unreported.pop(cause, 0), cause) for cause in causes]
        for count, cause in losses:
            _log(f"Playhead dropped {count} span{'' if count == 1 else 's'}: {cause}.")

    def _is_due(self, topic: str) -> bool:
        now = time.monotonic()
        with self._lock:
            if now < self._quiet_until.get(topic, now):
                return False
            self._quiet_until[topic] = now + QUIET_SECONDS
            return True


def _log(message: str) -> None:
    # Handlers and filters are the application's code.
    with contextlib.suppress(Exception):
        logger.warning("%s", message)


problems = Problems()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=problems.reset)


def report_fault(action: str, error: Exception) -> None:
    # Only the type: an exception's text may quote a payload. Near the recursion limit even this can fail.
    with contextlib.suppress(Exception):
        problems.warn(f"Playhead could not {action} ({type(error).__name__}).")


def never_raises(function: Callable[P, None]) -> Callable[P, None]:
    @functools.wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            function(*args, **kwargs)
        except Exception as error:
            report_fault(f"complete {function.__name__}", error)

    return guarded
