"""Note the types of a value that `to_json` records. This runs for every tool call, and never raises."""

import enum
import math
import sys
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any

from playhead._typed import containers, records, scalars
from playhead._typed.classes import class_name, extends, is_quoted
from playhead._typed.restoring import Restorer
from playhead._typed.shapes import PLAIN, to_runs, write_shape
from playhead._values import MAX_DEPTH, MAX_INTEGER_BITS, QUICK_DEPTH, is_client, is_json, to_plain

_ALWAYS_PLAIN = frozenset({str, bool, type(None)})
_USE_DATA = "Return plain data, a dataclass or a Pydantic model, or edit this step."
_ABSENT = object()


def shape_of(value: object, *, names_zones: bool = False) -> str | None:
    """None when plain JSON brings the value back.

    A shape holds the names of classes and fields, and counts. A time zone's name is more than the plain value tells,
    so without `names_zones` a time comes back with its offset alone.
    """
    if type(value) in _ALWAYS_PLAIN:
        return None
    shaper = _Shaper(names_zones)
    try:
        root = shaper.node_of(value, value)
    except Exception as error:
        root = shaper.lost(value, f"could not be read ({type(error).__name__})")
    return None if root == PLAIN else write_shape(list(shaper.nodes), root)


class _Shaper:
    """Walks a value beside what `to_json` sees of it. Within a Pydantic model, that is the model's dump."""

    def __init__(self, names_zones: bool) -> None:
        self.nodes: dict[tuple[Any, ...], int] = {("plain",): PLAIN}
        self._names_zones = names_zones
        self._ancestors: set[int] = set()
        self._depth = 0
        self._latest: dict[Hashable, int] = {}
        self._taking_null: set[int] = set()
        self._lists: set[int] = set()

    def node_of(self, value: Any, seen: Any) -> int:
        kind = type(value)
        if seen is not value and not _mirrors(value, seen):
            return self._converted(value, seen)
        if kind in _ALWAYS_PLAIN:
            return PLAIN
        if kind is int:
            return PLAIN if value.bit_length() <= MAX_INTEGER_BITS else self._add("scalar", "int")
        if kind is float:
            return PLAIN if math.isfinite(value) else self._add("scalar", "float")
        if id(value) in self._ancestors:
            return self.lost(value, "contains itself", "Return it without the cycle, or edit this step.")
        if self._depth >= MAX_DEPTH - 1:
            return self.lost(value, "is nested too deeply to be recorded whole")
        # Until some place has a type, a null or an empty list cannot take one from it.
        if seen is value and not self._latest and self._depth < MAX_DEPTH - QUICK_DEPTH - 1 and is_json(value):
            return PLAIN
        # `to_json` takes two steps into anything that it must simplify first.
        steps = 1 if type(seen) in (dict, list, tuple) else 2
        self._ancestors.add(id(value))
        self._depth += steps
        try:
            return self._of_object(value, seen)
        finally:
            self._ancestors.remove(id(value))
            self._depth -= steps

    def lost(self, value: object, fault: str, remedy: str = _USE_DATA, node: int = PLAIN) -> int:
        return self._add("lost", f"A value of type {type(value).__qualname__} {fault}. {remedy}", node)

    def _add(self, *node: object) -> int:
        return self.nodes.setdefault(node, len(self.nodes))

    def _of_object(self, value: Any, seen: Any) -> int:
        kind = type(value)
        if name := containers.mapping_name(value):
            is_namespace = name == "SimpleNamespace"
            return self._of_mapping(name, vars(value) if is_namespace else value, vars(seen) if is_namespace else seen)
        if containers.holds_items(kind):
            return self._of_items(kind.__name__, value, seen)
        if name := scalars.NAMES.get(kind):
            return self._of_moment(value) if name == "datetime" else self._add("scalar", name)
        if isinstance(value, enum.Enum):
            return self._or_null(self._add("enum", class_name(kind)), value.value)
        if hasattr(kind, "__del__"):
            return self.lost(value, "runs code when it is deleted, so it is not built from a recording")
        if seen is value and is_client(kind):
            return self.lost(value, "is a client, and only its type is recorded")
        if layout := records.layout_of(kind):
            return self._of_record(value, seen, layout)
        if is_quoted(kind):
            return self._add("quoted", class_name(kind))
        if extends(kind, "pydantic", "_SecretBase", "_SecretField", "SecretField"):
            return self.lost(value, "hides its content", "Leave it out of the result, or edit this step.")
        return self._of_subclass(value, seen)

    def _of_moment(self, moment: Any) -> int:
        zone = moment.tzinfo
        if type(zone).__module__ == "zoneinfo" and zone.key and (self._names_zones or zone.key == "UTC"):
            return self._add("zoned", zone.key)
        return self._add("scalar", "pydantic datetime" if type(zone).__name__ == "TzInfo" else "datetime")

    def _of_items(self, name: str, items: Any, seen: Any) -> int:
        if name in ("set", "frozenset", "dict_keys"):
            items = seen = _in_recorded_order(items)
        nodes: list[int] = []
        for item, seen_item in zip(tuple(items), tuple(seen), strict=False):
            if item is None and seen_item is None and nodes and nodes[-1] not in self._taking_null:
                nodes.append(nodes[-1])
            else:
                nodes.append(self.node_of(item, seen_item))
        if name == "list" and not any(nodes):
            return PLAIN
        node = self._add("items", name, to_runs(nodes))
        if name == "list":
            self._lists.add(node)
        return node

    def _of_mapping(self, name: str, mapping: Any, seen: Any) -> int:
        entries = dict(mapping.items())
        seen_items = entries.values() if seen is mapping else tuple(seen.values())
        values = [
            PLAIN if type(item) is str and item is seen_item else self._of_member(key, item, seen_item)
            for (key, item), seen_item in zip(entries.items(), seen_items, strict=False)
        ]
        if all(type(key) is str for key in entries):
            is_plain = name == "dict" and not any(values)
            return PLAIN if is_plain else self._add("mapping", name, (PLAIN,), to_runs(values))
        spelled = [to_plain(key) for key in entries]
        keys = [
            self.node_of(key, key) if isinstance(plain, str) else self._add("key", self.node_of(key, key))
            for key, plain in zip(entries, spelled, strict=True)
        ]
        node = self._add("mapping", name, to_runs(keys), to_runs(values))
        texts = [plain for plain in spelled if isinstance(plain, str)]
        return node if len(set(texts)) == len(texts) else self.lost(mapping, "has keys that read alike", node=node)

    def _of_member(self, place: Hashable, value: object, seen: object) -> int:
        """None and an empty list fit the node that this place had last, which keeps like records alike."""
        if value is None and seen is None:
            return self._latest.get(place, PLAIN)
        if type(value) is list and not value and seen == []:
            return latest if (latest := self._latest.get(place, PLAIN)) in self._lists else PLAIN
        node = self.node_of(value, seen)
        if node != PLAIN and node not in self._taking_null:
            self._latest[place] = node
        return node

    def _of_record(self, record: Any, seen: Any, layout: records.Layout) -> int:
        name = class_name(type(record))
        if seen is record and layout.kind == "pydantic":
            seen = _dump(record)
        view = _fields_seen(record, seen, layout)
        if view is None:
            return self.lost(
                record, "is written in a form of its own", node=self._add("record", layout.kind, name, (), (), PLAIN)
            )
        typed, hidden = [], records.hidden_state(record, layout)
        for field in layout.fields:
            value = getattr(record, field.name, None)
            seen_value = value if view is record else view.get(field.key, view.get(field.name, _ABSENT))
            if seen_value is _ABSENT:
                hidden = hidden or (None if _is_default(field, value, record) else field.name)
            elif node := self._of_member((name, field.name), value, seen_value):
                typed.append((field.name, node))
        extras = records.extras_of(record, layout)
        extra_node = self.node_of(extras, extras if view is record else {k: view[k] for k in extras if k in view})
        node = self._add("record", layout.kind, name, tuple(typed), records.unset_fields(record, layout), extra_node)
        if hidden:
            remedy = "Make that an ordinary field, of a class that its holder declares, or edit this step."
            return self.lost(record, f"is recorded without its attribute {hidden!r}", remedy, node)
        if layout.kind == "Send":
            return self._checked(record, to_plain(record), self._add("repr", node), "is recorded only as it prints")
        return self._or_null(node, seen) if layout.is_root else node

    def _of_subclass(self, value: Any, seen: Any) -> int:
        kind = type(value)
        base = next((base for base in containers.BASES.values() if issubclass(kind, base)), None)
        if base is not None and not getattr(value, "__dict__", None) and not getattr(kind, "__slots__", None):
            # Fails for a class that is written in C, as NumPy's are.
            with suppress(TypeError):
                containers.fill_subclass(kind, base, base())
                content = str.__str__(value) if base is str else base(value)
                inner = self.node_of(content, content if seen is value else seen)
                return self._add("subclass", class_name(kind), base.__name__, inner)
        if (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.number | numpy.bool_):
            return self._add("numpy", class_name(kind))
        return self.lost(value, "cannot be rebuilt from what is recorded of it")

    def _converted(self, value: object, seen: object) -> int:
        """A model's serialiser has written something else in the value's place."""
        node, plain = self.node_of(value, value), to_plain(seen)
        return self._checked(value, plain, node, "is changed by its model's serialiser, and cannot be read back")

    def _checked(self, value: object, plain: object, node: int, fault: str) -> int:
        with suppress(Exception):
            restored = Restorer(list(self.nodes)).value(node, plain)
            if type(restored) is type(value) and restored == value:
                return node
        return self.lost(value, fault, node=node)

    def _or_null(self, node: int, content: object) -> int:
        if content is not None:
            return node
        self._taking_null.add(wrapped := self._add("null", node))
        return wrapped


