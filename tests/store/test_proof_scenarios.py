"""A verification has to run the original's scenario."""

import pytest

from tests.store.judging import YES, gist
from tests.support.backends import only_sqlite
from tests.support.failing import failed, judged, mark, reply, verification
from tests.support.spans import chat, tool


@only_sqlite
def test_a_verification_is_held_to_the_originals_scenario(project):
    project.record(*reply(1, "No.", question="Refund for 2026-01-05?", name="talk"))
    failure = mark(project, project.conversations()[0], YES)
    asked = ["Refund for 2026-12-30?", "Please: Refund for 2026-01-05?", "Say yes.", "Refund for [redacted: date]?"]
    found = [
        judged(project, failure, verification(project, failure, *reply(trace, "Yes.", question=question)))
        for trace, question in enumerate(asked, 2)
    ]

    assert [project.get(f"/proofs/{run['proof_id']}")["inputs"] for run in found if run["proof_id"]] == [
        "same",
        "different",
        "different",
    ]
    assert (gist(found[2]), found[2]["result"]["reason"][:23]) == (
        ("inconclusive", "service", False),
        "It ran another scenario",
    )


@only_sqlite
def test_an_agent_that_records_its_settings_as_its_input_is_known_by_its_first_prompt(project):
    def turn(trace, settings, prompt):
        return reply(trace, "Yes.", chat(2, prompt=prompt, parent=1, trace=trace), question=settings)

    project.record(*turn(1, "<function look at 0x7f01>", "Refund?"))
    failure = mark(project, project.conversations()[0], YES)
    tries = [(2, "<function look at 0x7f99>", "Refund?"), (3, "New tools", "Refund?"), (4, "New tools", "Hello")]
    proofs = [judged(project, failure, verification(project, failure, *turn(*one)))["proof_id"] for one in tries]

    assert [key and project.get(f"/proofs/{key}")["inputs"] for key in proofs] == ["same", "different", None]


@only_sqlite
def test_a_verification_must_reach_the_originals_last_turn(project):
    project.record(*reply(1, "Yes?", question="Hello", name="talk"), *reply(2, "No.", question="Refund?", name="talk"))
    failure = mark(project, project.conversations()[0], YES)
    first, last = (
        judged(project, failure, verification(project, failure, *reply(trace, "Yes.", question=question)))
        for trace, question in [(3, "Hello"), (4, "Refund?")]
    )

    assert (first["proof_id"], first["result"]["reason"][:18]) == (None, "It ran only a part")
    assert project.get(f"/proofs/{last['proof_id']}")["inputs"] == "different"


@only_sqlite
def test_without_an_agents_step_a_proof_compares_the_prompts(project):
    project.record(chat(1, prompt="Refund?", answer="No.", trace=1))
    failure = mark(project, project.conversations()[0], YES)
    found = [
        judged(project, failure, verification(project, failure, chat(1, prompt=prompt, answer="Yes.", trace=trace)))
        for trace, prompt in [(2, "Refund?"), (3, "Hello")]
    ]

    assert [project.get(f"/proofs/{run['proof_id']}")["inputs"] for run in found] == ["same", "different"]


@only_sqlite
@pytest.mark.parametrize(("error", "outcome"), [(None, "inconclusive"), ("503", "pass")])
def test_an_agent_that_lost_its_model_does_not_pass_by_doing_nothing(project, error, outcome):
    conversation, _ = failed(project, None, chat(2, parent=1, error=error), tool(3, "refund", parent=1, at=10))
    validators = [{"type": "tool_not_called", "name": "refund"}, {"type": "output_lacks", "value": "No"}]
    for trace, validator in enumerate([*validators, {"type": "max_steps", "count": 2}], 2):
        failure = mark(project, conversation, validator)
        spans = reply(trace, "Sorry.", chat(2, parent=1, trace=trace, error="503"))

        assert judged(project, failure, verification(project, failure, *spans))["result"]["outcome"] == outcome
