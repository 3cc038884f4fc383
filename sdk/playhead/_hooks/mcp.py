"""Record the tool calls of an MCP client."""

from types import ModuleType
from typing import TYPE_CHECKING, Any

from playhead import _wire
from playhead._hooks.patching import Method, is_on, wrap
from playhead._hooks.tool_steps import awaited_as_step
from playhead._problems import never_raises
from playhead._step_recording import StepRecording
from playhead._tool_calls import Report

if TYPE_CHECKING:
    from playhead._rerun.holding import Rebuild


def patch(session: ModuleType) -> None:
    # `Client` and `ClientSessionGroup` call this too.
    wrap(session.ClientSession, "call_tool", _record)


def _record(call_tool: Method) -> Method:
    async def recorded(session: object, /, *args: Any, **kwargs: Any) -> object:
        if not is_on():
            return await call_tool(session, *args, **kwargs)
        given = dict(zip(("name", "arguments"), args, strict=False)) | kwargs
        recording = StepRecording(given.get("name"), "tool.call", Report("mcp"))
        recording.attributes[_wire.TOOL_SOURCE] = "mcp"
        recording.set_input(given.get("arguments") or {})
        return await awaited_as_step(recording, lambda: call_tool(session, *args, **kwargs), _set_result, _get_rebuild)

    return recorded


def _get_rebuild(recording: StepRecording) -> "Rebuild":
    from playhead._rerun.mcp_results import rebuild

    return rebuild


@never_raises
def _set_result(recording: StepRecording, result: Any) -> None:
    # As on the wire, so that the result's class can read it back.
    sent = result.model_dump(mode="json", by_alias=True, exclude_none=True)
    recording.set_output(sent)
    recording.attributes[_wire.RESULT_TYPE] = type(result).__name__
    if sent.get("isError"):
        recording.set_failure("ToolError", " ".join(part["text"] for part in sent["content"] if "text" in part))
