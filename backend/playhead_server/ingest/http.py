"""OTLP over HTTP."""

from collections.abc import Callable

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.views.decorators.csrf import csrf_exempt
from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc import code_pb2
from google.rpc.status_pb2 import Status

from playhead_server.api.bodies import read_body
from playhead_server.ingest.errors import TooFast, TryLater, Unauthorised
from playhead_server.ingest.receiver import note_wrong_address, receive
from playhead_server.otlp.compression import content_coding, decompress
from playhead_server.otlp.errors import BadExport, TooLarge, Undecodable, UnsupportedFormat
from playhead_server.otlp.json import read_json
from playhead_server.otlp.limits import MAX_REQUEST_BYTES
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.otlp.signals import LOGS, TRACES, Signal
from playhead_server.otlp.spans import Export

CROWDED_OUT = "playhead.crowded_out"
"""Set in the WSGI environment of an export for which there was no room to wait."""
_PROTOBUF, _JSON = "application/x-protobuf", "application/json"
_READERS = {_PROTOBUF: read_protobuf, "application/protobuf": read_protobuf, _JSON: read_json}
_REFUSALS: dict[type[Exception], tuple[int, int, dict[str, str]]] = {
    Undecodable: (400, code_pb2.INVALID_ARGUMENT, {}),
    Unauthorised: (401, code_pb2.UNAUTHENTICATED, {"WWW-Authenticate": "Bearer"}),
    TooLarge: (413, code_pb2.RESOURCE_EXHAUSTED, {}),
    UnsupportedFormat: (415, code_pb2.INVALID_ARGUMENT, {}),
}


@csrf_exempt
def export(request: HttpRequest, signal_name: str) -> HttpResponse:
    if request.method != "POST":
        status = Status(code=code_pb2.UNIMPLEMENTED, message="Exports are sent with POST.")
        return _answer(request, status, 405, {"Allow": "POST"})
    signal = LOGS if signal_name == "logs" else TRACES
    authorization, is_crowded_out = request.headers.get("Authorization", ""), request.META.get(CROWDED_OUT, False)
    try:
        response = receive(authorization, signal, lambda: _read(request, signal), is_crowded_out=is_crowded_out)
    except BadExport as refusal:
        http_status, code, headers = _REFUSALS[type(refusal)]
        return _answer(request, Status(code=code, message=str(refusal)), http_status, headers)
    except TryLater as refusal:
        headers = {"Retry-After": str(refusal.retry_seconds)}
        if isinstance(refusal, TooFast):
            # The whole wait, for senders with more patience than an exporter.
            headers["RateLimit-Reset"] = str(refusal.wait_seconds)
        return _answer(request, Status(code=code_pb2.UNAVAILABLE, message=str(refusal)), 503, headers)
    return _answer(request, response, 200, {})


@csrf_exempt
def unknown_signal(request: HttpRequest) -> HttpResponse:
    message = "Playhead receives traces at /v1/traces and logs at /v1/logs, and nothing else."
    # Many SDKs send metrics by default, and no trace is lost by that.
    if request.path != "/v1/metrics":
        note_wrong_address(request.headers.get("Authorization", ""), message)
    return _answer(request, Status(code=code_pb2.NOT_FOUND, message=message), 404, {})


def _read(request: HttpRequest, signal: Signal) -> Callable[[], Export]:
    reader = _READERS.get(request.content_type or "")
    if reader is None:
        raise UnsupportedFormat(f"Content-Type must be {_PROTOBUF} or {_JSON}.")
    coding = content_coding(request.headers.get("Content-Encoding", ""))
    try:
        body = read_body(request, MAX_REQUEST_BYTES)
    except RequestDataTooBig:
        raise TooLarge(f"The body is over {MAX_REQUEST_BYTES // 2**20} MiB. Send smaller batches.") from None
    except UnreadablePostError:
        raise TryLater("The body ended too early. Send it again.") from None
    return lambda: reader(decompress(body, coding), signal)


def _answer(request: HttpRequest, message: Message, status: int, headers: dict[str, str]) -> HttpResponse:
    if request.content_type == _JSON:
        return HttpResponse(json_format.MessageToJson(message, indent=None), _JSON, status, headers=headers)
    return HttpResponse(message.SerializeToString(), _PROTOBUF, status, headers=headers)
