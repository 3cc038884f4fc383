"""Erase through the API."""

import time

from tests.support.spans import START_NS, agent, chat


def turn(trace, conversation, user, words, *, at=0):
    """The child first, as exporters send it."""
    return [
        chat(2, prompt=words, parent=1, trace=trace, at=at),
        agent(1, conversation, user, question=words, trace=trace, at=at),
    ]


def from_now():
    """The `at` of a span that begins now."""
    return (time.time_ns() - START_NS) // 10**6 + 1


def ask(project, **subject):
    answer = project.call("POST", f"/tenants/{project.tenant}/erasures", subject)
    assert answer.status == 202, answer.body
    return answer.json()


def state(project, erasure):
    return project.get(f"/erasures/{erasure['id']}")


def names(project):
    return sorted(conversation["external_id"] or "" for conversation in project.conversations())


def exported(project, conversation):
    answer = project.call("GET", f"/conversations/{conversation['id']}/export", format="otlp")
    assert answer.status == 200, answer.body
    return answer.body
