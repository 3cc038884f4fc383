import base64
import gzip
import json
import zlib

import pytest
from google.protobuf import json_format
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.otlp.compression import decompress
from playhead_server.otlp.errors import BadExport, TooLarge, Undecodable
from playhead_server.otlp.json import read_json
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.otlp.values import Attributes, Origin
from playhead_server.otlp.zstd import zstd
from tests.support.spans import export_request, key_values, span
from tests.support.strategies import ATTRIBUTE_VALUES, JSON_VALUES

IDS = {"traceId": "5B8EFFF798038103D269B633813FC60C", "spanId": "eee19b7ec3c1b174"}


def json_request(*spans):
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).encode()


def json_attribute(value):
    [raw] = read_json(json_request(IDS | {"attributes": [{"key": "k", "value": value}]})).spans
    return Attributes(Span.FromString(raw.body).attributes)["k"]


def field(number, content):
    size, length = len(content), bytearray()
    while size > 127:
        length.append(size & 127 | 128)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + content


def request_of(*span_bytes):
    return field(1, field(2, b"".join(field(2, one) for one in span_bytes)))


def test_a_span_keeps_its_bytes_with_fields_from_a_later_protocol():
    sent = b"\xf8\x07\x01" + span(1).SerializeToString()
    assert [raw.body for raw in read_protobuf(request_of(sent)).spans] == [sent]


def test_each_span_keeps_its_own_resource_and_scope():
    body = export_request([span(1)], {"service.name": "a"}, "one") + export_request(
        [span(2)], {"service.name": "b"}, "two"
    )

    origins = [Origin.parse(raw.origin) for raw in read_protobuf(body).spans]

    assert [(origin.resource["service.name"], origin.scope_name) for origin in origins] == [("a", "one"), ("b", "two")]


def test_text_cut_inside_a_character_costs_neither_the_span_nor_its_batch():
    whole = export_request([span(1, attributes={"text": ["cut 🙏"]}), span(2)], {"host": "🙏"})
    export = read_protobuf(whole.replace("🙏".encode(), "🙏".encode()[:3] + b"!"))

    assert (len(export.spans), export.rejected) == (2, {})
    assert Attributes(Span.FromString(export.spans[0].body).attributes)["text"] == ["cut \ufffd!"]


def test_a_span_that_nests_too_deeply_is_rejected_alone():
    binary, text = field(1, b"x"), {"stringValue": "x"}
    for _ in range(60):
        binary, text = field(5, field(1, binary)), {"arrayValue": {"values": [text]}}
    plain = span(1).SerializeToString()

    for export in (
        read_protobuf(request_of(plain + field(9, field(2, binary)), plain)),
        read_json(json_request(IDS | {"attributes": [{"key": "k", "value": text}]}, IDS)),
    ):
        assert (len(export.spans), export.rejected.total()) == (1, 1)
        assert "too deeply" in export.rejection_message()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (request_of(*[b""] * 100_001), "100,000 spans"),
        (field(1, b"") * 200_001, "resources and scopes"),
        (export_request([span(n) for n in range(1, 300)], {"big": "x" * 2**20}), "resource attributes"),
    ],
    ids=range(3),
)
def test_a_small_request_cannot_ask_for_unbounded_work(body, cause):
    with pytest.raises(TooLarge, match=cause):
        read_protobuf(body)


def test_json_ids_are_hex_in_either_case_in_links_too():
    [raw] = read_json(json_request(IDS | {"parentSpanId": "", "links": [IDS], "later": {"field": 1}})).spans

    assert (raw.trace_id.hex(), raw.span_id.hex()) == (IDS["traceId"].lower(), IDS["spanId"])
    assert Span.FromString(raw.body).links[0].trace_id == raw.trace_id


