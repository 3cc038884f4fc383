"""Make sense of attribute values of any type. Nothing here raises; a value that makes no sense is None."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from playhead_server.otlp.jsontext import parse_json

T = TypeVar("T")

MAX_TOKENS = 10**10
MAX_JSON_DEPTH = 100
_MAX_KEY_PARTS = 16
_JSON_START = re.compile(r'\s*(?:[\[{"\d-]|(?:true|false|null)\s*$)')


def as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


class _DecodedObject(dict[str, Any]):
    text: str


class _DecodedArray(list[Any]):
    text: str


def as_sent(value: Any) -> str:
    """The very text that `decoded_structure` was given, where the value came from it."""
    return value.text if isinstance(value, _DecodedObject | _DecodedArray) else as_text(value) or ""


def as_name(value: Any) -> str | None:
    """A name or an id. The integer 8150, the double 8150.0 and the text "8150" are the same one."""
    if isinstance(value, str):
        return value if value.strip() else None
    if type(value) not in (int, float):
        return None
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def as_number(value: Any) -> float | None:
    if type(value) not in (int, float, str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_count(value: Any) -> int | None:
    number = value if value is None or type(value) is int else as_number(value)
    return round(number) if number is not None and 0 <= number <= MAX_TOKENS else None


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def decoded(value: Any) -> Any:
    """JSON text as its value. Text that does not parse, or nests deeper than a client can read, stays text."""
    if not isinstance(value, str) or not _JSON_START.match(value):
        return value
    try:
        parsed = parse_json(value)
    except ValueError:
        return value
    might_be_deep = value.count("[") + value.count("{") > MAX_JSON_DEPTH
    return value if might_be_deep and _deeper_than(parsed, MAX_JSON_DEPTH) else parsed


def decoded_structure(value: Any) -> Any:
    """Like `decoded`, for places where a bare "12" or "true" is more likely to be plain text."""
    if not isinstance(value, str) or value.lstrip()[:1] not in ("{", "[") or (parsed := decoded(value)) is value:
        return value
    structure = _DecodedObject(parsed) if isinstance(parsed, dict) else _DecodedArray(parsed)
    structure.text = value
    return structure


def _deeper_than(value: Any, limit: int) -> bool:
    level = [value]
    for _ in range(limit + 1):
        holders = [item for item in level if isinstance(item, dict | list)]
        if not holders:
            return False
        level = [child for item in holders for child in (item.values() if isinstance(item, dict) else item)]
    return True


def unflatten(attributes: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    """The attributes under `prefix.` as nested dicts."""
    tree: dict[str, Any] = {}
    start = prefix + "."
    for key in attributes:
        if not key.startswith(start):
            continue
        *path, leaf = key.removeprefix(start).split(".", _MAX_KEY_PARTS)
        node = tree
        for step in path:
            if not isinstance(node.get(step), dict):
                node[step] = {}
            node = node[step]
        node.setdefault(leaf, attributes[key])
    return tree


def numbered(tree: Any) -> list[dict[str, Any]]:
    """The members of an unflattened list: 2 comes before 10, and numbers may be missing."""
    if isinstance(tree, list):
        return [as_mapping(member) for member in tree]
    members = as_mapping(tree)
    indices = sorted((key for key in members if key.isdecimal()), key=lambda key: (len(key), key))
    return [as_mapping(members[index]) for index in indices]


def call_arguments(value: Any) -> Any:
    """A decorator's `{"args": [...], "kwargs": {...}}`, without whichever half is empty."""
    if (
        not isinstance(value, dict)
        or "kwargs" not in value
        or value.keys() - {"args", "kwargs", "sanitize_inputs_outputs"}
    ):
        return value
    if not value.get("args"):
        return value["kwargs"]
    if value["kwargs"] or not isinstance(value["args"], list):
        return value
    return value["args"][0] if len(value["args"]) == 1 else value["args"]


def first_answer(answers: Iterable[T | None]) -> T | None:
    for answer in answers:
        if answer is not None:
            return answer
    return None
