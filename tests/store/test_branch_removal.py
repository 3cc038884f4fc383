"""Erasure, retention, holds and selective recording, where there are branches."""

from datetime import timedelta

import pytest
from django.utils import timezone

from playhead_server.config.jobs import maintain
from playhead_server.conversations.models import Branch, Descent
from playhead_server.experiments.models import Experiment, Pause
from playhead_server.experiments.tidying import tidy_experiments
from playhead_server.ingest.models import Quarantined
from playhead_server.lifecycle.erasure.progress import erase_due
from playhead_server.lifecycle.retention.expiring import expire_due
from tests.store.clock import ago
from tests.store.removing import erase, exported_user
from tests.support.annotations import add, event_id
from tests.support.branching import arm, branch, branches, launch, marked, recorded, rerun_spans
from tests.support.erasing import ask, from_now, names, state
from tests.support.everything import with_a_bug_in_the_mapper
from tests.support.keeping import decide, pin, record_selectively
from tests.support.spans import log, span
from tests.support.stored import stored_text

EDIT = {"event_id": event_id(3), "action": "edit", "output": "hers, edited"}


def rows(project):
    """Experiments, pauses, and what is known of branches."""
    return [model.objects.filter(project_id=project.id).count() for model in (Experiment, Pause, Branch, Descent)]


def family(project):
    """A parent, its branch and that one's branch. Only the parent names itself and its end user."""
    parent = recorded(project)
    child = branch(project, parent, *rerun_spans(2), edits=[EDIT], label="Snow")
    return parent, child, branch(project, child.branch, *rerun_spans(3))


def expire():
    list(expire_due(timezone.now()))


@pytest.mark.parametrize("by", ["user_id", "external_ids", "conversation_ids"])
def test_erasure_reaches_every_descendant_and_all_that_quotes_them(project, by):
    parent, child, _ = family(project)
    paused = launch(project, child.branch, pauses=[event_id(3, trace=2)])
    assert paused.pause(event_id(3, trace=2), input="hers").status == 200
    armed = arm(project, parent, edits=[EDIT])
    project.tier()
    subject = {
        "user_id": {"user_id": "ann"},
        "external_ids": {"external_ids": ["talk"], "project_id": project.id},
        "conversation_ids": {"conversation_ids": [parent["id"]]},
    }[by]
    his = branch(project, recorded(project, "other", "bob", "his", trace=8), *rerun_spans(9, "his"))

    preview = project.call("POST", f"/tenants/{project.tenant}/erasures/preview", subject).json()
    done = erase(project, **subject)

    expected = {"conversations": 3, "branches": 2, "experiments": 4}
    assert {name: preview[name] for name in expected} == expected
    assert done["receipt"]["counts"].items() >= (expected | {"pauses": 1}).items()
    assert (names(project), branches(project), rows(project)) == (["other"], {his.branch["id"]}, [1, 0, 1, 1])
    assert b"hers" not in stored_text(project)
    assert project.call("POST", "/run/launch", token=armed["launch_code"]).status == 401
    assert (paused.check_in().status, paused.send(*rerun_spans(4)).status) == (401, 401)


def test_erasing_a_branch_takes_its_own_branches_and_leaves_its_parent_and_siblings(project):
    parent, child, _ = family(project)
    sibling = branch(project, parent, *rerun_spans(4, name="talk", user="ann"))

    assert erase(project, conversation_ids=[child.branch["id"]])["status"] == "complete"

    assert (project.conversations(), branches(project)) == ([parent], {sibling.branch["id"]})
    assert [one["id"] for one in project.every(f"/conversations/{parent['id']}/experiments")] == [sibling.id]


def test_spans_of_a_running_branch_do_not_come_back_however_late_they_begin(project, monkeypatch):
    with_a_bug_in_the_mapper(monkeypatch)
    run = launch(project, recorded(project))
    run.send(span(1, "poison", trace=2))
    project.settle()
    erasure = ask(project, user_id="ann")
    assert run.send(*rerun_spans(3, at=from_now())).status == 200
    maintain()

    # As from a collector of the user's own, which has an ordinary key.
    origin = {"playhead.branch": run.launched["branch_name"]}
    project.record(*rerun_spans(4, at=from_now()), span(1, "poison", trace=5, at=from_now()), resource=origin)
    project.send_logs(log(2, "said", "hers", origin, trace=6, at=from_now()))
    *calls, root = rerun_spans(7, at=from_now())
    project.record(*calls)
    project.record(marked(root, branch=run.launched["branch_name"]))
    maintain()

    assert (project.conversations(branches="include"), stored_text(project)) == ([], b"")
    assert not Quarantined.objects.filter(project_id=project.id).exists()
    assert (state(project, erasure)["status"], rows(project)) == ("complete", [0, 0, 0, 0])