def _mirrors(value: Any, seen: Any) -> bool:
    """Whether a dump holds the value itself, or has its members in the same places."""
    kind = type(value)
    if records.layout_of(kind):
        return True
    if isinstance(value, dict):
        return isinstance(seen, dict) and list(value) == list(seen)
    if isinstance(value, list | tuple) or kind.__name__ == "deque":
        return (type(seen) in (list, tuple) or type(seen) is kind) and len(value) == len(seen)
    return type(seen) is kind and bool(seen == value)


def _dump(model: Any) -> object:
    try:
        return model.model_dump(by_alias=True, warnings=False)
    except (TypeError, ValueError):
        return dict(vars(model))


def _fields_seen(record: Any, seen: Any, layout: records.Layout) -> Any:
    """The record itself, or its dump by key. None if the dump has no fields."""
    if seen is record:
        return record
    if layout.is_root:
        return {"root": seen}
    if layout.kind == "named tuple" and isinstance(seen, tuple | list):
        return dict(zip(record._fields, seen, strict=False))
    return seen if isinstance(seen, dict) else None


def _is_default(field: records.Field, value: object, record: object) -> bool:
    return field.default is not None and field.default(getattr(record, "__dict__", {})) == value


def _in_recorded_order(members: Iterable[Any]) -> list[Any]:
    try:
        return sorted(members)
    except TypeError:
        return sorted(members, key=repr)
