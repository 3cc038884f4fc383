"""Put back the ids that name the conversation and the end user, which grouping, look-up and erasure depend on.

Each is restored in the one place that it is read from, and stays redacted everywhere else.
"""

import json
from collections.abc import Iterator
from typing import Any

from opentelemetry.proto.common.v1.common_pb2 import AnyValue

from playhead_server.dialects.base import CONVERSATION_NAMES, USER_NAMES, Keys
from playhead_server.dialects.coerce import as_mapping, as_name, decoded
from playhead_server.dialects.identity import OwnKeys, read_identity
from playhead_server.dialects.shapes import shape_of
from playhead_server.otlp.values import Attributes, plain

_Place = tuple[str, list[str]]
"""An attribute, and the steps into its JSON."""


def restore_identity(sent: Any, redacted: Any, own: OwnKeys) -> None:
    """Both are protobuf lists of attributes, in the same order."""
    before = Attributes(sent)
    wanted = read_identity(before, own)
    if read_identity(Attributes(redacted), own) == wanted:
        return
    shape, positions = shape_of(before), {pair.key: position for position, pair in enumerate(sent)}
    for places in (
        _places(before, own.conversation, shape.conversation_keys, CONVERSATION_NAMES),
        _places(before, own.user, shape.user_keys, USER_NAMES),
    ):
        for key, steps in places:
            original, pair = sent[positions[key]].value, redacted[positions[key]]
            pair.key = key
            name = _name_at(original, steps)
            if name != _name_at(pair.value, steps):
                _put(pair.value, steps, name)
            if name is not None:
                break
    if read_identity(Attributes(redacted), own) != wanted:
        raise ValueError("Redaction would change the conversation or the end user.")


def _places(attributes: Attributes, own: Keys, conventional: Keys, in_metadata: Keys) -> Iterator[_Place]:
    for key in own:
        steps = key.split(".")
        for split in range(len(steps), 0, -1):
            if (holder := ".".join(steps[:split])) in attributes:
                yield holder, steps[split:]
    yield from ((key, []) for key in conventional if key in attributes)
    if "metadata" in attributes:
        yield from (("metadata", [name]) for name in in_metadata)


def _name_at(holder: AnyValue, steps: list[str]) -> str | None:
    value = decoded(plain(holder)) if steps else plain(holder)
    for step in steps:
        value = as_mapping(value).get(step)
    return as_name(value)


def _put(holder: AnyValue, steps: list[str], name: str | None) -> None:
    if not steps:
        holder.string_value = name or ""
        return
    inner = whole = dict(as_mapping(decoded(plain(holder))))
    for step in steps[:-1]:
        inner[step] = dict(as_mapping(inner.get(step)))
        inner = inner[step]
    inner[steps[-1]] = name
    holder.string_value = json.dumps(whole, ensure_ascii=False)
