import json
import uuid

import pytest

from playhead._comparison import compare
from playhead_server.conversations.comparison import comparing
from playhead_server.dialects.history import HistoryReader
from playhead_server.dialects.interpret import read_content
from tests.support.backends import only_sqlite
from tests.support.spans import agent, chat, tool
from tests.support.views import view

# This is worked out from a replay, with no query of its own. test_routes.py asks for it on both databases.
pytestmark = only_sqlite


def record_run(project, trace, stock, tokens=(100, 10)):
    within = {"trace": trace, "parent": 1}
    asked = [{"role": "assistant", "parts": [{"type": "tool_call", "id": f"c{trace}", "name": "stock"}]}]
    project.record(
        agent(1, f"run-{trace}", question="Any tents?", trace=trace),
        chat(2, prompt="Any tents?", more={"gen_ai.output.messages": json.dumps(asked)}, at=10, **within),
        tool(3, "stock", result=stock, at=100, **within),
        chat(4, tokens, prompt=stock, answer=stock, at=200, lasts=50, **within),
        chat(5, tokens, prompt=stock, answer=stock, at=201, lasts=48, trace=trace, parent=4),
    )
    [conversation] = project.conversations(external_id=f"run-{trace}")
    return conversation


def path(a, b):
    return f"/conversations/{a['id']}/compare/{b['id']}"


def test_it_names_the_first_divergence_and_agrees_with_each_conversations_totals(project):
    a = record_run(project, 1, "3 left")
    project.seal()
    b = record_run(project, 2, "none", tokens=(150, 10))

    found = project.get(path(a, b))

    assert [pair["differences"] for pair in found["pairs"]] == [[], [], ["output"], ["input", "output"]]
    assert (found["identical"], found["first_divergence"]) == (False, 2)
    assert found["pairs"][2]["b"]["id"] == project.events(b)[2]["id"]
    assert found["kinds"]["llm.call"] == {"a": 2, "b": 2, "difference": 0}
    assert found["input_tokens"]["difference"] == 50
    for total in ("duration_ms", "input_tokens", "cached_tokens", "output_tokens", "cost_usd"):
        assert (found[total]["a"], found[total]["b"]) == (a[total], b[total])


def test_the_sdk_finds_the_same_from_the_events_that_the_api_gives(project):
    a, b = record_run(project, 1, "3 left"), record_run(project, 2, "none")

    assert project.get(path(a, b)) == compare(project.details(a), project.details(b)).to_dict()


def test_the_other_may_be_in_another_project_but_not_in_another_tenant(project, new_project):
    own = record_run(project, 1, "none")
    sibling = record_run(new_project(project.tenant_slug, "staging"), 2, "none")
    foreign = record_run(new_project(), 3, "none")

    assert project.get(path(own, sibling))["identical"]
    for a, b in [(own, foreign), (foreign, own), (own, {"id": uuid.uuid4()})]:
        assert project.call("GET", path(a, b)).status == 404


def test_an_analyst_may_not_learn_whether_payloads_are_equal(project):
    run = record_run(project, 1, "none")

    assert project.call("GET", path(run, run), token=project.token("analyst")).status == 403
    assert project.get(path(run, run), token=project.token("viewer"))["identical"]


@pytest.mark.parametrize(("limit", "value", "said"), [("MAX_EVENTS", 4, "has 5 events"), ("MAX_MIB", 0, "0 MiB")])
def test_a_conversation_past_a_limit_is_refused(project, monkeypatch, limit, value, said):
    run = record_run(project, 1, "none")
    monkeypatch.setattr(comparing, limit, value)

    answer = project.call("GET", path(run, run))

    assert answer.status == 422
    assert said in answer.json()["detail"]


@pytest.mark.parametrize("also_as_json", [False, True])
def test_skipping_resent_history_reads_the_same_messages(also_as_json):
    history, texts = HistoryReader(), [f"message {n}" for n in range(30)]
    edited = [*texts[:12], "edited", *texts[13:]]

    for prompt in [texts[:12], texts[:20], texts[:20], edited, texts[:15], texts[5:], texts]:
        attributes = {"openinference.span.kind": "LLM"}
        for number, text in enumerate(prompt):
            attributes[f"llm.input_messages.{number}.message.role"] = "user" if number else "system"
            attributes[f"llm.input_messages.{number}.message.content"] = text
        if also_as_json:
            attributes["gen_ai.input.messages"] = json.dumps([{"role": "user", "content": t.upper()} for t in prompt])
        call = view(attributes)

        assert history.read(call) == read_content(call)
        assert len(read_content(call).input_messages) == len(prompt)
