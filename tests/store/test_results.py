"""Who gives a run its result, and which result stands."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from unittest import mock

from django.db import connection, connections
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from playhead_server.failures import jobs, results
from playhead_server.failures.jobs import judge_due
from playhead_server.tenancy.audit.models import Entry
from tests.store.clock import ago
from tests.store.judging import COMMAND, PERSON, YES, gist, run_the_job, runs
from tests.support.backends import only_sqlite
from tests.support.branching import arm, branch, launch
from tests.support.failing import failed, give, judged, mark, reply, shown, start, verification


@only_sqlite
def test_a_run_that_was_cut_short_or_whose_agent_failed_cannot_pass(project):
    _, failure = failed(project, COMMAND)
    stopped = verification(project, failure, *reply(2, "Yes."), status="stopped")
    cancelled = start(project, failure)
    project.call("POST", f"/experiments/{cancelled.id}/cancel")
    with ago(minutes=2):
        lost = start(project, failure)
    crashed, also = (
        verification(project, failure, *reply(trace, "Yes."), status="failed", outcome={"exit_code": 1})
        for trace in (3, 4)
    )

    for run in (stopped, cancelled, lost):
        assert gist(judged(project, failure, run, exit_code=0)) == ("inconclusive", "service", False)
    for _ in range(2):
        assert gist(judged(project, failure, crashed, exit_code=0)) == ("inconclusive", "command", False)
    assert gist(judged(project, failure, also, exit_code=1)) == ("fail", "command", False)


@only_sqlite
def test_only_the_failures_own_validator_counts_and_the_first_result_stands(project):
    conversation, unjudged = failed(project)
    predicate, command, person = (mark(project, conversation, one) for one in (YES, COMMAND, PERSON))
    run = launch(project, conversation)
    run.send(*reply(2, "Yes."))
    assert give(project, predicate, run).json()["detail"] == "The run has not ended."
    run.finish()
    assert "still being indexed" in give(project, predicate, run).json()["detail"]
    project.settle()

    code, verdict, key = {"exit_code": 0}, {"verdict": "pass"}, {"key": "k"}
    unfit = [(predicate, code), (predicate, verdict), (command, verdict), (command, {"command": "x"}), (person, code)]
    for failure, body in [*unfit, (unjudged, key), (unjudged, code | verdict), (person, {"verdict": "maybe"})]:
        assert give(project, failure, run, **body).status == 400, body
    for failure in (unjudged, command, person):
        evidence = judged(project, failure, run)
        assert (evidence["result"], evidence["claim"]) == (None, "Evidence only: no validator has judged this run.")

    first = judged(project, person, run, verdict="fail", comment="Too curt.")
    assert (first["result"]["reason"], first["result"]["by"]) == ("A person failed it. Too curt.", project.email)
    assert judged(project, person, run, verdict="fail", comment="Rewritten.") == first
    assert (give(project, person, run, **verdict).status, shown(project, person, run)) == (409, first)
    skipped = judged(project, command, run, exit_code=125, command="make check")["result"]
    assert (skipped["outcome"], skipped["reason"]) == ("inconclusive", "`make check` ended with status 125.")
    assert gist(judged(project, unjudged, run, **code)) == ("pass", "command", False)
    assert give(project, unjudged, run, **verdict).status == 409


def test_of_two_results_at_once_one_stands(project):
    _, failure = failed(project, PERSON)
    run = verification(project, failure, *reply(2, "Yes."))
    both_have_read, conditions_of = Barrier(2, timeout=60), results.conditions_of

    def together(*arguments):
        both_have_read.wait()
        return conditions_of(*arguments)

    def send(verdict):
        path, headers = f"/api/v1/failures/{failure['id']}/runs/{run.id}/result", {"Authorization": bearer}
        try:
            return Client().post(path, {"verdict": verdict}, "application/json", headers=headers).status_code
        finally:
            connections.close_all()

    bearer = f"Bearer {project.api_token}"
    with mock.patch.object(results, "conditions_of", together), ThreadPoolExecutor(2) as pool:
        statuses = dict(zip(pool.map(send, ["pass", "fail"]), ["pass", "fail"], strict=True))

    assert (sorted(statuses), shown(project, failure, run)["result"]["outcome"]) == ([200, 409], statuses[200])
    assert len(shown(project, failure)["proofs"]) == (statuses[200] == "pass")
    assert Entry.objects.filter(target=failure["conversation_id"], details__run_id=run.id).count() == 1


def test_the_job_judges_what_has_ended_and_costs_one_query_otherwise(project):
    conversation, failure = failed(project, YES)
    person = mark(project, conversation, PERSON)
    broken, ended = (branch(project, conversation, *reply(trace, "Yes.")) for trace in (2, 3))
    running = launch(project, conversation)
    with ago(hours=2):
        expired = arm(project, conversation)
    give_result = jobs.give_result_unasked

    def with_a_bug(failure, run):
        return 1 / 0 if str(run.experiment_id) == broken.id else give_result(failure, run)

    with mock.patch.object(jobs, "give_result_unasked", with_a_bug):
        run_the_job()
    with CaptureQueriesContext(connection) as queries:
        run_the_job()
    assert len(queries) == 1

    found = {run["id"]: run["result"] and run["result"]["outcome"] for run in runs(project, failure)}
    assert found == {ended.id: "pass", broken.id: None, running.id: None, expired["id"]: None}
    assert Entry.objects.get(action="failure.run_judged", details__run_id=ended.id).actor == "service"
    list(judge_due(timezone.now() + timedelta(minutes=1)))
    assert (gist(shown(project, failure, broken))[0], shown(project, person, ended)["result"]) == ("pass", None)
