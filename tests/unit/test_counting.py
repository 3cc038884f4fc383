"""The shape of a trace, and which of its spans count."""

import pytest

from playhead_server.conversations.models import Trace
from playhead_server.conversations.readings import Reader
from playhead_server.conversations.totals import settle_trace
from playhead_server.conversations.tree import replay_order
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.tenancy.models import Project
from tests.support.spans import agent, chat, export_request, span, tool, usage

EMBEDDING = {"gen_ai.operation.name": "embeddings", "gen_ai.usage.input_tokens": 8}


def events_of(*by_scope):
    body = b"".join(export_request(spans, scope=f"scope {number}") for number, spans in enumerate(by_scope))
    reader = Reader(Project(), keyring=None)
    return [reader.read_span(raw, reader.view(raw), 0).row for raw in read_protobuf(body).spans]


def totals(*by_scope):
    trace = Trace()
    settle_trace(trace, events_of(*by_scope))
    return trace.llm_calls, trace.input_tokens


def order(*spans):
    return [node.event.span_id for node in replay_order(events_of(spans))]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        pytest.param(
            [agent(1, more=usage(9000, 9)), span(2, parent=1), chat(3, parent=2), chat(4, parent=2, at=20)],
            (2, 200),
            id="an ancestor repeats its calls' usage",
        ),
        pytest.param([agent(1, more=usage(500, 5)), chat(2, None, parent=1)], (1, 500), id="only the agent reports"),
        pytest.param([chat(1), span(2, parent=1), chat(3, parent=2), chat(4, parent=3)], (1, 100), id="three layers"),
        pytest.param([chat(1), chat(2, None, parent=1)], (1, 100), id="only the outer span reports"),
        pytest.param(
            [chat(1, (200, 20)), chat(2, parent=1), chat(3, parent=1, at=20)], (2, 200), id="a wrapper of two"
        ),
        pytest.param(
            [chat(1), tool(2, parent=1), chat(3, (7, 1), parent=2)], (2, 107), id="a call within a call's tool"
        ),
        pytest.param([agent(1), *(chat(n, parent=1) for n in range(2, 7))], (5, 500), id="identical calls at once"),
        pytest.param([chat(1), chat(2, (None, 10), parent=1)], (1, 100), id="the inner report is partial"),
        pytest.param([chat(1), chat(2, (0, 0), parent=1)], (1, 100), id="the inner report is zero"),
        pytest.param(
            [agent(1, more=usage(500, 5)), chat(2, None, parent=1), span(3, attributes=EMBEDDING, parent=1)],
            (1, 508),
            id="an embedding hides no model's usage",
        ),
        pytest.param(
            [agent(1, more=usage(8, 0)), span(3, attributes=EMBEDDING, parent=1)], (0, 8), id="an embedding is repeated"
        ),
        pytest.param([chat(1, None)], (1, None), id="unknown is not zero"),
    ],
)
def test_each_call_counts_once(spans, expected):
    assert totals(spans) == expected


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        pytest.param([chat(3, parent=1, at=1, model="gpt-4o-mini-2024-07-18")], (1, 100), id="the same call"),
        pytest.param([chat(3, parent=1, at=1), chat(4, parent=1, at=2)], (2, 200), id="twins pair off"),
        pytest.param([chat(3, parent=1, at=10)], (2, 200), id="afterwards"),
        pytest.param([chat(3, (101, 10), parent=1)], (2, 201), id="other usage"),
        pytest.param([chat(3, parent=1, model="claude-haiku-4-5")], (2, 200), id="another model"),
        pytest.param([span(4, parent=1), chat(3, parent=4)], (1, 100), id="under another parent"),
    ],
)
def test_siblings_from_two_instrumentations(second, expected):
    assert totals([agent(1), chat(2, parent=1)], second) == expected


def test_a_second_report_does_not_join_two_overlapping_calls():
    # Only two calls are handed up from their span. Unless they are the earliest, the report meets the wrong one first.
    overlapping = [agent(1), span(2, parent=1), *(chat(3 + n, parent=2, at=6 * n) for n in range(3))]

    assert totals(overlapping, [chat(9, parent=1, at=1)]) == (3, 300)


def test_the_twin_with_the_messages_stands_for_the_call():
    events = events_of([agent(1), chat(2, parent=1, prompt="Hi")], [chat(3, parent=1, at=1)])
    settle_trace(Trace(), events)
    assert [(event.usage_counts, event.folded_into) for event in events[1:]] == [(True, None), (False, 2)]


def test_a_reported_cost_is_preferred_to_the_price_list():
    [event] = events_of([chat(1, more={"playhead.kind": "llm.call", "playhead.cost_usd": 0.25})])
    assert event.cost == 250_000_000


def test_a_parent_comes_first_whatever_its_clock_says():
    assert order(span(2, parent=1, at=-50), span(3, parent=1, at=5), span(1)) == [1, 2, 3]


def test_an_orphan_takes_its_place_in_time():
    assert order(span(1), span(2, parent=1, at=1), span(3, parent=1, at=9), span(4, parent=77, at=5)) == [1, 2, 4, 3]


def test_with_a_coarse_clock_a_step_is_finished_before_the_next():
    assert order(span(1), span(2, parent=1, at=5), span(3, parent=1), span(4, parent=3, at=5)) == [1, 3, 4, 2]


def test_loops_hide_nothing():
    assert order(span(1, parent=2, at=1), span(2, parent=1), span(3, parent=3, at=2), span(4, parent=1, at=3)) == [
        2,
        1,
        3,
        4,
    ]


def test_a_chain_deeper_than_pythons_stack():
    assert totals([chat(1), *(span(n, parent=n - 1) for n in range(2, 5000)), chat(5000, parent=4999)]) == (1, 100)


@pytest.mark.parametrize("outer_tokens", [None, (100, 10)])
def test_a_cost_reported_on_the_outer_span_beats_the_inner_ones_estimate(outer_tokens):
    trace = Trace()
    settle_trace(trace, events_of([chat(1, outer_tokens, more={"operation.cost": 0.5}), chat(2, parent=1)]))
    assert (trace.llm_calls, trace.input_tokens, trace.cost, trace.unpriced_calls) == (1, 100, 500_000_000, 0)
