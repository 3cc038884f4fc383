"""Record the calls of LangChain's tools, which are LangGraph's too."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from types import ModuleType
from typing import Any

from opentelemetry import context, trace

from playhead import _active, _scope, _wire
from playhead._hooks.patching import Method, wrap
from playhead._hooks.tool_steps import reads_call
from playhead._problems import never_raises
from playhead._step_recording import StepRecording
from playhead._tool_calls import Report
from playhead._values import to_json, to_text

# A step starts only after the tool's callbacks, so that it can go inside the span that an instrumentor opens there.
_waiting: ContextVar[StepRecording | None] = ContextVar("playhead-langchain-tool", default=None)


def patch(module: ModuleType) -> None:
    wrap(module.BaseTool, "run", _record)
    wrap(module.BaseTool, "arun", _record_async)


@never_raises
def run_started(manager: object, spans: list[trace.Span]) -> None:
    if (recording := _waiting.get()) is not None:
        _waiting.set(None)
        outer = trace.set_span_in_context(spans[0]) if spans else context.get_current()
        _scope.enter(recording, recording.start(outer))


def _record(run: Method) -> Method:
    def recorded(tool: object, /, *args: object, **kwargs: object) -> object:
        if (recording := _prepare(tool, args, kwargs)) is None:
            return run(tool, *args, **kwargs)
        with _running(recording):
            result = run(_held(tool, recording), *args, **kwargs)
            _set_result(recording, result)
        return result

    return recorded


def _record_async(run: Method) -> Method:
    async def recorded(tool: object, /, *args: object, **kwargs: object) -> object:
        if (recording := _prepare(tool, args, kwargs)) is None:
            return await run(tool, *args, **kwargs)
        with _running(recording):
            result = await run(_held(tool, recording), *args, **kwargs)
            _set_result(recording, result)
        return result

    return recorded


@reads_call("a LangChain tool call")
def _prepare(tool: Any, args: tuple[object, ...], kwargs: dict[str, object]) -> StepRecording:
    functions = (getattr(tool, name, None) for name in ("func", "coroutine", "_run", "_arun"))
    recording = StepRecording(tool.name, "tool.call", Report("langchain", tuple(filter(callable, functions))))
    recording.attributes[_wire.TOOL_SOURCE] = "langchain"
    if (call_id := kwargs.get("tool_call_id")) is not None:
        recording.attributes[_wire.TOOL_CALL_ID] = to_text(call_id)
    recording.set_input(_own_arguments(tool, args[0] if args else kwargs.get("tool_input")))
    if _active.rerun:
        recording.defaults = _defaults(tool)
    return recording


def _defaults(tool: Any) -> dict[str, object] | None:
    try:
        return {name: schema["default"] for name, schema in tool.args.items() if "default" in schema}
    except Exception:  # Not every argument has a JSON schema.
        return None


def _held(tool: object, recording: StepRecording) -> object:
    if _active.rerun is None:
        return tool
    from playhead._rerun.langchain_tools import stand_in

    return stand_in(_active.rerun, tool, recording)


def _own_arguments(tool: Any, given: object) -> object:
    """Leave out what the framework injects: state, stores and credentials that the model never saw."""
    if not isinstance(given, dict):
        return given
    if hasattr(tool, "_filter_injected_args"):
        return tool._filter_injected_args(given)
    return {name: given[name] for name in tool.args if name in given}


@contextlib.contextmanager
def _running(recording: StepRecording) -> Iterator[None]:
    _waiting.set(recording)
    raised = None
    try:
        yield
    except BaseException as error:
        # LangGraph raises these to pause a graph or to steer its parent.
        if _is_a(error, "GraphBubbleUp"):
            recording.set_output(error.args)
            recording.set_raised(error)
            recording.attributes[_wire.RESULT_TYPE] = type(error).__name__
        else:
            raised = error
        raise
    finally:
        _waiting.set(None)
        recording.exit(raised)
        del raised


@never_raises
def _set_result(recording: StepRecording, result: Any) -> None:
    recording.attributes[_wire.RESULT_TYPE] = type(result).__name__
    if not _is_a(result, "ToolMessage"):
        recording.set_returned(result)
        return
    recording.set_output(result.content)
    if result.artifact is not None:
        recording.attributes[_wire.ARTIFACT] = to_json(result.artifact)
        recording.set_shape(result.artifact)
    if result.status == "error":
        recording.set_failure("ToolError", result.content)


def _is_a(value: object, class_name: str) -> bool:
    return any(kind.__name__ == class_name for kind in type(value).__mro__)
