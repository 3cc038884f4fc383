import asyncio
import contextvars
import uuid

from opentelemetry.context import Context

import playhead


def mark(name):
    playhead.record_snapshot(None, name=name)


def identities(receiver):
    return {span.name: (span.conversation, span.user) for span in receiver.spans}


def test_a_conversation_names_its_steps_and_opens_no_span(sent):
    with playhead.conversation("ticket-81", user_id="customer-7"):
        mark("first")
        mark("second")
    mark("after")

    assert identities(sent()) == {
        "first": ("ticket-81", "customer-7"),
        "second": ("ticket-81", "customer-7"),
        "after": (None, None),
    }
    assert len({span.trace_id for span in sent().spans}) == 3


def test_other_libraries_spans_take_the_identity_of_where_they_started(sent, provider):
    tracer = provider.get_tracer("library")
    before = tracer.start_span("before")
    with playhead.conversation("c", user_id="u"):
        before.end()
        inside = tracer.start_span("inside", attributes={"gen_ai.conversation.id": "the library's guess"})
        tracer.start_span("detached", context=Context({"own": "context"})).end()
    inside.end()

    assert identities(sent()) == {"before": (None, None), "inside": ("c", "u"), "detached": ("c", "u")}


def test_another_conversation_does_not_inherit_the_end_user(sent):
    with playhead.conversation("outer", user_id="u"):
        with playhead.conversation("outer"):
            mark("same")
        with playhead.conversation("inner"):
            mark("other")
        mark("back")

    assert identities(sent()) == {"same": ("outer", "u"), "other": ("inner", None), "back": ("outer", "u")}


def test_ids_become_text_and_a_missing_one_stays_missing(sent):
    with playhead.conversation(uuid.UUID(int=1), user_id=0):
        mark("typed")
    with playhead.conversation(None, user_id=""):
        mark("missing")

    assert identities(sent()) == {"typed": (str(uuid.UUID(int=1)), "0"), "missing": (None, None)}


def test_one_conversation_object_serves_concurrent_tasks(sent):
    shared = playhead.conversation("c")

    async def turn(name):
        with shared:
            await asyncio.sleep(0)
            mark(f"{name} inside")
        mark(f"{name} after")

    async def main():
        await asyncio.gather(turn("a"), turn("b"))

    asyncio.run(main())

    assert {span.name for span in sent().spans if span.conversation} == {"a inside", "b inside"}


def test_a_block_closed_from_elsewhere_leaves_that_place_alone(sent, caplog):
    def untraced_stream():
        with playhead.conversation("first"), playhead.trace_span("streaming"):
            yield

    stream = untraced_stream()
    contextvars.copy_context().run(next, stream)
    with playhead.conversation("second"):
        stream.close()
        mark("unrelated")

    assert identities(sent()) == {"streaming": ("first", None), "unrelated": ("second", None)}
    assert caplog.messages == []


def test_a_conversation_ends_even_if_a_block_inside_it_is_still_open(sent):
    def untraced_stream():
        with playhead.trace_span("streaming"):
            yield

    with playhead.conversation("c"):
        stream = untraced_stream()
        next(stream)
    mark("after")
    stream.close()
    mark("after closing")

    assert identities(sent()) == {"after": (None, None), "streaming": ("c", None), "after closing": (None, None)}


def test_a_conversation_opened_inside_a_step_takes_that_step_in(sent):
    @playhead.trace_agent
    def handle():
        for name in ("first", "second"):
            with playhead.conversation(name, user_id=f"{name} user"):
                pass

    handle()

    attributes = sent().span("handle").attributes
    assert (attributes["gen_ai.conversation.id"], attributes["user.id"]) == ("first", "first user")
