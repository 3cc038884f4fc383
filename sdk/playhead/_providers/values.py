"""Look into JSON that may have any shape."""

import json
from typing import Any, NamedTuple

from playhead._values import encodable

Object = dict[str, Any]


class Usage(NamedTuple):
    input_tokens: int | None
    """Cache reads and writes included."""
    output_tokens: int | None
    cache_read: int | None
    cache_write: int | None


class Growing:
    """Text that arrives in pieces. Joining once keeps a long stream from taking quadratic time."""

    def __init__(self, start: str) -> None:
        self.pieces = [start]

    def __str__(self) -> str:
        return "".join(self.pieces)


def grow(target: Object, key: str, piece: object) -> None:
    if isinstance(piece, str):
        if not isinstance(so_far := target.get(key), Growing):
            so_far = target[key] = Growing(so_far if isinstance(so_far, str) else "")
        so_far.pieces.append(piece)


def parse_object(text: str) -> Object | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def as_object(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def objects_in(value: object) -> list[Object]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def without(fields: Object, *keys: str) -> Object:
    return {key: value for key, value in fields.items() if key not in keys}


def as_count(value: object) -> int | None:
    # The bound leaves room to add counts and still fit a span's 64-bit integer.
    return value if type(value) is int and 0 <= value < 2**60 else None


def openai_usage(answer: Object, input_name: str, output_name: str) -> Usage:
    """Its two APIs differ only in what they call the counts."""
    counts = as_object(answer.get("usage"))
    details = as_object(counts.get(f"{input_name}_details"))
    return Usage(
        input_tokens=as_count(counts.get(input_name)),
        output_tokens=as_count(counts.get(output_name)),
        cache_read=as_count(details.get("cached_tokens")),
        cache_write=as_count(details.get("cache_write_tokens")),
    )


def as_name(value: object) -> str | None:
    return encodable(value) if isinstance(value, str) and value else None


def in_order(by_index: dict[int, Object]) -> list[Object]:
    return [by_index[index] for index in sorted(by_index)]
