"""Copy a payload in a few microseconds, so that the sender's thread can make the JSON while the application goes on.

Pickle is only the quickest deep copy that Python has. The bytes hold built-in types alone, and never leave the process.
"""

import pickle
from typing import NoReturn

from playhead import _wire
from playhead._typed import shape_of
from playhead._values import exact_json, to_json

# A batch is cut by the size of its captures, and JSON can be six times as long.
MAX_BYTES = 60_000

_OUTPUTS = (_wire.OUTPUT, _wire.TOOL_RESULT)

Captures = dict[str, bytes]
"""By the attribute that each will become."""


class _NotQuick(Exception):
    pass


class _BuiltInsOnly(pickle.Pickler):
    def reducer_override(self, value: object) -> NoReturn:
        """Asked about everything but None and the exact built-in types, before any code of the value's class runs."""
        raise _NotQuick


class _OneWrite:
    """A pickler writes every 64 KiB, so a large value is given up early."""

    data: bytes | None = None

    def write(self, data: bytes) -> None:
        if self.data is not None or len(data) > MAX_BYTES:
            raise _NotQuick
        self.data = data


def capture(value: object) -> bytes | None:
    """None for a value that is large, contains itself, or holds anything but built-in types."""
    copy = _OneWrite()
    pickler = _BuiltInsOnly(copy, 4)
    # A part that is there many times is written as often, or the size would say nothing of the JSON's.
    pickler.fast = True
    try:
        pickler.dump(value)
    except Exception:
        return None
    return copy.data


def attributes_from(captures: Captures, kind: object) -> dict[str, object]:
    """What would have been recorded at the time."""
    attributes: dict[str, object] = {}
    for key, data in captures.items():
        value = pickle.loads(data)
        attributes[key] = text = exact_json(value)
        if text is None:
            attributes[key] = to_json(value)
            if key in _OUTPUTS and kind in _wire.SERVED_KINDS and (shape := shape_of(value)):
                attributes[_wire.OUTPUT_SHAPE] = shape
    return attributes
