import json

from tests.store.linking import links, visit
from tests.support.dialogue import call, event_id, memory_read, memory_write, own, retrieval, said
from tests.support.spans import span

POSTAGE = "Postage is free with our prepaid label, which you can print from the Orders page of your account."


def test_each_chunk_says_whether_it_reached_a_prompt(project):
    whole, unused = "Returns are free within thirty days.", "Gift cards are valid for two years."
    project.record(retrieval(1, whole, POSTAGE, unused, None))
    assert {document["use"] for document in links(project, 1)["documents"]} == {"unknown"}

    project.record(call(2, [said("user", POSTAGE[:50])]), call(3, [said("user", whole)]))

    assert links(project, 1)["documents"] == [
        {"use": "whole", "event_id": event_id(3)},
        {"use": "cut", "event_id": event_id(2)},
        {"use": "unused", "event_id": None},
        {"use": "unknown", "event_id": None},
    ]


def test_a_read_leads_to_the_latest_earlier_write_in_another_conversation(project):
    visit(project, 5, "maya", memory_write, "city", "Lives in Lisbon")
    visit(project, 4, "maya", memory_read, {"key": "city", "content": "Lives in Lisbon"}, "lives nowhere")
    visit(project, 3, "noor", memory_write, "city", "Lives in Lisbon")
    visit(project, 2, "maya", memory_write, "city", "Lives in Lisbon")
    visit(project, 1, "maya", memory_write, "city", "Lives in Amsterdam")
    project.seal()

    found, unknown = links(project, 2, trace=4)["memories"]

    assert found["write"]["event_id"] == event_id(2, trace=2)
    assert found["write"]["conversation_id"] == project.conversations(external_id="talk-2")[0]["id"]
    assert (found["write"]["is_same_content"], found["write"]["is_other_end_user"]) == (True, False)
    assert unknown["write"] is None
    assert links(project, 2, trace=2)["previous_value"] == "Lives in Amsterdam"
    assert links(project, 2, trace=3)["previous_value"] is None


def test_another_end_users_write_is_found_by_its_words_and_never_by_its_key_alone(project):
    visit(project, 1, "noor", memory_write, "city", "Lives in Dublin")
    visit(project, 2, "maya", memory_read, {"key": "city", "content": "Lives in Lisbon"}, " Lives in  Dublin")
    by_key, by_words = links(project, 2, trace=2)["memories"]
    assert by_key["write"] is None
    assert by_words["write"]["is_other_end_user"]


def test_a_write_in_another_project_is_never_found(project, new_project):
    visit(new_project(project.tenant_slug, "other"), 1, "maya", memory_write, "city", "Lives in Lisbon")
    visit(project, 2, "maya", memory_read, {"key": "city", "content": "Lives in Lisbon"})
    assert links(project, 2, trace=2)["memories"][0]["write"] is None


def test_opentelemetrys_memory_records_are_linked(project):
    records = {"gen_ai.memory.records": json.dumps([{"id": "m1", "content": "Prefers tea"}, {"content": "Has a dog"}])}
    project.record(
        span(1, "write", {"gen_ai.operation.name": "upsert_memory"} | records),
        span(2, "read", {"gen_ai.operation.name": "search_memory"} | records, at=50),
    )
    assert [memory["write"]["event_id"] for memory in links(project, 2)["memories"]] == [event_id(1)] * 2


def test_a_state_is_set_against_the_one_before(project):
    def node(number, state):
        return own(number, "span", state, name="plan", more={"metadata": '{"langgraph_node": "plan"}'})

    def snapshot(number, state):
        return own(number, "span", None, state, name="state", more={"playhead.snapshot": True})

    project.record(snapshot(1, {"n": 2**70}), node(2, {"a": 1}), snapshot(3, {"n": 2}), node(4, {"a": 2}), span(5))

    assert links(project, 1)["state"] == {"before": None, "after": {"n": 2**70}, "before_event_id": None}
    assert links(project, 3)["state"] == {"before": {"n": 2**70}, "after": {"n": 2}, "before_event_id": event_id(1)}
    assert links(project, 4)["state"] == {"before": {"a": 1}, "after": {"a": 2}, "before_event_id": event_id(2)}
    assert links(project, 5)["state"] is None


def test_content_that_is_short_or_merely_alike_does_not_mislead(project):
    for trace, write in enumerate([("bal", "-150.00"), ("bal", "15,000"), ("city", "Lisbon"), ("sister", "Porto")], 1):
        visit(project, trace, "maya", memory_write, *write)
    visit(project, 5, "noor", memory_write, "vegan", "yes")
    read = [{"key": key, "content": text} for key, text in [("bal", "-150.00"), ("city", "Porto"), ("pets", "yes")]]
    visit(project, 6, "maya", memory_read, *read)

    writes = [memory["write"] for memory in links(project, 2, trace=6)["memories"]]

    assert [write and (write["event_id"], write["is_same_content"]) for write in writes] == [
        (event_id(2, trace=1), True),
        (event_id(2, trace=3), False),
        None,
    ]
