"""Pure: what a notification says. It is made of the rule's own words and of numbers, never of a payload."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from playhead_server.alerts.judging import LATENCIES
from playhead_server.alerts.models import Change, Metric, Notification, Rule
from playhead_server.api.fields import iso_time, nanoseconds
from playhead_server.dialects.prices import NANO
from playhead_server.metrics.models import LABELS
from playhead_server.metrics.periods import MINUTE
from playhead_server.tenancy.models import Project

_LEAD_IN = 30 * MINUTE
_HEADINGS = {Change.FIRED: "Firing", Change.RECOVERED: "Recovered"}


@dataclass(frozen=True)
class Message:
    type: str
    timestamp: str
    title: str
    summary: str
    url: str
    data: dict[str, Any]


def message_of(entry: Notification, origin: str) -> Message:
    change = Change(entry.change)
    data = {
        "alert_id": str(entry.alert_id),
        "change": entry.change,
        "rule": {"id": str(entry.rule_id), "name": entry.name},
        "metric": entry.metric,
        "filters": entry.filters,
        "threshold": entry.threshold,
        "value": entry.value,
        "events": entry.events,
        "from": iso_time(entry.window_start),
        "to": iso_time(entry.window_end),
    }
    return Message(
        "alert.firing" if change == Change.FIRED else "alert.resolved",
        iso_time(nanoseconds(entry.created_at)),
        _one_line(f"{_HEADINGS.get(change, 'Closed')}: {entry.name} ({entry.project.name})"),
        summary_of(entry),
        origin + dashboard_path(entry, entry.window_start, entry.window_end),
        data | _about(entry.project),
    )


def trial_message(project: Project, origin: str, now: datetime) -> Message:
    title, summary = _one_line(f"Test: alerts of {project.name}"), "This destination works. Nothing is wrong."
    url = f"{origin}/projects/{project.id}/dashboard"
    return Message("alert.test", iso_time(nanoseconds(now)), title, summary, url, _about(project))


def summary_of(entry: Notification) -> str:
    if entry.change not in _HEADINGS:
        return f"The rule was {entry.change} while it was firing. The problem may not be over."
    subject, has_fired = _subject(entry.filters), entry.change == Change.FIRED
    if entry.threshold is None:
        quiet = _duration(entry.window_minutes * 60_000)
        return f"No {subject} for {quiet}." if has_fired else f"There are {subject} again."
    measure = {"error_rate": "Error rate", "cost_usd": "Cost"}.get(entry.metric, f"{entry.metric[:3]} latency")
    limit = _amount(entry.metric, entry.threshold)
    if entry.value is None:
        return f"{measure} of {subject} is no longer above {limit}."
    value, window = _amount(entry.metric, entry.value), _duration(entry.window_minutes * 60_000)
    return (
        f"{measure} of {subject} is {value} over {window}, {'above' if has_fired else 'within'} the limit of {limit}."
    )


def dashboard_path(about: Notification | Rule, start: int, end: int) -> str:
    """The window, after enough of what came before to compare it with, and with its events selected."""
    labels = {name: about.filters[name] for name in LABELS if name in about.filters}
    query = {"from": _minute(start - _LEAD_IN), "to": _minute(end), **labels}
    if about.metric != Metric.SILENCE:
        selection = {"from": _minute(start), "to": _minute(end), **labels}
        if about.filters.get("turns"):
            selection["turns"] = "true"
        if about.metric in LATENCIES:
            selection["min_duration_ms"] = f"{about.threshold:.15g}"
        if about.metric == Metric.ERROR_RATE:
            selection["status"] = "error"
        query |= {f"sel_{name}": value for name, value in selection.items()}
    return f"/projects/{about.project_id}/dashboard?{urlencode(query, safe=':')}"


def _about(project: Project) -> dict[str, Any]:
    return {"project": {"id": str(project.id), "name": project.name}}


def _subject(filters: dict[str, Any]) -> str:
    labels = ", ".join(f"{name} {filters[name] or 'none'}" for name in LABELS if name in filters)
    return _one_line(("turns" if filters.get("turns") else "steps") + (f" ({labels})" if labels else ""))


def _amount(metric: str, value: float) -> str:
    if metric == Metric.ERROR_RATE:
        return f"{value * 100:.3g}%"
    if metric == Metric.COST:
        return f"${value:.4f}" if 0 < value < 0.1 else f"${value:,.2f}"
    return _duration(value)


def _duration(ms: float) -> str:
    units = (("h", 3_600_000), ("min", 60_000), ("s", 1000))
    unit, size = next(((unit, size) for unit, size in units if ms >= size), ("ms", 1))
    return f"{round(ms / size, 2):g} {unit}"


def _minute(moment: int) -> str:
    return f"{datetime.fromtimestamp(moment // NANO, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
