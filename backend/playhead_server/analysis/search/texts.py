"""The readable texts within a value: JSON is opened at any depth, and encoded files and vectors are left out."""

import json
import re
import string
from collections.abc import Iterator
from typing import Any

from playhead_server.analysis.skeletons import unescaped

_SHORTEST_FILE = 256
_SHORTEST_VECTOR = 64
_BASE64 = (string.ascii_letters + string.digits + "+/_-").encode()
_BASE64_AS_X = bytes(ord("x" if code in _BASE64 else " ") for code in range(256))
_BASE64_LINE = b"x" * 60
_MAYBE_FILE = re.compile(
    rf"(?<![\w+/-])(?:[\w+/-]{{{_SHORTEST_FILE},}}+|(?:[A-Za-z0-9+/]{{60,76}}+\r?\n){{4,}}+)", re.ASCII
)
_WINDOWS_PATH = re.compile(r"\b[A-Za-z]:\\[A-Z]")


class _Fraction(str):
    """A number from JSON that is not whole, as it was written."""

    __slots__ = ()


_parse = json.JSONDecoder(
    parse_float=_Fraction, parse_int=str, parse_constant=str, object_pairs_hook=tuple, strict=False
).decode


def new_texts(value: Any, seen: set[str]) -> Iterator[str]:
    """In order. Every model call resends the history, so what is in `seen` is skipped, and the rest is added to it."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            if item in seen:
                continue
            seen.add(item)
            if item.startswith(("{", "[", '"')) and (parsed := _as_json(item)) is not None:
                waiting.append(parsed)
            elif "\\" in item:
                yield from map(_without_files, _readings(item))
            else:
                yield item if len(item) < _SHORTEST_FILE else _without_files(item)
        elif isinstance(item, tuple):
            waiting += item[::-1]
        elif isinstance(item, list):
            is_vector = len(item) >= _SHORTEST_VECTOR and isinstance(item[0], float | _Fraction)
            waiting += [one for one in item[::-1] if not (is_vector and isinstance(one, float | _Fraction))]
        elif isinstance(item, dict):
            waiting.append(tuple(item.items()))
        elif item is not None:
            waiting.append(str(item))


def _as_json(text: str) -> Any:
    try:
        return _parse(text)
    except (ValueError, RecursionError):
        return None


def _readings(text: str) -> tuple[str, str]:
    """Outside whole JSON, a backslash may begin an escape or be itself. The likelier reading comes first."""
    return (text, unescaped(text)) if _WINDOWS_PATH.search(text) else (unescaped(text), text)


def _without_files(text: str) -> str:
    if _BASE64_LINE not in text.encode(errors="replace").translate(_BASE64_AS_X):
        return text
    return _MAYBE_FILE.sub(lambda run: "…" if _is_file(run[0]) else run[0], text)


def _is_file(run: str) -> bool:
    """Base64 has a sign every 32 characters. A path has them more often, and a list of hashes has none."""
    pieces = len(re.findall("[^+/_-]+", run))
    return pieces > 3 and len(run) > 16 * pieces
