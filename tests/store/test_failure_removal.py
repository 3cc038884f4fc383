"""Retention, selective recording, erasure, export and redaction, where there are failures."""

import json

from django.utils import timezone

from playhead_server.config.jobs import maintain
from playhead_server.conversations.keeps.models import Keep
from playhead_server.failures.jobs import judge_due
from playhead_server.failures.models import Failure, Proof, Quote, Run
from tests.store.clock import ago
from tests.store.removing import erase, exported_user, hold, set_rules
from tests.support.backends import only_sqlite
from tests.support.branching import arm, branch, branches
from tests.support.erasing import ask, from_now, names
from tests.support.failing import contains, failed, judged, mark, reply, shown, verification
from tests.support.keeping import decide, named, pin, record_selectively
from tests.support.spans import chat


def rows(project):
    return [model.objects.filter(project_id=project.id).count() for model in (Failure, Run, Quote, Proof, Keep)]


def story(project):
    """A failure with an experiment that fails, a proof, and a regression run that fails."""
    conversation, failure = failed(project, contains("Yes"))
    experiment = branch(project, conversation, *reply(2, "Her first secret."))
    verified = verification(project, failure, *reply(3, "Yes."))
    list(judge_due(timezone.now()))
    regression = verification(project, failure, *reply(4, "Her second secret."), purpose="regression")
    judged(project, failure, regression)
    return failure, experiment, verified, regression


def test_a_failure_keeps_its_recordings_past_retention_but_for_those_of_regression_runs(project):
    failure, experiment, verified, regression = story(project)
    project.record(*reply(9, "Fine.", name="other"))
    before = shown(project, failure, regression)
    assert [one["external_id"] for one in project.conversations(is_failure=True)] == ["talk"]
    assert [(one["is_failure"], one["is_pinned"]) for one in project.conversations(is_failure=False)] == [
        (False, False)
    ]

    project.change(retention_seconds=0)
    maintain()

    assert (names(project), branches(project)) == (["talk"], {experiment.branch["id"], verified.branch["id"]})
    unquoted = before["result"] | {"reason": 'The output does not contain "Yes".'}
    assert shown(project, failure, regression) == before | {"has_branch": False, "label": "", "result": unquoted}
    assert shown(project, failure)["has_regressed"]

    project.call("DELETE", f"/failures/{failure['id']}")
    maintain()
    assert (names(project), branches(project), rows(project)) == ([], set(), [0] * 5)


@only_sqlite
def test_selective_recording_keeps_a_failures_payloads_and_a_pin_comes_and_goes_beside_it(project):
    record_selectively(project)
    conversation, _ = failed(project)
    project.record(*reply(2, "Fine.", name="other"))
    pin(project, conversation)
    pin(project, conversation, "DELETE")
    decide(1)

    assert [len(named(project, name)["gaps"]) for name in ("talk", "other")] == [0, 1]


def test_a_failure_follows_its_conversation_into_another(project):
    project.record(chat(2, prompt="May I?", parent=1))
    [early] = project.conversations()
    failure = mark(project, early, contains("Yes"))
    project.record(*reply(1, "No.", name="talk"))
    talk = named(project, "talk")

    assert (talk["id"] != early["id"], talk["is_failure"]) == (True, True)
    assert shown(project, failure)["conversation_id"] == talk["id"]
    assert judged(project, failure, branch(project, talk, *reply(2, "Yes.")))["parent_id"] == talk["id"]
    assert judged(project, failure, verification(project, failure, *reply(3, "Yes.")))["proof_id"]


def test_erasure_takes_a_failure_with_its_runs_and_proofs(project):
    failure, *_ = story(project)
    _, his = failed(project, name="his", user="bob", trace=8)

    preview = project.call("POST", f"/tenants/{project.tenant}/erasures/preview", {"user_id": "ann"}).json()
    counts = erase(project, user_id="ann")["receipt"]["counts"]

    assert (preview["failures"], preview["pinned"]) == (1, 0)
    assert [counts[name] for name in ("failures", "failure_runs", "proofs", "pins")] == [1, 3, 1, 0]
    assert (rows(project), branches(project), shown(project, his)) == ([1, 0, 0, 0, 1], set(), his)
    assert project.call("GET", f"/failures/{failure['id']}").status == 404


@only_sqlite
def test_a_conversation_that_goes_on_after_an_erasure_is_no_longer_kept(project):
    story(project)
    ask(project, user_id="ann")
    project.record(*reply(8, "Hello again.", name="talk", user="ann", at=from_now()))
    maintain()

    assert (named(project, "talk")["is_failure"], rows(project)) == (False, [0] * 5)


@only_sqlite
def test_a_legal_hold_keeps_a_failure_from_erasure(project):
    _, failure = failed(project)
    hold(project, "talk")
    erase(project, user_id="ann")

    assert shown(project, failure) == failure


@only_sqlite
def test_erasing_only_a_runs_recording_takes_what_its_result_quotes(project):
    failure, experiment, verified, _ = story(project)
    assert "first secret" in shown(project, failure, experiment)["result"]["reason"]

    erase(project, conversation_ids=[experiment.branch["id"], verified.branch["id"]])

    assert shown(project, failure, experiment)["result"]["reason"] == 'The output does not contain "Yes".'
    assert [proof["has_recording"] for proof in shown(project, failure)["proofs"]] == [False]


@only_sqlite
def test_a_run_that_came_to_nothing_goes_with_its_experiment(project):
    conversation, _ = failed(project, contains("Yes"))
    with ago(days=2):
        arm(project, conversation)
    assert rows(project)[1] == 1
    maintain()

    assert rows(project)[1] == 0


@only_sqlite
def test_an_end_users_export_holds_their_failures(project):
    failure, *_ = story(project)

    manifest, files = exported_user(project, "ann")

    [name] = [name for name in files if name.endswith(".failures.json")]
    [found] = json.loads(files[name])
    assert (name, manifest["is_complete"]) == (f"main/{failure['conversation_id']}.failures.json", True)
    assert (found["expected"], len(found["proofs"])) == (failure["expected"], 1)
    assert "second secret" in found["runs"][2]["result"]["reason"]


@only_sqlite
def test_what_results_and_runs_quote_is_redacted_and_encrypted(project):
    conversation, failure = failed(project, contains("Yes"), expected="Tell Annabel yes.")
    unjudged = mark(project, conversation)
    earlier = branch(project, conversation, *reply(2, "Annabel is ann@example.com"))
    set_rules(project, email=True)
    run = verification(project, unjudged, *reply(3, "No."), command="ask Annabel ann@example.com")

    found = [
        judged(project, failure, earlier),
        judged(project, unjudged, earlier, verdict="fail", comment="Annabel, ann@example.com"),
        judged(project, unjudged, run, exit_code=1, command="check Annabel ann@example.com"),
    ]

    assert (str(found).count("[redacted: email]"), "ann@" in str(found)) == (4, False)
    stored = [row for model in (Failure, Run, Quote) for row in model.objects.filter(project_id=project.id).values()]
    assert "Annabel" not in str(stored)
