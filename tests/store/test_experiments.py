"""Plans, their credentials, pauses and runners."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from playhead_server.conversations.models import Branch
from playhead_server.experiments import limits, pausing, scripts
from playhead_server.experiments.models import Experiment, Runner
from playhead_server.experiments.tidying import tidy_experiments
from playhead_server.tenancy.models import Member
from tests.store.clock import ago
from tests.support.annotations import Teammate, event_id
from tests.support.branching import RUNNER, Run, add_runner, arm, branch, launch, recorded, rerun_spans
from tests.support.team import audit

AGENT, MODEL, TOOL, LAST = map(event_id, (1, 2, 3, 4))
COMPARISON = {"event_id": MODEL, "step": 2, "kind": "llm.call", "name": "chat", "tries": 2, "differing": 1}


@pytest.fixture
def parent(project):
    return recorded(project)


def edit(step, **values):
    return {"event_id": step, "action": "edit", **values}


def try_to_arm(project, parent, token=None, **plan):
    return project.call("POST", f"/conversations/{parent['id']}/experiments", plan, token=token)


def decide(project, pause, action, **values):
    return project.call("POST", f"/pauses/{pause['id']}/decision", {"action": action, **values})


def poll(project, runner, is_busy=False):
    return project.call("POST", f"/runners/{runner['id']}/poll", {"is_busy": is_busy}).json()["launch_code"]


def refusal(answer):
    return f"{answer.status} {answer.json()['detail']}"


def test_a_plan_that_cannot_run_is_refused_with_the_reason(project, parent):
    deep = []
    for _ in range(limits.MAX_VALUE_DEPTH + 1):
        deep = [deep]
    plans = {
        "is not a step of this conversation": {"edits": [edit(event_id(9), output=1)]},
        "is no model, tool, retrieval or memory call": {"pauses": [AGENT]},
        "There are two for": {"edits": [edit(TOOL, output=1), edit(TOOL, output=2)]},
        "Only a model call's input": {"edits": [edit(TOOL, input={})]},
        "at least one message": {"edits": [edit(MODEL, input=[])]},
        "output: ": {"edits": [edit(MODEL, output=7)]},
        "needs `output` or `input`": {"edits": [edit(TOOL)]},
        "Unknown field 'ouput'": {"edits": [edit(TOOL, ouput=1)]},
        "nests more than 100": {"edits": [edit(TOOL, output=deep)]},
        "no more than 100 elements": {"pauses": [TOOL] * 101},
        "no more than 100 characters": {"label": "x" * 101},
        "no such checkpoint": {"checkpoint_id": "one"},
        "No such runner": {"runner_id": str(uuid4())},
    }
    for reason, plan in plans.items():
        answer = try_to_arm(project, parent, **plan)
        assert (answer.status, reason in answer.body.decode()) == (400, True), answer.body
    assert try_to_arm(project, parent, edits=[edit(TOOL, output="x" * limits.MAX_VALUES_BYTES)]).status == 413
    assert project.every(f"/conversations/{parent['id']}/experiments") == []


def test_each_count_has_its_limit(project, parent, monkeypatch):
    for name in ("MAX_OPEN_EXPERIMENTS", "MAX_RUNNERS"):
        monkeypatch.setattr(limits, name, 1)
    monkeypatch.setattr(limits, "MAX_EXPERIMENTS_A_CONVERSATION", 2)
    monkeypatch.setattr(pausing, "MAX_PAUSES", 1)
    run = launch(project, parent, pauses=[TOOL])
    assert [run.pause(TOOL).status for _ in range(2)] == [200, 409]
    assert refusal(try_to_arm(project, parent)).startswith("409 A project can have at most 1 experiments")
    run.finish()
    launch(project, parent).finish()
    assert refusal(try_to_arm(project, parent)).startswith("409 A conversation can have at most 2")
    add_runner(project)
    assert project.call("POST", f"/projects/{project.id}/runners", RUNNER).status == 409
    monkeypatch.setattr(scripts, "MAX_SCRIPT_BYTES", 100)
    assert project.call("GET", f"/conversations/{parent['id']}/rerun-check").status == 422


def test_a_launch_code_is_good_once_and_for_an_hour(project, parent):
    def use(armed):
        return refusal(project.call("POST", "/run/launch", token=armed["launch_code"]))

    with ago(minutes=61):
        stale = arm(project, parent)
    used, cancelled = arm(project, parent), arm(project, parent)
    Run(project, used["launch_code"])
    project.call("POST", f"/experiments/{cancelled['id']}/cancel")

    assert use(used).startswith("401 The launch code has been used")
    assert use(stale).startswith("401 The experiment expired")
    assert use(cancelled) == "401 The experiment was cancelled."
    listed = project.every(f"/conversations/{parent['id']}/experiments")
    assert [(one["status"], "launch_code" in one) for one in listed] == [
        (status, False) for status in ("expired", "running", "cancelled")
    ]


def test_neither_credential_reaches_anything_but_its_own_run(project, parent):
    code = arm(project, parent)["launch_code"]
    run, other = (launch(project, parent, pauses=[TOOL]) for _ in range(2))
    pause = other.pause(TOOL).json()
    other.send(*rerun_spans(2))
    project.settle()

    for secret in (code, run.token):
        for path in (f"/conversations/{parent['id']}", f"/experiments/{run.id}", "/projects"):
            assert project.call("GET", path, token=secret).status == 401
    assert project.export(b"", authorization=f"Bearer {code}").status == 401
    assert [project.call("POST", "/run/check-in", token=secret).status for secret in (code, None)] == [401, 401]
    assert (run.call("GET", f"pauses/{pause['id']}").status, run.pause(TOOL, pause["id"]).status) == (404, 409)
    assert b"belongs to another conversation" in run.send(*rerun_spans(2)).body
    assert run.call("GET", "recording").json()["conversation"]["id"] == parent["id"]


def test_a_run_that_has_ended_can_only_deliver_its_last_spans_and_then_nothing(project, parent):
    with ago(minutes=16):
        old = launch(project, parent)
        old.finish()
    with ago(minutes=2):
        lost = launch(project, parent)
    run = launch(project, parent)
    outcome = run.finish(comparisons=[COMPARISON | {"divergences": []}]).json()["outcome"]

    assert (run.check_in().status, run.call("GET", "recording").status) == (409, 409)
    assert run.send(*rerun_spans(2)).status == 200
    assert (outcome["comparisons"][0]["step"], run.finish("failed").json()["outcome"]) == (2, outcome)
    assert refusal(lost.check_in()).startswith("409 The run was given up as lost")
    assert [one.state()["status"] for one in (lost, run)] == ["lost", "finished"]
    assert (old.send(*rerun_spans(3)).status, old.call("GET", "experiment").status) == (401, 401)


@pytest.mark.parametrize("loss", ["role", "membership", "token"])
def test_credentials_die_with_their_authors_right_to_experiment(project, parent, loss):
    if loss == "token":
        made = project.call("POST", f"/tenants/{project.tenant}/tokens", {"name": "own", "role": "member"}).json()
        codes = [arm(project, parent, made["token"])["launch_code"] for _ in range(2)]
        change = "DELETE", f"/tokens/{made['id']}"
    else:
        author = Teammate(project)
        codes = [author.add(parent, "experiments")["launch_code"] for _ in range(2)]
        path = f"/members/{Member.objects.get(user=author.user).id}"
        change = ("PATCH", path, {"role": "viewer"}) if loss == "role" else ("DELETE", path)
    run = Run(project, codes[0])
    assert run.check_in().status == 204

    assert project.call(*change).status < 300

    assert refusal(run.check_in()).startswith("401 Whoever armed this experiment")
    assert (run.send(*rerun_spans(2)).status, project.call("POST", "/run/launch", token=codes[1]).status) == (401, 401)


def test_a_program_steers_a_run_and_the_audit_log_says_so_without_values(project, parent):
    run = launch(project, parent, edits=[edit(LAST, output="zq-edit")], pauses=[MODEL, TOOL], label="zq-label")
    assert run.pause(LAST).status == 400
    first = run.pause(MODEL, kind="llm.call").json()
    assert (run.state()["status"], run.pause(MODEL, first["id"], name="again").json()) == ("paused", first)
    assert [decide(project, first, "keep").status for _ in range(2)] == [200, 409]
    assert (run.state()["status"], run.state()["fork_event_id"], run.state()["is_combined"]) == ("running", LAST, False)

    second = run.pause(TOOL, input="zq-input").json()
    assert decide(project, second, "edit", input={}).status == 400
    decide(project, second, "edit", output="zq-output")
    assert run.call("GET", f"pauses/{second['id']}").json()["decision"] == {"action": "edit", "output": "zq-output"}
    assert (run.state()["fork_event_id"], run.state()["is_combined"]) == (TOOL, True)
    project.call("POST", f"/experiments/{run.id}/cancel")
    assert refusal(run.check_in()) == "409 The experiment was cancelled."

    entries = audit(project, action="experiment")
    actions = ["armed", "launched", "steered", "steered", "cancelled"]
    assert [entry["action"] for entry in entries] == [f"experiment.{action}" for action in actions]
    assert audit(project, action="experiment", target=parent["id"], actor=project.email) == entries
    assert "zq-" not in str(entries)


def test_redaction_rules_apply_to_edits_pauses_decisions_and_outcomes(project, parent):
    def set_rules(**rules):
        assert project.call("PUT", f"/projects/{project.id}/redaction", rules).status == 200

    set_rules(email=True, attributes=["password", "playhead.branch", "*provenance"])
    said, safe = "To ann@example.com", "To [redacted: email]"
    run = launch(project, parent, edits=[edit(LAST, output=said)], pauses=[TOOL])
    pause = run.pause(TOOL, input={"password": "hunter2", "n": 1}, output=[said]).json()
    decision = decide(project, pause, "edit", output={"to": said}).json()["decision"]
    run.send(*rerun_spans(2))
    project.settle()
    problem = {"code": "no_match", "message": said, "event_id": None, "diff": said}
    divergence = {"code": "other_text", "message": said}
    outcome = run.finish(problem=problem, comparisons=[COMPARISON | {"divergences": [divergence]}]).json()["outcome"]

    assert (run.experiment["edits"][0]["output"], decision["output"]) == (safe, {"to": safe})
    assert (pause["input"], pause["output"]) == ({"password": "[redacted: attribute]", "n": 1}, [safe])
    assert outcome["problem"] == problem | {"message": safe, "diff": safe}
    assert outcome["comparisons"][0]["divergences"] == [divergence | {"message": safe}]
    assert [event["provenance"] for event in project.events(run.branch)] == ["live", "recorded", "edited", "live"]

    set_rules(attributes=["gen_ai.tool.call.*"])
    assert launch(project, parent, pauses=[TOOL]).pause(TOOL, input=said).json()["input"] == "[redacted: attribute]"


def test_a_runner_gets_each_code_once_and_serves_others_only_if_it_is_shared(project, parent):
    private, shared = add_runner(project), add_runner(project, is_shared=True)
    other = Teammate(project)
    assert [one["id"] for one in other.call("GET", f"/projects/{project.id}/runners").json()["results"]] == [
        shared["id"]
    ]
    assert other.call("POST", f"/conversations/{parent['id']}/experiments", runner_id=private["id"]).status_code == 400
    assert other.call("POST", f"/runners/{shared['id']}/poll", is_busy=False).status_code == 403
    first, second = (other.add(parent, "experiments", runner_id=shared["id"]) for _ in range(2))

    assert (first["launch_code"], poll(project, private), poll(project, shared, is_busy=True)) == (None, None, None)
    assert Run(project, poll(project, shared)).id == first["id"]
    assert project.call("DELETE", f"/runners/{shared['id']}").status == 204

    assert [project.get(f"/experiments/{one['id']}")["status"] for one in (first, second)] == ["running", "cancelled"]


def test_silent_runners_and_plans_that_never_ran_are_forgotten(project, parent):
    with ago(hours=26):
        add_runner(project)
        arm(project, parent)
        ran = branch(project, parent, *rerun_spans(2))
    with ago(hours=2):
        expired = arm(project, parent)
    runner = add_runner(project)

    list(tidy_experiments(timezone.now() + timedelta(minutes=1)))

    def left(model):
        return {str(key) for key in model.objects.filter(project_id=project.id).values_list("id", flat=True)}

    assert (left(Runner), left(Experiment)) == ({runner["id"]}, {ran.id, expired["id"]})
    assert left(Branch) == {ran.branch["id"], expired["branch_id"]}
