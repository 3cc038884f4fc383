import hashlib
import json

import pytest

from playhead_server.conversations.inspection import findings as reading
from tests.support.backends import only_sqlite
from tests.support.dialogue import asked_for, call, own, retrieval, returned, said, tool_call
from tests.support.spans import agent, chat

# This is worked out from a replay, with no query of its own. test_routes.py asks for it on both databases.
pytestmark = only_sqlite

TAIL = "This applies to everything bought at a reduced price, online or in a shop. Faulty goods are always covered."
NEW, OLD = f"Sale items can be returned. {TAIL}", f"Sale items are final. {TAIL}"
POSTAGE = "Postage is free with our prepaid label, which you can print from the Orders page of your account."
SYSTEM = said("system", "You help customers.")


@pytest.fixture
def found(project):
    def find(*spans):
        project.record(*spans)
        [conversation] = project.conversations()
        answer = project.get(f"/conversations/{conversation['id']}/findings")
        assert answer["is_complete"]
        return {
            one["code"]: one | {"steps": [int(event_id[32:], 16) for event_id in one["event_ids"]]}
            for one in answer["results"]
        }

    return find


def test_a_loop_costs_what_followed_its_first_round(found):
    rounds = [step for n in (1, 3, 5, 7) for step in (chat(n, at=n * 20), tool_call(n + 1, "track", result="wait"))]
    loop = found(*rounds)["loop"]
    assert (loop["steps"], loop["tokens"]) == ([2, 4, 6, 8], 330)
    assert loop["cost_usd"] == pytest.approx(3 * (100 * 0.15 + 10 * 0.6) / 1e6)
    assert "same result" in loop["message"]


def test_two_tools_that_alternate_are_one_loop(found):
    assert found(*(tool_call(n, "ab"[n % 2]) for n in range(1, 7)))["loop"]["title"] == "Loop: b and a × 3"


def test_progress_is_no_loop(found):
    edits = [tool_call(n, "edit", {"line": n}) if n % 2 else tool_call(n, "test") for n in range(1, 9)]
    assert found(*edits, tool_call(9, "poll"), tool_call(10, "poll")) == {}


def test_chunks_that_were_cut_unused_or_alike(found):
    unused = "Gift cards are valid for two years from the day on which they were bought."
    prompt = [said("user", f"{json.dumps([OLD, NEW])} {POSTAGE[:50]}… Can I return it?")]
    findings = found(retrieval(1, OLD, NEW, POSTAGE, unused), call(2, prompt))
    assert {code: one["steps"] for code, one in findings.items()} == {
        "near_duplicate_chunks": [1, 2],
        "chunk_cut": [1, 2],
        "chunk_unused": [1],
    }
    assert "#3 (doc-3)" in findings["chunk_cut"]["message"]
    assert "#4 (doc-4)" in findings["chunk_unused"]["message"]


def test_a_near_duplicate_that_was_left_out_is_unused_rather_than_cut(found):
    assert list(found(retrieval(1, OLD, NEW), call(2, [said("user", OLD)]))) == ["chunk_unused"]


@pytest.mark.parametrize(
    "later",
    [
        [],
        [chat(2, at=40)],
        [call(2, [said("user", "Only the start")], dropped_attributes_count=9)],
        [call(2, [said("user", "Classify")]), call(3, [said("user", f"{NEW}\n{POSTAGE}")])],
        [retrieval(2, POSTAGE), call(3, [said("user", POSTAGE)])],
    ],
    ids=["running", "no content", "trimmed", "a later call", "reranked"],
)
def test_chunks_are_not_blamed_without_cause(found, later):
    assert found(retrieval(1, NEW, POSTAGE), *later) == {}


def turns(*prompts):
    for n, prompt in enumerate(prompts, 1):
        yield agent(9, "talk", trace=n, at=n * 2000)
        messages = [said("assistant" if text.startswith("Answer") else "user", text) for text in prompt]
        yield call(n, [SYSTEM, *messages], f"Answer number {n}", trace=n, parent=9, at=n * 2000 + 1)


