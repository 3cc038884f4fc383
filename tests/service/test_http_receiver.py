import gzip
import itertools
import json
import socket
import zlib
from http.client import HTTPResponse

import pytest
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from playhead_server.otlp.zstd import zstd
from tests.support.spans import START_NS, export_request, span

MIB = 1024 * 1024
JSON, PROTOBUF = "application/json", "application/x-protobuf"
COMPRESS = {"identity": bytes, "gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstd.compress}
_traces = itertools.count(1)


def as_json(*spans):
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).encode()


def json_span(trace, number=1, name="step"):
    return {"traceId": f"{trace:032x}", "spanId": f"{number:016x}", "name": name, "startTimeUnixNano": str(START_NS)}


def names_in(project, trace):
    project.settle()
    found = project.conversations(trace_id=f"{trace:032x}")
    return [event["name"] for conversation in found for event in project.events(conversation)]


def refusal(answer):
    assert answer.headers["Content-Type"] == PROTOBUF
    return answer.status, Status.FromString(answer.body).message


def open_request(server, project, *headers):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    lines = ["POST /v1/traces HTTP/1.1", "Host: playhead", f"Authorization: Bearer {project.ingest_key}"]
    connection.sendall("\r\n".join([*lines, f"Content-Type: {PROTOBUF}", *headers, "", ""]).encode())
    return connection


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("coding", COMPRESS)
@pytest.mark.parametrize("content_type", [PROTOBUF, JSON])
def test_every_form_of_request_is_stored(project, content_type, coding, chunked):
    trace = next(_traces)
    plain = as_json(json_span(trace)) if content_type == JSON else export_request([span(1, trace=trace)])
    body = COMPRESS[coding](plain)

    answer = project.export(iter([body[:9], body[9:]]) if chunked else body, content_type, content_encoding=coding)

    assert (answer.status, answer.headers["Content-Type"]) == (200, content_type)
    assert answer.body == (b"{}" if content_type == JSON else b"")
    assert names_in(project, trace) == ["step"]


def test_a_request_far_beyond_djangos_own_limit_is_kept_whole(project):
    trace, text = next(_traces), "long " * (4 * MIB)
    project.send(span(1, attributes={"text": text}, trace=trace))
    project.settle()

    [conversation] = project.conversations(trace_id=f"{trace:032x}")
    assert project.details(conversation)[0]["attributes"] == {"text": text}


@pytest.mark.parametrize(("body", "content_type"), [(b"", PROTOBUF), (b"{}", "Application/JSON; charset=utf-8")])
def test_an_empty_request_succeeds(project, body, content_type):
    assert project.export(body, content_type).status == 200


@pytest.mark.parametrize("path", ["/v1/traces/", "//v1/traces"])
def test_a_slash_too_many_is_not_redirected(server, project, path):
    trace = next(_traces)
    headers = {"Authorization": f"bearer {project.ingest_key}", "Content-Type": PROTOBUF}

    assert server.request("POST", path, export_request([span(1, trace=trace)]), headers).status == 200
    assert names_in(project, trace) == ["step"]


@pytest.mark.parametrize(
    ("method", "path", "status"), [("GET", "/v1/traces", 405), ("POST", "/v1/metrics", 404), ("POST", "/", 405)]
)
def test_a_wrong_address_is_never_taken_for_success(server, method, path, status):
    assert server.request(method, path, b"", {"Content-Type": PROTOBUF}).status == status


