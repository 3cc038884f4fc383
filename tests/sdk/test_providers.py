import contextlib
import gc

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF

import playhead
from playhead import _active

THEIR_PROVIDER = """
        import playhead
        from opentelemetry import trace
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import SimpleSpanProcessor
        from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

        theirs = InMemorySpanExporter()
        provider = TracerProvider()
        provider.add_span_processor(SimpleSpanProcessor(theirs))
"""


def test_steps_join_the_applications_trace_but_payloads_go_to_playhead_alone(configure, receiver):
    theirs = InMemorySpanExporter()
    provider = TracerProvider(resource=Resource({"service.name": "shop", "host": "a"}), shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(theirs))
    configure(service_name=None, environment="live", tracer_provider=provider)
    tracer = provider.get_tracer("library")

    @playhead.trace_agent
    def answer(question):
        tracer.start_span("query").end()
        raise ValueError("private")

    with playhead.conversation("private"), tracer.start_as_current_span("request"), contextlib.suppress(ValueError):
        answer("private")

    assert playhead.force_flush()
    query, agent, request = map(receiver.span, ["query", "answer", "request"])
    assert (query.parent_id, agent.parent_id) == (agent.id, request.id)
    assert agent.resource == {"service.name": "shop", "host": "a", "deployment.environment.name": "live"}
    assert [span.name for span in theirs.get_finished_spans()] == ["query", "answer", "request"]
    assert not theirs.get_finished_spans()[1].status.is_ok
    assert not any("private" in span.to_json() for span in theirs.get_finished_spans())


def test_the_providers_limits_do_not_cut_steps_and_their_cuts_elsewhere_are_told(configure, receiver):
    limits = SpanLimits(max_attributes=1, max_attribute_length=4, max_events=0)
    provider = TracerProvider(span_limits=limits, shutdown_on_exit=False)
    configure(tracer_provider=provider)
    many = {f"key.{number}": "long enough" for number in range(300)}

    with playhead.conversation("a long id"), playhead.trace_span("step", kind="decision", attributes=many) as step:
        step.record_output("x" * 100_000)
        step.record_error(ValueError("a long message"))
        provider.get_tracer("library").start_span("theirs", attributes={"a": 1, "b": 2, "c": 3}).end()

    assert playhead.force_flush()
    span, theirs = receiver.span("step"), receiver.span("theirs")
    assert (span.kind, span.output, span.message.dropped_attributes_count) == ("decision", "x" * 100_000, 0)
    assert span.attributes.items() >= many.items()
    assert span.events["exception"]["exception.message"] == "a long message"
    assert (theirs.conversation, theirs.message.dropped_attributes_count) == ("a long id", 2)


def test_steps_are_recorded_whatever_the_provider_samples(configure, receiver):
    configure(tracer_provider=TracerProvider(sampler=ALWAYS_OFF, shutdown_on_exit=False))

    with playhead.trace_span("outer"):
        playhead.record_snapshot("state")
        assert not trace.get_current_span().get_span_context().trace_flags.sampled

    assert playhead.force_flush()
    inner, outer = receiver.spans
    assert (inner.output, inner.trace_id, inner.parent_id) == ("state", outer.trace_id, outer.id)
    assert 0 < outer.start <= inner.start <= inner.end <= outer.end


def test_a_provider_that_cannot_be_joined_still_lets_steps_be_recorded(configure, receiver, caplog):
    configure(tracer_provider=trace.NoOpTracerProvider())
    playhead.record_snapshot("state")

    assert playhead.force_flush()
    assert receiver.names == ["state"]
    assert "cannot join a NoOpTracerProvider" in caplog.text


def test_the_applications_broken_processor_costs_no_step(sent, provider):
    class Broken(SpanProcessor):
        def on_end(self, span):
            raise RuntimeError

    provider.add_span_processor(Broken())
    playhead.record_snapshot("state")

    assert sent().names == ["state"]


def test_a_span_that_is_never_ended_is_not_held(configure, provider):
    configure()
    with playhead.conversation("c"):
        provider.get_tracer("library").start_span("forgotten")
    gc.collect()

    assert _active.recorder.third_party._open == {}


def test_without_a_provider_other_libraries_are_recorded_free_of_limits_and_sampling(run_script, receiver):
    run_script(
        """
        import playhead
        from opentelemetry import trace

        tracer = trace.get_tracer("library")
        playhead.configure()
        playhead.configure()
        with playhead.conversation("c"):
            tracer.start_span("theirs", attributes={str(number): "x" * 50 for number in range(200)}).end()
        """,
        OTEL_ATTRIBUTE_COUNT_LIMIT="2",
        OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT="2",
        OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT="3",
        OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT="3",
        OTEL_TRACES_SAMPLER="always_off",
    )

    expected = {str(number): "x" * 50 for number in range(200)} | {"gen_ai.conversation.id": "c"}
    assert receiver.span("theirs").attributes == expected


def test_a_global_provider_set_earlier_is_joined(run_script, receiver):
    result = run_script(f"""{THEIR_PROVIDER}
        trace.set_tracer_provider(provider)
        playhead.configure()
        with trace.get_tracer("library").start_as_current_span("request"):
            playhead.record_snapshot(None)
        print(*[span.name for span in theirs.get_finished_spans()])
    """)

    assert sorted(result.stdout.split()) == sorted(receiver.names) == ["request", "state"]


def test_a_global_provider_set_later_takes_over_and_is_joined(run_script, receiver):
    result = run_script(f"""{THEIR_PROVIDER}
        playhead.configure()
        early = trace.get_tracer("imported early")
        early.start_span("before").end()
        trace.set_tracer_provider(provider)
        assert trace.get_tracer_provider() is provider
        provider.get_tracer("library").start_span("direct").end()
        with early.start_as_current_span("request"):
            playhead.record_snapshot(None)
        print(*[span.name for span in theirs.get_finished_spans()])
    """)

    assert result.stdout.split() == ["direct", "state", "request"]
    assert sorted(receiver.names) == ["before", "direct", "request", "state"]
    assert result.stderr == ""


def test_without_configure_steps_go_whole_to_the_applications_exporter(run_script, receiver):
    run_script(f"""{THEIR_PROVIDER}
        import os
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(os.environ["PLAYHEAD_URL"] + "/v1/traces")))
        trace.set_tracer_provider(provider)
        with playhead.conversation("c"), playhead.trace_span("step") as step:
            step.record_output("whole")
            step.record_error(ValueError("why"))
    """)

    span = receiver.span("step")
    assert (span.conversation, span.output, span.failed) == ("c", "whole", True)
    assert span.events["exception"]["exception.message"] == "why"


def test_a_seeded_application_gets_fresh_ids_and_keeps_its_sequence(run_script, receiver):
    result = run_script("""
        import random
        import playhead

        playhead.configure()
        random.seed(0)
        print(random.random())
        for _ in range(2):
            random.seed(0)
            playhead.record_snapshot(None)
            print(random.random())
    """)

    assert len(set(result.stdout.split())) == 1
    assert len({span.trace_id for span in receiver.spans}) == 2