@pytest.mark.parametrize("time", ["1780000000000000123", 1780000000000000123])
def test_json_times_keep_every_nanosecond(time):
    [raw] = read_json(json_request(IDS | {"startTimeUnixNano": time})).spans
    assert Span.FromString(raw.body).start_time_unix_nano == 1780000000000000123


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ({"intValue": "9007199254740993"}, 9007199254740993),
        ({"intValue": 40}, 40),
        ({"intValue": 1e21}, "1000000000000000000000"),
        ({"doubleValue": "NaN"}, "NaN"),
        ({"doubleValue": float("-inf")}, "-Infinity"),
        ({"doubleValue": None}, None),
        ({}, None),
        ({"boolValue": False}, False),
        ({"bytesValue": base64.b64encode("é?>".encode()).decode()}, "é?>"),
        ({"stringValue": "cut \ud83d"}, "cut \ufffd"),
        ({"kvlistValue": {"values": [{"key": "a", "value": {"arrayValue": {}}}]}}, {"a": []}),
    ],
)
def test_json_values(sent, expected):
    assert json_attribute(sent) == expected


@pytest.mark.parametrize(
    "fault", [{"traceId": "zz"}, {"spanId": "00" * 8}, {"parentSpanId": "01"}, {"name": 3}, {"startTimeUnixNano": -1}]
)
def test_a_bad_json_span_is_rejected_alone(fault):
    export = read_json(json_request(IDS | fault, IDS))
    assert (len(export.spans), export.rejected.total()) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_saved_by_windows_reads_the_same(encoding):
    body = json_request(IDS)
    assert read_json(body.decode().encode(encoding)).spans == read_json(body).spans


@given(st.dictionaries(st.text(max_size=5), ATTRIBUTE_VALUES, max_size=4), st.booleans())
def test_protobufs_own_json_reads_the_same_as_its_binary_form(attributes, snake_case):
    events = [{"name": "e", "attributes": key_values(attributes)}]
    body = export_request([span(1, attributes=attributes, parent=2, error="no", kind=3, events=events)])
    text = json_format.MessageToJson(ExportTraceServiceRequest.FromString(body), preserving_proto_field_name=snake_case)

    assert read_json(text.encode()).spans == read_protobuf(body).spans


@given(st.sampled_from([f.json_name for f in Span.DESCRIPTOR.fields]), JSON_VALUES, st.booleans())
def test_no_json_value_costs_more_than_its_own_span(name, value, as_attribute):
    kinds = ["stringValue", "intValue", "doubleValue", "boolValue", "bytesValue", "arrayValue", "kvlistValue"]
    odd = (
        [{"attributes": [{"key": "k", "value": {kind: value}}]} for kind in kinds] if as_attribute else [{name: value}]
    )

    export = read_json(json_request(*(IDS | fields for fields in odd), IDS))

    assert len(export.spans) + export.rejected.total() == len(odd) + 1
    assert export.spans[-1].span_id.hex() == IDS["spanId"]


@given(st.data())
def test_damaged_protobuf_is_refused_or_yields_spans_that_parse(data):
    body = bytearray(export_request([span(1, attributes={"a": ["b", {"c": 1.5}]}), span(2, parent=1)]))
    for _ in range(data.draw(st.integers(1, 3))):
        body[data.draw(st.integers(0, len(body) - 1))] = data.draw(st.integers(0, 255))
    try:
        spans = read_protobuf(bytes(body)).spans
    except BadExport:
        return
    assert [Span.FromString(raw.body).span_id for raw in spans if Origin.parse(raw.origin)] == [
        s.span_id for s in spans
    ]


@pytest.mark.parametrize(("coding", "compress"), [("gzip", gzip.compress), ("zstd", zstd.compress)])
def test_streams_in_a_row_are_all_read_under_one_limit(coding, compress):
    body = compress(b"a" * 60) + compress(b"b" * 40)

    assert decompress(body, coding, limit=100) == b"a" * 60 + b"b" * 40
    with pytest.raises(TooLarge):
        decompress(body, coding, limit=99)
    with pytest.raises(Undecodable):
        decompress(body + b"junk", coding)


def test_deflate_is_read_with_or_without_its_header():
    for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        assert decompress(zlib.compress(b"spans" * 9999, wbits=window), "deflate") == b"spans" * 9999
