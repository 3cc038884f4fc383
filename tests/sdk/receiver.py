"""A real OTLP/HTTP receiver on a loopback port, whose answers a test can script."""

import contextlib
import gzip
import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Status

PROTOBUF = "application/x-protobuf"


@dataclass
class Answer:
    status: int | None = 200  # None hangs up without a word.
    body: bytes = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes


class Span:
    def __init__(self, message, resource):
        self.message = message
        self.name = message.name
        self.trace_id, self.id, self.parent_id = message.trace_id, message.span_id, message.parent_span_id
        self.start, self.end = message.start_time_unix_nano, message.end_time_unix_nano
        self.attributes = _attributes(message.attributes)
        self.resource = resource
        self.events = {event.name: _attributes(event.attributes) for event in message.events}
        self.failed = message.status.code == Status.STATUS_CODE_ERROR
        self.kind = self.attributes.get("playhead.kind")
        self.conversation = self.attributes.get("gen_ai.conversation.id")
        self.user = self.attributes.get("user.id")

    @property
    def input(self):
        return self._json("gen_ai.tool.call.arguments" if self.kind == "tool.call" else "playhead.input")

    @property
    def output(self):
        return self._json("gen_ai.tool.call.result" if self.kind == "tool.call" else "playhead.output")

    def _json(self, key):
        return json.loads(self.attributes[key], parse_constant=_not_json)


class Receiver:
    """Holds its port from the start, but refuses connections until its `with` block."""

    def __init__(self):
        self.requests = []
        self.spans = []
        self.next_answers = deque()
        self.answer = lambda request: Answer()
        self.open = threading.Event()  # Cleared, the receiver holds every request.
        self.open.set()
        self.contacted = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._server.server_bind()
        self._server.receiver = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        self._server.server_activate()
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self.open.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def names(self):
        return [span.name for span in self.spans]

    def span(self, name):
        [span] = [span for span in self.spans if span.name == name]
        return span

    def receive(self, request):
        self.requests.append(request)
        self.contacted.set()
        self.open.wait()
        answer = self.next_answers.popleft() if self.next_answers else self.answer(request)
        if answer.status == 200:
            for group in ExportTraceServiceRequest.FromString(request.body).resource_spans:
                resource = _attributes(group.resource.attributes)
                self.spans.extend([Span(span, resource) for scope in group.scope_spans for span in scope.spans])
        return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A sender may exit while its request is being held.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.receiver.receive(Request(self.path, headers, body))
        if answer.status is None:
            self.close_connection = True
            return
        self.send_response(answer.status)
        for name, value in {"Content-Type": PROTOBUF, "Content-Length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *args):
        pass


def _attributes(pairs):
    return {pair.key: _value(pair.value) for pair in pairs}


def _value(value):
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [_value(item) for item in value.array_value.values]
    if kind == "kvlist_value":
        return _attributes(value.kvlist_value.values)
    return getattr(value, kind) if kind else None


def _not_json(constant):
    raise AssertionError(f"{constant} is not JSON")
