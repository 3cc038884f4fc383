"""Past each limit, a real server refuses within a cap on memory and CPU time, says why, and carries on."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import pytest

from playhead._files.wire import nested
from playhead_server.otlp.zstd import zstd
from tests.limits.bombs import bomb, deep_value, empties, empty_objects, request_of, span_with
from tests.limits.capped import MIB
from tests.support.grpc_client import export_over_grpc
from tests.support.operating import RemoteOperator
from tests.support.processes import wait_for
from tests.support.spans import agent, export_request, span

pytestmark = pytest.mark.usefixtures("plain_python")

PROTOBUF, JSON = "application/x-protobuf", "application/json"
CODINGS = ("gzip", "deflate", "zstd")


def assert_refused(answer, status, cause):
    assert (answer.status, cause in answer.body.decode(errors="replace")) == (status, True), answer.body[:300]


def post(capped, path, body, **headers):
    sent = {"Authorization": f"Bearer {capped.project.api_token}", "Content-Type": JSON}
    sent |= {name.replace("_", "-"): value for name, value in headers.items()}
    return capped.stack.request("POST", path, body, sent)


@pytest.mark.parametrize("coding", CODINGS)
def test_a_bomb_of_4_gib(capped, coding):
    with capped.within(mib=160):
        assert_refused(capped.project.export(bomb(coding), content_encoding=coding), 413, "64 MiB once decompressed")


def test_many_bombs_at_once_take_turns(capped):
    def send(coding):
        return capped.project.export(iter([bomb(coding, 1024)]), content_encoding=coding)

    with capped.within(mib=400, cpu_seconds=20), ThreadPoolExecutor(12) as senders:
        for answer in senders.map(send, CODINGS * 4):
            assert_refused(answer, 413, "64 MiB once decompressed")


def test_a_bomb_over_grpc(capped):
    with capped.within(mib=160), pytest.raises(grpc.RpcError) as refusal:
        export_over_grpc(capped.stack, capped.project.ingest_key, bytes(200 * MIB), grpc.Compression.Gzip)

    assert refusal.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.parametrize(
    ("make", "content_type", "cause"),
    [
        (lambda: empties(1, 60), PROTOBUF, "The request has more than 1,000,000 protobuf fields"),
        (lambda: nested(1, nested(1, empties(1, 60))), PROTOBUF, "The request has more than 1,000,000 protobuf"),
        (lambda: span_with(empties(13, 60)), PROTOBUF, "A span or log record has more than 1,000,000"),
        (lambda: span_with(b"\xa3\x06\xa4\x06" + empties(9, 60)), PROTOBUF, "A span or log record has more than"),
        (lambda: empty_objects("resourceSpans", 60), JSON, "more than 6,000,000 JSON values"),
    ],
    ids=["resources", "resource attributes", "links", "attributes behind a group", "json"],
)
def test_a_few_kilobytes_that_would_parse_into_millions_of_objects(capped, make, content_type, cause):
    body = zstd.compress(make())
    with capped.within(mib=300):
        assert_refused(capped.project.export(body, content_type, content_encoding="zstd"), 413, cause)


def test_millions_of_objects_over_grpc(capped):
    with capped.within(mib=200), pytest.raises(grpc.RpcError, match="more than 1,000,000 protobuf fields"):
        export_over_grpc(capped.stack, capped.project.ingest_key, span_with(empties(13, 20)))


def test_deep_nesting(capped):
    project, brackets = capped.project, b"[" * 500_000
    with capped.within(mib=50):
        assert_refused(project.export(brackets, JSON), 400, "nests too deeply")
        assert_refused(post(capped, f"/api/v1/tenants/{project.tenant}/tokens", brackets), 400, "nests too deeply")
        deep = span_with(nested(9, nested(2, deep_value(20_000))))
        assert_refused(project.export(deep), 200, "1 rejected: it is not valid protobuf, or nests too deeply")


def test_a_chunked_body_is_not_held_past_its_limit(capped):
    def endless():
        return (bytes(MIB) for _ in range(200))

    tokens = f"/api/v1/tenants/{capped.project.tenant}/tokens"
    with capped.within(mib=120):
        assert_refused(capped.project.export(endless()), 413, "over 64 MiB")
        assert_refused(through_gateway(capped, endless()), 413, "over 32 MiB")
        assert_refused(post(capped, tokens, iter([bytes(2 * MIB)])), 413, "over 1 MiB")


def test_the_api_unpacks_nothing(capped):
    with capped.within(mib=20):
        answer = post(
            capped, f"/api/v1/tenants/{capped.project.tenant}/tokens", bomb("gzip", 512), content_encoding="gzip"
        )
        assert_refused(answer, 415, "no compressed bodies")


def through_gateway(capped, body, **headers):
    return post(capped, "/gateway/openai/chat/completions", body, x_playhead_key=capped.project.ingest_key, **headers)


@pytest.mark.parametrize(
    "make", [lambda: bomb("gzip"), lambda: gzip.compress(empty_objects("messages", 30), 1)], ids=["bytes", "objects"]
)
def test_the_gateway_passes_a_bomb_on_and_records_the_call_as_cut(capped, make, request):
    name, body = request.node.callspec.id, make()
    with capped.within(mib=160):
        assert through_gateway(capped, body, content_encoding="gzip", x_playhead_conversation=name).status == 200
        [conversation] = wait_for(lambda: capped.project.conversations(external_id=name), "the call")

    assert capped.project.details(conversation)[0]["attributes"]["playhead.truncated"] is True


def test_huge_addresses_and_headers(capped):
    request = capped.stack.request
    with capped.within(mib=30):
        assert request("GET", "/api/v1/conversations/" + "a" * 70_000).status == 414
        assert request("GET", "/healthz", None, {f"X-{number}": "a" for number in range(101)}).status == 431
        # The server may hang up before all of it is written.
        with suppress(ConnectionError):
            assert request("GET", "/healthz", None, {"X-Long": "a" * (2 * MIB)}).status == 431
        with pytest.raises(grpc.RpcError, match="metadata size exceeds"):
            export_over_grpc(capped.stack, "k" * 20_000, b"")


def test_huge_pages_and_ranges(capped):
    project, ever = capped.project, {"from": "0001-01-01T00:00:00Z", "to": "9999-12-31T00:00:00Z"}

    def get(path, **query):
        return project.call("GET", f"/projects/{project.id}/{path}", **query)

    with capped.within(mib=60):
        assert_refused(get("conversations", limit=10**30), 400, "1000")
        assert_refused(get("conversations", limit="9" * 50_000), 400, "limit")
        assert_refused(get("conversations", cursor="9" * 50_000), 400, "cursor")
        for path in ("metrics", "dashboard"):
            assert_refused(get(path, step=1, **ever), 400, "over 2,000 buckets")
            assert get(path, **ever).status == 200


def test_a_flood_past_the_rates(capped):
    flooder, batch = capped.stack.project(), export_request([span(number) for number in range(1, 300)])
    with RemoteOperator(capped.stack) as operator:
        operator.set_quotas(flooder, ingest_spans_per_second=1, api_requests_per_second=1)
    wait_for(lambda: flooder.export(batch).status == 503, "the quota to hold")

    with capped.within(mib=50):
        exports = [flooder.export(bomb("zstd"), content_encoding="zstd") for _ in range(40)]
        calls = [flooder.call("GET", f"/projects/{flooder.id}/stats") for _ in range(40)]

    for answer in exports:
        assert_refused(answer, 503, "over its quota of 1 span a second")
    assert any(answer.status == 429 and answer.headers["Retry-After"] for answer in calls)


# These are accepted, and come last, because sealing them later would count against another test.
def test_huge_ids(capped):
    project, name = capped.project, "c" * (4 * MIB)
    with capped.within(mib=150):
        long_id = span(1).SerializeToString() + nested(1, bytes(4 * MIB))
        assert_refused(project.export(request_of(long_id)), 200, "the trace id must be 16 bytes")
        assert project.export(export_request([agent(1, name, name, name=name, trace=3)])).status == 200
        project.settle()
        listed = project.call("GET", f"/projects/{project.id}/conversations")

    assert b"c" * 1000 in listed.body
    assert len(listed.body) < 100_000


def test_millions_of_objects_within_an_attribute_stay_text(capped):
    project, text = capped.project, empty_objects("messages", 20).decode()
    with capped.within(mib=350):
        project.send(agent(1, "many objects", trace=2, more={"gen_ai.input.messages": text}))
        project.settle()
        [event] = project.details(*project.conversations(external_id="many objects"))

    assert event["attributes"]["gen_ai.input.messages"] == text
