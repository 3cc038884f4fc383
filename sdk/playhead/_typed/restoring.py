"""Rebuild the value that was recorded."""

import enum
import json
from collections.abc import Callable, Collection, Sequence
from typing import Any

from playhead._typed import containers, records, scalars
from playhead._typed.classes import extends, find_class, is_quoted
from playhead._typed.reprs import read_repr
from playhead._typed.shapes import PLAIN, Unrestorable, from_runs
from playhead._values import to_plain

Path = tuple[str | int, ...]


def invalid(path: Path, fault: str) -> Unrestorable:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:50]}" for step in path).removeprefix(".")
    return Unrestorable(f"{f'The field {place}' if place else 'The value'} {fault}.")


def read_scalar(name: str, plain: object, path: Path) -> Any:
    read = scalars.READERS[name]
    try:
        return read(plain)
    except (ValueError, TypeError, ArithmeticError, OSError, NotImplementedError):
        raise invalid(path, f"is not a valid {name.rpartition(' ')[2]}") from None


def read_member(kind: Any, plain: object, path: Path) -> object:
    for member in kind.__members__.values():
        if to_plain(member) == plain:
            return member
    if issubclass(kind, enum.Flag) and type(plain) is int and not plain & ~kind._flag_mask_:
        return kind(plain)
    choices = ", ".join(json.dumps(to_plain(member), ensure_ascii=False) for member in list(kind)[:10])
    raise invalid(path, f"is not a valid {kind.__name__}, such as {choices}")


def read_quoted(kind: Any, plain: str, path: Path) -> object:
    try:
        return kind(read_repr(plain) if plain.startswith(f"{kind.__name__}(") else plain)
    except (ValueError, TypeError):
        raise invalid(path, f"is not a valid {kind.__name__}") from None


def complete(kind: type, given: dict[str, Any], extras: dict[str, Any], unset: Collection[str], path: Path) -> object:
    """A record of the given fields, and of the defaults of the others."""
    layout = records.layout_of(kind)
    assert layout is not None
    values: dict[str, Any] = {}
    for field in layout.fields:
        if field.name in given:
            values[field.name] = given[field.name]
        elif field.default is not None:
            values[field.name] = field.default(values)
        else:
            raise invalid((*path, field.key), f"is missing, and {kind.__name__} has no default for it")
    return records.build(kind, layout, values, extras, {*unset, *(values.keys() - given.keys())})


