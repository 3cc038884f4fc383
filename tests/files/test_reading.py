import gzip
import json
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from playhead._files.formats import read_file
from playhead._files.pieces import request_body
from tests.files.samples import as_frames, as_json, as_lines, logs, metrics, read, turn
from tests.support.spans import span

ONE, TWO = as_json(turn(1)), as_json(turn(2))
LINES = f"{ONE}\n{TWO}\n"
PRETTY = [as_json(turn(trace), indent=2) for trace in (1, 2)]
BOTH = {"resourceSpans": json.loads(ONE)["resourceSpans"] + json.loads(TWO)["resourceSpans"]}

SPELLINGS = {
    "clean": LINES,
    "no last newline": LINES.rstrip(),
    "byte-order mark": LINES.encode("utf-8-sig"),
    "joined files with marks": f"\ufeff{ONE}\n\ufeff{TWO}\n",
    "UTF-16": LINES.encode("utf-16"),
    "UTF-16 big-endian": f"\ufeff{LINES}".encode("utf-16-be"),
    "UTF-16 without a mark": f"\n\n\n{LINES}".encode("utf-16-le"),
    "UTF-16 big-endian without a mark": LINES.encode("utf-16-be"),
    "UTF-32": LINES.encode("utf-32"),
    "CRLF": LINES.replace("\n", "\r\n"),
    "CR": LINES.replace("\n", "\r"),
    "blank lines": f"\n{ONE}\n\n \t\n{TWO}\n\n",
    "empty requests": f"{{}}\n{LINES}{{}}\n",
    "one line": ONE + TWO,
    "one document": json.dumps(BOTH),
    "pretty": "\n".join(PRETTY),
    "pretty after a blank line": "\n" + json.dumps(BOTH, indent=0),
    "an array": json.dumps([json.loads(ONE), json.loads(TWO)], indent=2),
    "snake case": LINES.replace("resourceSpans", "resource_spans").replace("scopeSpans", "scope_spans"),
    "gzip": gzip.compress(LINES.encode("utf-16")),
    "joined gzip": gzip.compress(f"{ONE}\n".encode()) + gzip.compress(f"{TWO}\n".encode()),
    "gzip twice": gzip.compress(gzip.compress(LINES.encode())),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_json_reads_the_same_however_it_was_saved(spelling):
    pieces, faults = read(SPELLINGS[spelling])

    assert (json.loads(request_body(pieces)), faults) == (BOTH, [])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("framed", [False, True])
def test_protobuf_reads_as_one_request_or_as_frames(framed, pack):
    whole = turn(1).SerializeToString() + turn(2).SerializeToString()

    pieces, faults = read(pack(as_frames(ExportTraceServiceRequest(), turn(1), turn(2)) if framed else whole))

    assert (request_body(pieces), faults) == (whole, [])


def test_protobuf_that_begins_like_json_is_still_protobuf():
    def request(name):
        return ExportTraceServiceRequest(resource_spans=[{"scope_spans": [{"spans": [span(1, name)]}]}])

    candidates = (request("x" * length).SerializeToString() for length in range(120))
    [content] = [each for each in candidates if each.startswith(b"\n{")]

    assert request_body(read(content)[0]) == content


@pytest.mark.parametrize("form", [as_lines, as_frames])
def test_each_signal_is_told_by_its_content(form):
    pieces, faults = read(form(logs(1), metrics(), turn(1)))

    assert ([piece.signal.name for piece in pieces], faults) == (["logs", "metrics", "traces"], [])


@pytest.mark.parametrize("digits", ["9007199254740993", "1780000000123456789.0", "0.1", "1e999", "7" * 5000])
def test_json_keeps_every_digit(digits):
    pieces, _ = read(ONE.replace('"100"', digits))

    assert digits.encode() in request_body(pieces)


def test_half_an_emoji_is_passed_on_for_the_service_to_mend():
    pieces, _ = read(ONE.replace("customer-7", r"cut \ud83d"))

    assert rb"cut \ud83d" in request_body(pieces)


@pytest.mark.parametrize(
    ("broken", "fault"),
    [
        (ONE[:200], "line 3: not valid JSON: cut short"),
        ('{"resourceSpans": [', "line 3: not valid JSON: cut short"),
        ('{"resourceSpans": [oops]}', "line 3: not valid JSON: expecting value at line 3, column 20"),
        ('{"resourceSpans": [], }', "line 3: not valid JSON: a comma before the closing bracket at line 3, column 23"),
        ("collector restarted", "line 3: not valid JSON: expecting value at line 3, column 1"),
        ('{"name": "a"}', "line 3: not an OTLP request: expected an object with resourceSpans or resourceLogs"),
        ('{"resourceSpans": 7}', "line 3: not an OTLP request: resourceSpans must be an array"),
        ('{"resourceSpans": ' + "[" * 100_000, "line 3: nested too deeply"),
        ('{"resourceSpans": "caf\udce9"}', "line 3: not UTF-8 at line 3, column 23; save the file as UTF-8"),
        ("\0" * 20, "line 3: not valid JSON: expecting value at line 3, column 1"),
    ],
    ids=range(10),
)
def test_a_broken_line_is_named_and_the_rest_is_read(broken, fault):
    pieces, faults = read(f"{ONE}\r\n\r\n{broken}\r\n{TWO}\r\n".encode(errors="surrogateescape"))

    assert (json.loads(request_body(pieces)), faults) == (BOTH, [fault])
    assert [str(piece.place) for piece in pieces] == ["line 1", "line 4"]


def test_a_request_appended_to_half_a_line_is_read():
    pieces, faults = read(f"{ONE}\n{ONE[:200]}{TWO}\n")

    assert json.loads(request_body(pieces)) == BOTH
    assert [fault.partition(":")[0] for fault in faults] == ["line 2"]


def test_a_file_that_was_rotated_under_its_writer_is_read():
    pieces, faults = read("\0" * 10_000 + LINES)

    assert json.loads(request_body(pieces)) == BOTH
    assert [fault.partition(":")[0] for fault in faults] == ["line 1"]


def test_a_broken_pretty_document_is_named_by_its_lines():
    broken = PRETTY[0].replace('"resource":', '"resource"')

    pieces, faults = read("\n".join([broken, *PRETTY]))

    assert json.loads(request_body(pieces)) == BOTH
    length = len(broken.splitlines())
    assert faults == [f"lines 1 to {length}: not valid JSON: expecting ':' delimiter at line 4, column 18"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (as_frames(turn(1), turn(2))[:-5], "frame 2: cut short"),
        (as_frames(turn(1)) + b"\0\0\0\2\xff\xff", "frame 2: cut short, or not OTLP protobuf"),
        ((turn(1).SerializeToString() + turn(2).SerializeToString())[:-5], "cut short, or not OTLP protobuf"),
        (gzip.compress(f"{ONE}\n".encode())[:-4], "the gzip data is cut short"),
        (gzip.compress(f"{ONE}\n".encode()) + b"more", "the gzip data is damaged"),
    ],
    ids=range(5),
)
def test_what_comes_before_damage_is_read(content, fault):
    pieces, faults = read(content)

    assert ([len(piece.records) for piece in pieces], faults) == ([2], [fault])


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "the file is empty"),
        (gzip.compress(b"", mtime=0), "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not OTLP protobuf or JSON"),
        (b"PK\3\4\x14\0", "a zip file; unpack it first"),
        (b"\0\0\0\5\x28\xb5\x2f\xfd\0", "the frames are compressed with zstd"),
        (b'{"resourceSpans": [{"instrumentationLibrarySpans": []}]}', "predates OTLP 1.0"),
    ],
    ids=range(6),
)
def test_a_file_of_something_else_says_what_it_is(content, fault):
    pieces, [said] = read(content)

    assert not pieces
    assert fault in said


@pytest.mark.parametrize(
    "unit",
    [f"{ONE}\n".encode(), f"{PRETTY[0]}\n".encode(), as_frames(turn(1)), turn(1).SerializeToString()],
    ids=range(4),
)
def test_a_large_file_is_not_read_ahead(unit):
    file = BytesIO(unit * 5000)

    assert len(next(read_file(file.read)).records) == 2
    assert file.tell() < 64 * 1024


@given(
    st.sampled_from(
        [LINES.encode(), LINES.encode("utf-16"), gzip.compress(LINES.encode(), mtime=0), as_frames(turn(1), logs(1))]
    ),
    st.integers(0, 1500),
    st.integers(0, 20),
    st.binary(max_size=8),
)
def test_no_damage_makes_a_reader_raise_or_pass_over_a_file_in_silence(content, position, removed, added):
    pieces, faults = read(content[:position] + added + content[position + removed :])

    assert all(request_body([piece]) for piece in pieces)
    assert pieces or faults
