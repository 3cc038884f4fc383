import logging
import traceback
from typing import Any

from django.db import InterfaceError, OperationalError

from playhead_server.crypto.envelope import Unreadable

# Their messages describe connections, files and keys.
_QUOTABLE = (OperationalError, InterfaceError, OSError, Unreadable)


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception was raised but not its message, which may quote a payload."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        error: BaseException | None = ei[1]
        chain: list[BaseException] = []
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich followed:\n".join(map(_describe, chain))


def _describe(error: BaseException) -> str:
    message = f": {error}" if isinstance(error, _QUOTABLE) else ""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__ + message


class CrashesOnly(logging.Filter):
    """Django logs every refusal with its address, where people paste ids. Keep only crashes, and name their route."""

    def filter(self, record: logging.LogRecord) -> bool:
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        record.msg, record.args = "A request to %s failed", (match.route if match else "an unknown route",)
        return bool(record.exc_info) and record.levelno >= logging.ERROR
