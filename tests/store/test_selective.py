"""Which conversations keep their payloads."""

from uuid import UUID

import pytest
from django.utils import timezone

from playhead_server.lifecycle.selective.deciding import select_due
from playhead_server.lifecycle.selective.models import Undecided
from playhead_server.lifecycle.selective.sampling import is_sampled
from playhead_server.removal import turns
from tests.support.annotations import add, later_feedback, link
from tests.support.keeping import decide, named, pin, record_selectively
from tests.support.spans import agent, chat, tool


def losses(project, external_id):
    found = project.every(f"/conversations/{named(project, external_id)['id']}/turns")
    return [turn["payload_loss"] is not None for turn in found]


def test_it_is_off_by_default_and_spares_what_came_before(project):
    policy = project.get(f"/projects/{project.id}/recording")
    project.record(agent(1, "old"))
    decide(10**6)
    record_selectively(project)
    project.record(agent(1, "old", trace=2), agent(1, "new", trace=3))
    decide()

    assert (policy["is_selective"], policy["grace_seconds"]) == (False, 86400)
    assert (losses(project, "old"), losses(project, "new")) == ([False, False], [True])


def test_each_reason_saves_the_whole_conversation(project):
    record_selectively(project)
    names = ["error", "bad", "pinned", "held", "good", "plain"]
    project.record(*(agent(1, name, trace=10 * turn + at) for at, name in enumerate(names) for turn in (1, 2)))
    project.record(tool(2, parent=1, trace=20, error="Failed"))
    add(project, named(project, "bad"), "scores", name="feedback", value=0)
    add(project, named(project, "good"), "scores", name="feedback", value=1)
    add(project, named(project, "held"), "holds", reason="Audit")
    pin(project, named(project, "pinned"))
    before = project.get(f"/projects/{project.id}/stats")["events"]
    decide()

    assert [losses(project, name) for name in names] == [[False, False]] * 4 + [[True, True]] * 2
    assert project.get(f"/projects/{project.id}/stats")["events"] == before
    assert not Undecided.objects.filter(project_id=project.id).exists()
    assert project.get(f"/projects/{project.id}/recording/preview") == {
        "conversations": 6,
        "kept": 4,
        "with_error": 1,
        "with_bad_feedback": 1,
        "pinned_or_held": 2,
        "sampled": 0,
    }


def test_a_complaint_within_the_grace_period_saves_it(project):
    record_selectively(project, grace_seconds=3600)
    project.record(agent(1, "complained"), agent(1, "quiet", trace=2))
    decide(3000)
    assert losses(project, "quiet") == [False]

    project.record(later_feedback("feedback", 0, about=link(1), trace=9))
    decide(4000)
    assert (losses(project, "complained"), losses(project, "quiet")) == ([False], [True])


def test_the_grace_period_runs_from_the_latest_turn(project):
    record_selectively(project)
    project.record(agent(1, "ticket"))
    between = timezone.now()
    project.record(agent(1, "ticket", trace=2))
    list(select_due(between))
    assert losses(project, "ticket") == [False, False]

    decide()
    assert losses(project, "ticket") == [True, True]


def test_it_waits_for_an_error_that_is_still_in_the_inbox(project):
    record_selectively(project, grace_seconds=60)
    project.record(agent(1, "ticket"))
    project.send(tool(2, parent=1, error="Failed"))
    decide(3600)
    project.settle()
    decide(3600)

    assert losses(project, "ticket") == [False]


def test_a_trace_is_decided_with_the_conversation_that_it_joined(project):
    record_selectively(project, grace_seconds=60)
    project.record(agent(1, "ticket", error="Failed"), tool(2, parent=1, trace=2))
    decide()
    project.record(agent(1, "ticket", trace=2))
    decide(3600)

    assert losses(project, "ticket") == [False, False]


def test_a_conversation_that_resumes_is_decided_again(project):
    record_selectively(project)
    project.record(agent(1, "failed"), agent(1, "fine", trace=2))
    decide()
    project.record(agent(1, "failed", trace=3, at=100, error="Failed"), agent(1, "fine", trace=4, at=100))
    decide()

    assert (losses(project, "failed"), losses(project, "fine")) == ([True, False], [True, True])


def test_a_late_span_has_its_payload_until_it_is_decided_and_a_repeat_has_none(project):
    def gone():
        return [detail["payload_loss"] is not None for detail in project.details(named(project, "ticket"))]

    record_selectively(project)
    project.record(agent(1, "ticket", question="Where is it?"))
    decide()
    project.record(agent(1, "ticket", question="Where is it?"), chat(2, parent=1, at=1))
    assert gone() == [True, False]

    decide()
    assert gone() == [True, True]


def test_a_long_conversation_is_finished_after_an_interruption(project, monkeypatch):
    monkeypatch.setattr(turns, "MOST_TURNS", 2)
    record_selectively(project)
    project.record(*(agent(1, "long", trace=trace) for trace in range(1, 6)))
    project.seal()
    next(True for _ in select_due(timezone.now()) if any(losses(project, "long")))
    assert sum(losses(project, "long")) == 2

    decide()
    assert losses(project, "long") == [True] * 5


def test_the_sampled_share_is_kept(project):
    record_selectively(project, sampled_share=0.5)
    project.record(*(agent(1, f"ticket {trace}", trace=trace) for trace in range(1, 41)))
    decide()

    assert all(is_sampled(UUID(found["id"]), 0.5) == (not found["gaps"]) for found in project.conversations())


def test_a_share_holds_every_smaller_one():
    keys = [UUID(int=number) for number in range(2000)]
    none, tenth, half, every = ({key for key in keys if is_sampled(key, share)} for share in (0, 0.1, 0.5, 1))

    assert set() == none < tenth < half < every == set(keys)
    assert 160 < len(tenth) < 240


@pytest.mark.parametrize("wrong", [{"sampled_share": 10}, {"sampled_share": "nan"}, {"grace_seconds": -1}])
def test_a_wrong_policy_is_refused(project, wrong):
    answer = project.call("PUT", f"/projects/{project.id}/recording", {"is_selective": True} | wrong)

    assert (answer.status, answer.json()["detail"].split(":")[0]) == (400, *wrong)
