"""Pure: which windows a rule looks at, and what each does to its state. Times are nanoseconds since 1970."""

from typing import NamedTuple

from playhead_server.alerts.models import Change, Metric, Rule, State
from playhead_server.dialects.prices import NANO
from playhead_server.metrics.periods import HOUR, MINUTE
from playhead_server.metrics.tally import Tally

LATENCIES = (Metric.P50, Metric.P95, Metric.P99)
_CATCH_UP = HOUR


class Reading(NamedTuple):
    start: int
    end: int
    events: int
    value: float | None
    """None if there is too little to judge by."""


def window_ends(rule: Rule, indexed_to: int) -> list[int]:
    """The latest window that late spans have had time to reach, after any that a backlog or an outage skipped."""
    wait = rule.delay_minutes * MINUTE
    if rule.metric in LATENCIES:
        # A span counts at its start but is sent at its end, so a slow one is at least this late.
        wait += int((rule.threshold or 0) * 1_000_000)
    latest = max((indexed_to - wait) // MINUTE * MINUTE, rule.window_end or 0)
    if rule.window_end is None or rule.metric == Metric.SILENCE:
        return [latest]
    length = rule.window_minutes * MINUTE
    return [*range(max(rule.window_end + length, latest - _CATCH_UP), latest, length), latest]


def value_of(rule: Rule, tally: Tally) -> float | None:
    if rule.metric == Metric.COST:
        return tally.cost / NANO
    if tally.events < rule.min_events:
        return None
    latency_or_rate: float | None = (tally.measures() | {"error_rate": tally.errors / tally.events})[rule.metric]
    return latency_or_rate


def advance(rule: Rule, reading: Reading) -> Change | None:
    """Changes the rule in memory. A lack of events never starts a recovery: it is no sign of health."""
    rule.window_start, rule.window_end, rule.events, rule.value = reading
    was_firing = rule.state == State.FIRING
    if reading.value is not None:
        rule.judged_to = reading.end
        if reading.value == 0 if rule.threshold is None else reading.value > rule.threshold:
            rule.state, rule.healthy_since = State.FIRING, None
            return None if was_firing else Change.FIRED
        if was_firing and rule.healthy_since is None:
            rule.healthy_since = reading.end
    if was_firing and (rule.healthy_since is None or reading.end - rule.healthy_since < rule.recovery_minutes * MINUTE):
        return None
    rule.state, rule.healthy_since = State.NO_DATA if reading.value is None else State.OK, None
    return Change.RECOVERED if was_firing else None
