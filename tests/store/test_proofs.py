"""Only a run with nothing held makes a proof, and nothing changes it afterwards."""

import hashlib
from unittest import mock

import pytest

from playhead_server.failures import results
from tests.store.judging import CALLS, HELD, YES, edit, gist, runs
from tests.support.annotations import event_id
from tests.support.backends import only_sqlite
from tests.support.branching import branch, marked
from tests.support.erasing import exported
from tests.support.everything import quarantine
from tests.support.failing import LIVE, contains, failed, give, judged, mark, reply, shown, start, verification
from tests.support.spans import chat, log, span, tool

REVISION = "abc1234" + "0" * 33


def test_a_verification_that_passes_makes_a_proof_and_regressions_follow_it(project):
    conversation, failure = failed(project, YES)
    early = project.call("POST", f"/failures/{failure['id']}/runs", {"purpose": "regression"})
    assert (failure["status"], failure["original"]["outcome"], early.status) == ("open", "fail", 409)
    assert failure["description"] == 'The output contains "Yes".'

    unfixed = judged(project, failure, verification(project, failure, *reply(2, "Still no.")))
    assert unfixed["result"]["reason"] == 'The output does not contain "Yes". It is "Still no.".'
    assert (unfixed["proof_id"], shown(project, failure)["status"]) == (None, "open")

    spans = reply(3, "Yes.")
    run = verification(project, failure, *spans, revision=REVISION, is_dirty=True, command="python agent.py")
    fixed, now = judged(project, failure, run), shown(project, failure)
    assert fixed["claim"] == (
        "Passes with nothing held, at revision abc1234 (uncommitted changes). One run, with live calls."
    )
    [proof] = now["proofs"]
    assert (now["status"], proof, run.experiment["hold"]) == (
        "verified",
        project.get(f"/proofs/{fixed['proof_id']}"),
        "none",
    )
    assert proof.items() >= {"revision": REVISION, "is_dirty": True, "validator": YES, "inputs": "same"}.items()
    assert proof.items() >= {"conversation_id": run.branch["id"], "event_count": 1, "result": fixed["result"]}.items()
    assert proof["digest"] == hashlib.sha256(hashlib.sha256(spans[0].SerializeToString()).digest()).hexdigest()

    regressed = []
    for trace, answer in enumerate(["No.", None, "Yes."], 4):
        judged(project, failure, verification(project, failure, *reply(trace, answer), purpose="regression"))
        regressed.append(shown(project, failure)["has_regressed"])
    assert (regressed, shown(project, failure)["proofs"]) == ([True, True, False], [proof])
    assert [one["purpose"] for one in runs(project, failure, limit=2)] == ["regression"] * 3 + ["verification"] * 2
    assert len(runs(project, failure, purpose="regression")) == 3
    forks = project.every(f"/conversations/{conversation['id']}/experiments")
    assert [one["purpose"] for one in forks] == ["verification"] * 2


def with_a_call(**marks):
    return reply(2, "Yes.", marked(tool(2, parent=1, trace=2), **marks))


def folded_away():
    """The report that is shown says live, and another of the same call does not."""
    outer = marked(chat(2, parent=1, trace=2), source=event_id(2))
    return reply(2, "Yes.", outer, marked(chat(3, prompt="May I?", parent=2, trace=2), provenance="live"))


REPLAYS = {
    "a recorded step": (with_a_call(provenance="recorded"), {}, "step 2 (lookup) is recorded"),
    "an edited step": (with_a_call(provenance="edited"), {}, "is edited"),
    "an edited prompt that was sent": (with_a_call(provenance="edited", was_sent=True), {}, "is edited"),
    "a live step with a source": (with_a_call(provenance="live", source=event_id(2)), {}, "taken from a recording"),
    "a skipped step": (with_a_call(**{"rerun.skipped": True}), {}, "taken from a recording"),
    "a second report with a source": (folded_away(), {}, "taken from a recording"),
    "an earlier turn": ([*with_a_call(provenance="recorded"), *reply(3, "Yes.", at=5000)], {}, "is recorded"),
    "an outcome that counts them": (reply(2, "Yes."), HELD, "its outcome counts"),
    "no step": ([], {}, "No step"),
}


