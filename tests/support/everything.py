"""Give a project in the test's own process something in every store of content."""

from unittest import mock
from uuid import UUID

from playhead_server.conversations import readings
from playhead_server.experiments.models import Experiment
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.tenancy.keyrings import keyring_of
from tests.support.annotations import add, later_feedback, link
from tests.support.branching import add_runner, launch, step_of
from tests.support.dialogue import memory_write
from tests.support.erasing import turn
from tests.support.failing import judged, mark, verification
from tests.support.keeping import decide, named, record_selectively
from tests.support.spans import agent, chat, log, span


def quarantine(project, *spans):
    with mock.patch.object(readings, "read_facts", side_effect=RuntimeError):
        project.record(*spans)


def fill(project):
    record_selectively(project, sampled_share=1, grace_seconds=3600)
    project.record(*turn(1, "cold", "ann", "first"))
    project.tier()
    project.change(cold_after_seconds=None)
    project.record(*turn(2, "warm", "bob", "second"))
    project.seal()
    # Its root comes late, and moves it.
    project.record(chat(2, prompt="third", parent=1, trace=3))
    project.record(agent(1, "hot", "ann", trace=3))
    project.record(memory_write(3, "drink", "tea", parent=1, trace=3))
    project.send_logs(log(1, "note", "fourth", trace=3))
    project.record(later_feedback("of a turn that never came", 1, about=link(1, trace=99), trace=4))
    quarantine(project, span(1, trace=5))
    add(project, named(project, "cold"), "notes", text="A note.")
    add(project, named(project, "warm"), "tags", name="tagged")
    _experiment_on(project, named(project, "warm"))
    _failure_in(project, named(project, "warm"))
    decide()


def _failure_in(project, conversation):
    failure = mark(project, conversation)
    run = verification(project, failure, *turn(8, None, None, "second"))
    assert judged(project, failure, run, verdict="pass", comment="Mended.")["proof_id"]


def _experiment_on(project, parent):
    step = step_of(project, parent, "llm.call")
    run = launch(project, parent, label="A label", pauses=[step])
    checkpoint = ExperimentSecret.CHECKPOINT_ID.encrypt(keyring_of(UUID(project.tenant)), UUID(run.id), "of a graph")
    Experiment.objects.filter(id=run.id).update(encrypted_checkpoint_id=checkpoint)
    pause = run.pause(step, kind="llm.call").json()
    assert project.call("POST", f"/pauses/{pause['id']}/decision", {"action": "edit", "output": "Other."}).status == 200
    run.send(*turn(7, None, None, "again"))
    run.finish()
    project.settle()
    add_runner(project)


def with_a_bug_in_the_mapper(monkeypatch):
    real = readings.read_facts

    def faulty(view, *settings):
        if view.span.name == "poison":
            raise ValueError(f"cannot read {view.attributes['text']}")
        return real(view, *settings)

    monkeypatch.setattr(readings, "read_facts", faulty)
