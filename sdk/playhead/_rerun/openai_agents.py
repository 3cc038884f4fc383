"""Rebuild the result of an OpenAI Agents function tool."""

import importlib

from playhead._rerun.calls import Directive
from playhead._rerun.holding import Rebuild, as_it_was
from playhead._step_recording import StepRecording


def rebuilder(step: StepRecording) -> Rebuild:
    def rebuild(directive: Directive) -> object:
        if directive.failure is not None:
            step.set_failure("ToolError", directive.failure)
        result = importlib.import_module("agents.tool")._FunctionToolInvocationResult
        # The message that stood for an exception need not fit the tool's output schema.
        return result(as_it_was(directive), is_sdk_generated_error=directive.failure is not None)

    return rebuild
