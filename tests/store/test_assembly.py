from itertools import groupby

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.spans import agent, chat, identity, span, tool


def names(project, conversation):
    return [event["name"] for event in project.events(conversation)]


def test_children_that_arrive_before_their_root_join_its_conversation_and_keep_their_link(project):
    project.record(chat(2, parent=1, at=5, prompt="Documents, then: where is it?"))
    [alone] = project.conversations()
    assert (alone["external_id"], [gap["code"] for gap in alone["gaps"]]) == (None, ["missing_parent"])

    project.record(agent(1, "ticket-81", "customer-7", question="Where is it?"))

    [joined] = project.conversations()
    assert (joined["external_id"], joined["user_id"], joined["gaps"]) == ("ticket-81", "customer-7", [])
    assert (joined["title"], joined["input_tokens"]) == ("Where is it?", 100)
    assert project.get(f"/conversations/{alone['id']}") | {"match": None} == joined


def test_a_sealed_trace_moves_to_the_conversation_that_its_root_names(project):
    project.record(chat(2, parent=1, prompt="Hello", more=identity("named-by-child")))
    [before] = project.conversations()
    project.seal()

    project.record(agent(1, "named-by-root", at=50))

    [after] = project.conversations()
    assert project.get(f"/conversations/{before['id']}")["external_id"] == after["external_id"] == "named-by-root"
    assert project.details(after)[1]["input_messages"][0]["parts"][0]["content"] == "Hello"


def test_a_conversation_that_a_trace_leaves_keeps_only_its_other_turns(project):
    project.record(chat(1, trace=1, more=identity("a", "ann")), chat(2, trace=2, parent=1, more=identity("a", "bo")))
    project.record(agent(1, "b", trace=2))

    [stayed] = project.conversations(external_id="a")
    assert (stayed["trace_count"], stayed["input_tokens"], stayed["user_ids"]) == (1, 100, ["ann"])


def test_every_end_user_is_recorded_in_the_order_that_they_appear(project):
    project.record(agent(1, "shared", "zoe"), agent(1, "shared", "adam", trace=2, at=2000))

    [conversation] = project.conversations(user_id="adam")
    assert (conversation["user_id"], conversation["user_ids"]) == ("zoe", ["zoe", "adam"])


def test_a_span_seen_again_is_ignored_even_if_it_differs(project):
    project.record(tool(1, result='"first"'))
    project.seal()
    project.record(tool(1, result='"second"'), tool(2, result='"new"', at=5))

    [conversation] = project.conversations()
    assert [event["output"] for event in project.details(conversation)] == ["first", "new"]


def test_the_same_ids_in_two_projects_are_unrelated(new_project):
    one = new_project()
    other = new_project(one.tenant_slug, "other")
    one.record(agent(1, "same", "ann", question="One"))
    other.record(agent(1, "same", "ann", question="Other"))

    assert [found["title"] for found in one.conversations(user_id="ann")] == ["One"]
    assert [found["title"] for found in other.conversations(external_id="same")] == ["Other"]


@pytest.mark.parametrize("text", ["team/a chat #2?&", " spaced ", "nul\0byte", "会話 🙏", "x" * 5000], ids=range(5))
def test_ids_are_free_text(project, text):
    project.record(agent(1, text, text), agent(1, text + "!", text + "!", trace=2))

    for name in ("external_id", "user_id"):
        assert [found[name] for found in project.conversations(**{name: text})] == [text[:1024]]


def test_numeric_ids_equal_their_text(project):
    project.record(*(agent(1, form, form, trace=trace) for trace, form in enumerate([8150, "8150", 8150.0], start=1)))

    [conversation] = project.conversations(external_id="8150")
    assert (conversation["trace_count"], conversation["user_ids"]) == (3, ["8150"])


