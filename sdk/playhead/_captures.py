"""Copy a payload in a few microseconds, so that the sender's thread can make the JSON while the application goes on.

Pickle is only the quickest deep copy that Python has. The bytes hold built-in types alone, and never leave the process.
Classes and constants are kept beside them, so that nothing is imported or looked up by its name.
"""

import functools
import io
import pickle
from typing import Any, NamedTuple

from playhead import _wire
from playhead._typed import copying, shape_of
from playhead._values import exact_json, to_json

# A batch is cut by the size of its captures, and JSON can be six times as long.
MAX_BYTES = 60_000

_OUTPUTS = (_wire.OUTPUT, _wire.TOOL_RESULT)


class Capture(NamedTuple):
    data: bytes
    kept: list[Any]
    """The classes and constants that `data` refers to by position."""


Captures = dict[str, Capture]
"""By the attribute that each will become."""


class _NotQuick(Exception):
    pass


class _Writer(pickle.Pickler):
    kept: list[Any]

    def reducer_override(self, value: object) -> Any:
        """Asked about everything but None and the exact built-in types, before any code of the value's class runs."""
        if value is _revive:
            return NotImplemented
        position = len(self.kept)
        if state := copying.state_of(value):
            self.kept.append(type(value))
            return _revive, (position, state)
        if copying.is_constant(value):
            self.kept.append(value)
            return _revive, (position,)
        raise _NotQuick


class _Reader(pickle.Unpickler):
    def __init__(self, captured: Capture) -> None:
        super().__init__(io.BytesIO(captured.data))
        self._kept = captured.kept

    def find_class(self, module: str, name: str) -> Any:
        """The writer names nothing but `_revive`."""
        return functools.partial(_revive, self._kept)


def _revive(kept: list[Any], position: int, state: copying.State | None = None) -> object:
    return kept[position] if state is None else copying.with_state(kept[position], state)


class _OneWrite:
    """A pickler writes every 64 KiB, so a large value is given up early."""

    data: bytes | None = None

    def write(self, data: bytes) -> None:
        if self.data is not None or len(data) > MAX_BYTES:
            raise _NotQuick
        self.data = data


def capture(value: object) -> Capture | None:
    """None for a value that is large, contains itself, or holds anything but built-in types, records and constants."""
    copy = _OneWrite()
    pickler = _Writer(copy, 4)
    pickler.kept = []
    # A part that is there many times is written as often, or the size would say nothing of the JSON's.
    pickler.fast = True
    try:
        pickler.dump(value)
    except Exception:
        return None
    return None if copy.data is None else Capture(copy.data, pickler.kept)


def attributes_from(captures: Captures, kind: object) -> dict[str, object]:
    """What would have been recorded at the time."""
    attributes: dict[str, object] = {}
    for key, captured in captures.items():
        value = _Reader(captured).load()
        attributes[key] = text = exact_json(value)
        if text is None:
            attributes[key] = to_json(value)
            if key in _OUTPUTS and kind in _wire.SERVED_KINDS and (shape := shape_of(value)):
                attributes[_wire.OUTPUT_SHAPE] = shape
    return attributes
