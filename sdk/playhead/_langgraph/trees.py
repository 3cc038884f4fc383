"""A graph's values as JSON that keeps their types, and that masks, redaction and search can read.

An object is its fields and a `$type`. Any other value that JSON lacks is a `$type` and a `$value`. Text is never
split or encoded, and a key stays a key. A key of the application's that begins with `$` gets a second one.
"""

import base64
import contextlib
import dataclasses
import datetime
import enum
import functools
import math
import uuid
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from playhead._typed.classes import class_name
from playhead._values import MAX_DEPTH, is_client, to_plain, to_text

Tree = Any
TYPE, VALUE, KEYS = "$type", "$value", "$keys"
# What cannot be brought back. It is recorded for the eye, as any payload is.
OPAQUE = "opaque"

_EXACT_INTEGERS = range(-(2**63), 2**63)
_COLLECTIONS: dict[type, str] = {tuple: "tuple", set: "set", frozenset: "frozenset", deque: "deque"}
_AS_TEXT: dict[type, Callable[[Any], str]] = {
    datetime.datetime: datetime.datetime.isoformat,
    datetime.date: datetime.date.isoformat,
    datetime.time: datetime.time.isoformat,
    datetime.timedelta: lambda span: str(span // datetime.timedelta(microseconds=1)),
    uuid.UUID: str,
    Decimal: str,
    float: str,
    int: hex,
}


class Encoder:
    """Trees share their parts, and are never changed."""

    def __init__(self) -> None:
        # A history's messages recur in every checkpoint. Each is kept here, so that its id stays its own.
        self._models: dict[int, tuple[object, Tree, Tree]] = {}

    def encode(self, value: object) -> Tree:
        return self._tree(value, set())

    def _tree(self, value: Any, ancestors: set[int]) -> Tree:
        kind = type(value)
        if kind is str or kind is bool or value is None:
            return value
        if (kind is int and value in _EXACT_INTEGERS) or (kind is float and math.isfinite(value)):
            return value
        if id(value) in ancestors or len(ancestors) >= MAX_DEPTH // 2:
            return _opaque(value, "<cycle>" if id(value) in ancestors else "<nested too deeply>")
        ancestors.add(id(value))
        try:
            return self._compound(value, ancestors)
        except Exception:
            return _opaque(value, to_plain(value))
        finally:
            ancestors.discard(id(value))

    def _compound(self, value: Any, ancestors: set[int]) -> Tree:
        kind = type(value)
        if kind is list:
            return [self._tree(item, ancestors) for item in tuple(value)]
        if kind is dict or kind is defaultdict or kind is OrderedDict:
            return self._mapping(dict(value), ancestors)
        if hasattr(kind, "__pydantic_fields_set__"):
            return self._model(value, ancestors)
        if kind in _COLLECTIONS:
            items = [self._tree(item, ancestors) for item in tuple(value)]
            return {TYPE: _COLLECTIONS[kind], VALUE: sorted(items, key=repr) if "set" in kind.__name__ else items}
        if isinstance(value, enum.Enum):
            return {TYPE: class_name(kind), VALUE: self._tree(value.value, ancestors)}
        if (names := field_names(kind)) is not None and not is_client(kind):
            return {TYPE: class_name(kind), **self._mapping({name: getattr(value, name) for name in names}, ancestors)}
        return _scalar(value)

    def _mapping(self, mapping: dict[Any, object], ancestors: set[int]) -> dict[str, Tree]:
        if all(type(key) is str for key in mapping):
            return {"$" + key if key[:1] == "$" else key: self._tree(item, ancestors) for key, item in mapping.items()}
        named: dict[str, object] = {}
        for key, item in mapping.items():
            name = to_text(key)
            while name in named:
                name += "'"
            named[name] = item
        return {TYPE: "dict", KEYS: self._tree(list(mapping), ancestors), VALUE: self._mapping(named, ancestors)}

    def _model(self, model: Any, ancestors: set[int]) -> Tree:
        fields = vars(model) | (model.__pydantic_extra__ or {})
        if (known := self._models.get(id(model))) is not None:
            # Plain fields equal their tree, so this notices a message that was changed in place.
            with contextlib.suppress(Exception):
                if fields == known[1]:
                    return known[2]
        whole, blanks = self._mapping(fields, ancestors), _blank_defaults(type(model))  # type: ignore[arg-type]
        given = {name: item for name, item in whole.items() if name not in blanks or item != blanks[name]}
        tree = {TYPE: class_name(type(model)), **given}
        self._models[id(model)] = model, whole, tree
        return tree


def plain(tree: Tree) -> Tree:
    """The value as a person would read it, without its types."""
    if isinstance(tree, list):
        return [plain(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    if VALUE in tree:
        return tree[VALUE] if tree.get(TYPE) == OPAQUE else plain(tree[VALUE])
    return {key.removeprefix("$"): plain(item) for key, item in tree.items() if key != TYPE}


def opaque_type_in(tree: Tree) -> str | None:
    if isinstance(tree, dict) and tree.get(TYPE) == OPAQUE:
        return str(tree.get("$of"))
    parts = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    return next(filter(None, map(opaque_type_in, parts)), None)


def _scalar(value: Any) -> Tree:
    kind = type(value)
    if kind in _AS_TEXT:
        return {TYPE: kind.__name__, VALUE: _AS_TEXT[kind](value)}
    if isinstance(value, PurePath):
        return {TYPE: "Path", VALUE: str(value)}
    if kind is not bytes:
        return _opaque(value, to_plain(value))
    try:
        return {TYPE: "utf-8", VALUE: value.decode()}
    except UnicodeDecodeError:
        return {TYPE: "base64", VALUE: base64.b64encode(value).decode()}


def _opaque(value: object, shown: object) -> Tree:
    return {TYPE: OPAQUE, "$of": type(value).__qualname__, VALUE: shown}


def field_names(kind: Any) -> tuple[str, ...] | None:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return tuple(kind._fields)
    if kind.__module__.startswith("langgraph.") and kind.__name__ in ("Send", "Item", "SearchItem"):
        return tuple(name for base in kind.__mro__ for name in vars(base).get("__slots__", ()))
    return None


@functools.lru_cache(maxsize=256)
def _blank_defaults(kind: Any) -> dict[str, object]:
    """Most fields of LangChain's messages are empty, and would bury their words."""
    if not kind.__module__.startswith("langchain_core."):
        return {}
    defaults = {
        name: field.default_factory() if field.default_factory in (dict, list) else field.default
        for name, field in kind.model_fields.items()
    }
    return {name: default for name, default in defaults.items() if default in (None, {}, [])}
