"""Variants of OTLP's protobuf messages that leave some fields as bytes.

They have the same wire format as the originals, and let one bad span be rejected, or mended, alone.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.common.v1 import common_pb2
from opentelemetry.proto.logs.v1 import logs_pb2
from opentelemetry.proto.resource.v1 import resource_pb2
from opentelemetry.proto.trace.v1 import trace_pb2

M = TypeVar("M", bound=Message)


def _pool_with_bytes(where: Callable[[Field], bool]) -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    for module in (common_pb2, resource_pb2, trace_pb2, logs_pb2):
        file = descriptor_pb2.FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        messages = list(file.message_type)
        for message in messages:
            messages.extend(message.nested_type)
            for field in filter(where, message.field):
                field.type = Field.TYPE_BYTES
                field.ClearField("type_name")
        pool.Add(file)
    return pool


def _variant(pool: descriptor_pool.DescriptorPool, message: type[Message]) -> Any:
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(message.DESCRIPTOR.full_name))


_UNCHECKED_TEXT = _pool_with_bytes(lambda field: field.type == Field.TYPE_STRING)
_UNPARSED_SPANS = _pool_with_bytes(lambda field: field.type == Field.TYPE_STRING or field.name == "spans")

# On the wire, TracesData frames its spans just as the export requests frame spans and log records.
ShallowRequest = _variant(_UNPARSED_SPANS, trace_pb2.TracesData)


def parse_mending_text(message: type[M], data: bytes) -> tuple[M, bytes]:
    """Parse `data`, and return it too. Text cut inside a character, which protobuf refuses, gets U+FFFD."""
    try:
        return message.FromString(data), data
    except DecodeError:
        unchecked = _variant(_UNCHECKED_TEXT, message).FromString(data)
        _mend_text(unchecked, message.DESCRIPTOR)
        mended = unchecked.SerializeToString()
        return message.FromString(mended), mended


def _mend_text(unchecked: Any, strict: Any) -> None:
    for field, value in unchecked.ListFields():
        original = strict.fields_by_number[field.number]
        if original.type == Field.TYPE_STRING and isinstance(value, bytes):
            setattr(unchecked, field.name, value.decode(errors="replace").encode())
        elif original.type == Field.TYPE_MESSAGE:
            for child in [value] if isinstance(value, Message) else value:
                _mend_text(child, original.message_type)