def test_a_branch_of_turns_begun_after_an_erasure_stays(project):
    recorded(project)
    erase(project, user_id="ann")
    project.record(*rerun_spans(2, "new words", "talk", "ann", at=from_now()))
    [parent] = project.conversations()

    run = branch(project, parent, *rerun_spans(3, "new words", "talk", "ann", at=from_now()))
    maintain()

    assert branches(project) == {run.branch["id"]}


def test_a_hold_keeps_only_the_conversation_that_it_is_on(project):
    _, child, _ = family(project)
    hold = add(project, child.branch, "holds", reason="A case.")

    erasure = erase(project, user_id="ann")

    assert (erasure["status"], names(project), branches(project)) == ("held", [], {child.branch["id"]})
    assert rows(project)[0] == 0
    project.call("DELETE", f"/holds/{hold['id']}")
    maintain()
    assert (state(project, erasure)["status"], stored_text(project), rows(project)) == ("complete", b"", [0, 0, 0, 0])


def test_a_hold_on_the_parent_does_not_keep_its_branches(project):
    parent, *_ = family(project)
    add(project, parent, "holds", reason="A case.")

    assert erase(project, user_id="ann")["status"] == "held"

    assert (names(project), branches(project), rows(project)) == (["talk"], set(), [0, 0, 0, 0])


@pytest.mark.parametrize("by", ["user_id", "conversation_ids"])
def test_a_branch_outlives_its_parent_and_is_still_exported_and_erased_with_it(project, by):
    with ago(days=31):
        parent = recorded(project)
    child = branch(project, parent, *rerun_spans(2), edits=[EDIT], label="Snow")
    grandchild = branch(project, child.branch, *rerun_spans(3))
    both = {child.branch["id"], grandchild.branch["id"]}
    before, _ = exported_user(project, "ann")

    maintain()
    maintain()

    assert (names(project), branches(project)) == ([], both)
    assert project.call("GET", f"/experiments/{child.id}").status == 404
    lineage = project.get(f"/conversations/{child.branch['id']}")["branch"]
    assert (lineage["label"], lineage["parent_id"], lineage["experiment_id"]) == ("Snow", None, None)
    after, files = exported_user(project, "ann")
    assert sorted(one["is_branch"] for one in before["conversations"]) == [False, True, True]
    assert {one["id"] for one in after["conversations"]} == both
    assert b"hers" in files[f"main/{grandchild.branch['id']}.txt"]

    erasure = ask(project, **{by: "ann" if by == "user_id" else [parent["id"]]})
    list(erase_due())
    assert (erasure["unmatched"], branches(project), rows(project)) == ([], set(), [0, 0, 0, 0])


def test_branches_expire_at_their_own_age_unless_they_are_pinned(project):
    with ago(days=31):
        parent, _, grandchild = family(project)
    pin(project, parent)
    pin(project, grandchild.branch)

    expire()

    assert (names(project), branches(project), rows(project)[0]) == (["talk"], {grandchild.branch["id"]}, 0)
    erase(project, user_id="ann")
    assert (branches(project), rows(project)) == (set(), [0, 0, 0, 0])


def test_what_is_known_of_a_branch_that_never_came_is_forgotten_once_its_parent_has_expired(project):
    with ago(days=31):
        launch(project, recorded(project)).finish("failed")
    expire()

    for _ in range(2):
        list(tidy_experiments(timezone.now() + timedelta(hours=1)))

    assert rows(project) == [0, 0, 0, 0]


def test_selective_recording_keeps_branches_and_what_experiments_quote(project):
    record_selectively(project)
    family(project)
    plain = recorded(project, "plain", "bob", "his", trace=9)

    decide(seconds_later=3600)

    everything = project.conversations(branches="include")
    assert (len(everything), [one["id"] for one in everything if one["gaps"]]) == (4, [plain["id"]])
