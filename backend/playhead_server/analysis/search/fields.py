"""Everything in a span or a log record that search looks at."""

from collections.abc import Sequence
from typing import Any

from opentelemetry.proto.common.v1.common_pb2 import KeyValue
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, Span

from playhead_server.analysis.attributes import MAX_VALUE_LENGTH, short_values
from playhead_server.analysis.search.texts import new_texts
from playhead_server.analysis.search.words import folded, terms_in
from playhead_server.otlp.spans import RawLog, Record
from playhead_server.otlp.values import plain

# The keys of what is not an attribute. With their `=`, they can be no part of a `key=value`.
NAME, ERROR, BODY = "=name", "=error", "=body"

Field = tuple[str, Any]


def parse(record: Record) -> Span | LogRecord:
    return LogRecord.FromString(record.body) if isinstance(record, RawLog) else Span.FromString(record.body)


def fields_of(parsed: Span | LogRecord) -> list[Field]:
    fields = _attributes(parsed.attributes)
    if isinstance(parsed, LogRecord):
        return [(BODY, plain(parsed.body)), *fields, (BODY, parsed.event_name)]
    fields += (NAME, parsed.name), (ERROR, parsed.status.message)
    for event in parsed.events:
        fields += *_attributes(event.attributes), (BODY, event.name)
    return fields


def resource_fields(origin: bytes) -> list[Field]:
    return _attributes(ResourceSpans.FromString(origin).resource.attributes)


def pair_term(key: str, value: str) -> bytes:
    return folded(f"{key}={value}").encode(errors="replace")


def terms_of(records: Sequence[Record]) -> set[bytes]:
    fields = [field for origin in {record.origin for record in records} for field in resource_fields(origin)]
    long: set[str] = set()
    short: set[Field] = set()
    for record in records:
        # Most fields repeat, so they are sorted out before anything else is done with them.
        for field in fields_of(parse(record)):
            if type(value := field[1]) is not str:
                fields.append(field)
            elif len(value) > MAX_VALUE_LENGTH:
                long.add(value)
            else:
                short.add(field)
    fields += short
    terms = terms_in(new_texts((*long, *(value for _, value in fields)), set()))
    terms.update(pair_term(key, text) for key, value in fields for text in short_values(key, value))
    return terms


def _attributes(pairs: Sequence[KeyValue]) -> list[Field]:
    return [(pair.key, (value := pair.value).string_value or plain(value)) for pair in pairs[:]]
