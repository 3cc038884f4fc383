"""Record the calls of the OpenAI Agents SDK's function tools.

`on_invoke_tool` is a field of each tool, whose type and identity the library checks. So its one caller is wrapped.
"""

import functools
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from opentelemetry import context

from playhead import _active, _scope, _wire
from playhead._hooks.patching import Method, wrap
from playhead._hooks.tool_steps import awaited_as_step, reads_call
from playhead._problems import never_raises
from playhead._providers.parts import decoded
from playhead._step_recording import StepRecording
from playhead._tool_calls import Report
from playhead._values import to_text

if TYPE_CHECKING:
    from playhead._rerun.holding import Rebuild

_CALLER = "_invoke_function_tool_with_metadata"
_SOURCE = "openai_agents"
# The other tools that run on this machine: the class that runs each sort, and where it is told the tool.
_UNHELD = {
    "ApplyPatchAction": ("call", "apply_patch_tool"),
    "ComputerAction": ("action", "computer_tool"),
    "CustomToolAction": ("call", "custom_tool"),
    "LocalShellAction": ("call", "local_shell_tool"),
    "ShellAction": ("call", "shell_tool"),
}


def patch(package: ModuleType) -> None:
    tools = sys.modules.get("agents.tool")
    # Applications have packages of this name too.
    if tools is None or not (hasattr(tools, "FunctionTool") and hasattr(package, "RunContextWrapper")):
        return
    runner, actions = (sys.modules.get(f"agents.run_internal.{name}") for name in ("tool_execution", "tool_actions"))
    if runner is None or not hasattr(runner, _CALLER):
        wrap(package.Agent, "get_all_tools", _refuse_a_rerun)
        return
    for module in (tools, runner):
        wrap(module, _CALLER, _record)
        wrap(module, "maybe_invoke_function_tool_failure_error_function", _note_failure)
    for name, (keyword, field) in _UNHELD.items():
        if action := getattr(actions, name, None):
            wrap(action, "execute", functools.partial(_guarded, keyword, field))


def _record(invoke: Method) -> Method:
    async def recorded(**call: Any) -> object:
        if (recording := _prepare(call)) is None:
            return await invoke(**call)
        return await awaited_as_step(recording, lambda: invoke(**call), _set_result, _get_rebuild)

    return recorded


def _get_rebuild(recording: StepRecording) -> "Rebuild":
    from playhead._rerun.openai_agents import rebuilder

    return rebuilder(recording)


@reads_call("an OpenAI Agents tool call")
def _prepare(call: dict[str, Any]) -> StepRecording:
    tool = call["function_tool"]
    function = getattr(tool, "__wrapped__", tool.on_invoke_tool)
    recording = StepRecording(getattr(tool, "qualified_name", tool.name), "tool.call", Report(_SOURCE, (function,)))
    recording.attributes[_wire.TOOL_SOURCE] = _SOURCE
    recording.attributes[_wire.TOOL_CALL_ID] = to_text(call["context"].tool_call_id)
    recording.set_input(decoded(call["arguments"]) or {})
    return recording


@never_raises
def _set_result(recording: StepRecording, result: Any) -> None:
    recording.set_returned(result.output)
    if result.is_sdk_generated_error and recording.error is None:
        recording.set_failure("ToolError", result.output)


def _note_failure(explain: Method) -> Method:
    """The library turns a tool's exception into a message for the model, which is then the tool's result."""

    async def noted(**call: Any) -> object:
        step, call_id = context.get_value(_scope.STEP), getattr(call.get("context"), "tool_call_id", "")
        if isinstance(step, StepRecording) and step.attributes.get(_wire.TOOL_CALL_ID) == call_id:
            step.set_failure(type(call.get("error")).__name__, call.get("error"))
        return await explain(**call)

    return noted


def _guarded(keyword: str, field: str, execute: Method) -> Method:
    async def guarded(**call: Any) -> object:
        if rerun := _active.rerun:
            rerun.open_unheld_tool(getattr(call[keyword], field).name)
        return await execute(**call)

    return guarded


def _refuse_a_rerun(get_tools: Method) -> Method:
    def refusing(*args: object, **kwargs: object) -> object:
        if rerun := _active.rerun:
            from playhead._rerun.calls import Stop

            rerun.stop(Stop("fault", "Playhead cannot hold the tools of this version of openai-agents. Use 0.28."))
        return get_tools(*args, **kwargs)

    return refusing
