"""Look into JSON values."""

import json
import re
from collections.abc import Iterator
from typing import Any

from playhead_server.analysis.redaction.rules import replacement

MISSING: Any = object()
_REDACTED = replacement("")[:-1]
_REDACTION = re.escape(_REDACTED) + r"[^\]]*\]?"
_LONGEST_SHOWN = 200


def texts_in(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        elif isinstance(item, dict | list):
            pending += reversed(list(item.values() if isinstance(item, dict) else item))


def is_redacted(value: Any) -> bool:
    return any(_REDACTED in text for text in texts_in(value))


def unredacted_parts(text: str) -> list[str]:
    """The agent never said "email" in "[redacted: email]"."""
    return re.split(_REDACTION, text)


def matches_unredacted(pattern: Any, text: str) -> bool:
    """A match that takes in a redaction says nothing: `^[^@]+$` fits the text once its address is gone."""
    encoded = text.encode(errors="replace")
    gaps = re.finditer(_REDACTION.encode(), encoded)
    gap = next(gaps, None)
    for match in pattern.finditer(encoded):
        while gap and gap.end() <= match.start():
            gap = next(gaps, None)
        if gap is None or match.end() <= gap.start():
            return True
    return False


def is_equal(wanted: Any, found: Any) -> bool:
    """As in JSON, where true is not 1."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return wanted.keys() == found.keys() and all(is_equal(wanted[key], found[key]) for key in wanted)
    if isinstance(wanted, list) and isinstance(found, list):
        return len(wanted) == len(found) and all(map(is_equal, wanted, found))
    return isinstance(wanted, bool) == isinstance(found, bool) and bool(wanted == found)


def is_within(wanted: Any, found: Any) -> bool:
    """An object, at any depth, may have more keys than are wanted."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return all(key in found and is_within(value, found[key]) for key, value in wanted.items())
    return is_equal(wanted, found)


def follow(value: Any, path: str) -> tuple[Any, Any]:
    """What is at a dotted path, or MISSING; and the last value on the way there."""
    for name in path.split("."):
        if isinstance(value, dict) and name in value:
            value = value[name]
        elif isinstance(value, list) and name.removeprefix("-").isdecimal() and -len(value) <= int(name) < len(value):
            value = value[int(name)]
        else:
            return MISSING, value
    return value, value


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…"
