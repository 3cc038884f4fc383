"""The SDK beside other instrumentation, as a real Playhead counts it."""

import pytest

from tests.integrations.harness import run_program
from tests.support.stack import Stack

CALLS_THROUGH_LANGCHAIN = {
    **dict.fromkeys(["invoke", "ainvoke", "stream", "astream", "events", "anthropic"], 1),
    **dict.fromkeys(["generate", "agenerate", "graph", "agraph"], 2),
}
CALLS = {
    "mcp": 0,
    "relayed": 1,
    "retried": 1,
    **dict.fromkeys(["anthropic", "anthropic stream", "openai", "openai stream", "by hand", "by hand and openai"], 1),
    **{f"{label} {name}": calls for label in ("one", "both") for name, calls in CALLS_THROUGH_LANGCHAIN.items()},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("counted-once")) as stack:
        project = stack.start().project()
        assert run_program("instrumented", stack.url, project.ingest_key) == dict.fromkeys(CALLS)
        project.settle()
        yield project


def conversation_of(project, scenario):
    [conversation] = project.conversations(external_id=scenario)
    return conversation


def test_each_model_call_and_its_tokens_count_once(project):
    counted = {
        found["external_id"]: (found["llm_calls"], found["input_tokens"] or 0, found["output_tokens"] or 0)
        for found in project.conversations()
    }
    expected = {scenario: (calls, 12 * calls, 5 * calls) for scenario, calls in CALLS.items()}

    # The refused attempt is a call too, without tokens.
    assert counted == expected | {"retried": (2, 12, 5)}


def test_all_the_reports_of_a_call_lie_inside_one_another(project):
    for scenario, reports in {"anthropic": 2, "one stream": 2, "one anthropic": 3, "both astream": 3}.items():
        events = project.details(conversation_of(project, scenario))

        assert [event["kind"] for event in events] == ["llm.call"] * reports, scenario
        assert [event["parent_id"] for event in events[1:]] == [event["id"] for event in events[:-1]], scenario
        assert events[-1]["output_messages"][0]["parts"] == [{"type": "text", "content": "It has shipped."}]


def test_an_instrumentors_span_is_no_longer_current_after_its_stream(project):
    events = project.events(conversation_of(project, "relayed"))

    assert [event["parent_id"] for event in events if event["name"] == "afterwards"] == [None]


def test_a_tool_call_counts_once(project):
    for scenario, arguments in {
        "one graph": {"order": 7},
        "both agraph": {"order": 7},
        "mcp": {"item": "lamp"},
    }.items():
        conversation = conversation_of(project, scenario)
        [call] = [event for event in project.details(conversation) if event["kind"] == "tool.call"]

        assert (call["input"], "playhead.tool.source" in call["attributes"]) == (arguments, True), scenario


def test_a_graph_stays_one_trace(project):
    assert [conversation_of(project, scenario)["trace_count"] for scenario in ("both graph", "both agraph")] == [1, 1]
