"""Small OTLP files in each form."""

import base64
import json
from io import BytesIO

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from playhead._files.formats import read_file
from playhead._files.pieces import Fault
from tests.support.spans import START_NS, agent, any_value, chat, export_request, key_values, tool

QUESTION = "Où est mon colis ? 📦"


def turn(trace, conversation="ticket-81"):
    spans = [agent(1, conversation, "customer-7", question=QUESTION, trace=trace), chat(2, parent=1, trace=trace)]
    return ExportTraceServiceRequest.FromString(export_request(spans))


def logs(trace):
    """The prompt of that turn's model call."""
    record = {
        "time_unix_nano": START_NS,
        "trace_id": trace.to_bytes(16),
        "span_id": (2).to_bytes(8),
        "event_name": "gen_ai.user.message",
        "body": any_value({"content": QUESTION}),
    }
    origin = {"attributes": key_values({"service.name": "support"})}
    group = {"scope": {"name": "tests"}, "log_records": [record]}
    return ExportLogsServiceRequest(resource_logs=[{"resource": origin, "scope_logs": [group]}])


def metrics():
    metric = {"name": "queue.depth", "unit": "1", "gauge": {"data_points": [{"as_int": 3}]}}
    return ExportMetricsServiceRequest(resource_metrics=[{"scope_metrics": [{"metrics": [metric]}]}])


def as_json(request, **options):
    def hex_ids(value):
        return {key: base64.b64decode(item).hex() if key.endswith("Id") else item for key, item in value.items()}

    sent = json.dumps(MessageToDict(request, use_integers_for_enums=True))
    return json.dumps(json.loads(sent, object_hook=hex_ids), ensure_ascii=False, **options)


def as_lines(*requests):
    return "".join(f"{as_json(request)}\n" for request in requests)


def as_frames(*requests):
    return b"".join(request.ByteSize().to_bytes(4) + request.SerializeToString() for request in requests)


def read(content):
    """A file's pieces, and its faults as text."""
    found = list(read_file(BytesIO(content.encode() if isinstance(content, str) else content).read))
    faults = [f"{each.place}: {each.reason}".removeprefix(": ") for each in found if isinstance(each, Fault)]
    return [each for each in found if not isinstance(each, Fault)], faults


def ticket(trace, conversation):
    """An agent whose tool fails between two model calls, the second of which is reported twice."""
    return [
        agent(1, conversation, "customer-7", question="Where is my order?", trace=trace),
        chat(2, prompt="Where is my order?", answer="Let me look.", trace=trace, parent=1, at=10),
        tool(3, arguments='{"id": 12345678901234567890123}', error="timed out", trace=trace, parent=1, at=30),
        chat(4, (200, 20), prompt="It timed out.", answer="It has shipped.", trace=trace, parent=1, at=50),
        chat(5, (200, 20), trace=trace, parent=4, at=51, lasts=5),
    ]
