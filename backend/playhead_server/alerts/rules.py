"""What admins do to rules. A firing rule that stops watching the same thing tells its destinations so."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from playhead_server.alerts.history import announce, queue
from playhead_server.alerts.judging import LATENCIES
from playhead_server.alerts.limits import MAX_LATENCY_MS, MAX_RULES
from playhead_server.alerts.models import Change, Destination, Metric, Rule, State
from playhead_server.db.locks import project_lock
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.models import Project

_READINGS = ("evaluated_at", "value", "events", "window_start", "window_end", "judged_to", "healthy_since")


def add_rule(caller: Caller, project: Project, *, destination_ids: Sequence[UUID], paused: bool, **fields: Any) -> Rule:
    rule = Rule(project=project, state=State.PAUSED if paused else State.NEW, **fields)
    with project_lock(project.id):
        if Rule.objects.filter(project=project).count() >= MAX_RULES:
            raise ValidationError(f"A project may have {MAX_RULES} alert rules. Delete one first.")
        _save(rule, destination_ids)
        record(caller, project, Action.ALERT_RULE_CREATED, rule.id, name=rule.name)
    return rule


def edit_rule(caller: Caller, rule: Rule, changes: Mapping[str, Any]) -> Rule:
    fields = dict(changes)
    destination_ids, paused = fields.pop("destination_ids", None), fields.pop("paused", None)
    with project_lock(rule.project_id):
        record(caller, rule.project, Action.ALERT_RULE_CHANGED, rule.id, name=rule.name, fields=sorted(changes))
        rule = _latest(rule)
        is_paused = rule.state == State.PAUSED
        if paused is not None and paused != is_paused:
            _start_over(rule, Change.PAUSED, State.PAUSED if paused else State.NEW)
        if any(fields.get(name, getattr(rule, name)) != getattr(rule, name) for name in ("metric", "filters")):
            _start_over(rule, Change.EDITED, State.PAUSED if rule.state == State.PAUSED else State.NEW)
        if fields.get("metric", rule.metric) != rule.metric and "threshold" not in fields:
            rule.threshold = None  # it was in other units
        for name, value in fields.items():
            setattr(rule, name, value)
        _save(rule, destination_ids)
        if rule.firing:
            queue(rule.firing, rule.destinations.all(), timezone.now())
    return rule


def delete_rule(caller: Caller, rule: Rule) -> None:
    with project_lock(rule.project_id):
        record(caller, rule.project, Action.ALERT_RULE_DELETED, rule.id, name=rule.name)
        rule = _latest(rule)
        _start_over(rule, Change.DELETED, State.NEW)
        rule.delete()


def _latest(rule: Rule) -> Rule:
    return get_object_or_404(Rule.objects.select_for_update(), id=rule.id)


def _start_over(rule: Rule, why: Change, state: State) -> None:
    if rule.firing:
        rule.firing = announce(rule, why, timezone.now())
    rule.state = state
    for name in _READINGS:
        setattr(rule, name, None)


def _save(rule: Rule, destination_ids: Sequence[UUID] | None) -> None:
    _check(rule)
    rule.version += 1
    rule.due_at = None if rule.state == State.PAUSED else timezone.now()
    rule.save()
    if destination_ids is not None:
        found = list(Destination.objects.filter(project_id=rule.project_id, id__in=destination_ids))
        if len(found) < len(set(destination_ids)):
            raise ValidationError({"destination_ids": "One of these is not a destination of this project."})
        rule.destinations.set(found)


def _check(rule: Rule) -> None:
    if rule.metric == Metric.SILENCE:
        if rule.threshold is not None:
            raise ValidationError({"threshold": "A rule on silence has none."})
    elif rule.threshold is None:
        raise ValidationError({"threshold": "Give the value above which the rule fires."})
    elif rule.metric == Metric.ERROR_RATE and rule.threshold >= 1:
        raise ValidationError({"threshold": "An error rate is a share below 1, such as 0.05 for 5%."})
    elif rule.metric in LATENCIES and rule.threshold > MAX_LATENCY_MS:
        raise ValidationError({"threshold": "A latency may be at most a day."})
    if rule.metric == Metric.COST and rule.filters.get("turns"):
        raise ValidationError({"filters": "Cost is counted at model calls, so `turns` would leave it out."})
