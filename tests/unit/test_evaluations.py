import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playhead_server.dialects.evaluations import MAX_EVALUATIONS, evaluations_in_log, evaluations_in_span
from playhead_server.dialects.view import Occurrence
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.otlp.signals import LOGS
from tests.support.annotations import RESULT, link, result, result_event
from tests.support.spans import log, logs_request
from tests.support.strategies import ATTRIBUTE_VALUES
from tests.support.views import view


def in_span(attributes=None, **fields):
    return evaluations_in_span(view(attributes, **fields))


def in_log(*fields, **named):
    [raw] = read_protobuf(logs_request([log(*fields, **named)]), LOGS).logs
    return evaluations_in_log(raw, Occurrence.of_log(raw))


def targets(evaluations):
    return [(int.from_bytes(e.trace_id), e.span_id and int.from_bytes(e.span_id)) for e in evaluations]


def contents(evaluations):
    return [(e.name, e.value, e.label, e.comment) for e in evaluations]


def flattened(stem, *fields):
    return {f"{stem}.{key}": sent for key, sent in zip(("name", "score", "label", "explanation"), fields, strict=False)}


def test_every_convention_says_the_same():
    fields = ("relevance", 0.5, "partly", "Off topic.")
    for found in (
        in_span(events=[{"name": "other"}, result_event(*fields)], parent=7),
        in_log(1, RESULT, attributes=result(*fields)),
        in_log(1, "", attributes=result(*fields) | {"event.name": RESULT}),
        in_span(flattened("evaluations.0.evaluation", *fields)),
        in_span(flattened("annotations.12.annotation", *fields)),
    ):
        assert (targets(found), contents(found)) == ([(1, 1)], [fields])


def test_the_sdks_span_scores_its_parent_or_else_the_conversation():
    reported = {"events": [result_event("tone", 1)], "scope": "playhead"}
    assert targets(in_span(parent=7, **reported) + in_span(**reported)) == [(1, 7), (1, None)]


def test_a_log_record_without_a_span_scores_the_conversation():
    assert targets(in_log(0, RESULT, attributes=result("tone", 1))) == [(1, None)]


@pytest.mark.parametrize(
    ("prefix", "kind", "links", "target"),
    [
        ("trace.", "CHAIN", [], (1, None)),
        ("session.", "CHAIN", [], (1, None)),
        ("", "EVALUATOR", [link(5, trace=9)], (9, 5)),
        ("trace.", None, [link(5, trace=9)], (9, None)),
        ("", "LLM", [link(5, trace=9)], (1, 1)),
        ("", None, [link(5), link(6)], (1, 1)),
        ("", None, [link(0)], (1, 1)),
        ("", None, [{"trace_id": b"short", "span_id": b"12345678"}], (1, 1)),
    ],
)
def test_prefixes_and_a_sole_link_choose_what_is_scored(prefix, kind, links, target):
    attributes = flattened(f"{prefix}evaluations.0.evaluation", "tone", 1) | {"openinference.span.kind": kind}
    assert targets(in_span(attributes, links=links)) == [target]


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (("a", 0), [("a", 0, None, None)]),
        (("a", False), [("a", 0, None, None)]),
        (("a", "0.25"), [("a", 0.25, None, None)]),
        (("a", "pass"), [("a", None, "pass", None)]),
        (("a", float("nan")), [("a", None, "NaN", None)]),
        ((None, 1, True, {"why": 1}), [("evaluation", 1, "true", '{"why": 1}')]),
        (("the judge failed", None, " "), []),
    ],
)
def test_odd_values_are_made_sense_of(sent, read):
    assert contents(in_span(events=[result_event(*sent)])) == read


def test_a_span_gives_a_bounded_number_of_scores():
    assert len(in_span(events=[result_event("a", n) for n in range(2 * MAX_EVALUATIONS)])) == MAX_EVALUATIONS


@settings(max_examples=150)
@given(st.tuples(*[ATTRIBUTE_VALUES] * 4), st.binary(max_size=17), st.binary(max_size=9))
def test_no_value_raises(fields, trace_id, span_id):
    attributes = flattened("annotations.0.annotation", *fields) | {"openinference.span.kind": fields[0]}
    found = in_span(attributes, events=[result_event(*fields)], links=[{"trace_id": trace_id, "span_id": span_id}])
    found += in_log(1, RESULT, fields[1], result(*fields))

    assert json.dumps(contents(found), allow_nan=False, ensure_ascii=False).encode()
    assert all(e.name.strip() and len(e.trace_id) == 16 and len(e.span_id) == 8 for e in found)
