"""Which conversation and end user some attributes name."""

from typing import Any, NamedTuple

from playhead._wire import BRANCH
from playhead_server.dialects.base import CONVERSATION_NAMES, USER_NAMES, Keys
from playhead_server.dialects.coerce import as_mapping, as_name, decoded
from playhead_server.dialects.parts import first_of
from playhead_server.dialects.shapes import Shape, shape_of
from playhead_server.otlp.values import Attributes


class Identity(NamedTuple):
    conversation_id: str | None = None
    user_id: str | None = None

    def or_else(self, other: "Identity") -> "Identity":
        return Identity(self.conversation_id or other.conversation_id, self.user_id or other.user_id)


class OwnKeys(NamedTuple):
    """A project's own attribute names, which outrank every convention's."""

    conversation: Keys = ()
    user: Keys = ()


NOBODY, NO_OWN_KEYS = Identity(), OwnKeys()


def read_name(attributes: Attributes, keys: Keys, shape: Shape) -> str | None:
    for key in keys:
        value = attributes.first(key)
        if name := as_name(
            decoded(value) if shape.quotes_names and isinstance(value, str) and value[0] == '"' else value
        ):
            return name
    return None


def read_identity(attributes: Attributes, own: OwnKeys, shape: Shape | None = None) -> Identity:
    shape = shape or shape_of(attributes)
    found = NOBODY
    if shape.conversation_keys or shape.user_keys:
        found = Identity(
            read_name(attributes, shape.conversation_keys, shape), read_name(attributes, shape.user_keys, shape)
        )
    if "metadata" in attributes.names and None in found:
        metadata = as_mapping(decoded(attributes["metadata"]))
        found = found.or_else(
            Identity(as_name(first_of(metadata, *CONVERSATION_NAMES)), as_name(first_of(metadata, *USER_NAMES)))
        )
    if own != NO_OWN_KEYS:
        found = Identity(*(_own(attributes, keys, shape) for keys in own)).or_else(found)
    return found


def read_branch(attributes: Attributes) -> str | None:
    return as_name(attributes.first(BRANCH)) if BRANCH in attributes.names else None


def _own(attributes: Attributes, keys: Keys, shape: Shape) -> str | None:
    for key in keys:
        if name := read_name(attributes, (key,), shape) or as_name(_within(attributes, key)):
            return name
    return None


def _within(attributes: Attributes, key: str) -> Any:
    """`metadata.ticket.id` may also be a path into the JSON of the attribute `metadata`."""
    steps = key.split(".")
    for split in range(len(steps) - 1, 0, -1):
        if (holder := ".".join(steps[:split])) in attributes:
            value = decoded(attributes[holder])
            for step in steps[split:]:
                value = as_mapping(value).get(step)
            return value
    return None
