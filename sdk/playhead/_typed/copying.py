"""Which objects can be read later, on another thread, and still give the JSON and the shape that they have now."""

import datetime
import enum
import inspect
import sys
import uuid
import weakref
from decimal import Decimal
from typing import Any, NamedTuple

from playhead._typed import records

_CONSTANTS = frozenset({Decimal, uuid.UUID, datetime.date, datetime.timedelta})
# A constant adds nothing to the size of a capture, however often it is written out.
_MOST_CONSTANT_BYTES = 160
# The last is Pydantic's. A named zone is left out, since whether a shape may name it depends on the mask.
_FIXED_ZONES = frozenset({"NoneType", "timezone", "TzInfo"})
# The parts of a Pydantic schema that make a dump, or its shape, call the application's code.
_CALLS_BACK = ("serialization", "computed_fields", "serialization_exclude", "serialization_exclude_if")

State = tuple[dict[str, object] | None, list[object]]
"""A record's `__dict__`, and what its slots hold."""


class _Storage(NamedTuple):
    has_dict: bool
    fields_in_dict: frozenset[str]
    slots: tuple[str, ...]


_storages: weakref.WeakKeyDictionary[type, _Storage | None] = weakref.WeakKeyDictionary()


def is_constant(value: Any) -> bool:
    kind = type(value)
    if kind is datetime.datetime:
        return type(value.tzinfo).__name__ in _FIXED_ZONES
    if issubclass(kind, enum.Enum):
        return type(value._value_) in (str, int) and sys.getsizeof(value._value_) <= _MOST_CONSTANT_BYTES
    return kind in _CONSTANTS and sys.getsizeof(value) <= _MOST_CONSTANT_BYTES


def state_of(record: object) -> State | None:
    """Not a copy yet. None unless this is a record, and its state alone decides what is recorded of it."""
    storage = _storage_of(type(record))
    if storage is None:
        return None
    attributes = vars(record) if storage.has_dict else None
    if attributes is not None and not attributes.keys() >= storage.fields_in_dict:
        return None  # the class would answer for the missing field
    try:
        # `getattr` would let the class's `__getattr__` fill an empty slot, which is how attrs caches a property.
        return attributes, [object.__getattribute__(record, name) for name in storage.slots] if storage.slots else []
    except AttributeError:
        return None


def with_state(kind: type, state: State) -> object:
    """None of the class's own code runs."""
    storage, (attributes, slots) = _storage_of(kind), state
    assert storage is not None
    record: object = object.__new__(kind)
    if attributes is not None:
        vars(record).update(attributes)
    for name, value in zip(storage.slots, slots, strict=True):
        object.__setattr__(record, name, value)
    return record


def _storage_of(kind: type) -> _Storage | None:
    try:
        return _storages[kind]
    except KeyError:
        storage = _storages[kind] = _read_storage(kind)
        return storage


def _read_storage(kind: type) -> _Storage | None:
    layout = records.layout_of(kind)
    if layout is None or layout.kind not in ("dataclass", "attrs", "pydantic"):
        return None
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    if "__del__" in members or any(members[name] is not vars(object)[name] for name in ("__new__", "__getattribute__")):
        return None
    if layout.kind == "pydantic" and not _is_dumped_plainly(kind):
        return None
    if members["__hash__"] not in (None, vars(object)["__hash__"]) and not _is_frozen(kind):
        return None  # as a key, its copy would be hashed anew, and perhaps not as the original was
    slots = tuple(name for name, member in members.items() if inspect.ismemberdescriptor(member))
    others = frozenset(field.name for field in layout.fields).difference(slots)
    if any(inspect.isdatadescriptor(members.get(name)) for name in others):
        return None
    return _Storage("__dict__" in members, others, slots)


def _is_frozen(kind: Any) -> bool:
    return bool(
        getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
        or getattr(kind, "model_config", {}).get("frozen")
        or kind.__setattr__.__name__ == "_frozen_setattrs"
    )


def _is_dumped_plainly(model: Any) -> bool:
    return (
        model.__pydantic_complete__
        and model.model_dump.__module__ == "pydantic.main"
        and not model.__private_attributes__
        and not _calls_back(model.__pydantic_core_schema__)
    )


def _calls_back(schema: object) -> bool:
    if isinstance(schema, dict):
        return any(schema.get(key) for key in _CALLS_BACK) or any(map(_calls_back, schema.values()))
    return isinstance(schema, list | tuple) and any(map(_calls_back, schema))
