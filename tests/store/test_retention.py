from collections import deque
from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from playhead_server.config.jobs import maintain
from playhead_server.conversations.models import EndUser
from playhead_server.lifecycle.retention.expiring import expire_due
from playhead_server.removal import turns
from playhead_server.removal.registry import CONTENT
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from tests.store.clock import ago
from tests.support.annotations import add, listed
from tests.support.erasing import ask, exported, names, turn
from tests.support.everything import fill
from tests.support.keeping import named, pin
from tests.support.searching import search
from tests.support.stored import stored_spans

DAY = 86_400


def change_tenant(project, **periods):
    answer = project.call("PATCH", f"/tenants/{project.tenant}", periods)
    assert answer.status == 200, answer.body
    return answer.json()


def counted(project):
    everything = {"from": "2020-01-01T00:00:00Z", "to": "2040-01-01T00:00:00Z"}
    return project.get(f"/projects/{project.id}/metrics", **everything)["total"]["count"]


def row_counts():
    return {table.label: table.rows().count() for table in CONTENT}


def test_a_project_follows_its_tenant_until_it_has_a_period_of_its_own(new_project):
    follows = new_project()
    longer, forever = new_project(follows.tenant_slug, "longer"), new_project(follows.tenant_slug, "forever")
    longer.change(retention_seconds=35 * DAY)
    forever.change(retention_seconds=None)
    for project in (follows, longer, forever):
        for days in (29, 31, 36):
            with ago(days=days):
                project.record(*turn(days, str(days), "ann", "words"))

    maintain()
    assert (names(follows), names(longer), names(forever)) == (["29"], ["29", "31"], ["29", "31", "36"])

    change_tenant(follows, retention_seconds=DAY)
    assert longer.change(inherits_retention=True)["retention_seconds"] == DAY
    maintain()
    assert (names(follows), names(longer), len(names(forever))) == ([], [], 3)


def test_age_is_by_when_a_turn_was_received_whatever_its_sender_says(project):
    project.record(*turn(1, "slow clock", "ann", "words", at=-400 * DAY * 1000))
    with ago(days=31):
        project.record(*turn(2, "fast clock", "ann", "words", at=4000 * DAY * 1000))
    maintain()
    assert names(project) == ["slow clock"]


def test_a_conversation_that_goes_on_loses_its_old_turns_and_is_still_its_end_users(project):
    with ago(days=31):
        project.record(*turn(1, "c", "ann", "ancient"))
    project.record(*turn(2, "c", None, "recent"))
    project.tier()
    add(project, named(project, "c"), "notes", text="Still wanted.")

    maintain()

    left = named(project, "c")
    assert (left["trace_count"], left["event_count"], listed(project, left, "notes", "text")) == (
        1,
        2,
        ["Still wanted."],
    )
    assert (search(project, q="ancient"), len(search(project, q="recent")), len(stored_spans(project))) == ([], 1, 2)
    ask(project, user_id="ann")
    maintain()
    assert names(project) == []


def test_a_turn_in_a_segment_with_younger_ones_is_unreadable_at_once_and_gone_a_day_later(project):
    with ago(days=3):
        project.record(*turn(1, "c", "ann", "earlier"))
        first = timezone.now()
    with mock.patch.object(timezone, "now", return_value=first + timedelta(microseconds=1)):
        project.record(*turn(2, "c", "ann", "later"))
    project.tier()
    project.change(retention_seconds=DAY)

    deque(expire_due(first + timedelta(days=1)), maxlen=0)
    assert b"earlier" not in exported(project, named(project, "c"))
    assert (search(project, q="earlier"), len(stored_spans(project))) == ([], 4)
    project.change(retention_seconds=None)
    with ago(hours=-26):
        maintain()
    assert [b"later" in record.body for record in stored_spans(project)] == [True, True]


