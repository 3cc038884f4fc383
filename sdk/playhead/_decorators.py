"""Record each call of a function as one step."""

import functools
import inspect
import types
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, overload

from opentelemetry import context
from opentelemetry.context import Context

from playhead import _active, _scope, _wire
from playhead._arguments import ArgumentNamer
from playhead._generators import Prepare, TracedGeneratorFunction, finish_when_read
from playhead._step_recording import StepRecording
from playhead._tool_calls import Report
from playhead._values import to_text

F = TypeVar("F", bound=Callable[..., Any])


@overload
def trace_agent(function: F, /, *, name: str | None = None) -> F: ...
@overload
def trace_agent(*, name: str | None = None) -> Callable[[F], F]: ...
def trace_agent(function: Any = None, /, *, name: str | None = None) -> Any:
    """Record each call as a run of an agent, with its arguments and its result."""
    if function is None:
        return functools.partial(trace_agent, name=name)
    return _traced(function, name, "agent.run")


@overload
def trace_tool(function: F, /, *, name: str | None = None) -> F: ...
@overload
def trace_tool(*, name: str | None = None) -> Callable[[F], F]: ...
def trace_tool(function: Any = None, /, *, name: str | None = None) -> Any:
    """Record each call as a tool call, with its arguments and its result.

    An argument called `tool_call_id` is recorded as the id that the model gave the call.
    """
    if function is None:
        return functools.partial(trace_tool, name=name)
    return _traced(function, name, "tool.call")


def _traced(function: Any, name: str | None, kind: _wire.Kind) -> object:
    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(_traced(function.__func__, name, kind))  # type: ignore[arg-type]
    if not callable(function):
        raise TypeError("Expected a function to trace. To name the step, write name=...")
    step_name = name or _name_of(function)
    name_arguments = ArgumentNamer(function)
    report = Report("decorator", (function,))

    def prepare(args: tuple[object, ...], kwargs: dict[str, object]) -> StepRecording:
        recording = StepRecording(step_name, kind, report)
        if recording.wanted:
            arguments = name_arguments(args, kwargs)
            if kind == "tool.call" and (call_id := arguments.pop("tool_call_id", None)) is not None:
                recording.attributes[_wire.TOOL_CALL_ID] = to_text(call_id)
            recording.set_arguments(arguments)
            recording.defaults = name_arguments.defaults
        return recording

    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        return TracedGeneratorFunction(function, prepare)
    if inspect.iscoroutinefunction(function):
        return _traced_coroutine_function(function, prepare)
    return _traced_function(function, prepare)


def _name_of(function: object) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    return getattr(function, "__name__", type(function).__name__)


def _traced_function(function: Callable[..., object], prepare: Prepare) -> Callable[..., object]:
    @functools.wraps(function)
    def traced(*args: object, **kwargs: object) -> object:
        recording = prepare(args, kwargs)
        if not recording.wanted:
            return function(*args, **kwargs)
        inner = recording.start(context.get_current())
        token = context.attach(inner)
        try:
            if recording.is_held and (session := _active.rerun):
                from playhead._rerun.functions import hold_call

                result = hold_call(session, recording, lambda: function(*args, **kwargs))
            else:
                result = function(*args, **kwargs)
        except BaseException as error:
            recording.finish(error)
            raise
        finally:
            context.detach(token)
        if type(result) is types.CoroutineType:
            # An async function behind a plain decorator, or an object with an async __call__.
            recording.note_return_of("coroutine")
            return _finish_when_done(result, recording, inner)
        if isinstance(result, (types.GeneratorType, types.AsyncGeneratorType)):
            recording.note_return_of("async_generator" if inspect.isasyncgen(result) else "generator")
            return finish_when_read(result, recording, inner)
        recording.set_returned(result)
        recording.finish(None)
        return result

    return traced


def _traced_coroutine_function(function: Callable[..., Awaitable[object]], prepare: Prepare) -> Callable[..., object]:
    @functools.wraps(function)
    async def traced(*args: object, **kwargs: object) -> object:
        recording = prepare(args, kwargs)
        if not recording.wanted:
            return await function(*args, **kwargs)
        recording.enter()
        try:
            if recording.is_held and (session := _active.rerun):
                from playhead._rerun.holding import hold_async

                result = await hold_async(session, recording, lambda: function(*args, **kwargs))
            else:
                result = await function(*args, **kwargs)
        except BaseException as error:
            recording.exit(error)
            raise
        recording.set_returned(result)
        recording.exit(None)
        return result

    return traced


async def _finish_when_done(work: Awaitable[object], recording: StepRecording, inner: Context) -> object:
    _scope.enter(recording, inner)
    try:
        result = await work
    except BaseException as error:
        recording.exit(error)
        raise
    recording.set_returned(result)
    recording.exit(None)
    return result
