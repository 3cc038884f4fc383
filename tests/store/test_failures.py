"""Listing, limiting and withdrawing failures."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from playhead_server.experiments import limits as experiment_limits
from playhead_server.failures import marking
from tests.store.judging import YES
from tests.support.annotations import Teammate
from tests.support.backends import only_sqlite
from tests.support.branching import Run, arm
from tests.support.failing import failed, judged, mark, reply, start, verification


@only_sqlite
def test_a_page_of_runs_or_failures_takes_the_same_queries_however_long(project):
    conversation, failure = failed(project, YES)

    def queries_after(traces):
        for trace in traces:
            judged(project, failure, verification(project, failure, *reply(trace, "Yes.")))
            mark(project, conversation)
        paths = f"/failures/{failure['id']}/runs", f"/projects/{project.id}/failures"
        list(map(project.get, paths))
        with CaptureQueriesContext(connection) as queries:
            list(map(project.get, paths))
        return len(queries)

    assert queries_after([2]) == queries_after([3, 4, 5])
    listed = [project.every(f"/projects/{project.id}/failures", status=one, limit=2) for one in ("verified", "open")]
    assert [len(found) for found in listed] == [1, 4]
    assert project.call("GET", f"/failures/{failure['id']}/runs", cursor="9" * 50 + "_1").status == 400


@only_sqlite
def test_limits_leave_regression_runs_out(project, monkeypatch):
    monkeypatch.setattr(marking, "MAX_FAILURES_A_CONVERSATION", 1)
    monkeypatch.setattr(experiment_limits, "MAX_EXPERIMENTS_A_CONVERSATION", 2)
    conversation, failure = failed(project, YES)
    judged(project, failure, verification(project, failure, *reply(2, "Yes.")))
    start(project, failure, "regression")
    arm(project, conversation)
    start(project, failure, "regression")

    assert project.call("POST", f"/failures/{failure['id']}/runs", {"purpose": "verification"}).status == 409
    assert project.call("POST", f"/conversations/{conversation['id']}/failures", {"expected": "More."}).status == 409


@only_sqlite
def test_its_author_withdraws_a_failure_until_it_has_a_proof_and_then_only_an_admin(project):
    conversation, owners = failed(project, YES)
    member = project.token("member")
    proven = mark(project, conversation, YES, token=member)
    judged(project, proven, verification(project, proven, *reply(2, "Yes.")))
    waiting = project.call("POST", f"/failures/{owners['id']}/runs", {"purpose": "verification"}).json()
    running = Run(project, waiting["launch_code"])

    def withdraw(failure, token=None):
        return project.call("DELETE", f"/failures/{failure['id']}", token=token).status

    assert Teammate(project, "member").call("DELETE", f"/failures/{owners['id']}").status_code == 403
    assert [withdraw(proven, member), withdraw(owners, member), withdraw(proven), withdraw(proven)] == [
        403,
        204,
        204,
        404,
    ]
    assert (running.state()["status"], project.conversations()[0]["is_failure"]) == ("cancelled", False)
