"""Traces and logs. Their requests are framed alike, and differ only in names and in the innermost message."""

from typing import NamedTuple

from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import Span


class Signal(NamedTuple):
    record: type[Span] | type[LogRecord]
    request_name: str
    json_names: tuple[tuple[str, str], tuple[str, str], tuple[str, str]]
    """Of the lists of resources, scopes and records, each with its snake-case alias."""


TRACES = Signal(
    Span,
    "ExportTraceServiceRequest",
    (("resourceSpans", "resource_spans"), ("scopeSpans", "scope_spans"), ("spans", "spans")),
)
LOGS = Signal(
    LogRecord,
    "ExportLogsServiceRequest",
    (("resourceLogs", "resource_logs"), ("scopeLogs", "scope_logs"), ("logRecords", "log_records")),
)
