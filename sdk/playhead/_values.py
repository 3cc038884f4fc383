"""Turn any Python value into JSON, as it is now, without changing it and without raising."""

import base64
import dataclasses
import datetime
import enum
import json
import math
import re
import types
import uuid
from collections import UserString
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from playhead._problems import problems

# JSON readers recurse too, and a value that they cannot read would take the rest of the payload with it.
MAX_DEPTH = 150
# Python, and so the service, refuses to read or write an integer of more than 4,300 digits.
MAX_INTEGER_BITS = 14_000
# Anything deeper may be a cycle, and is left to the walk that knows about those.
QUICK_DEPTH = 20
_INT64 = range(-(2**63), 2**63)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_encode_exactly = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), allow_nan=False
).encode


def to_json(value: object) -> str:
    return exact_json(value) or encodable(_encode(_plain(value, set())))


def exact_json(value: object) -> str | None:
    """None unless `is_json`. Most payloads are such, and need no copy first."""
    try:
        return encodable(_encode_exactly(value)) if is_json(value) else None
    except (ValueError, TypeError, RuntimeError):
        return None  # another thread has changed it since


def is_json(value: object) -> bool:
    """Whether JSON holds the value as it is, types and all. One that is nested deeply gets a no without a look."""
    try:
        return _are_json((value,), QUICK_DEPTH)
    except RuntimeError:
        return False  # another thread is changing it


def is_client(kind: type) -> bool:
    """A dataclass that is no data, such as MCP's client. Its fields hold credentials, and its repr shows them."""
    return dataclasses.is_dataclass(kind) and (hasattr(kind, "__enter__") or hasattr(kind, "__aenter__"))


def to_plain(value: object) -> object:
    """Copy a value into dicts, lists, text, numbers, booleans and None."""
    return _plain(value, set())


def to_text(value: object) -> str:
    """Read a name or an id, which may well be a number, a UUID or an enum member."""
    if type(value) is str:
        return encodable(value)
    try:
        plain = to_plain(value) if isinstance(value, (str, bytes, enum.Enum)) else value
        return encodable(str(plain))
    except Exception:
        return _placeholder(value)


def to_attribute(value: object) -> object:
    """Keep what an OpenTelemetry attribute can hold exactly; the rest becomes JSON text."""
    plain = to_plain(value)
    if isinstance(plain, str):
        return encodable(plain)
    if isinstance(plain, float) or (isinstance(plain, int) and plain in _INT64):
        return plain
    if isinstance(plain, list) and all(isinstance(item, str) for item in plain):
        return tuple(encodable(item) for item in plain)
    return encodable(_encode(plain))


def encodable(text: str) -> str:
    """Escape lone surrogates, which UTF-8 cannot hold. Inside JSON, the escape reads back as the original."""
    if text.isascii():
        return text
    return text.encode("utf-8", "backslashreplace").decode()


def _are_json(items: Iterable[Any], depth: int) -> bool:
    for item in items:
        kind = type(item)
        if kind is str or kind is bool or item is None or (kind is float and math.isfinite(item)):
            continue
        if kind is int:
            if item.bit_length() > MAX_INTEGER_BITS:
                return False
        elif kind is dict:
            for key in item:
                if type(key) is not str:
                    return False
            if not (depth and _are_json(item.values(), depth - 1)):
                return False
        elif kind is not list or not (depth and _are_json(item, depth - 1)):
            return False
    return True


def _plain(value: Any, ancestors: set[int]) -> object:
    kind = type(value)
    if kind is str or kind is bool or value is None:
        return value
    if kind is int:
        return value if value.bit_length() <= MAX_INTEGER_BITS else format(Decimal(value), "f")
    if kind is float:
        return value if math.isfinite(value) else _encode(value)

    identity = id(value)
    if identity in ancestors:
        return "<cycle>"
    if len(ancestors) >= MAX_DEPTH:
        problems.warn(f"Playhead recorded a value only to a depth of {MAX_DEPTH}.")
        return "<nested too deeply>"
    ancestors.add(identity)
    try:
        # Containers are copied first, because another thread may be changing them.
        if kind is dict:
            return _plain_dict(value.copy(), ancestors)
        if kind is list or kind is tuple:
            return [item if type(item) is str else _plain(item, ancestors) for item in tuple(value)]
        return _plain(_simplify(value), ancestors)
    except Exception as error:
        problems.warn(f"Playhead could not read a {kind.__name__} ({type(error).__name__}) and recorded its type.")
        return _placeholder(value)
    finally:
        ancestors.discard(identity)


def _plain_dict(mapping: dict[object, object], ancestors: set[int]) -> dict[str, object]:
    result: dict[str, object] = {}
    for key, item in mapping.items():
        if type(key) is not str:
            plain = _plain(key, ancestors)
            name = plain if isinstance(plain, str) else _encode(plain)
            # 1 and "1" are different keys, and both values must survive.
            while name in result or (name in mapping and name != key):
                name += "'"
            key = name
        result[key] = item if type(item) is str else _plain(item, ancestors)
    return result


def _simplify(value: Any) -> object:
    """Take one step towards JSON's own types."""
    if is_client(type(value)):
        return _placeholder(value)
    for convert in (_as_scalar, _as_record, _as_collection):
        simpler = convert(value)
        if simpler is not NotImplemented:
            return simpler
    # Other objects are not opened: clients and connections keep credentials in their attributes.
    # An address would make equal calls look different.
    return _ADDRESS.sub("", repr(value))


def _as_scalar(value: Any) -> object:
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        try:
            return bytes(value).decode()
        except UnicodeDecodeError:
            return {"base64": base64.b64encode(bytes(value)).decode()}
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, (Decimal, uuid.UUID, PurePath, datetime.timedelta, UserString, range)):
        return str(value)
    return NotImplemented


def _as_record(value: Any) -> object:
    # Asking the class, not the instance, keeps proxies and mocks from answering yes to everything.
    kind = type(value)
    if hasattr(kind, "model_dump"):
        try:
            # Pydantic's JSON mode would consume a field that holds an iterator.
            return value.model_dump(by_alias=True, warnings=False)
        except (TypeError, ValueError):
            return dict(vars(value))
    if dataclasses.is_dataclass(kind):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(kind)}
    if hasattr(kind, "__attrs_attrs__"):
        return {field.name: getattr(value, field.name, None) for field in kind.__attrs_attrs__}
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return dict(zip(kind._fields, value, strict=False))
    if isinstance(value, types.SimpleNamespace) or hasattr(kind, "__fields_set__"):  # The latter is Pydantic 1.
        return dict(vars(value))
    return NotImplemented


def _as_collection(value: Any) -> object:
    if isinstance(value, Iterator):
        return NotImplemented
    if isinstance(value, Mapping):
        # One that does not print its contents is not plain data: Starlette's request is a mapping, cookies and all.
        return NotImplemented if type(value).__repr__ is object.__repr__ else dict(value.items())
    if isinstance(value, (Sequence, ValuesView)):
        return list(value)
    if isinstance(value, Set):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    # Arrays and data frames abbreviate their repr.
    for method in ("tolist", "to_dict"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    return NotImplemented


def _placeholder(value: object) -> str:
    return f"<{type(value).__qualname__}>"
