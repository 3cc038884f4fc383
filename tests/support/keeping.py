from datetime import timedelta

from django.utils import timezone

from playhead_server.lifecycle.selective.deciding import select_due


def record_selectively(project, **policy):
    policy = {"is_selective": True, "sampled_share": 0, "grace_seconds": 0} | policy
    answer = project.call("PUT", f"/projects/{project.id}/recording", policy)
    assert answer.status == 200, answer.body
    return answer.json()


def decide(seconds_later=0):
    list(select_due(timezone.now() + timedelta(seconds=seconds_later)))


def named(project, external_id):
    [conversation] = project.conversations(external_id=external_id)
    return conversation


def pin(project, conversation, method="PUT"):
    assert project.call(method, f"/conversations/{conversation['id']}/pin").status == 204
