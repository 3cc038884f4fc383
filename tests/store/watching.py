"""Drive alert rules minute by minute."""

from datetime import timedelta
from itertools import count

from django.utils import timezone

from playhead_server.alerts import evaluation
from playhead_server.alerts.delivery import deliver_due
from playhead_server.alerts.models import Notification, Rule
from playhead_server.api.fields import nanoseconds
from tests.support.alerts import add_destination, add_rule, history, rules
from tests.support.spans import START_NS, tool

ERRORS = {"metric": "error_rate", "threshold": 0.5, "window_minutes": 1, "min_events": 2}
PROMPT = {"delay_minutes": 0, "recovery_minutes": 0}


class Watch:
    """A project with a webhook, and a clock in minutes. Minute 0 has just begun."""

    def __init__(self, project, receiver):
        self.project, self.receiver, self.traces = project, receiver, count(1)
        self.zero, self.minute = timezone.now().replace(second=0, microsecond=0), 1
        self.destination = add_destination(project, receiver.url)

    def now(self):
        return self.zero + timedelta(minutes=self.minute, seconds=30)

    def add(self, **fields):
        self.rule = add_rule(self.project, self.destination, **ERRORS | PROMPT | fields)

    def edit(self, **fields):
        assert self.project.call("PATCH", f"/alert-rules/{self.rule['id']}", fields).status == 200

    def spans(self, minute, number=2, make=tool, **fields):
        at = (nanoseconds(self.zero) - START_NS) // 10**6 + minute * 60_000
        return [make(1, trace=next(self.traces), at=at, **fields) for _ in range(number)]

    def record(self, *arguments, **fields):
        self.project.record(*self.spans(*arguments, **fields))

    def evaluate(self, minute):
        self.minute = minute
        list(evaluation.evaluate_due(self.now(), everything=True))

    def state_at(self, minute):
        self.evaluate(minute)
        deliver_due(self.now)
        return rules(self.project)[0]["state"]

    def fire(self, **fields):
        self.add(**fields)
        self.record(0, error="zq-payload")
        assert self.state_at(1) == "firing"

    def deliveries(self):
        return [delivery for entry in history(self.project) for delivery in entry["deliveries"]]


def clear_alerts():
    for model in (Rule, Notification):
        model.objects.all().delete()


def refusal(watch, things, **fields):
    answer = watch.project.call("POST", f"/projects/{watch.project.id}/alert-{things}", {"name": "x"} | fields)
    assert answer.status == 400
    return answer.json()["detail"]