def test_only_a_live_ingest_key_is_let_in(project):
    made = project.call("POST", f"/projects/{project.id}/keys", {"name": "old"}).json()
    body = export_request([span(1, trace=(trace := next(_traces)))])
    assert project.export(b"", authorization=f"Bearer {made['key']}").status == 200
    project.call("DELETE", f"/keys/{made['id']}")

    for authorization, cause in [
        ("", "Send an ingest key"),
        ("Bearer phk_guess", "unknown, revoked or expired"),
        (f"Bearer {made['key']}", "unknown, revoked or expired"),
        (f"Bearer {project.api_token}", "API token"),
    ]:
        status, message = refusal(project.export(body, authorization=authorization))
        assert (status, cause in message) == (401, True), message
    assert names_in(project, trace) == []


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b"not protobuf", {}, 400, "not a protobuf"),
        (export_request([span(1)])[:-3], {}, 400, "not a protobuf"),
        (b"plain", {"content_encoding": "gzip"}, 400, "not valid gzip"),
        (gzip.compress(b"x" * 99)[:-5], {"content_encoding": "gzip"}, 400, "ends too early"),
        (b"", {"content_encoding": "br"}, 415, "Content-Encoding"),
        (b"", {"content_type": "text/plain"}, 415, "Content-Type"),
        (b"a=b", {"content_type": "application/x-www-form-urlencoded"}, 415, "Content-Type"),
    ],
    ids=range(7),
)
def test_a_bad_request_is_told_its_cause(project, body, headers, status, cause):
    got, message = refusal(project.export(body, **headers))
    assert got == status
    assert cause in message


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b'{"resourceSpans": 3}', b'{"resourceLogs": [{}]}', b"[" * 100_000], ids=range(5)
)
def test_bad_json_is_refused_in_json(project, body):
    answer = project.export(body, JSON)
    assert (answer.status, answer.json()["code"]) == (400, 3)


def test_invalid_spans_are_a_partial_success_beside_the_stored_rest(project):
    trace = next(_traces)
    answer = project.export(export_request([span(1, "good", trace=trace), span(0, trace=trace), span(2, trace=0)]))

    partial = ExportTraceServiceResponse.FromString(answer.body).partial_success
    assert (answer.status, partial.rejected_spans) == (200, 2)
    assert "span id" in partial.error_message
    assert names_in(project, trace) == ["good"]


def test_a_partial_success_in_json(project):
    trace = next(_traces)
    answer = project.export(as_json(json_span(trace), json_span(trace) | {"spanId": "not hex"}), JSON)

    assert answer.json()["partialSuccess"]["rejectedSpans"] == "1"
    assert names_in(project, trace) == ["step"]


def test_a_declared_length_over_the_limit_is_refused_before_the_body_is_sent(server, project):
    with open_request(server, project, f"Content-Length: {64 * MIB + 1}") as connection:
        response = HTTPResponse(connection)
        response.begin()
        assert (response.status, "64 MiB" in Status.FromString(response.read()).message) == (413, True)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_sender_that_writes_everything_before_it_reads_still_hears_the_413(project, chunked):
    body = itertools.repeat(bytes(MIB), 100) if chunked else bytes(100 * MIB)
    assert project.export(body).status == 413


def test_a_large_request_with_a_bad_key_still_hears_the_401(project):
    assert project.export(bytes(30 * MIB), authorization="Bearer wrong").status == 401


@pytest.mark.parametrize("coding", ["gzip", "deflate", "zstd"])
def test_the_limit_holds_after_decompression(project, coding):
    status, message = refusal(project.export(COMPRESS[coding](bytes(64 * MIB + 1)), content_encoding=coding))
    assert (status, "decompressed" in message) == (413, True)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_that_breaks_off_is_not_acknowledged(server, project, chunked):
    half = export_request([span(1, trace=next(_traces))])
    framing = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {2 * len(half)}"
    with open_request(server, project, framing) as connection:
        connection.sendall(b"%x\r\n%s" % (len(half), half[:-5]) if chunked else half)
        connection.shutdown(socket.SHUT_WR)
        assert not connection.recv(100).startswith(b"HTTP/1.1 200")
    assert project.export(b"").status == 200


@pytest.mark.parametrize("parameter", ["a*=bogus''%41", "charset=hex"])
def test_a_malformed_content_type_is_never_a_500(server, project, parameter):
    headers = {"Authorization": f"Bearer {project.ingest_key}", "Content-Type": f"{JSON}; {parameter}"}
    assert server.request("POST", "/v1/traces?a=1", b"{}", headers).status in (200, 400)
