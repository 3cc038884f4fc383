"""What the service says of a real recording before it is rerun."""

import playhead
from tests.rerun import agents
from tests.rerun.replies import ANSWER, asking_for


def test_every_value_offered_for_editing_is_taken_as_an_edit_and_compares_as_the_same(lab):
    parent, _ = lab.record(agents.with_openai, asking_for(), ANSWER)
    path, calls = f"/conversations/{parent}", [call["id"] for call in lab.calls(parent)]

    check = lab.project.get(f"{path}/rerun-check")
    asking, tool, answering = values = [lab.project.get(f"{path}/events/{call}/editable") for call in calls]

    assert [step["event_id"] for step in check.pop("steps")] == calls
    assert check == {"is_reconstructed": False, "concerns": [], "tools": ["weather"]}
    assert asking["input"]["messages"] == agents.opening(agents.QUESTION)
    assert [(one["name"], one["arguments"]) for one in asking["output"]["tool_calls"]] == [
        ("weather", {"city": "Oslo"})
    ]
    assert tool == {"input": {"city": "Oslo"}, "output": {"sky": "fog", "degrees": 7}}
    assert lab.project.call("GET", f"{path}/events/{lab.steps(parent)[0]['id']}/editable").status == 409

    with playhead.rerun(parent, edits={call: one["output"] for call, one in zip(calls, values, strict=True)}) as run:
        assert agents.with_openai() == answering["output"]["text"] == ANSWER

    pairs = lab.project.get(f"{path}/compare/{run.branch}")["pairs"][1:]
    assert [(pair["a"]["id"], pair["b"]["id"]) for pair in pairs] == [
        (call, step["id"]) for call, step in zip(calls, lab.calls(run.branch), strict=True)
    ]
    assert (lab.project.get(f"/conversations/{run.branch}")["cost_usd"], lab.model.requests) == (0, [])


def test_a_side_effect_that_cannot_be_held_is_named_beforehand(lab):
    @playhead.trace_agent
    def agent():
        with playhead.trace_span("refund", kind="tool.call"):
            pass

    parent, _ = lab.record(agent)

    check = lab.project.get(f"/conversations/{parent}/rerun-check")

    [concern] = check["concerns"]
    assert (concern["code"], concern["tool"], concern["is_blocking"]) == ("cannot_be_held", "refund", True)
    assert check["steps"] == []