def test_pins_and_holds_keep_a_conversation_until_they_are_taken_off(project):
    with ago(days=31):
        project.record(*turn(1, "pinned", "ann", "a"), *turn(2, "held", "ann", "b"), *turn(3, "plain", "ann", "c"))
    pinned, held = named(project, "pinned"), named(project, "held")
    pin(project, pinned)
    hold = add(project, held, "holds", reason="A case.")
    before = exported(project, pinned), exported(project, held)

    maintain()
    assert (names(project), exported(project, pinned), exported(project, held)) == (["held", "pinned"], *before)

    pin(project, pinned, "DELETE")
    assert project.call("DELETE", f"/holds/{hold['id']}").status == 204
    maintain()
    assert names(project) == []


def test_metrics_outlast_the_turns_and_then_nothing_at_all_is_left(project):
    maintain()
    before = row_counts()
    fill(project)
    total = counted(project)
    [failure] = project.every(f"/projects/{project.id}/failures")
    assert project.call("DELETE", f"/failures/{failure['id']}").status == 204

    project.change(retention_seconds=0)
    maintain()
    assert (names(project), counted(project)) == ([], total)
    assert not EndUser.objects.filter(tenant_id=project.tenant).exists()
    assert not list(object_store().list(keys.segments_of(project.tenant)))

    change_tenant(project, retention_seconds=0, metrics_retention_seconds=0)
    maintain()
    assert (counted(project), row_counts()) == (0, before)


def test_metrics_stay_while_a_turn_that_they_count_does(project):
    project.record(*turn(1, "c", "ann", "words"))
    project.change(retention_seconds=None)
    change_tenant(project, retention_seconds=0, metrics_retention_seconds=0)
    maintain()
    assert counted(project) == 2


def test_it_works_in_small_steps_and_stops_when_the_period_is_lengthened(project, monkeypatch):
    maintain()
    monkeypatch.setattr(turns, "MOST_TURNS", 3)
    project.record(*(span for n in range(1, 11) for span in turn(n, f"c{n}", "ann", "words")))
    project.change(retention_seconds=0)

    steps = expire_due(timezone.now())
    next(steps)
    assert len(names(project)) == 7
    project.change(retention_seconds=DAY)
    deque(steps, maxlen=0)
    assert len(names(project)) == 7


def test_the_preview_says_what_then_goes_and_removes_nothing(new_project):
    project = new_project()
    own_period = new_project(project.tenant_slug, "own")
    own_period.change(retention_seconds=30 * DAY)
    with ago(days=10):
        project.record(*turn(1, "goes", "ann", "a"), *turn(2, "goes on", "ann", "b"), *turn(3, "pinned", "ann", "c"))
        own_period.record(*turn(1, "stays", "ann", "a"))
    project.record(*turn(4, "goes on", "ann", "d"), *turn(5, "new", "ann", "e"))
    project.seal()
    pin(project, named(project, "pinned"))
    shorter = {"retention_seconds": 5 * DAY}

    def stored_bytes():
        usage = project.get(f"/projects/{project.id}/storage")
        return usage["warm"]["stored_bytes"] + usage["cold"]["stored_bytes"]

    preview = project.call("POST", f"/projects/{project.id}/retention/preview", shorter).json()
    assert project.call("POST", f"/tenants/{project.tenant}/retention/preview", shorter).json() == preview
    maintain()
    events, size = project.stats()["events"], stored_bytes()
    change_tenant(project, **shorter)
    maintain()

    assert (names(project), names(own_period)) == (["goes on", "new", "pinned"], ["stays"])
    assert preview == {
        "projects": 1,
        "conversations": 1,
        "shortened_conversations": 1,
        "kept_conversations": 1,
        "turns": 2,
        "events": events - project.stats()["events"],
        "stored_bytes": size - stored_bytes(),
        "metric_days": 0,
    }


@pytest.mark.parametrize("period", [-1, 1.5, "a week", True, 101 * 366 * DAY])
def test_a_period_that_makes_no_sense_is_refused_by_name(project, period):
    for path in (f"/projects/{project.id}", f"/tenants/{project.tenant}"):
        answer = project.call("PATCH", path, {"retention_seconds": period})
        assert (answer.status, "retention_seconds" in answer.body.decode()) == (400, True)
    assert project.change()["retention_seconds"] == 30 * DAY
