import pytest

from tests.support.dialogue import asked_for, call, event_id, own, returned, said, tool_call
from tests.support.spans import agent, span


def chat_of(project, **query):
    [conversation] = project.conversations()

    def words(found):
        return found and (found["parts"][0]["content"], int(found["event_id"][32:], 16))

    turns = project.every(f"/conversations/{conversation['id']}/chat", **query)
    return [(words(turn["question"]), words(turn["answer"]), turn["failed"]) for turn in turns]


@pytest.mark.parametrize(
    "output", ["It ships today.", {"answer": "It ships today."}, {"messages": [said("assistant", "It ships today.")]}]
)
def test_the_chat_has_the_agents_words_and_leads_to_the_call_that_wrote_them(project, output):
    project.record(
        own(1, "agent.run", {"question": "When?", "customer": 7}, output, lasts=500),
        call(2, [said("user", "Documents, and then: When?")], "It ships today.", parent=1),
        call(3, [said("user", "Is this polite?")], "polite", parent=1),
    )
    assert chat_of(project) == [(("When?", 1), ("It ships today.", 2), False)]


def test_turns_without_an_agents_words_and_turns_that_failed(project):
    project.record(
        agent(1, "talk"),
        call(2, [said("user", "Hello")], asked_for("lookup", "{}"), parent=1),
        call(3, [said("user", "Hello"), returned("found")], "Hi", parent=1),
        agent(1, "talk", question="Again", trace=2, at=5000, error="Crashed"),
        call(2, [said("user", "Again")], "Never delivered", trace=2, parent=1, at=5001),
    )
    assert chat_of(project, limit=1) == [(("Hello", 2), ("Hi", 3), False), (("Again", 1), None, True)]


def find(project, text, limit=100):
    [conversation] = project.conversations()
    hits, link = [], f"/conversations/{conversation['id']}/find?limit={limit}"
    while link:
        page = project.call("POST", link.removeprefix("http://localhost"), {"text": text}).json()
        hits, link = hits + page["results"], page["next"]
    return hits


@pytest.mark.parametrize("limit", [1, 100])
def test_find_tells_new_text_from_resent_history(project, limit):
    result = returned('{"city": "Z\\u00fcrich"}')
    project.record(
        tool_call(1, result={"city": "Zürich"}),
        call(2, [result], "Noted."),
        call(3, [result, said("user", "Go on")], "Done."),
        call(4, [result, said("user", "Not ZÜRICH!")], "Sorry."),
        span(5, "other", {"office": "zürich"}, at=200),
    )
    hits = find(project, "zürich", limit)
    assert [(hit["event_id"], hit["field"], hit["is_repeat"]) for hit in hits] == [
        (event_id(1), "output", False),
        (event_id(2), "input", False),
        (event_id(3), "input", True),
        (event_id(4), "input", False),
        (event_id(5), "attributes", False),
    ]
    assert (hits[3]["before"][-4:], hits[3]["match"], hits[3]["after"]) == ("Not ", "ZÜRICH", "!")


@pytest.mark.parametrize("text", ['say "hi" now', "(a+)+[", "9007199254740993", "急いで", "Timed out", "lookup"])
def test_find_takes_any_text_literally(project, text):
    result = {"note": 'say "hi"\nnow (a+)+[ 急いで', "n": 9007199254740993}
    project.record(tool_call(1, result=result, error="timed  out"), span(2))
    assert [hit["event_id"] for hit in find(project, text)] == [event_id(1)]


@pytest.mark.parametrize("text", ["", "  ", "x" * 501])
def test_find_refuses_nothing_and_too_much(project, text):
    project.record(span(1))
    answer = project.call("POST", f"/conversations/{project.conversations()[0]['id']}/find", {"text": text})
    assert (answer.status, answer.json()["detail"][:5]) == (400, "text:")


@pytest.mark.parametrize("output", [["It ships today.", [{"id": 1}]], {"generation": "It ships today.", "tries": 1}])
def test_neither_an_id_nor_a_guardrails_verdict_is_taken_for_the_chat(project, output):
    project.record(
        own(1, "agent.run", {"session": "0b9f3c1e-7a52-4c0e-9d1f-5a6b7c8d9e0f", "said": "yes"}, output, lasts=500),
        call(2, [said("user", "yes")], "It ships today.", parent=1),
        call(3, [said("user", "Is this safe?")], "SAFE", parent=1),
    )
    assert chat_of(project) == [(("yes", 1), ("It ships today.", 2), False)]


def test_find_keeps_backslashes(project):
    project.record(tool_call(1, arguments={"path": "C:\\new\\table"}))
    assert [hit["field"] for hit in find(project, "C:\\new\\table")] == ["input"]
