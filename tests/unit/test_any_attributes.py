"""No attribute value makes a mapper raise or hang."""

import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from playhead_server.analysis.chat import answer_in, question_in
from playhead_server.analysis.clues import other_clues, tool_clues
from playhead_server.analysis.pieces import pieces_of
from playhead_server.analysis.sources import sections_of
from playhead_server.dialects import details
from playhead_server.dialects.conventions.genai_events import CONTENT_EVENTS
from playhead_server.dialects.facts import read_facts
from playhead_server.dialects.identity import OwnKeys
from playhead_server.dialects.interpret import read_content, read_failure, read_title
from playhead_server.dialects.messages import request_messages, response_messages
from playhead_server.dialects.registry import DIALECTS
from playhead_server.dialects.types import Kind
from playhead_server.otlp.jsontext import parse_json
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.otlp.signals import LOGS
from tests.support.spans import log, logs_request
from tests.support.strategies import ATTRIBUTE_VALUES, JSON_VALUES
from tests.support.views import event, view

VALUES = ATTRIBUTE_VALUES | JSON_VALUES.map(json.dumps) | JSON_VALUES.map(lambda value: json.dumps(value)[:-2])
KINDS = [
    {"gen_ai.operation.name": name} for name in ("chat", "execute_tool", "retrieval", "invoke_agent", "embeddings")
]
# Read only when someone looks, so no dialect declares them.
UNDECLARED = """
metadata events request_data logfire.tags logfire.json_schema error.type llm.prompts gen_ai.system_instructions
gen_ai.retrieval.documents gen_ai.prompt.0 gen_ai.prompt.0.tool_calls gen_ai.prompt.0.tool_call_id ai.documents
ai.ranking ai.values ai.response.toolCalls ai.response.reasoning ai.response.providerMetadata
retrieval.documents.0.document gen_ai.tool.definitions gen_ai.response.finish_reasons llm.invocation_parameters
llm.input_messages.0.message llm.input_messages.0.message.content llm.input_messages.0.message.contents
llm.input_messages.0.message.tool_calls llm.input_messages.0.message.tool_call_id
llm.input_messages.0.message.contents.0.message_content llm.input_messages.0.message.contents.0.tool_call
""".split()  # noqa: SIM905


def assert_well_formed(messages):
    assert json.dumps(messages, allow_nan=False, ensure_ascii=False).encode()
    for message in messages or []:
        assert message["role"] in ("system", "user", "assistant", "tool")
        assert all(isinstance(part["type"], str) for part in message["parts"])


def assert_readable(span):
    facts, content, failure = read_facts(span, OwnKeys(("metadata.id",))), read_content(span), read_failure(span)
    shown = [astuple(facts), read_title(span), asdict(content), failure and asdict(failure)]
    assert json.dumps(shown, allow_nan=False, ensure_ascii=False).encode()
    assert_well_formed((content.input_messages or []) + (content.output_messages or []))
    return content


def assert_replayable(span):
    content = assert_readable(span)
    clues = tool_clues("tool", content, details.tool_call_id(span), None)
    clues += [clue for kind in Kind for clue in other_clues("other", kind, content)]
    shown = [
        sections_of(pieces_of(content.input_messages), clues),
        question_in(content),
        answer_in(content),
        details.tool_definitions(span, content),
        details.stopped_at_token_limit(span, content, 1),
        details.is_graph_node(span),
    ]
    assert json.dumps(shown, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: type(dialect).__name__)
@settings(max_examples=20)
@given(st.lists(VALUES, min_size=1, max_size=3))
def test_every_attribute_of_every_convention_may_hold_anything(dialect, values):
    odd = {key: values[index % len(values)] for index, key in enumerate([*dialect.all_keys(), *UNDECLARED])}
    without_kind = {key: value for key, value in odd.items() if key not in dialect.kind_keys}
    assert_replayable(view(odd))
    for kind in KINDS:
        assert_replayable(view(without_kind | kind))


@settings(max_examples=40)
@given(ATTRIBUTE_VALUES, st.dictionaries(st.sampled_from(["content", "message", "role", "id", "tool_calls"]), VALUES))
def test_events_and_log_records_may_hold_anything(body, fields):
    for name in sorted(CONTENT_EVENTS):
        logs = read_protobuf(logs_request([log(1, name, body), log(1, name, fields)]), LOGS).logs
        for kind in KINDS[:2]:
            assert_readable(view(kind, events=[event(name, fields)])._replace(logs=logs))


@settings(max_examples=500)
@given(JSON_VALUES)
def test_any_json_reads_as_messages(value):
    value = parse_json(json.dumps(value))
    for shaped in (value, [{"role": "user", "content": [value]}], {"choices": [value]}, {"generations": value}):
        assert_well_formed(request_messages(shaped))
        assert_well_formed(response_messages(shaped))


@pytest.mark.parametrize(
    "text",
    [
        "[" * 10**6,
        '{"a":' * 200_000,
        '[{"a' + " " * 10**6,
        " " * 10**6 + "x",
        '{"a":' + "9" * 10**6,
        "data:" + "a/" * 10**6,
    ],
    ids=range(6),
)
def test_huge_and_hostile_text_is_read_in_bounded_time(text):
    for dialect in DIALECTS:
        assert_readable(view(dict.fromkeys(dialect.all_keys(), text) | KINDS[0]))
