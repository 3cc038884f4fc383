"""Each predicate, on the conversation that is marked and on branches of it."""

import json
from itertools import count

import pytest

from tests.support.annotations import event_id
from tests.support.backends import only_sqlite
from tests.support.branching import branch, marked
from tests.support.everything import quarantine
from tests.support.failing import contains, judged, mark, reply
from tests.support.keeping import decide, named, record_selectively
from tests.support.spans import agent, chat, graph_run, span, tool

pytestmark = only_sqlite
_traces = count(100, 10)
IN = {"parent": 1, "at": 5}


@pytest.fixture(scope="module")
def project(new_project):
    return new_project()


def moved(spans):
    """Into traces of their own."""
    offset = next(_traces)
    copies = [type(one).FromString(one.SerializeToString()) for one in spans]
    for one in copies:
        one.trace_id = (int.from_bytes(one.trace_id) + offset).to_bytes(16)
    return copies, offset


def record(project, *spans):
    copies, offset = moved(spans)
    project.record(*copies, resource={"session.id": f"talk-{offset}"})
    return named(project, f"talk-{offset}") | {"trace": offset + 1}


def lacks(value, **more):
    return {"type": "output_lacks", "value": value, **more}


def matches(pattern):
    return {"type": "output_matches", "pattern": pattern}


def called(name, **arguments):
    return {"type": "tool_called", "name": name} | ({"arguments": arguments} if arguments else {})


def uncalled(name, **arguments):
    return called(name, **arguments) | {"type": "tool_not_called"}


def state(path, value):
    return {"type": "state_equals", "path": path, "value": value}


def cost(usd):
    return {"type": "max_cost", "usd": usd}


def steps(most):
    return {"type": "max_steps", "count": most}


def both(*of):
    return {"type": "all", "of": of}


def snapshot(number, value, **placement):
    return span(number, "state", {"playhead.snapshot": True, "playhead.output": json.dumps(value)}, **placement)


