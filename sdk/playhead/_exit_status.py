"""What a command's exit status means. Scripts depend on these."""

from enum import IntEnum


class ExitStatus(IntEnum):
    OK = 0
    FAILED = 1
    BAD_USAGE = 2
    """click's own."""
    STOPPED = 3
    """Playhead stopped a run, or refused its result."""
    UNDECIDED = 4
    INTERRUPTED = 130
