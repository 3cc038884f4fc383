"""What the tests of runs, results, claims and proofs share."""

from django.utils import timezone

from playhead_server.failures.jobs import judge_due
from tests.support.annotations import event_id
from tests.support.failing import contains
from tests.support.spans import tool

YES, COMMAND, PERSON = contains("Yes"), {"type": "command"}, {"type": "person"}
CALLS = [tool(2, "weather", parent=1, at=10), tool(3, "clock", parent=1, at=20)]
HELD = {"counts": {"recorded": 1, "edited": 1, "live": 0}}


def edit(number, trace=1, **change):
    return {"event_id": event_id(number, trace=trace), **(change or {"action": "edit", "output": "Snow"})}


def run_the_job():
    list(judge_due(timezone.now()))


def gist(run):
    return tuple(run["result"][name] for name in ("outcome", "source", "is_refused"))


def runs(project, failure, **query):
    return project.every(f"/failures/{failure['id']}/runs", **query)
