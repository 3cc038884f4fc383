import pytest

from tests.frameworks.manual import documented
from tests.frameworks.script import ANSWER, CALL, INSTRUCTIONS, QUESTION, REPLIES, RESULT
from tests.support.failing import assert_weighs, contains, outcome_on

# The first test of a framework may have to install it.
pytestmark = pytest.mark.timeout(1200)


def model_calls(run):
    return [event for event in run.events if event["kind"] == "llm.call" and not event["folded_into"]]


def parts(messages, role, kind):
    return [
        part for message in messages if message["role"] == role for part in message["parts"] if part["type"] == kind
    ]


def said(messages, role):
    return [part["content"] for part in parts(messages, role, "text")]


def requested(messages):
    return [(part["id"], part["name"], part["arguments"]) for part in parts(messages, "assistant", "tool_call")]


def test_the_manual_covers_five_frameworks_at_pinned_versions():
    frameworks = documented()

    assert [each.name for each in frameworks] == ["langgraph", "crewai", "llamaindex", "openai-agents", "pydantic-ai"]
    assert all("==" in requirement for each in frameworks for requirement in each.requirements)


def test_the_program_uses_the_whole_script_and_prints_the_answer(run):
    assert len(run.model.requests) == len(REPLIES)
    assert RESULT in run.model.requests[-1].body.decode()
    assert ANSWER in run.printed


def test_the_conversation_and_its_end_user_are_named(run):
    assert (run.conversation["external_id"], run.conversation["user_id"]) == ("ticket-81", "customer-7")
    assert run.conversation["trace_count"] == 1


def test_calls_and_tokens_are_exactly_those_served(run):
    served = {
        "llm_calls": len(REPLIES),
        "input_tokens": sum(reply.input_tokens for reply in REPLIES),
        "cached_tokens": sum(reply.cache_read for reply in REPLIES),
        "output_tokens": sum(reply.output_tokens for reply in REPLIES),
    }

    assert {name: run.conversation[name] for name in served} == served
    assert [call["model"] for call in model_calls(run)] == ["gpt-4o-mini"] * len(REPLIES)
    assert run.conversation["cost_usd"] > 0


def test_the_first_model_call_has_the_question_and_asks_for_the_tool(run):
    first = model_calls(run)[0]

    # CrewAI puts words of its own around both.
    [instructions], [question] = said(first["input_messages"], "system"), said(first["input_messages"], "user")
    assert INSTRUCTIONS in instructions
    assert QUESTION in question
    assert requested(first["output_messages"]) == [(CALL.id, CALL.name, CALL.arguments)]


def test_the_last_model_call_has_the_tools_result_and_gives_the_answer(run):
    last = model_calls(run)[-1]

    assert QUESTION in said(last["input_messages"], "user")[0]
    assert requested(last["input_messages"]) == [(CALL.id, CALL.name, CALL.arguments)]
    results = parts(last["input_messages"], "tool", "tool_call_response")
    assert [(part["id"], part["response"]) for part in results] == [(CALL.id, RESULT)]
    assert said(last["output_messages"], "assistant") == [ANSWER]


def test_the_tool_call_has_its_name_arguments_and_result(run):
    calls = [event for event in run.events if event["kind"] == "tool.call" and not event["folded_into"]]

    assert [(call["tool_name"], call["input"], call["output"]) for call in calls] == [
        (CALL.name, CALL.arguments, RESULT)
    ]


def test_nothing_failed_and_nothing_is_missing(run):
    assert (run.conversation["error_count"], run.conversation["gaps"]) == (0, [])


def test_predicates_read_the_answer_the_tool_call_and_the_cost(run):
    true = [
        contains(ANSWER),
        {"type": "output_lacks", "value": QUESTION},
        {"type": "output_lacks", "value": RESULT},
        {"type": "tool_called", "name": CALL.name, "arguments": {"parcel": 2}},
        {"type": "tool_not_called", "name": CALL.name, "arguments": {"parcel": 3}},
        {"type": "tool_not_called", "name": "refund"},
        {"type": "no_error"},
    ]

    assert outcome_on(run.project, run.conversation["id"], *true) == "pass"
    assert_weighs(run.project, run.conversation["id"], like=run.conversation["id"])


def test_the_title_and_the_chat_have_the_question_and_the_answer(run):
    [turn] = run.project.every(f"/conversations/{run.conversation['id']}/chat")

    assert [turn[side]["parts"][0]["content"] for side in ("question", "answer")] == [QUESTION, ANSWER]
    assert run.conversation["title"] == QUESTION
