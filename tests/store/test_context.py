import json
import random

import pytest

from bench import workload
from tests.support.backends import only_sqlite
from tests.support.dialogue import (
    asked_for,
    call,
    event_id,
    memory_read,
    own,
    retrieval,
    returned,
    said,
    tool_call,
)
from tests.support.spans import agent

# This is worked out from a replay, with no query of its own. test_routes.py asks for it on both databases.
pytestmark = only_sqlite

ARTICLE = "Sale items can be returned within 30 days of delivery, for a “full” refund."


def context(project, number, trace=1):
    [conversation] = project.conversations()
    return project.get(f"/conversations/{conversation['id']}/events/{event_id(number, trace)}/context")


def outline(sections):
    return [(one["source"], one["event_id"] and int(one["event_id"][32:], 16), one["text"]) for one in sections]


def test_each_section_is_the_exact_text_and_leads_to_its_event_on_every_tier(project):
    result, request = '{"status":"sold in Z\\u00fcrich"}', asked_for("lookup", '{"id":1}')
    system = said("system", f"Be brief. Likes hiking in Norway. Sources: {json.dumps([ARTICLE])}")
    history = [system, said("user", "Can I return it?")]
    project.record(
        agent(1, question="Can I return it?"),
        memory_read(2, {"key": "hobby", "content": "Likes hiking in Norway."}, parent=1),
        retrieval(3, ARTICLE, parent=1),
        call(4, history, request, parent=1),
        tool_call(5, result=json.loads(result), parent=1),
        call(6, [*history, request, returned(result)], parent=1),
    )

    hot = context(project, 6)
    project.seal()

    assert context(project, 6) == hot
    assert outline(hot["sections"]) == [
        ("system", None, "Be brief. "),
        ("memory", 2, "Likes hiking in Norway."),
        ("system", None, ' Sources: ["'),
        ("retrieval", 3, json.dumps(ARTICLE)[1:-1]),
        ("system", None, '"]'),
        ("user", 1, "Can I return it?"),
        ("assistant", 4, 'lookup({"id":1})'),
        ("tool", 5, result),
    ]
    assert [one["change"] for one in hot["sections"]] == ["kept"] * 6 + ["added"] * 2
    assert (hot["previous_event_id"], hot["removed"]) == (event_id(4), [])
    assert len(hot["shares"]) == 6
    assert sum(share["share"] for share in hot["shares"]) == pytest.approx(1)
    assert context(project, 5)["sections"] == []


def test_a_later_event_is_never_a_source(project):
    project.record(call(1, [said("user", ARTICLE)]), retrieval(2, ARTICLE))
    assert outline(context(project, 1)["sections"]) == [("user", None, ARTICLE)]


def test_the_previous_call_is_the_one_that_this_continues(project):
    opening = [said("system", "Answer."), said("user", "Hello")]
    project.record(
        call(1, opening, "Hi"),
        call(2, [said("system", "Classify."), said("user", "Text: Bye")]),
        call(3, [opening[0], said("assistant", "Hi"), said("user", "Bye")]),
    )
    found = context(project, 3)
    assert found["previous_event_id"] == event_id(1)
    assert outline(found["removed"]) == [("user", None, "Hello")]


def test_tool_definitions_are_shown_with_their_change(project):
    def tools(*names):
        return {"gen_ai.tool.definitions": json.dumps([{"name": name} for name in names])}

    prompt = [said("user", "Hello")]
    project.record(call(1, prompt, more=tools("a")), call(2, prompt, more=tools("a", "b")))
    definitions = context(project, 2)["tool_definitions"]
    assert (definitions["change"], definitions["previous_text"]) == ("changed", '{"name": "a"}')


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_every_message_of_a_long_flattened_run_is_traced(project, is_shuffled):
    spans = workload.long_run(80, 1, 10**18).spans
    for one in spans if is_shuffled else ():
        pairs = workload.attributes(
            {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in one.attributes}
        )
        random.Random(1).shuffle(pairs)
        del one.attributes[:]
        one.attributes.extend(pairs)
    project.record(*spans)
    [conversation] = project.conversations()
    ids = [event["id"] for event in project.events(conversation)]

    sections = project.get(f"/conversations/{conversation['id']}/events/{ids[-1]}/context")["sections"]

    assert [one["event_id"] for one in sections] == [None, *[ids[1]] * 4, ids[0], *ids[2:-1]]


def test_a_sub_agents_report_and_a_finished_tool_are_the_sources(project):
    report, result = "The flight to Oslo leaves at nine.", "No seats are left today."
    project.record(
        agent(1, question="Plan my trip"),
        own(2, "agent.run", "Find flights", report, parent=1),
        tool_call(3, result=result, parent=1),
        tool_call(4, result=result, parent=1, lasts=900),
        call(5, [said("user", f"{report} {result}")], parent=1),
    )
    assert outline(context(project, 5)["sections"]) == [("assistant", 2, report + " "), ("tool", 3, result)]
