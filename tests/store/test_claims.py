"""What a run is said to show."""

from tests.store.judging import CALLS, HELD, YES, edit, run_the_job, runs
from tests.support.backends import only_sqlite
from tests.support.branching import arm, branch, launch, marked
from tests.support.failing import failed, mark, reply, shown, verification
from tests.support.spans import tool


@only_sqlite
def test_a_claim_says_what_was_changed_along_the_whole_line(project):
    project.record(*reply(1, "No.", *CALLS, name="talk"))
    [conversation] = project.conversations()

    def rerun(trace, parent=conversation, answer="Yes.", provenance="recorded", **plan):
        calls = [marked(tool(2, "weather", parent=1, trace=trace), provenance=provenance)]
        run = launch(project, parent, **plan)
        run.send(*reply(trace, answer, *calls))
        run.finish(**HELD)
        project.settle()
        return run

    one = rerun(2, edits=[edit(2)])
    on_top = rerun(3, one.branch, edits=[edit(2, trace=2)])
    failure = mark(project, conversation, YES)
    claims = {
        one: "Passes when this result is replaced: step 2 (weather).",
        on_top: "Passes with 2 changes together: a combined effect.",
        rerun(4, one.branch): "Passes when this result is replaced: step 2 (weather).",
        rerun(5, on_top.branch, "No."): "Fails with 2 changes together.",
        rerun(6, edits=[edit(3, action="skip")]): "Passes when this call is skipped: step 3 (clock).",
        rerun(7): "Passes with the recorded tool results.",
        rerun(8, provenance="live"): "Passes with no edit. One run, with live calls.",
        rerun(9, answer=None): "Inconclusive: this run shows nothing either way.",
    }
    run_the_job()

    assert {run["id"]: run["claim"] for run in runs(project, failure)} == {run.id: text for run, text in claims.items()}
    assert shown(project, failure, on_top).items() >= {"changes": 2, "parent_id": one.branch["id"]}.items()
    assert shown(project, failure)["status"] == "open"


@only_sqlite
def test_runs_are_counted_together_only_on_request(project):
    conversation, failure = failed(project, YES, *CALLS)
    plan = {"hold": "tools", "edits": [edit(2)]}
    first = branch(project, conversation, *reply(2, "Yes."), **plan)
    second = branch(project, conversation, *reply(3, "No."), **plan, repeat_of=first.id)
    third = branch(project, conversation, *reply(4, "Yes."), **plan, repeat_of=second.id)
    apart = branch(project, conversation, *reply(5, "Yes."), **plan)
    arm(project, conversation, **plan, repeat_of=first.id)
    verified = verification(project, failure, *reply(6, "Yes."), revision="one")
    again = verification(project, failure, *reply(7, "No."), revision="one", repeat_of=verified.id)
    run_the_job()

    assert shown(project, failure, third)["claim"].endswith("step 2 (weather). Passed 2 of 3 runs.")
    assert [shown(project, failure, run)["repeats"] for run in (first, apart, again)] == [
        {"passed": 2, "total": 3},
        None,
        {"passed": 1, "total": 2},
    ]
    assert (third.experiment["repeat_of"], shown(project, failure)["has_regressed"]) == (first.id, True)
    other = plan | {"edits": [edit(2, action="edit", output="Rain")], "repeat_of": first.id}
    assert b"differs in `edits`" in project.call("POST", f"/conversations/{conversation['id']}/experiments", other).body
    later = {"purpose": "verification", "revision": "two", "repeat_of": verified.id}
    assert b"another revision" in project.call("POST", f"/failures/{failure['id']}/runs", later).body
