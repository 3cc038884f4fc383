"""The `playhead` command with two faults. It has to start warm.

A span called "poison" cannot be indexed. One called "stuck" stays in the inbox while a file of that name exists.
"""

import time
from pathlib import Path

from playhead._cli import main
from playhead_server.dialects import facts

_read_facts = facts.read_facts


def read_facts(view, *arguments):
    if view.span.name == "poison":
        raise RuntimeError("planted")
    while view.span.name == "stuck" and Path("stuck").exists():
        time.sleep(0.05)
    return _read_facts(view, *arguments)


if __name__ == "__main__":
    # Not at the top: a worker's replacement for a process imports this file afresh, before Django is set up.
    from playhead_server.conversations import readings

    readings.read_facts = read_facts
    main()