NO_ERROR = {"type": "no_error"}
# gpt-4o-mini, at $0.15 a million.
PRICED = (1_000_000, 0)
ASKS = {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", "name": "refund", "arguments": {}}]}
ASKING = chat(2, more={"gen_ai.output.messages": json.dumps([ASKS])}, **IN)
HISTORY = [{"role": "user", "content": "Refund?"}, {"role": "assistant", "content": "Done."}]
BOOKING = tool(2, "book", json.dumps({"city": "Oslo", "paid": True, "who": {"name": "Ann", "age": 40}}), **IN)

# The spans, then what passes, what fails and what is inconclusive.
CASES = {
    "the last turn's answer": (
        [
            *reply(1, "First."),
            *reply(2, "Yes, 30 DAYS.", chat(2, prompt="Hi", answer="Draft.", trace=2, **IN), at=2000),
        ],
        [contains("30 DAYS"), contains("30 days", ignore_case=True), lacks("First"), matches(r"^Yes, \d+"), NO_ERROR],
        [contains("30 days"), contains("Draft"), contains("May I"), lacks("yes", ignore_case=True), matches("^No")],
        [state("a", 1)],
    ),
    "a snapshot and a memory write after the last turn": (
        [*reply(1, "Yes."), snapshot(1, {"text": "No."}, trace=2, at=2000), tool(1, trace=3, at=3000)],
        [contains("Yes"), lacks("No")],
        [],
        [],
    ),
    "a structured output": (
        reply(1, {"answer": "Sorry.", "refund": True, "note": 'say "no"'}),
        [contains("Sorry"), contains('"refund": true'), contains('"refund":true'), contains('say "no"')],
        [lacks("refund"), matches('"refund": false')],
        [],
    ),
    "a graph's state, whose history is no output": (
        reply(1, {"messages": HISTORY, "status": "closed"}),
        [contains("Done."), contains('"status": "closed"'), lacks("Refund?")],
        [],
        [],
    ),
    "a framework's envelope": (
        reply(1, {"raw": "Done.", "tasks": [{"name": "Refund?", "log": HISTORY}], "user": {"role": "admin"}}),
        [contains("Done."), contains('"role": "admin"'), lacks("Refund?")],
        [],
        [],
    ),
    "an object's description that was cut short": (
        reply(1, "StopEvent(result=Output(text='It is fo...", chat(2, prompt="Hi", answer="It is foggy.", **IN)),
        [matches(r"^It is foggy\.$")],
        [lacks("foggy")],
        [],
    ),
    "third-party spans": (
        [chat(2, PRICED, prompt="Hi", answer="Fog.", **IN), chat(3, PRICED, parent=2, at=6), agent(1)],
        [contains("Fog"), cost(0.15), steps(2), uncalled("book")],
        [cost(0.149), steps(1), called("book")],
        [],
    ),
    "no output": (reply(1, None, error="Boom"), [], [NO_ERROR], [contains("a"), lacks("a"), matches("a")]),
    "an earlier answer, and none in the last turn": (
        [*reply(1, "Yes."), *reply(2, None, at=2000)],
        [],
        [],
        [lacks("a")],
    ),
    "no content": ([chat(2, **IN), agent(1)], [NO_ERROR], [], [lacks("a"), called("book"), uncalled("book")]),
    "attributes that were dropped": (
        reply(1, "Yes, and", dropped_attributes_count=1),
        [contains("Yes")],
        [lacks("Yes")],
        [contains("more"), lacks("more"), matches("and$")],
    ),
    "a redacted output": (
        reply(1, "Write to [redacted: email]."),
        [contains("Write"), matches("^Write to "), matches(r"\.$")],
        [],
        [lacks("ann@example.com"), contains("ann@example.com"), matches("@"), matches("^[^@]+$"), matches("email")],
    ),
    "words that are also in a redaction": (
        reply(1, "Write to [redacted: email]. We sent mail."),
        [contains("mail"), matches("mail")],
        [lacks("mail")],
        [contains("email"), lacks("email")],
    ),
    "tools": (
        reply(1, "Ok.", BOOKING, tool(3, "find", '"Oslo"', **IN), tool(4, "mail", '{"to": "[redacted: email]"}', **IN)),
        [called("book"), called("book", city="Oslo", who={"name": "Ann"}), uncalled("book", paid=1), uncalled("pay")],
        [called("book", city="Rome"), called("book", seat=None), uncalled("book"), uncalled("find", city="Oslo")],
        [called("find", city="Rome"), uncalled("mail", to="ann@example.com")],
    ),
    "a tool that was asked for and has no step": (
        reply(1, "Ok.", ASKING),
        [uncalled("book")],
        [],
        [called("refund"), uncalled("refund")],
    ),
    "an agent whose calls are not recorded": (reply(1, "Ok."), [steps(1)], [], [uncalled("book"), cost(1)]),
    "a missing parent": (
        [BOOKING, chat(3, PRICED, prompt="Hi", answer="Fog.", **IN)],
        [called("book")],
        [uncalled("book"), cost(0.1), steps(1)],
        [uncalled("pay"), NO_ERROR, cost(1), steps(9), contains("Fog")],
    ),
    "an error that was caught": (reply(1, "Ok.", tool(2, error="Stopped", **IN)), [], [NO_ERROR], []),
    "a model without a price": (
        reply(1, "Ok.", chat(2, PRICED, **IN), chat(3, model="home-made", parent=1, at=50)),
        [],
        [cost(0.1)],
        [cost(100)],
    ),
    "snapshots": (
        reply(1, "Ok.", snapshot(2, {"n": 1}, **IN), snapshot(3, {"n": 2.0, "cart": [{"a": None}]}, parent=1, at=9)),
        [state("n", 2), state("cart.0.a", None), state("cart.-1", {"a": None})],
        [state("n", 1), state("n", "2"), state("cart.1", None), state("other", None), state("n.deeper", 2)],
        [],
    ),
    "a checkpoint": ([graph_run(1, {"plan": {"done": True}})], [state("plan.done", True)], [state("plan.done", 1)], []),
    "several together": (
        reply(1, "Yes."),
        [both(contains("Yes"), NO_ERROR)],
        [both(state("a", 1), contains("No"), NO_ERROR)],
        [both(contains("Yes"), state("a", 1))],
    ),
}


def on_original(project, conversation, validator):
    return mark(project, conversation, validator)["original"]


@pytest.mark.parametrize("case", CASES)
def test_a_predicate_passes_fails_or_cannot_tell(project, case):
    spans, *expected = CASES[case]
    conversation = record(project, *spans)

    for outcome, validators in zip(["pass", "fail", "inconclusive"], expected, strict=True):
        for validator in validators:
            result = on_original(project, conversation, validator)
            assert result["outcome"] == outcome, (validator, result["reason"])


def test_what_is_in_quarantine_or_has_lost_its_payload_cannot_pass(new_project):
    project = new_project()
    record_selectively(project)
    bare = record(project, *reply(1, "Yes.", BOOKING, snapshot(3, {"n": 1}, **IN)))
    decide(1)
    holed = record(project, *reply(1, "Yes."))
    quarantine(project, tool(2, error="Boom", trace=holed["trace"], **IN))

    unknown = [(bare, lacks("No")), (bare, uncalled("book", city="Oslo")), (bare, state("n", 1)), (holed, NO_ERROR)]
    assert {on_original(project, *pair)["outcome"] for pair in unknown} == {"inconclusive"}
    assert on_original(project, bare, called("book"))["outcome"] == "pass"


def outcomes_on_a_branch(project, parent, spans, *validators):
    run = branch(project, parent, *moved(spans)[0])
    return run, [judged(project, mark(project, parent, one), run)["result"]["outcome"] for one in validators]


def test_served_calls_count_for_what_they_took_in_the_recording(project):
    inner = [chat(4, PRICED, parent=3, at=21), tool(5, "pay", parent=3, at=25)]
    parent = record(project, *reply(1, "No.", chat(2, PRICED, **IN), tool(3, "helper", parent=1, at=20), *inner))

    def served(trace):
        # An edited answer has no usage of its own, and a served tool hides the calls that it made.
        edited = marked(chat(2, (0, 0), **IN), provenance="edited", source=event_id(2, trace=trace))
        helper = marked(tool(3, "helper", parent=1, at=20), provenance="recorded", source=event_id(3, trace=trace))
        return reply(1, "Yes.", edited, helper)

    asked = cost(0.3), cost(0.29), steps(5), steps(4), uncalled("pay")
    child, first = outcomes_on_a_branch(project, parent, served(parent["trace"]), *asked)
    trace = int(project.events(child.branch)[0]["trace_id"], 16)
    _, second = outcomes_on_a_branch(project, child.branch, served(trace), *asked)

    assert project.get(f"/conversations/{child.branch['id']}")["cost_usd"] == 0
    assert first == second == ["pass", "fail", "pass", "fail", "inconclusive"]


def test_an_edited_call_that_names_no_source_has_an_unknown_cost(project):
    parent = record(project, *reply(1, "No."))
    spans = reply(1, "Yes.", marked(chat(2, (1, 1), **IN), provenance="edited"))

    assert outcomes_on_a_branch(project, parent, spans, cost(1))[1] == ["inconclusive"]


def test_calls_that_were_made_only_to_be_compared_are_not_the_runs(project):
    parent = record(project, *reply(1, "No."))
    compared = {"more": {"playhead.rerun.is_comparison": event_id(2)}, "prompt": "Hi", "answer": "Other."}
    spans = [
        *reply(1, "Yes.", chat(2, PRICED, **IN), chat(3, (9_000_000, 0), error="Busy", parent=1, at=50, **compared)),
        chat(1, (8_000_000, 0), trace=2, at=2000, **compared),
    ]

    assert outcomes_on_a_branch(project, parent, spans, both(contains("Yes"), NO_ERROR, cost(0.15), steps(2)))[1] == [
        "pass"
    ]


def test_the_stop_of_a_run_is_not_an_error_of_the_agents(project):
    stopped = branch(project, record(project, *reply(1, "No.")), *moved(reply(1, None, error="Stopped"))[0])

    result = on_original(project, stopped.branch, NO_ERROR)
    assert (result["outcome"], result["reason"]) == ("inconclusive", "The run was stopped before its end.")


def test_a_tool_that_the_agent_declined_to_run_was_not_called(project):
    parent = record(project, *reply(1, "Refunded.", ASKING, tool(3, "refund", parent=1, at=50)))

    assert outcomes_on_a_branch(project, parent, reply(1, "No.", ASKING), uncalled("refund"))[1] == ["pass"]


BAD = [
    ("yes", "validator: Invalid data"),
    ({}, "type: Give one of output_contains"),
    ({"type": ["all"]}, "type: Give one of"),
    ({"type": "output_contains"}, "`output_contains` needs `value`"),
    (contains(""), "value: Give a text of 1 to 4,000"),
    (contains(7), "value: Give a text"),
    (contains("a" * 4001), "value: Give a text"),
    (contains("a", pattern="b"), "has no field 'pattern'. It takes value, ignore_case"),
    (matches("("), "not RE2 syntax"),
    (matches("a(?=b)"), "no look-ahead"),
    (matches(r"(a)\1"), "not RE2 syntax"),
    (matches("x*"), "matches the empty string"),
    (matches(r"\pL{900}"), "pattern: This"),
    (matches("a" * 1001), "no more than 1000 characters"),
    (called("book") | {"arguments": [1]}, "arguments: Expected a dictionary"),
    (state("a..b", 1), "path: Give names"),
    (state("a", "x" * 40_000), "over 32 KiB"),
    ({"type": "state_equals", "path": "a"}, "needs `value`"),
    (cost(-1), "usd: Ensure"),
    (cost("NaN"), "usd: A valid number"),
    (steps(0), "count: Ensure"),
    (both(), "at least 1"),
    (both(*[NO_ERROR] * 21), "no more than 20"),
    (both(both(NO_ERROR)), "of: 0: type: Give one of"),
    (both(NO_ERROR, {"type": "person"}), "of: 1: type: Give one of"),
    ({"type": "command", "command": "rm"}, "has no field 'command'"),
    ({"type": "judge", "upstream": "mine", "model": "m"}, "The operator sets PLAYHEAD_GATEWAY_UPSTREAMS"),
]


def test_a_bad_validator_is_refused_with_its_cause(project):
    conversation = record(project, *reply(1, "No."))
    path = f"/conversations/{conversation['id']}/failures"

    for validator, cause in BAD:
        answer = project.call("POST", path, {"expected": "Yes.", "validator": validator})
        assert (answer.status, cause in answer.json()["detail"]) == (400, True), (validator, answer.body)
    assert [project.call("POST", path, {"expected": text}).status for text in (" ", "a" * 4001)] == [400, 400]
    assert project.get(path)["results"] == []
