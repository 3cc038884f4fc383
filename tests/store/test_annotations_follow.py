"""Annotations stay with their traces, and scores in spans come out the same in any order."""

from itertools import permutations

from playhead_server.conversations.annotations import access
from tests.support.annotations import (
    RESULT,
    Teammate,
    add,
    event_id,
    later_feedback,
    link,
    listed,
    result,
    result_event,
)
from tests.support.keeping import named
from tests.support.spans import agent, identity, log, span, tool


def test_annotations_follow_a_trace_that_leaves_its_conversation_empty(project):
    project.record(agent(1, "ticket", trace=2), tool(2, parent=1))
    ticket, ada = named(project, "ticket"), Teammate(project)
    [alone] = [row for row in project.conversations() if row["external_id"] is None]
    for conversation, value in ((ticket, 1), (alone, 0)):
        add(project, conversation, "tags", name="refund")
        ada.add(conversation, "scores", name="feedback", value=value)
    add(project, alone, "tags", name="slow")
    add(project, alone, "notes", text="On the step", event_id=event_id(2))
    add(project, alone, "notes", text="On the whole")

    project.record(agent(1, "ticket"))

    [merged] = project.conversations()
    assert (merged["tags"], merged["feedback"]) == (["refund", "slow"], {"good": 0, "bad": 1})
    assert listed(project, merged, "notes", "text", "event_id") == [
        ("On the step", event_id(2)),
        ("On the whole", None),
    ]


def test_a_conversation_that_keeps_a_trace_keeps_its_own_annotations(project):
    project.record(agent(1, "first", trace=2), span(2, attributes=identity("first"), parent=1))
    first = named(project, "first")
    add(project, first, "notes", text="Leaves", event_id=event_id(2))
    add(project, first, "notes", text="Stays")

    project.record(agent(1, "second"))

    assert listed(project, first, "notes", "text") == ["Stays"]
    assert listed(project, named(project, "second"), "notes", "text") == ["Leaves"]


def test_a_trace_that_moves_while_a_note_is_on_its_way_gets_the_note(project, monkeypatch):
    project.record(tool(2, parent=1))
    [alone] = project.conversations()
    project.send(agent(1, "ticket"))
    read_body = access.read_json_body
    monkeypatch.setattr(access, "read_json_body", lambda *sent: project.settle() or read_body(*sent))

    add(project, alone, "notes", text="In time")

    assert listed(project, named(project, "ticket"), "notes", "text") == ["In time"]


def test_order_batching_and_repeats_change_no_score(project):
    def outcome(number, order):
        trace, judge = 2 * number + 1, 2 * number + 2
        sends = [
            lambda: project.send(agent(1, f"ticket {number}", trace=trace)),
            lambda: project.send(tool(2, parent=1, trace=trace, events=[result_event("safe", 1)] * 2)),
            lambda: project.send_logs(log(2, RESULT, attributes=result("relevant", 0.5), trace=trace, at=1)),
            lambda: project.send(later_feedback("feedback", 0, about=link(2, trace), trace=judge)),
        ]
        for position, index in enumerate([*order, order[0]]):
            sends[index]()
            if (number + position) % 3:
                project.settle()
        project.settle()
        scores = listed(project, named(project, f"ticket {number}"), "scores", "name", "value", "event_id", "source")
        return [(name, value) for name, value, *rest in scores if rest == [event_id(2, trace), "evaluation"]]

    for number, order in enumerate(permutations(range(4))):
        assert outcome(number, order) == [("safe", 1), ("safe", 1), ("relevant", 0.5), ("feedback", 0)], order


def test_a_score_names_its_step_only_once_that_has_arrived(project):
    project.record(agent(1, "ticket"), later_feedback("tone", 1, about=link(2), trace=2))
    ticket = named(project, "ticket")
    assert listed(project, ticket, "scores", "event_id") == [None]

    project.record(tool(2, parent=1))
    assert listed(project, ticket, "scores", "event_id") == [event_id(2)]


def test_the_sdks_score_is_about_its_parent_or_else_the_conversation(project):
    project.record(
        span(2, parent=1, events=[result_event("tone", 0.25, "curt", "No greeting.")]),
        span(1, attributes=identity("ticket"), trace=2, events=[result_event("feedback", 1, at=1)]),
        scope="playhead",
    )
    project.record(agent(1, "ticket"))

    assert listed(project, named(project, "ticket"), "scores", "name", "label", "comment", "event_id", "source") == [
        ("tone", "curt", "No greeting.", event_id(1), "sdk"),
        ("feedback", None, None, None, "sdk"),
    ]


def test_an_odd_evaluation_is_cleaned_and_its_span_is_indexed(project):
    odd = result_event("n\0" * 500, 1e308, "l" * 500, "c" * 30_000) | {"time_unix_nano": 2**64 - 1}
    project.record(agent(1, "ticket", events=[odd]))

    assert listed(project, named(project, "ticket"), "scores", "name", "value", "label", "comment", "created_at") == [
        ("n\0" * 100, 1e308, "l" * 200, "c" * 20_000, "2026-05-28T20:26:40.000000Z")
    ]
