"""Hold a LangChain tool from within, so that its validation and its callbacks still run."""

import functools
import importlib
import json
from typing import Any

from playhead import _wire
from playhead._rerun.calls import Directive
from playhead._rerun.holding import as_it_was, hold, hold_async
from playhead._rerun.recorded import decoded
from playhead._rerun.session import Session
from playhead._step_recording import StepRecording
from playhead._typed import restore


def stand_in(session: Session, tool: Any, step: StepRecording) -> object:
    """A copy, since other threads may be calling the tool."""
    rebuild = functools.partial(_rebuild, tool, step)

    # LangChain reads these signatures to decide what to inject.
    @functools.wraps(tool._run)
    def run(*args: object, **kwargs: object) -> object:
        return hold(session, step, lambda: tool._run(*args, **kwargs), rebuild)

    @functools.wraps(tool._arun)
    async def arun(*args: object, **kwargs: object) -> object:
        return await hold_async(session, step, lambda: tool._arun(*args, **kwargs), rebuild)

    copy = tool.model_copy()
    vars(copy).update(_run=run, _arun=arun)
    return copy


def _rebuild(tool: Any, step: StepRecording, directive: Directive) -> object:
    recorded, call_id = directive.attributes, step.attributes.get(_wire.TOOL_CALL_ID)
    artifact = None
    if recorded.get(_wire.RESULT_TYPE) != "ToolMessage":
        content = as_it_was(directive)
    else:
        content = directive.value
        if _wire.ARTIFACT in recorded and not directive.is_skipped:
            artifact = restore(decoded(recorded[_wire.ARTIFACT]), recorded.get(_wire.OUTPUT_SHAPE), is_edited=False)
    is_message = directive.failure is not None or (artifact is not None and not _returns_pair(tool))
    if is_message and call_id is not None:
        text = content if isinstance(content, (str, list)) else json.dumps(content, ensure_ascii=False)
        status = "success" if directive.failure is None else "error"
        message = importlib.import_module("langchain_core.messages").ToolMessage
        content = message(text, artifact=artifact, tool_call_id=call_id, name=tool.name, status=status)
    return (content, artifact) if _returns_pair(tool) else content


def _returns_pair(tool: Any) -> bool:
    return bool(tool.response_format == "content_and_artifact")
