"""The chat shows what people said, not a framework's own objects."""

import json

import pytest

from tests.support.dialogue import asked_for, call, own, said
from tests.support.spans import span

pytestmark = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)

QUESTION = "Where is parcel 2?"
AS_A_TASK = f"\nCurrent Task: {QUESTION}\n\nThis is the expected criteria for your final answer: One sentence."
STATE = {"question": QUESTION, "answer": "From an earlier turn.", "amount": 40}


def chat_of(project):
    [conversation] = project.conversations()
    [turn] = project.every(f"/conversations/{conversation['id']}/chat")
    question, answer = (turn[side] and turn[side]["parts"][0]["content"] for side in ("question", "answer"))
    assert question == conversation["title"] == QUESTION
    return answer, turn["paused"]


def opener(kind, given, returned):
    values = {"input.value": json.dumps(given), "output.value": json.dumps(returned)}
    return span(1, "run", {"openinference.span.kind": kind} | values, lasts=500)


@pytest.mark.parametrize(
    ("kind", "given", "prompt"),
    [
        ("AGENT", {"agent": {"role": "Help"}, "context": "A draft.", "tools": ["name='find' env_vars=[]"]}, AS_A_TASK),
        ("CHAIN", {"init_state": {}, "start_event": "AgentWorkflowStartEvent()", "tags": {"run": "5Ror"}}, QUESTION),
        ("CHAIN", {"settings": "Settings(retries=2, tone='very warm')", "event": "Begin()"}, QUESTION),
    ],
    ids=["CrewAI", "LlamaIndex", "any other"],
)
def test_a_description_of_an_object_is_not_taken_for_the_question(project, kind, given, prompt):
    project.record(opener(kind, given, "On its way."), call(2, [said("user", prompt)], "On its way.", parent=1))

    assert chat_of(project) == ("On its way.", False)


@pytest.mark.parametrize(
    ("interrupts", "reply", "answer"),
    [
        ([{"value": "Refund $40?"}], "Let me see.", "Refund $40?"),
        ([{"value": {"question": "Refund $40?", "amount": 40}}], "Let me see.", "Refund $40?"),
        ([{"value": {"amount": 40}}], "Let me see.", '{"amount": 40}'),
        ([], "Let me see.", "Let me see."),
        ([], asked_for("refund", "{}"), None),
    ],
)
def test_a_graph_that_pauses_answers_with_what_it_asks(project, interrupts, reply, answer):
    project.record(
        own(1, "agent.run", {"question": QUESTION}, STATE | {"__interrupt__": interrupts}, lasts=500),
        call(2, [said("user", QUESTION)], reply, parent=1),
    )

    assert chat_of(project) == (answer, True)


@pytest.mark.parametrize(
    ("value", "answer"),
    [('Say "it\'s fine"\nor not', 'Say "it\'s fine"\nor not'), ({"n": 4, "question": "Go?"}, "Go?"), (4, None)],
)
def test_an_instrumentors_exception_tells_of_the_pause(project, value, answer):
    node = span(2, "ask", {"openinference.span.kind": "CHAIN"}, parent=1, at=20)
    raised = node.events.add(name="exception").attributes
    raised.add(key="exception.type").value.string_value = "langgraph.errors.GraphInterrupt"
    raised.add(key="exception.message").value.string_value = f"(Interrupt(value={value!r}, id='8b2a'),)"
    node.status.code = node.status.STATUS_CODE_OK
    project.record(opener("CHAIN", {"question": QUESTION}, STATE), node)

    assert chat_of(project) == (answer, True)
