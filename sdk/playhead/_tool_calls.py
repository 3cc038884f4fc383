"""Keep one tool call one step, when a decorator, LangChain and MCP each report it. The outermost owns the call."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from opentelemetry import context
from opentelemetry.context import Context

from playhead import _wire

if TYPE_CHECKING:
    from playhead._step_recording import StepRecording

CURRENT = context.create_key("playhead-tool-call")


class Report(NamedTuple):
    """Who tells of a tool call, and the functions that are the tool."""

    source: str
    functions: tuple[Callable[..., object], ...] = ()


BLOCK = Report("block")


class _Call(NamedTuple):
    step: "StepRecording"
    reports: tuple[Report, ...]


def owned_by(step: "StepRecording", report: Report | None) -> object:
    """The value of `CURRENT` within a new step. `report` is None unless that step is a tool call."""
    return None if report is None else _Call(step, (report,))


def join(outer: Context, step: "StepRecording", report: Report) -> Context | None:
    """If `step` only repeats the tool call around it, the context to go on in. Otherwise None."""
    call = outer.get(CURRENT)
    # A `with` block is never merged away: its author is about to record things on it.
    if not isinstance(call, _Call) or call.step.span is None or report is BLOCK:
        return None
    # A second report from one source is a tool calling itself.
    if is_reported_by(report.source, outer):
        return None
    known = [inspect.unwrap(function) for earlier in call.reports for function in earlier.functions]
    if step.name != call.step.name and not any(inspect.unwrap(function) in known for function in report.functions):
        return None
    if call_id := step.attributes.get(_wire.TOOL_CALL_ID):
        call.step.attributes.setdefault(_wire.TOOL_CALL_ID, call_id)
    return context.set_value(CURRENT, _Call(call.step, (*call.reports, report)), outer)


def is_reported_by(source: str, current: Context) -> bool:
    call = current.get(CURRENT)
    return isinstance(call, _Call) and any(report.source == source for report in call.reports)
