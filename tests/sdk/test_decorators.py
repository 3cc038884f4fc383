import asyncio
import functools
import inspect
import sys

import pytest
from opentelemetry import trace

import playhead


def test_an_agent_and_its_tool_are_recorded_as_one_trace(sent):
    @playhead.trace_tool
    def lookup(account_id, *, verbose=False):
        return {"id": account_id}

    @playhead.trace_agent
    def answer(question):
        return f"Found {lookup('a-1', verbose=True)['id']}"

    assert answer("Where?") == "Found a-1"

    agent, tool = sent().span("answer"), sent().span("lookup")
    assert agent.attributes == {
        "playhead.kind": "agent.run",
        "gen_ai.operation.name": "invoke_agent",
        "playhead.input": '{"question":"Where?"}',
        "playhead.output": '"Found a-1"',
    }
    assert tool.attributes == {
        "playhead.kind": "tool.call",
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "lookup",
        "gen_ai.tool.call.arguments": '{"account_id":"a-1","verbose":true}',
        "gen_ai.tool.call.result": '{"id":"a-1"}',
    }
    assert (tool.trace_id, tool.parent_id, agent.parent_id) == (agent.trace_id, agent.id, b"")
    assert agent.start <= tool.start <= tool.end <= agent.end


def test_a_name_and_a_tool_call_id_can_be_given(sent):
    @playhead.trace_tool(name="weather")
    def get(city, tool_call_id):
        return tool_call_id

    assert get("Oslo", tool_call_id="call_1") == "call_1"

    span = sent().span("weather")
    assert span.input == {"city": "Oslo"}
    assert (span.attributes["gen_ai.tool.name"], span.attributes["gen_ai.tool.call.id"]) == ("weather", "call_1")


def test_a_name_given_by_position_is_refused_when_decorating():
    with pytest.raises(TypeError, match="name="):
        playhead.trace_tool("weather")


def test_arguments_are_recorded_before_the_function_changes_them(sent):
    @playhead.trace_tool
    def add(items):
        items.append("new")
        return items

    add(["old"]).append("later")

    span = sent().span("add")
    assert (span.input, span.output) == ({"items": ["old"]}, ["old", "new"])


def test_variable_arguments_are_all_kept(sent):
    @playhead.trace_tool
    def call(first, /, *rest, **options):
        pass

    call(1, 2, 3, colour="red")
    call(1, first="clash")

    assert [span.input for span in sent().spans] == [
        {"first": 1, "rest": [2, 3], "colour": "red"},
        {"first": 1, "options": {"first": "clash"}},
    ]


def test_methods_do_not_record_their_receiver(sent):
    class Desk:
        @playhead.trace_tool
        def plain(self, x):
            return x

        @classmethod
        @playhead.trace_tool
        def inside(cls, x):
            return x

        @playhead.trace_tool
        @classmethod
        def outside(cls, x):
            return x

        @playhead.trace_tool
        @staticmethod
        def static(x):
            return x

        @playhead.trace_tool
        def stream(self, x):
            yield x

    desk = Desk()
    assert [desk.plain(1), desk.inside(1), desk.outside(1), desk.static(1), *desk.stream(1)] == [1] * 5
    assert [span.input for span in sent().spans] == [{"x": 1}] * 5


def test_a_plain_functions_cls_is_an_argument_like_any_other(sent):
    @playhead.trace_tool
    def book(cls):
        pass

    book("economy")

    assert sent().span("book").input == {"cls": "economy"}


def test_partials_and_builtins_can_be_traced(sent):
    assert playhead.trace_tool(functools.partial(round, ndigits=1))(1.26) == 1.3
    assert playhead.trace_tool(max)(1, 2) == 2

    assert [(span.name, span.output) for span in sent().spans] == [("round", 1.3), ("max", 2)]


def test_a_traced_function_looks_like_the_original():
    def plain(a: int, b: str = "x") -> str:
        """Documented."""

    async def coroutine(a: int) -> str: ...

    def generator(a: int):
        yield a

    async def async_generator(a: int):
        yield a

    for function in (plain, coroutine, generator, async_generator):
        traced = playhead.trace_agent(function)
        assert inspect.signature(traced) == inspect.signature(function)
        assert (traced.__name__, traced.__doc__) == (function.__name__, function.__doc__)
        for check in (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction):
            assert check(traced) == check(function)


