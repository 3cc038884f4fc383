"""A tool that another library's span reports too."""

import pytest

import playhead


@playhead.trace_tool
def lookup():
    return "shipped"


@pytest.mark.parametrize("key", ["gen_ai.tool.name", "tool.name", "traceloop.entity.name"])
def test_a_span_around_the_same_tool_arrives_as_a_plain_span(sent, provider, key):
    with provider.get_tracer("framework").start_as_current_span("run", attributes={key: "lookup"}):
        lookup()

    assert [(span.name, span.kind) for span in sent().spans] == [("lookup", "tool.call"), ("run", "span")]


def test_a_span_of_another_tool_is_left_as_it_is(sent, provider):
    with provider.get_tracer("framework").start_as_current_span("run", attributes={"gen_ai.tool.name": "refund"}):
        lookup()

    assert sent().span("run").attributes == {"gen_ai.tool.name": "refund"}


def test_a_decorated_tool_inside_a_block_of_its_name_is_one_step(sent):
    with playhead.trace_span("lookup", kind="tool.call") as step:
        step.record_output(lookup())

    assert sent().span("lookup").output == "shipped"