@only_sqlite
@pytest.mark.parametrize("form", REPLAYS)
def test_a_replayed_run_is_refused_as_a_verification(project, form):
    spans, outcome, cause = REPLAYS[form]
    _, failure = failed(project)
    run = verification(project, failure, *spans, outcome=outcome)

    for body in ({"exit_code": 0}, {"verdict": "pass"}, {}):
        refused = judged(project, failure, run, **body)
        assert (gist(refused), refused["proof_id"]) == (("inconclusive", "service", True), None)
    assert (cause in refused["result"]["reason"], refused["claim"][:8]) == (True, "Refused:")
    assert shown(project, failure)["status"] == "open"


@only_sqlite
def test_no_other_run_can_be_passed_off_as_a_verification(project):
    conversation, failure = failed(project, YES, *CALLS)
    other = mark(project, conversation, contains("."))
    experiment = branch(project, conversation, *reply(2, "Yes."), edits=[edit(2)])
    theirs = verification(project, other, *reply(3, "Yes."))
    resent = start(project, failure)
    assert b"another conversation" in resent.send(*reply(1, "Yes.")).body
    resent.finish(counts=LIVE)

    passed = judged(project, failure, experiment)
    assert (passed["purpose"], passed["result"]["outcome"], passed["proof_id"]) == ("experiment", "pass", None)
    assert (give(project, failure, theirs).status, judged(project, failure, resent)["result"]["is_refused"]) == (
        404,
        True,
    )
    for path, body in [
        (f"/conversations/{conversation['id']}/experiments", {"hold": "none"}),
        (f"/conversations/{conversation['id']}/experiments", {"purpose": "verification"}),
        (f"/conversations/{conversation['id']}/experiments", {"repeat_of": theirs.id}),
        (f"/failures/{failure['id']}/runs", {"purpose": "verification", "edits": [edit(2)]}),
        (f"/failures/{failure['id']}/runs", {"purpose": "verification", "repeat_of": experiment.id}),
        (f"/failures/{failure['id']}/runs", {"purpose": "experiment"}),
    ]:
        assert project.call("POST", path, body).status == 400, body
    assert start(project, failure).pause(event_id(2)).status == 400
    assert shown(project, failure)["status"] == "open"


def test_nothing_that_comes_later_changes_a_proof_or_its_recording(project):
    _, failure = failed(project, YES)
    run = verification(project, failure, *reply(2, "Yes."))
    late = marked(tool(2, parent=1, trace=2), provenance="recorded")
    assert b"takes nothing once it has finished" in run.send(late).body
    proof = project.get(f"/proofs/{judged(project, failure, run)['proof_id']}")
    before = exported(project, run.branch)

    project.record(late, span(3, trace=2, attributes={"playhead.branch": "another"}))
    project.record(*reply(3, "No.", at=9000), resource={"playhead.branch": run.launched["branch_name"]})
    project.send_logs(log(1, "note", "later", trace=2))
    project.record(*reply(4, "Unrelated.", name="next"))

    assert (exported(project, run.branch), project.get(f"/proofs/{proof['id']}")) == (before, proof)
    assert (len(project.events(run.branch)), len(project.conversations())) == (1, 2)
    for path in (f"/proofs/{proof['id']}", f"/failures/{failure['id']}", f"/failures/{failure['id']}/runs/{run.id}"):
        assert {project.call(method, path, {}).status for method in ("PUT", "PATCH", "POST")} == {405}
    assert project.call("DELETE", f"/proofs/{proof['id']}").status == 405


@only_sqlite
def test_a_step_that_is_indexed_while_the_run_is_being_judged_counts(project):
    _, failure = failed(project, YES)
    run = verification(project, failure, *reply(2, "Yes."))
    digest_of = results.digest_of

    def meanwhile(steps):
        project.record(marked(tool(2, parent=1, trace=2), provenance="recorded"))
        return digest_of(steps)

    with mock.patch.object(results, "digest_of", meanwhile):
        assert gist(judged(project, failure, run)) == ("inconclusive", "service", True)


@only_sqlite
def test_a_recorded_step_cannot_hide_in_quarantine(project):
    _, failure = failed(project, YES)
    run = verification(project, failure, *reply(2, "Yes."))
    quarantine(project, marked(tool(2, parent=1, trace=2), provenance="recorded"))

    assert gist(judged(project, failure, run)) == ("inconclusive", "service", False)
