import asyncio
import contextlib
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import playhead


@playhead.trace_agent
def words(text):
    with playhead.trace_span("inner"):
        try:
            for word in text:
                yield word
                playhead.record_snapshot(word, name="inside")
        finally:
            playhead.record_snapshot(None, name="clean-up")
    return "done"


@playhead.trace_agent
async def async_words(text):
    async with playhead.trace_span("inner"):
        try:
            for word in text:
                yield word
                playhead.record_snapshot(word, name="inside")
        finally:
            await asyncio.sleep(0)
            playhead.record_snapshot(None, name="clean-up")


def test_a_generator_records_its_items_and_keeps_its_context_to_itself(sent):
    for _ in words(["a"]):
        playhead.record_snapshot(None, name="consumer")

    spans = sent()
    assert (spans.span("words").input, spans.span("words").output) == ({"text": ["a"]}, ["a"])
    assert spans.span("inner").parent_id == spans.span("words").id
    assert spans.span("inside").parent_id == spans.span("inner").id
    assert spans.span("consumer").parent_id == b""


def test_an_async_generator_records_its_items_and_keeps_its_context_to_itself(sent):
    async def main():
        async for _ in async_words(["a"]):
            playhead.record_snapshot(None, name="consumer")

    asyncio.run(main())

    spans = sent()
    assert spans.span("async_words").output == ["a"]
    assert spans.span("inside").parent_id == spans.span("inner").id
    assert spans.span("consumer").parent_id == b""


def test_a_stream_belongs_to_the_conversation_and_arguments_of_its_call(sent):
    text = ["a"]
    with playhead.conversation("called-in"):
        stream = words(text)
    text.append("b")
    with playhead.conversation("read-in"):
        list(stream)

    assert {span.conversation for span in sent().spans} == {"called-in"}
    assert sent().span("words").input == {"text": ["a"]}


def test_a_stream_called_outside_any_conversation_joins_the_one_that_reads_it(sent):
    stream = words("a")
    with playhead.conversation("read-in"):
        list(stream)

    assert {span.conversation for span in sent().spans} == {"read-in"}


def test_each_item_is_recorded_as_it_was_when_yielded(sent):
    @playhead.trace_tool
    def grow():
        so_far = []
        for number in range(2):
            so_far.append(number)
            yield so_far

    list(grow())

    assert sent().span("grow").output == [[0], [0, 1]]


def test_send_throw_and_return_reach_the_generator(sent):
    @playhead.trace_agent
    def echo():
        try:
            yield (yield "ready")
        except ValueError:
            yield "caught"
        return "result"

    stream = echo()
    assert [next(stream), stream.send("hi"), stream.throw(ValueError())] == ["ready", "hi", "caught"]
    with pytest.raises(StopIteration, match="result"):
        next(stream)

    assert sent().span("echo").output == ["ready", "hi", "caught"]
    assert not sent().span("echo").failed


def test_asend_and_athrow_reach_the_generator(sent):
    @playhead.trace_agent
    async def echo():
        try:
            yield (yield "ready")
        except ValueError:
            yield "caught"

    async def main():
        stream = echo()
        assert [await anext(stream), await stream.asend("hi"), await stream.athrow(ValueError())] == items
        with pytest.raises(KeyError):
            await stream.athrow(KeyError())

    items = ["ready", "hi", "caught"]
    asyncio.run(main())

    assert sent().span("echo").output == items
    assert sent().span("echo").failed


def test_a_generator_that_fails_keeps_what_it_had_yielded(sent):
    @playhead.trace_agent
    def broken():
        yield 1
        raise ValueError("half-way")

    with pytest.raises(ValueError, match="half-way"):
        list(broken())

    assert (sent().span("broken").output, sent().span("broken").failed) == ([1], True)


@pytest.mark.parametrize("closed", [True, False])
def test_a_generator_left_early_cleans_up_inside_its_step(sent, closed):
    stream = words("abc")
    next(stream)
    if closed:
        stream.close()
    del stream

    spans = sent()
    assert spans.span("words").output == ["a"]
    assert spans.span("clean-up").parent_id == spans.span("inner").id
    assert not any(span.failed for span in spans.spans)


@pytest.mark.parametrize("ending", ["closed", "collected", "left to the loop"])
def test_an_async_generator_left_early_cleans_up_inside_its_step(sent, caplog, ending):
    kept = []

    async def main():
        kept.append(async_words("abc"))
        await anext(kept[0])
        if ending == "closed":
            await kept[0].aclose()
        elif ending == "collected":
            cycle = [kept.pop()]
            cycle.append(cycle)
            del cycle
            gc.collect()
            for _ in range(5):
                await asyncio.sleep(0)

    asyncio.run(main())

    spans = sent()
    assert spans.span("async_words").output == ["a"]
    assert spans.span("clean-up").parent_id == spans.span("inner").id
    assert not any(span.failed for span in spans.spans)
    assert caplog.messages == []


def test_a_cancelled_async_generator_is_recorded_as_failed(sent):
    @playhead.trace_agent
    async def stalls():
        yield "first"
        await asyncio.Event().wait()

    async def main():
        async with asyncio.timeout(0.01):
            return [item async for item in stalls()]

    with pytest.raises(TimeoutError):
        asyncio.run(main())

    assert (sent().span("stalls").output, sent().span("stalls").failed) == (["first"], True)


def test_a_generator_can_be_resumed_from_different_threads(sent, caplog):
    stream = words("ab")
    for _ in range(3):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(next, stream, None).result()

    assert {span.parent_id for span in sent().spans if span.name == "inside"} == {sent().span("inner").id}
    assert caplog.messages == []


def test_a_generator_that_is_never_read_records_nothing(sent):
    words("abc").close()

    assert sent().spans == []


def test_a_traced_generator_can_be_a_context_manager(sent):
    @contextlib.contextmanager
    @playhead.trace_tool
    def lease():
        yield "connection"

    with pytest.raises(KeyError), lease() as value:
        raise KeyError(value)

    assert sent().span("lease").failed


def test_a_traced_generator_function_pickles_by_name():
    assert pickle.loads(pickle.dumps(words)) is words


@playhead.trace_agent
def hands_over(make):
    def stream():
        yield playhead.record_snapshot(None, name="inside") or "a"

    async def async_stream():
        yield playhead.record_snapshot(None, name="inside") or "a"

    return stream() if make == "sync" else async_stream()


@pytest.mark.parametrize("make", ["sync", "async"])
def test_a_function_that_returns_a_generator_lasts_until_it_is_read(sent, make):
    async def read(stream):
        return [item async for item in stream]

    with playhead.conversation("c"):
        stream = hands_over(make)
    assert (list(stream) if make == "sync" else asyncio.run(read(stream))) == ["a"]

    outer, inside = sent().span("hands_over"), sent().span("inside")
    assert (outer.output, inside.attributes["gen_ai.conversation.id"]) == (["a"], "c")
    assert inside.message.parent_span_id == outer.message.span_id


def test_a_returned_generator_that_is_never_read_still_ends_its_step(sent):
    hands_over("sync")
    gc.collect()
    assert sent().span("hands_over").output == []
