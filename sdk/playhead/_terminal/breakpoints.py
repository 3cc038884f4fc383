"""Pure: the rules of `--break`."""

from collections.abc import Callable

from playhead._replay import checks
from playhead._replay.records import Event
from playhead._terminal.finding import mentions

_MEASURES = {"tokens": ("input_tokens", "output_tokens"), "cost": ("cost_usd",), "duration": ("duration_ms",)}


def breakpoint_of(rule: str) -> Callable[[Event], bool]:
    match rule.partition("="):
        case "error", "", "":
            return lambda event: event.get("status") == "error"
        case "kind", _, kind:
            kinds = checks.kinds([kind])
            return lambda event: event.kind in kinds
        case "tool", _, name if name:
            return lambda event: event.kind == "tool.call" and name in (event.get("tool_name"), event.name)
        case "text", _, words if words:
            return lambda event: mentions(event, words)
        case measure, _, least if measure in _MEASURES and least.replace(".", "", 1).isdecimal():
            return lambda event: sum(event.get(name) or 0 for name in _MEASURES[measure]) >= float(least)
    raise ValueError(
        f"There is no breakpoint {rule!r}. Use error, kind=KIND, tool=NAME, text=WORDS, tokens=N, cost=USD or "
        "duration=MS."
    )
