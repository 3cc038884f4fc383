"""Saved views through the API."""

from uuid import UUID

import pytest

from playhead_server.conversations import ids
from playhead_server.conversations.saved_views import limits
from playhead_server.conversations.saved_views.models import SavedView
from playhead_server.tenancy.keyrings import keyring_of
from tests.support.annotations import Teammate
from tests.support.spans import agent


def save(project, name="Slow", **filters):
    return project.call("POST", f"/projects/{project.id}/views", {"name": name, "filters": filters})


def listed(project, **query):
    return project.every(f"/projects/{project.id}/views", **query)


def test_a_view_gives_back_its_filters(project):
    filters = {
        "from": "2026-06-15T09:00:00.000000Z",
        "q": '"不能退款" \x00 a=b',
        "attribute": ["db.namespace=kb-eu"],
        "model": "",
        "has_errors": False,
        "min_cost_usd": 0.25,
    }
    assert save(project, "  Refunds \n gone wrong ", **filters).status == 201

    [view] = listed(project)
    assert (view["name"], view["filters"], view["author"]) == ("Refunds gone wrong", filters, project.email)


def test_views_are_listed_by_name_within_their_project(new_project):
    project, other = new_project(), new_project()
    for name in ("b", "C", "a"):
        save(project, name, range="1h")

    assert [view["name"] for view in listed(project, limit=2)] == ["a", "b", "C"]
    assert listed(other) == []


def test_a_change_keeps_what_it_does_not_name(project):
    path = f"/views/{save(project, range='7d', tool='refund').json()['id']}"

    assert project.call("PATCH", path, {"name": "Refunds"}).json()["filters"] == {"range": "7d", "tool": "refund"}
    project.call("PATCH", path, {"filters": {"tag": "fraud"}})

    assert [(view["name"], view["filters"]) for view in listed(project)] == [("Refunds", {"tag": "fraud"})]


def test_members_change_their_own_views_and_admins_any(project):
    ada, bo, admin, viewer = (Teammate(project, role) for role in ("member", "member", "admin", "viewer"))
    views = f"/projects/{project.id}/views"
    path = f"/views/{ada.call('POST', views, name='Mine', filters={}).json()['id']}"

    offered = [member.call("GET", views).json()["results"][0]["may_change"] for member in (ada, bo, admin, viewer)]
    assert offered == [True, False, True, False]
    assert [member.call("PATCH", path, name="New").status_code for member in (ada, bo, admin)] == [200, 403, 200]
    assert [member.call("DELETE", path).status_code for member in (bo, admin, ada)] == [403, 204, 404]


def test_a_view_outlives_its_author(project):
    ada = Teammate(project)
    ada.call("POST", f"/projects/{project.id}/views", name="Mine", filters={})
    email = ada.user.email
    ada.user.delete()

    assert [view["author"] for view in listed(project)] == [email]


def test_only_hashes_of_whom_a_view_names_are_in_the_clear(project):
    project.record(agent(1, "zq-ticket"))
    view_id = save(project, "zq-name", q="zq-word", user_id="zq-ana", external_id="zq-ticket").json()["id"]
    stored = SavedView.objects.filter(id=view_id)

    row = stored.get()
    assert "zq-" not in repr([*stored.values_list(), bytes(row.encrypted_body)])
    assert row.end_user_key == ids.end_user_key(keyring_of(UUID(project.tenant)), "zq-ana")
    assert row.conversation_key == ids.conversation_key(keyring_of(UUID(project.tenant)), UUID(project.id), "zq-ticket")

    project.call("PATCH", f"/views/{view_id}", {"filters": {}})
    assert stored.values_list("end_user_key", "conversation_key").get() == (None, None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": " "}, "name: This field may not be blank"),
        ({"name": "n" * 101}, "The limit is 100"),
        ({"user": "ana"}, "user: There is no such filter"),
        ({"trace_id": "short"}, "32 hex digits"),
        ({"range": "1h", "to": "2026-01-01"}, "but not both"),
        ({"min_score": 1}, "need `score`"),
        ({"user_id": "u" * limits.MAX_FILTER_BYTES}, "The limit is 16,384"),
    ],
)
def test_a_bad_view_is_refused_with_its_cause(project, fields, cause):
    answer = save(project, **fields)

    assert answer.status == 400
    assert cause in answer.json()["detail"]
    assert listed(project) == []


def test_a_full_project_takes_another_view_once_one_is_deleted(project, monkeypatch):
    monkeypatch.setattr(limits, "MOST_IN_A_PROJECT", 1)
    first = save(project).json()

    assert "at most 1 saved views" in save(project).json()["detail"]
    project.call("DELETE", f"/views/{first['id']}")
    assert save(project).status == 201
