"""Pure: the rules of `--break`."""

from collections.abc import Callable

from playhead._render.outline import NANO, Entry
from playhead._replay import checks
from playhead._terminal.finding import mentions

_MEASURES: dict[str, Callable[[Entry], float]] = {
    "tokens": lambda step: step.usage.get("input_tokens", 0) + step.usage.get("output_tokens", 0),
    "cost": lambda step: step.usage.get("nanodollars", 0) / NANO,
    "duration": lambda step: step.event.get("duration_ms") or 0,
}


def breakpoint_of(rule: str) -> Callable[[Entry], bool]:
    match rule.partition("="):
        case "error", "", "":
            return lambda step: step.event.get("status") == "error"
        case "kind", _, kind:
            kinds = checks.kinds([kind])
            return lambda step: step.event["kind"] in kinds
        case "tool", _, name if name:
            return lambda step: step.event["kind"] == "tool.call" and name in map(step.event.get, ("tool_name", "name"))
        case "text", _, words if words:
            return lambda step: mentions(step.event, words)
        case measure, _, least if measure in _MEASURES and least.replace(".", "", 1).isdecimal():
            return lambda step: _MEASURES[measure](step) >= float(least)
    raise ValueError(
        f"There is no breakpoint {rule!r}. Use error, kind=KIND, tool=NAME, text=WORDS, tokens=N, cost=USD or "
        "duration=MS."
    )
