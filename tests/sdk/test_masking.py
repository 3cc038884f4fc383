import json
import re

import pytest
from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider

import playhead

EMAIL = "ana@example.com"


def hide_emails(path, text):
    return re.sub(r"\b\w+@example\.com", "[email]", text)


def test_the_mask_covers_every_part_of_every_span(configure, receiver):
    provider = TracerProvider(resource=Resource({"owner": EMAIL}), shutdown_on_exit=False)
    configure(mask=hide_emails, tracer_provider=provider, release=EMAIL)
    remote = trace.SpanContext(1, 2, True, trace.TraceFlags(1), trace.TraceState([("vendor", EMAIL)]))
    tracer = provider.get_tracer("library", attributes={"contact": EMAIL})

    @playhead.trace_tool
    def notify(recipients):
        raise LookupError(EMAIL)

    with playhead.conversation(EMAIL, user_id=EMAIL):
        with pytest.raises(LookupError):
            notify({EMAIL: [EMAIL]})
        span = tracer.start_span(
            f"GET /{EMAIL}",
            trace.set_span_in_context(trace.NonRecordingSpan(remote)),
            attributes={"text": EMAIL, "list": [EMAIL], "bytes": EMAIL.encode()},
            links=[trace.Link(remote, {"why": EMAIL})],
        )
        span.add_event(EMAIL, {"to": EMAIL})
        span.set_status(trace.StatusCode.ERROR, EMAIL)
        span.end()

    assert playhead.force_flush()
    assert not any(b"ana@" in request.body for request in receiver.requests)
    assert receiver.span("notify").input == {"recipients": {"[email]": ["[email]"]}}
    assert receiver.span("notify").message.status.message == "LookupError: [email]"
    assert receiver.span("GET /[email]").attributes["list"] == ["[email]"]


def test_json_escapes_hide_nothing_and_json_stays_valid(configure, receiver):
    configure(mask=lambda path, text: text.replace("Zoë\nSmith", 'a "person"'))
    arguments = json.dumps({"to": "Zoë\nSmith"})

    playhead.record_snapshot({"arguments": arguments})

    assert playhead.force_flush()
    assert json.loads(receiver.span("state").output["arguments"]) == {"to": 'a "person"'}


def test_the_path_says_where_a_value_is_and_numbers_are_offered_too(configure, receiver):
    secret = "playhead.output.cards.number"
    configure(mask=lambda path, text: "****" if path == secret else text)

    playhead.record_snapshot({"cards": [{"number": 4111111111111111, "limit": 1.5, "active": True}], "number": 2**70})

    assert playhead.force_flush()
    assert receiver.span("state").output == {
        "cards": [{"number": "****", "limit": 1.5, "active": True}],
        "number": 2**70,
    }


def test_text_that_the_mask_leaves_alone_is_sent_exactly(configure, receiver):
    configure(mask=hide_emails)
    texts = ['{ "price": 1.10,\n  "x": NaN }', "[not json", '"quoted"', ""]

    playhead.record_snapshot(texts)

    assert playhead.force_flush()
    assert receiver.span("state").output == texts


def test_keys_that_collide_or_repeat_neither_leak_nor_lose_a_value(configure, receiver):
    configure(mask=hide_emails)

    playhead.record_snapshot([{EMAIL: 1, "bo@example.com": 2}, f'{{"to": "{EMAIL}", "to": "nobody"}}'])

    assert playhead.force_flush()
    assert receiver.span("state").output == [{"[email]": 1, "[email]'": 2}, '{"to": "[email]", "to": "nobody"}']


def test_a_mask_of_everything_still_leaves_kinds_and_counts(configure, receiver):
    configure(mask=lambda path, text: "*")

    with playhead.trace_span("chat", kind="llm.call") as step:
        step.record_response("Hello", input_tokens=12)

    assert playhead.force_flush()
    span = receiver.span("*")
    assert (span.kind, span.output, span.attributes["gen_ai.usage.input_tokens"]) == ("llm.call", "*", 12)


def raises(text):
    raise ValueError(text)


@pytest.mark.parametrize(
    ("fault", "cause"), [(raises, "raised ValueError"), (lambda text: None, "returned NoneType instead of text")]
)
def test_a_mask_that_fails_drops_that_span_alone(configure, receiver, caplog, fault, cause):
    configure(mask=lambda path, text: fault(text) if EMAIL in text else text)

    playhead.record_snapshot(EMAIL, name="private")
    playhead.record_snapshot("fine", name="public")

    assert not playhead.force_flush()
    assert receiver.names == ["public"]
    assert caplog.messages == [f"Playhead dropped 1 span: the mask function {cause}."]


def test_a_mask_that_is_itself_traced_does_not_feed_on_its_own_spans(configure, receiver, provider):
    @playhead.trace_tool
    def mask(path, text):
        provider.get_tracer("library").start_span("scrub").end()
        return text

    configure(mask=mask)
    playhead.record_snapshot("text")

    assert playhead.force_flush()
    assert playhead.force_flush()
    assert receiver.names == ["state"]
