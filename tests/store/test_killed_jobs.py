"""A process that runs a job is killed before and after each thing that lasts: a commit, an upload, a deletion."""

import itertools
import os
import signal
from functools import wraps

import pytest
from django.db import connection, connections
from django.test import override_settings

from playhead_server.config import jobs
from playhead_server.storage.models import DoomedObject, Segment
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from tests.support.erasing import ask, exported, names, state, turn
from tests.support.spans import agent, chat
from tests.support.stored import stored_spans

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def die_at(step):
    """Nothing lasts of a transaction that is cut short, so being killed after one stands for all of the next."""
    steps = itertools.count(1)

    def reached():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def then_count(action):
        @wraps(action)
        def counted(*arguments):
            result = action(*arguments)
            reached()
            return result

        return counted

    def watch(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            if not connection.in_atomic_block:
                reached()
            elif not connection.run_on_commit:
                connection.on_commit(reached)
        return result

    store = type(object_store())
    store.put, store.delete = then_count(store.put), then_count(store.delete)
    connection.execute_wrappers.append(watch)


def was_killed(job_name, step):
    [job] = [job for job in jobs.JOBS if job.name == job_name]
    connections.close_all()
    if not (child := os.fork()):
        status = 1
        try:
            die_at(step)
            job.work(float("inf"))
            status = 0
        finally:
            os._exit(status)
    outcome = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert outcome in (0, -signal.SIGKILL)
    return outcome != 0


def each_kill(job_name, prepare, at_least):
    """Yields what `prepare` made, once the job was killed on it: at its first step, then afresh at its second."""
    jobs.maintain()
    for step in itertools.count(1):
        prepared = prepare()
        if not was_killed(job_name, step):
            break
        yield prepared
    assert step > at_least
    jobs.maintain()


def assert_objects_match_segments(project):
    pointed_at = Segment.objects.filter(project_id=project.id, is_cold=True).values_list("object_key", flat=True)
    assert [one.key for one in object_store().list(keys.segments_of(project.tenant, project.id))] == sorted(pointed_at)
    assert not DoomedObject.objects.filter(project_id=project.id).exists()


def everything_of(project):
    return [exported(project, conversation) for conversation in project.conversations()]


def test_sealing(new_project):
    def prepare():
        project = new_project()
        project.record(*turn(1, "c", "ann", "first"))
        project.seal()
        project.record(*turn(2, "c", "ann", "second"))
        return project, everything_of(project)

    with override_settings(SEAL_AFTER_SECONDS=0):
        for project, before in each_kill("seal", prepare, at_least=1):
            assert everything_of(project) == before
            jobs.maintain()
            assert (everything_of(project), project.conversations()[0]["tier"]) == (before, "warm")
            assert len(stored_spans(project)) == 4


def test_tiering(new_project):
    def prepare():
        project = new_project()
        project.record(*turn(1, "a", "ann", "first"), *turn(2, "b", "bob", "second"))
        project.seal()
        project.call("PATCH", f"/projects/{project.id}", {"cold_after_seconds": 0})
        return project, everything_of(project)

    for project, before in each_kill("tier", prepare, at_least=4):
        assert everything_of(project) == before
        jobs.maintain()
        assert everything_of(project) == before
        assert {conversation["tier"] for conversation in project.conversations()} == {"cold"}
        assert_objects_match_segments(project)


def test_tiering_and_then_an_erasure_of_what_it_was_uploading(new_project):
    def prepare():
        project = new_project()
        project.record(*turn(1, "a", "ann", "hers"))
        project.seal()
        project.call("PATCH", f"/projects/{project.id}", {"cold_after_seconds": 0})
        return project

    for project in each_kill("tier", prepare, at_least=3):
        ask(project, user_id="ann")
        jobs.maintain()
        assert not list(object_store().list(keys.segments_of(project.tenant)))


def test_erasing(new_project):
    def prepare():
        project = new_project()
        # Her first turn is sealed with his, and moves to her own conversation when its root comes.
        project.record(chat(2, prompt="hers", parent=1, more={"gen_ai.conversation.id": "bobs"}))
        project.record(*turn(2, "bobs", "bob", "his"), *turn(3, "anns", "ann", "hers"))
        project.seal()
        project.call("PATCH", f"/projects/{project.id}", {"cold_after_seconds": 0})
        project.tier()
        project.record(agent(1, "anns", "ann"))
        [bobs] = project.conversations(user_id="bob")
        return project, bobs, exported(project, bobs), ask(project, user_id="ann")

    for project, bobs, before, erasure in each_kill("erase", prepare, at_least=12):
        assert exported(project, bobs) == before
        jobs.maintain()
        counts = state(project, erasure)["receipt"]["counts"]
        assert (counts["conversations"], counts["turns"], counts["events"], counts["objects"]) == (1, 2, 4, 2)
        assert (names(project), exported(project, bobs)) == (["bobs"], before)
        assert not any(b"hers" in record.body for record in stored_spans(project))
        assert_objects_match_segments(project)
