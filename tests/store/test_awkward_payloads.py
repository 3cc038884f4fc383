"""Ordinary inputs of kinds that break tracing tools, from the request to the API's answer.

Awkward identities and clocks are in test_assembly.py, and awkward trees in unit/test_counting.py.
"""

import json

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

import playhead
from tests.support.annotations import add
from tests.support.dialogue import own
from tests.support.spans import agent, chat, export_request, span, tool, usage


def only_event(project, *spans):
    project.record(*spans)
    [conversation] = project.conversations()
    return conversation, project.details(conversation)[0]


@pytest.mark.parametrize(
    ("sent", "shown"),
    [
        pytest.param("[9007199254740993, 36893488147419103233]", [2**53 + 1, 2**65 + 1], id="big integers"),
        pytest.param('{"mean": NaN, "top": -Infinity}', {"mean": "NaN", "top": "-Infinity"}, id="not a number"),
        pytest.param(float("nan"), "NaN", id="not a number, as a double"),
        pytest.param('"half \\ud83d"', "half \ufffd", id="half an emoji"),
        pytest.param("before\0after", "before\0after", id="a NUL"),
        pytest.param('"before\\u0000after"', "before\0after", id="an escaped NUL"),
        pytest.param(json.dumps({"城市": "Москва"}), {"城市": "Москва"}, id="escaped scripts"),
    ],
)
def test_a_result_keeps_its_meaning_in_strict_json(project, sent, shown):
    conversation, event = only_event(project, tool(1, result=sent))
    assert (event["output"], conversation["gaps"]) == (shown, [])


def test_a_prompt_cut_by_the_limit_on_attributes_keeps_its_order_and_no_count_is_invented(project):
    messages = {f"llm.input_messages.{n}.message.content": f"message {n}" for n in sorted(range(63), key=str)}
    attributes = {"openinference.span.kind": "LLM", "llm.model_name": "gpt-4o"} | messages

    conversation, event = only_event(project, span(1, attributes=attributes, dropped_attributes_count=40))

    assert [message["parts"][0]["content"] for message in event["input_messages"]] == [
        f"message {n}" for n in range(63)
    ]
    assert (conversation["input_tokens"], conversation["cost_usd"]) == (None, None)
    assert [gap["code"] for gap in conversation["gaps"]] == ["dropped_attributes"]


def test_json_cut_by_the_limit_on_length_shows_its_start_and_says_how_to_mend_it(project):
    cut = json.dumps([{"role": "system", "content": "Rules."}, {"role": "user", "content": "Hello " * 500}])[:256]

    conversation, event = only_event(project, chat(1, more={"gen_ai.input.messages": cut}))

    assert (event["input"], [message["role"] for message in event["input_messages"]]) == (cut, ["system", "user"])
    [gap] = conversation["gaps"]
    assert (gap["code"], "VALUE_LENGTH_LIMIT" in gap["message"]) == ("cut_json", True)


def test_two_names_for_the_cache_count_once_and_counts_may_be_text(project):
    aliases = {"gen_ai.usage.cache_read.input_tokens": "800", "gen_ai.usage.details.cache_read_tokens": 800}
    conversation, _ = only_event(project, chat(1, ("1000", 20.0), more=aliases))
    assert (conversation["input_tokens"], conversation["cached_tokens"], conversation["output_tokens"]) == (
        1000,
        800,
        20,
    )


def test_roots_that_report_a_running_total_add_nothing(project):
    for turn in (1, 2, 3):
        project.send(chat(2, trace=turn, parent=1), agent(1, "c", trace=turn, more=usage(100 * turn, 10 * turn)))
    project.settle()
    assert [found["input_tokens"] for found in project.conversations()] == [300]


def test_a_trace_whose_root_never_comes_is_shown_named_and_marked(project):
    conversation, event = only_event(project, agent(2, "c", parent=1), chat(3, parent=2, prompt="Hi"))
    assert (conversation["external_id"], event["parent_id"]) == ("c", None)
    assert [(gap["code"], gap["event_id"]) for gap in conversation["gaps"]] == [("missing_parent", event["id"])]


def test_an_unknown_span_shows_with_all_its_attributes(project):
    attributes = {"queue": "mail", "tries": [1, 2], "nested": {"ok": True}, "empty": None}
    _, event = only_event(project, span(1, "enqueue", attributes))
    assert (event["kind"], event["attributes"]) == ("span", attributes)


def test_time_to_first_token_is_kept(project):
    _, event = only_event(project, chat(1, more={"gen_ai.response.time_to_first_chunk": 0.25}))
    assert event["time_to_first_token_ms"] == 250


def test_an_export_has_the_spans_exactly_as_sent_from_every_tier(project):
    warm = export_request([agent(1, "c"), tool(2, parent=1, result="NaN\0")], {"service.name": "one"}, "first")
    hot = export_request([agent(1, "c", trace=2, at=5000, flags=257, trace_state="a=b")], {"service.name": "two"})
    project.export(warm)
    project.record(agent(1, "another", trace=3))
    project.seal()
    project.export(hot)
    project.settle()

    [conversation] = project.conversations(external_id="c")
    answer = project.call("GET", f"/conversations/{conversation['id']}/export", format="otlp")

    assert answer.body == warm + hot
    assert len(ExportTraceServiceRequest.FromString(answer.body).resource_spans) == 2
    assert project.call("GET", f"/conversations/{conversation['id']}/export", format="pdf").status == 400


def test_the_largest_score_leaves_an_export_readable(project, tmp_path):
    project.record(own(1, "query.execute", "returns", [{"content": "A text", "score": 1.7e308}]))
    [conversation] = project.conversations()
    add(project, conversation, "scores", name="size", value=1e308)
    file = tmp_path / "export.json"
    file.write_bytes(project.call("GET", f"/conversations/{conversation['id']}/export", format="json").body)

    assert playhead.Recording.load(file).events[0].documents[0]["score"] == 1.7e308