def test_an_exception_passes_through_and_marks_the_step(sent):
    error = KeyError("a-1")

    @playhead.trace_tool
    def lookup():
        raise error

    with pytest.raises(KeyError) as raised:
        lookup()

    span = sent().span("lookup")
    assert raised.value is error
    assert span.failed
    assert span.message.status.message == "KeyError: 'a-1'"
    assert span.events["exception"]["exception.type"] == "KeyError"
    assert "raise error" in span.events["exception"]["exception.stacktrace"]
    assert "gen_ai.tool.call.result" not in span.attributes
    assert not trace.get_current_span().get_span_context().is_valid


def test_an_exception_that_cannot_be_printed_is_still_recorded(sent):
    class Unprintable(Exception):
        def __str__(self):
            raise RuntimeError

    with pytest.raises(Unprintable), playhead.trace_span("step"):
        raise Unprintable

    assert sent().span("step").events["exception"]["exception.type"].endswith("Unprintable")


def test_runaway_recursion_fails_as_it_would_untraced(configure, receiver):
    configure()

    @playhead.trace_agent
    def delegate(depth):
        return delegate(depth + 1)

    with pytest.raises(RecursionError):
        delegate(0)

    playhead.force_flush()
    [root] = [span for span in receiver.spans if not span.parent_id]
    assert root.events["exception"]["exception.type"] == "RecursionError"
    assert not trace.get_current_span().get_span_context().is_valid


def test_a_call_with_wrong_arguments_fails_as_it_would_untraced(sent):
    @playhead.trace_tool
    def one(a):
        pass

    with pytest.raises(TypeError, match="takes 1 positional argument but 2 were given"):
        one(1, 2)

    assert sent().span("one").input == {"a": 1, "args": [2]}


@pytest.mark.parametrize(("code", "failed"), [(0, False), (2, True)])
def test_only_an_unclean_exit_is_a_failure(sent, code, failed):
    with pytest.raises(SystemExit):
        playhead.trace_agent(sys.exit)(code)

    assert sent().span("exit").failed is failed


def test_concurrent_tasks_keep_their_own_parents_and_conversations(sent):
    @playhead.trace_tool
    async def tool(who):
        await asyncio.sleep(0)

    @playhead.trace_agent
    async def agent(who):
        await asyncio.gather(tool(who), tool(who))
        return who

    async def serve(who):
        async with playhead.conversation(who):
            return await agent(who)

    async def main():
        return await asyncio.gather(*map(serve, "abc"))

    assert asyncio.run(main()) == ["a", "b", "c"]

    spans = {span.id: span for span in sent().spans}
    assert len(spans) == 9
    assert all(span.conversation == span.input["who"] for span in spans.values())
    assert all(spans[span.parent_id].output == span.input["who"] for span in spans.values() if span.name == "tool")


def test_a_cancelled_call_is_recorded_as_failed(sent):
    @playhead.trace_tool
    async def hang():
        await asyncio.Event().wait()

    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(hang(), 0.01))

    assert sent().span("hang").events["exception"]["exception.type"] == "asyncio.exceptions.CancelledError"


def test_a_plain_function_that_returns_a_coroutine_is_followed_to_its_result(sent):
    class Tool:
        async def __call__(self, x):
            playhead.record_snapshot(x)
            return x + 1

    assert asyncio.run(playhead.trace_tool(Tool())(1)) == 2

    assert sent().span("Tool").output == 2
    assert sent().span("state").parent_id == sent().span("Tool").id


def test_traced_code_runs_untouched_when_nothing_is_configured(caplog):
    class Untouchable:
        def __repr__(self):
            pytest.fail("A value was read although nobody listens.")

    @playhead.trace_agent
    def echo(value):
        with playhead.conversation("c"), playhead.trace_retrieval(value) as step:
            step.record_documents([value])
            playhead.record_snapshot(value)
        return value

    value = Untouchable()
    assert echo(value) is value
    assert caplog.messages == []