def test_a_sliding_window_drops_history(found):
    second = ["I am allergic to nuts", "Answer number 1", "Suggest a cake"]
    dropped = found(*turns(second[:1], second, ["Suggest a cake", "Answer number 2", "And a biscuit?"]))
    assert dropped["history_dropped"]["steps"] == [3, 2]
    assert "2 messages" in dropped["history_dropped"]["message"]
    assert "I am allergic to nuts" in dropped["history_dropped"]["message"]


def test_a_turn_that_starts_afresh_drops_history(found):
    assert found(*turns(["I am allergic to nuts"], ["Suggest a cake"]))["history_dropped"]["steps"] == [2, 1]


@pytest.mark.parametrize(
    "prompts",
    [
        [["Where is my order?"], ["Where is my order?", "Answer number 1", "Thanks"]],
        [[f"{POSTAGE} Where is my order?"], ["Where is my order?", "Answer number 1", "Thanks"]],
        [["Where is my order?"], ["So far: Where is my order? / Answer number 1. Now: Thanks"]],
    ],
    ids=["grown", "documents removed", "pasted"],
)
def test_history_that_is_still_there_is_not_dropped(found, prompts):
    assert found(*turns(*prompts)) == {}


def test_calls_that_fan_out_drop_nothing(found):
    assert found(*(call(n, [SYSTEM, said("user", f"Summarise page {n}")], f"Page {n}") for n in (1, 2, 3))) == {}


def test_tool_results_dropped_within_a_turn(found):
    first, second = asked_for("read", '{"file": "a"}'), asked_for("read", '{"file": "b"}')
    task = [SYSTEM, said("user", "Fix the bug")]
    findings = found(
        call(1, task, first),
        call(2, [*task, first, returned("The text of file a")], second),
        call(3, [*task, second, returned("The text of file b")]),
    )
    assert findings["history_dropped"]["steps"] == [3, 2]


@pytest.mark.parametrize(
    ("attributes", "is_cut_off"),
    [
        ({"gen_ai.response.finish_reasons": ["length"]}, True),
        ({"llm.finish_reason": "FinishReason.MAX_TOKENS"}, True),
        ({"gen_ai.output.messages": '[{"role": "assistant", "content": "So", "stop_reason": "max_tokens"}]'}, True),
        ({"playhead.output": '{"output": [], "incomplete_details": {"reason": "max_output_tokens"}}'}, True),
        ({"gen_ai.request.max_tokens": 10}, True),
        ({"gen_ai.request.max_tokens": 10, "gen_ai.response.finish_reasons": ["stop"]}, False),
        ({"gen_ai.request.max_tokens": 500}, False),
    ],
)
def test_an_answer_stopped_at_the_token_limit(found, attributes, is_cut_off):
    assert list(found(chat(1, more=attributes))) == ["token_limit"] * is_cut_off


@pytest.mark.parametrize("failure", [{"error": "Card declined"}, {"result": {"error": {"message": "Card declined"}}}])
@pytest.mark.parametrize(("told", "remark"), [("Error: Card declined", "was told"), ("ok", "does not have")])
def test_a_tool_error_that_was_passed_over(found, failure, told, remark):
    steps = [agent(1), tool_call(2, "refund", parent=1, **failure), call(3, [returned(told)], "Refunded!", parent=1)]
    finding = found(*steps)["error_passed_over"]
    assert finding["steps"] == [2, 3]
    assert "Card declined" in finding["message"]
    assert remark in finding["message"]


@pytest.mark.parametrize(
    "rest", [[agent(1), tool_call(3, "refund", result="done", parent=1)], [agent(1, error="Gave up")], []]
)
def test_an_error_that_was_mended_raised_or_is_still_running_is_not_passed_over(found, rest):
    assert found(tool_call(2, "refund", parent=1, error="Card declined"), *rest) == {}


