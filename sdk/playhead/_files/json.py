"""Read OTLP/JSON requests. What is inside a record is left for the service to judge."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from playhead._files.jsontext import Value, read_values
from playhead._files.pieces import JSON, LOGS, METRICS, TRACES, Fault, Piece, Place, Signal

_SNAKE_CASE = {
    key: re.sub("([A-Z])", r"_\1", key).lower() for signal in (TRACES, LOGS, METRICS) for key in signal.json_keys
}
_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class _Misfit(Exception):
    pass


def read_json(lines: Iterable[str]) -> Iterator[Piece | Fault]:
    for found in read_values(lines):
        if isinstance(found, Fault):
            yield found
            continue
        try:
            yield from _request(found)
        except _Misfit as misfit:
            yield Fault(found.place, f"not an OTLP request: {misfit}")
        except RecursionError:
            yield Fault(found.place, "nested too deeply")


def _request(found: Value) -> list[Piece]:
    place, request = found
    keys = request.keys() if isinstance(request, dict) else set()
    signals = [each for each in (TRACES, LOGS, METRICS) if keys & {each.json_keys[0], _SNAKE_CASE[each.json_keys[0]]}]
    # An empty request is written as {}.
    if not signals and request != {}:
        raise _Misfit("expected an object with resourceSpans or resourceLogs")
    return [piece for signal in signals for piece in _pieces(request, signal, place)]


def _pieces(request: Any, signal: Signal, place: Place) -> Iterator[Piece]:
    resources_key, scopes_key, records_key = signal.json_keys
    for entry in _take(request, resources_key):
        scopes = _take(entry, scopes_key)
        if not scopes and any(key.startswith("instrumentation") for key in entry):
            raise _Misfit(f"it predates OTLP 1.0, and has no {scopes_key}")
        resource = _members(entry)
        for holder in scopes:
            if records := _take(holder, records_key):
                yield Piece(place, signal, JSON, resource, _members(holder), list(map(_encode, records)))


def _take(holder: Any, key: str) -> list[Any]:
    """Remove the array that `key` names, in either spelling."""
    if not isinstance(holder, dict):
        raise _Misfit(f"expected an object that holds {key}")
    members = holder.pop(key, holder.pop(_SNAKE_CASE[key], None) if _SNAKE_CASE[key] != key else None)
    if members is not None and not isinstance(members, list):
        raise _Misfit(f"{key} must be an array")
    return members or []


def _members(holder: dict[str, Any]) -> bytes:
    return _encode(holder)[1:-1] + b"," if holder else b""


def _encode(value: Any) -> bytes:
    # Half a surrogate pair has no UTF-8. Python's escape for it is also JSON's.
    return _dump(value).encode(errors="backslashreplace")
