"""Record the calls of Pydantic AI's function tools."""

from types import ModuleType
from typing import Any

from playhead import _active, _wire
from playhead._hooks.patching import Method, wrap
from playhead._hooks.tool_steps import reads_call
from playhead._step_recording import StepRecording
from playhead._tool_calls import Report
from playhead._typed.classes import extends
from playhead._values import to_text


def patch(module: ModuleType) -> None:
    wrap(module.FunctionToolset, "call_tool", _record)


def _record(call_tool: Method) -> Method:
    async def recorded(toolset: object, /, *args: Any, **kwargs: Any) -> object:
        if (recording := _prepare(args, kwargs)) is None:
            return await call_tool(toolset, *args, **kwargs)
        recording.enter()
        try:
            if rerun := _active.rerun:
                from playhead._rerun.holding import hold_async

                result = await hold_async(rerun, recording, lambda: call_tool(toolset, *args, **kwargs))
            else:
                result = await call_tool(toolset, *args, **kwargs)
        except BaseException as error:
            # A tool raises these to wait for a person, or for a result from elsewhere.
            if is_waiting := extends(type(error), "pydantic_ai", "ApprovalRequired", "CallDeferred"):
                recording.set_raised(error)
                recording.attributes[_wire.RESULT_TYPE] = type(error).__name__
            recording.exit(None if is_waiting else error)
            raise
        recording.set_returned(result)
        recording.exit(None)
        return result

    return recorded


@reads_call("a Pydantic AI tool call")
def _prepare(args: tuple[Any, ...], kwargs: dict[str, Any]) -> StepRecording:
    given = dict(zip(("name", "tool_args", "ctx", "tool"), args, strict=False)) | kwargs
    run = given["ctx"]
    function = getattr(getattr(given["tool"].call_func, "__self__", None), "function", None)
    # A toolset that is prefixed or renamed is told another name than the model used.
    name = getattr(run, "_dispatched_tool_name", None) or given["name"]
    recording = StepRecording(name, "tool.call", Report("pydantic_ai", (function,) if function else ()))
    recording.attributes[_wire.TOOL_SOURCE] = "pydantic_ai"
    if run.tool_call_id is not None:
        recording.attributes[_wire.TOOL_CALL_ID] = to_text(run.tool_call_id)
    recording.set_input(given["tool_args"])
    return recording