def split_fields(layout: records.Layout, plain: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """A record's plain fields by name, and whatever else is there."""
    if layout.is_root:
        return {"root": plain}, {}
    if isinstance(plain, list):
        names = [field.name for field in layout.fields]
        return dict(zip(names, plain, strict=False)), {str(at): plain[at] for at in range(len(names), len(plain))}
    rest = {key: item for key, item in plain.items() if key not in layout.computed}
    fields = {field.name: rest.pop(field.key) for field in layout.fields if field.key in rest}
    fields |= {f.name: rest.pop(f.name) for f in layout.fields if f.name in rest and f.name not in fields}
    return fields, rest


def is_written_as(layout: records.Layout, plain: object) -> bool:
    return layout.is_root or isinstance(plain, dict) or (layout.kind == "named tuple" and isinstance(plain, list))


class Restorer:
    """Has a `read_` method for each sort of node."""

    def __init__(self, nodes: Sequence[Any]) -> None:
        self.nodes = nodes
        self._classes: dict[tuple[str, str], Any] = {}

    def value(self, node: int, plain: Any, path: Path = ()) -> Any:
        if node == PLAIN:
            return plain
        tag, *details = self.nodes[node]
        if tag == "null" and plain is None:
            tag, *details = self.nodes[details[0]]
        elif plain is None:
            return None
        return getattr(self, f"read_{tag}")(plain, path, *details)

    def find(self, name: str, is_wanted: Callable[[type], bool], wanted: str) -> Any:
        if (name, wanted) not in self._classes:
            self._classes[name, wanted] = find_class(name, is_wanted, wanted)
        return self._classes[name, wanted]

    def find_record(self, kind: str, name: str) -> tuple[type, records.Layout]:
        found = self.find(name, lambda candidate: records.kind_of(candidate) == kind, records.KINDS[kind])
        layout = records.layout_of(found)
        assert layout is not None
        return found, layout

    def other_sort(self, plain: object, path: Path, expected: str) -> object:
        raise invalid(path, f"was recorded as {expected}, but no longer is. A mask may have changed it")

    def read_lost(self, plain: object, path: Path, reason: str, node: int) -> object:
        raise Unrestorable(reason)

    def read_null(self, plain: object, path: Path, node: int) -> object:
        return self.value(node, plain, path)

    def read_scalar(self, plain: object, path: Path, name: str) -> object:
        return (
            read_scalar(name, plain, path) if scalars.is_written_as(name, plain) else self.other_sort(plain, path, name)
        )

    def read_zoned(self, plain: object, path: Path, zone: str) -> object:
        if not scalars.is_written_as("datetime", plain):
            return self.other_sort(plain, path, "datetime")
        return scalars.in_zone(read_scalar("datetime", plain, path), zone)

    def read_enum(self, plain: object, path: Path, name: str) -> object:
        kind = self.find(name, lambda candidate: issubclass(candidate, enum.Enum), "an enum")
        if not any(type(to_plain(member)) is type(plain) for member in kind.__members__.values()):
            return self.other_sort(plain, path, kind.__name__)
        return read_member(kind, plain, path)

    def read_quoted(self, plain: object, path: Path, name: str) -> object:
        kind = self.find(name, is_quoted, "a URL or an address")
        return read_quoted(kind, plain, path) if isinstance(plain, str) else self.other_sort(plain, path, "text")

    def read_numpy(self, plain: object, path: Path, name: str) -> object:
        def is_number(kind: type) -> bool:
            return kind.__module__ == "numpy" and extends(kind, "numpy", "number", "bool", "bool_")

        kind = self.find(name, is_number, "a NumPy number")
        is_numeric = isinstance(plain, int | float) or plain in ("NaN", "Infinity", "-Infinity")
        return kind(plain) if is_numeric else self.other_sort(plain, path, "a number")

    def read_subclass(self, plain: object, path: Path, name: str, base_name: str, node: int) -> object:
        base = containers.BASES[base_name]
        kind = self.find(name, lambda candidate: issubclass(candidate, base), f"a kind of {base_name}")
        content = self.value(node, plain, path)
        if type(content) is not base:
            return self.other_sort(content, path, base_name)
        return containers.fill_subclass(kind, base, content)

    def read_key(self, plain: str, path: Path, node: int) -> object:
        try:
            # Apostrophes tell 1 from "1".
            return self.value(node, json.loads(plain.rstrip("'")), path)
        except ValueError:
            raise invalid(path, "has a key of the wrong type") from None

    def read_repr(self, plain: object, path: Path, node: int) -> object:
        try:
            fields = read_repr(plain) if isinstance(plain, str) else plain
        except ValueError:
            raise invalid(path, "is not written as Class(field=value, ...)") from None
        return self.value(node, fields, path)

    def read_items(self, plain: object, path: Path, name: str, runs: Sequence[int]) -> object:
        if not isinstance(plain, list):
            return self.other_sort(plain, path, "a list")
        items = self.items(plain, path, runs)
        try:
            return containers.ITEMS[name](items)
        except TypeError:
            raise invalid(path, f"holds something that a {name} cannot") from None

    def items(self, plain: list[Any], path: Path, runs: Sequence[int]) -> list[Any]:
        placed = enumerate(zip(plain, from_runs(runs), strict=False))
        return [self.value(node, item, (*path, at)) for at, (item, node) in placed]

    def read_mapping(self, plain: object, path: Path, name: str, keys: Sequence[int], values: Sequence[int]) -> object:
        if not isinstance(plain, dict):
            return self.other_sort(plain, path, "an object")
        return containers.MAPPINGS[name](self.entries(plain, path, keys, values))

    def entries(self, plain: dict[str, Any], path: Path, keys: Sequence[int], values: Sequence[int]) -> dict[Any, Any]:
        return {
            self.value(key_node, key, (*path, key)): self.value(node, item, (*path, key))
            for (key, item), key_node, node in zip(plain.items(), from_runs(keys), from_runs(values), strict=False)
        }

    def read_record(
        self, plain: object, path: Path, kind: str, name: str, typed: Any, unset: Sequence[str], extra_node: int
    ) -> object:
        found, layout = self.find_record(kind, name)
        if not is_written_as(layout, plain):
            return self.other_sort(plain, path, "an object")
        fields, rest = split_fields(layout, plain)
        nodes = dict(typed)
        values = {key: self.value(nodes.get(key, PLAIN), item, (*path, key)) for key, item in fields.items()}
        # Otherwise the rest are fields that the class has lost since.
        extras = self.value(extra_node, rest, path) if layout.takes_extras else {}
        return complete(found, values, extras, unset, path)