def test_odd_names_times_and_counts_are_cleaned_rather_than_quarantined(project):
    project.record(
        span(1, "a\0b" + "c" * 1000),
        span(2, "", parent=1, at=1, end_time_unix_nano=0),
        span(3, "backwards", parent=1, at=2, lasts=-5),
        span(4, "far future", parent=1, start_time_unix_nano=2**64 - 1, end_time_unix_nano=2**64 - 1),
        chat(2**64 - 1, (-5, 2**63 - 1), parent=1, at=3, model="\0" * 900),
        span(5, "no clock", trace=2, start_time_unix_nano=0, end_time_unix_nano=0),
        resource={"service.name": "nul\0"},
    )

    assert project.stats() == {"events": 6, "conversations": 2, "pending": 0, "quarantined": 0}
    [conversation] = project.conversations(trace_id=f"{1:032x}")
    events = project.details(conversation)
    assert events[0]["name"] == "a\ufffdb" + "c" * 197
    assert [event["duration_ms"] for event in events] == [10, None, None, 10, None]
    assert (conversation["input_tokens"], conversation["cost_usd"], conversation["unpriced_calls"]) == (None, None, 1)
    assert events[3]["attributes"]["gen_ai.usage.output_tokens"] == 2**63 - 1


def test_dropped_attributes_are_named_as_a_gap(project):
    project.record(chat(1, dropped_attributes_count=12))

    [conversation] = project.conversations()
    [gap] = conversation["gaps"]
    assert (gap["code"], gap["event_id"]) == ("dropped_attributes", project.events(conversation)[0]["id"])
    assert "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT" in gap["message"]


def test_totals_add_up_across_turns(project):
    cached = {"gen_ai.usage.cache_read.input_tokens": 600}
    project.record(
        agent(1, "c", question="First"),
        chat(2, (1000, 100), parent=1, more=cached),
        agent(1, "c", question="Second", trace=2, at=60_000),
        chat(2, (500, 50), trace=2, parent=1, at=60_001, model="made-up-model"),
        tool(3, trace=2, parent=1, at=60_020, error="timed out"),
    )

    [found] = project.conversations()
    assert (found["title"], found["trace_count"], found["event_count"], found["error_count"]) == ("First", 2, 5, 1)
    assert (found["input_tokens"], found["cached_tokens"], found["output_tokens"]) == (1500, 600, 150)
    assert found["cost_usd"] == pytest.approx((400 * 0.15 + 600 * 0.075 + 100 * 0.6) / 10**6)
    assert (found["llm_calls"], found["unpriced_calls"], found["duration_ms"]) == (2, 1, 2000)
    assert names(project, found) == ["agent", "chat", "agent", "chat", "lookup"]


def test_the_number_of_queries_does_not_grow_with_the_batch(project):
    def queries_for(traces):
        project.record(*(chat(2, trace=trace, parent=1, more=identity(f"first {trace}")) for trace in traces))
        project.send(*(agent(1, f"second {trace}", f"user {trace}", trace=trace) for trace in traces))
        with CaptureQueriesContext(connection) as queries:
            project.settle()
        statements = [query["sql"] for query in queries if "tenancy_datakey" not in query["sql"]]
        if connection.vendor == "sqlite":
            # One insert is cut into as many statements as SQLite's limit on variables takes.
            return len(list(groupby(statements, key=lambda statement: statement.partition(" VALUES ")[0])))
        return len(statements)

    queries_for(range(50, 51))  # the first of an operation also makes its series
    assert queries_for(range(1, 41)) == queries_for(range(100, 1100))
    assert project.stats()["conversations"] == 1041


@pytest.mark.parametrize("provider_first", [False, True])
def test_a_call_that_is_reported_again_in_a_trace_of_its_own_counts_once_while_both_are_here(project, provider_first):
    deliveries = [
        ("framework", [span(2, parent=1, attributes=identity("c")), chat(3, parent=2, prompt="Hi")]),
        ("provider", [chat(1, trace=2, at=1, more=identity("c")), chat(1, trace=3, at=500, more=identity("c"))]),
    ]
    for scope, spans in reversed(deliveries) if provider_first else deliveries:
        project.record(*spans, scope=scope)

    def totals():
        return [(found["llm_calls"], found["input_tokens"]) for found in project.conversations(external_id="c")]

    assert totals() == [(2, 200)]
    project.record(agent(1, "elsewhere"))
    assert totals() == [(2, 200)]