def test_findings_say_when_time_ran_out(project, monkeypatch):
    monkeypatch.setattr(reading, "MOST_SECONDS", 0)
    project.record(chat(1))
    answer = project.get(f"/conversations/{project.conversations()[0]['id']}/findings")
    assert (answer["is_complete"], answer["steps_read"]) == (False, 0)


def test_a_passed_over_error_leads_to_its_own_agents_next_call(found):
    findings = found(
        agent(1),
        agent(2, name="billing", parent=1),
        agent(3, name="shipping", parent=1),
        tool_call(4, "refund", parent=2, error="Card declined"),
        call(5, [said("user", "Where is it?")], parent=3),
        call(6, [returned("Card declined")], parent=2),
    )
    assert findings["error_passed_over"]["steps"] == [4, 6]


def test_another_calls_success_does_not_mend_an_error_and_owning_up_does(found, project):
    def turn(trace, answer):
        fields = {"trace": trace, "parent": 1}
        failed = tool_call(2, "refund", {"order": 1}, error="Card declined", **fields)
        other = tool_call(3, "refund", {"order": 2}, "done", **fields)
        return agent(1, "talk", trace=trace), failed, other, call(4, [returned("Card declined")], answer, **fields)

    assert "error_passed_over" not in found(*turn(1, "The first refund failed."))
    assert found(*turn(2, "Both refunded!"))["error_passed_over"]["steps"] == [2, 4]


def test_separate_workers_paging_and_sampling_are_no_loops(found):
    workers = [step for n in (2, 4, 6) for step in (agent(n, name="worker", parent=1), tool_call(n + 1, parent=n))]
    pages = [own(n, "tool.call", {}, f"page {n}", name="next_page", parent=1) for n in (10, 11, 12)]
    samples = [call(n, [said("user", "Name it")], f"Name {n}", parent=1) for n in (20, 21, 22)]
    assert found(agent(1), *workers, *pages, *samples) == {}


def test_chunks_used_late_renumbered_or_before_a_heading_are_not_called_unused_or_cut(found):
    pages = [f"Page {n}: {hashlib.sha256(bytes(n)).hexdigest()}" for n in range(60)]
    lines = [f"total_{n} = price_of(item_{n}) * quantity" for n in range(12)]
    numbered = "\n".join(f"{100 + n} {line}" for n, line in enumerate(lines))
    calls = [call(n, [said("user", text)]) for n, text in enumerate([*pages, numbered], 2)]
    assert found(retrieval(1, *pages, "\n".join(lines)), *calls) == {}


def test_a_shared_heading_is_no_part_of_a_chunk_and_a_retrievers_own_call_is_no_use_of_it(found):
    heading = "Fernway help centre, returns and refunds, revised edition. "
    prompt = [said("user", f"{heading}\n{heading}{POSTAGE}")]
    assert "chunk_cut" not in found(retrieval(1, heading + POSTAGE, heading + NEW), call(2, prompt))
    later = found(retrieval(3, OLD), call(4, [said("user", "Rewrite the query")], parent=3))
    assert all(3 not in finding["steps"] for finding in later.values())


@pytest.mark.parametrize("is_pasted", [False, True])
def test_a_window_is_found_under_changing_instructions_and_in_a_transcript(found, is_pasted):
    spans, history = [], []
    for n in range(1, 5):
        history = [*history[-2:], said("user", f"Question number {n}")]
        shown = [said("user", " / ".join(one["content"] for one in history))] if is_pasted else history
        prompt = [said("system", f"Current time: 12:0{n}. You help customers."), *shown]
        spans += [agent(9, "talk", trace=n, at=n * 2000), call(n, prompt, f"Answer number {n}", trace=n, at=n * 2000)]
        history.append(said("assistant", f"Answer number {n}"))
    assert found(*spans)["history_dropped"]["steps"] == [3, 4, 2]
