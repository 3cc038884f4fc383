"""A span's parts as plain Python values."""

import base64
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Self

from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans

_key = attrgetter("key")


def plain(value: AnyValue) -> Any:
    """The value in a form that strict JSON can hold."""
    match which := value.WhichOneof("value"):
        case "string_value" | "int_value" | "bool_value":
            return getattr(value, which)
        case "double_value":
            number = value.double_value
            return number if math.isfinite(number) else str(number).replace("nan", "NaN").replace("inf", "Infinity")
        case "array_value":
            return [plain(item) for item in value.array_value.values]
        case "kvlist_value":
            return {pair.key: plain(pair.value) for pair in value.kvlist_value.values}
        case "bytes_value":
            try:
                return value.bytes_value.decode()
            except UnicodeDecodeError:
                return base64.b64encode(value.bytes_value).decode()
    return None


class Attributes(Mapping[str, Any]):
    """Decodes a value only when asked for it: indexing reads a few short ones, and skips the prompts."""

    __slots__ = ("_pairs", "names")

    def __init__(self, pairs: Sequence[KeyValue]) -> None:
        # Protobuf hands over a slice in one step, and is slow to iterate.
        listed = pairs[:]
        self._pairs: dict[str, KeyValue] = dict(zip(map(_key, listed), listed, strict=True))
        self.names = self._pairs.keys()

    def __getitem__(self, key: str) -> Any:
        return plain(self._pairs[key].value)

    def __contains__(self, key: object) -> bool:
        return key in self._pairs

    def __iter__(self) -> Iterator[str]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def each(self, keys: Sequence[str]) -> list[Any]:
        """The values of these keys, all of which it has."""
        return [(holder := self._pairs[key].value).string_value or plain(holder) for key in keys]

    def first(self, *keys: str) -> Any:
        """The value of the first of `keys` that has one, else None. Aliases are never added together."""
        for key in keys:
            if key in self._pairs:
                holder = self._pairs[key].value
                # Most values are text or a count, which this finds without asking for the type.
                if value := holder.string_value or holder.int_value:
                    return value
                if (value := plain(holder)) is not None and value != "":
                    return value
        return None


@dataclass(frozen=True, slots=True)
class Origin:
    """Who emitted a span: the process, and the instrumentation within it."""

    resource: Attributes
    scope_name: str
    scope_version: str

    @classmethod
    def parse(cls, origin: bytes) -> Self:
        shell = ResourceSpans.FromString(origin)
        scope = shell.scope_spans[0].scope
        return cls(Attributes(shell.resource.attributes), scope.name, scope.version)
