"""Pure: what a user should know about a recording before it is rerun."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playhead import _wire
from playhead._providers.values import objects_in
from playhead._render.outline import Fields
from playhead._rerun.recorded import Form, RecordedCall
from playhead._rerun.script import Script
from playhead._typed import why_unrestorable
from playhead._wire import LOOKUPS, MODEL, SIDE_EFFECTS

# Found in the scope of instrumentors whose tools Playhead's hooks stand in front of.
_HOOKED_LIBRARIES = ("langchain", "langgraph", "langsmith", "mcp", "pydantic-ai", "pydantic_ai", "openai_agents")
_PROVIDER_KEYS = (_wire.PROVIDER, "gen_ai.system", "llm.provider", "llm.system")
_OTHER_APIS = ("google", "gemini", "vertex", "gcp", "bedrock", "aws", "cohere", "ollama", "watsonx", "sagemaker")
_WITHHELD = "__REDACTED__"  # by OpenInference's settings for hiding payloads
_USE_HOLD = "Make the call with `step.hold(...)` and record again"


class Concern(NamedTuple):
    code: str
    event_id: str | None
    tool: str | None
    """Allowing this name to run live settles it."""
    message: str
    is_blocking: bool


def concerns_of(script: Script, gaps: Sequence[Fields], hold: str) -> list[Concern]:
    """One of each sort for each tool, with the blocking ones first."""
    reached = [call for call in script.calls if not _is_shielded(call)]
    found = [
        *_of_gaps(script, gaps, hold),
        *(concern for call in reached if (concern := _of_call(call, hold))),
        *_of_unseen_tools(script, reached),
    ]
    if not script.calls:
        found.append(Concern("no_calls", None, None, "It has no model, tool, retrieval or memory call to hold.", True))
    firsts: dict[tuple[str, str | None], Concern] = {}
    for concern in found:
        firsts.setdefault((concern.code, concern.tool), concern)
    return sorted(firsts.values(), key=lambda concern: not concern.is_blocking)


def concerns_of_changes(changed: Iterable[RecordedCall]) -> list[Concern]:
    """A step inside a tool is reached only if that tool runs."""
    found = []
    for call in changed:
        for outer in call.outer_calls():
            if outer.kind in SIDE_EFFECTS:
                message = f"To reach {call.title}, {outer.title} has to run again, with its own side effects."
                found.append(Concern("inside_a_tool", call.event_id, outer.name, message, True))
    return found


def _is_shielded(call: RecordedCall) -> bool:
    """What lies within a served call never happens."""
    return any(outer.form is Form.HOOKED or _is_of_a_hooked_library(outer) for outer in call.outer_calls())


def _is_of_a_hooked_library(call: RecordedCall) -> bool:
    if call.attributes.get("langsmith.metadata.ls_method") in ("trace", "traceable"):
        return False  # it may be any function
    return call.form is Form.FOREIGN and any(name in str(call.event.get("scope")) for name in _HOOKED_LIBRARIES)


def _of_gaps(script: Script, gaps: Sequence[Fields], hold: str) -> Iterator[Concern]:
    for gap in gaps:
        code, call = str(gap.get("code")), script.by_id.get(gap.get("event_id") or "")
        if code in ("dropped_attributes", "cut_json", "content_not_captured"):
            # Playhead's own payloads never meet the sender's limits.
            if call is None or call.form is not Form.FOREIGN or (call.kind == MODEL and hold != "all"):
                continue
            is_blocking = True
        else:
            is_blocking = code not in ("missing_parent", "redacted")
        yield Concern(code, gap.get("event_id"), None, str(gap["message"]), is_blocking)


def _of_call(call: RecordedCall, hold: str) -> Concern | None:
    if call.event.get("payload_loss"):
        return None
    if call.kind == MODEL and hold != "all":
        return None
    if call.form is Form.HOOKED:
        reason = None if call.raised else why_unrestorable(call.attributes.get(_wire.OUTPUT_SHAPE))
        return _about(call, "unrestorable", f"cannot be served. {reason}", tool=None) if reason else None
    if call.is_request:
        return _of_request(call)
    if _is_of_a_hooked_library(call):
        return _of_foreign_function(call)
    remedy = _USE_HOLD
    if call.kind == "tool.call":
        remedy = "Put `@playhead.trace_tool` on the function and record again"
    if call.kind in LOOKUPS:
        message = f"cannot be held, so it runs again and may find something else. {remedy}."
        return _about(call, "runs_live", message, call.name)._replace(is_blocking=False)
    return _about(call, "cannot_be_held", f"cannot be held, so it would run again. {remedy}.", call.name)


def _of_foreign_function(call: RecordedCall) -> Concern | None:
    if call.input == _WITHHELD:
        return _about(call, "values_not_captured", "was recorded without its arguments.", tool=None)
    is_handoff = call.name.startswith("handoff to ")
    if call.output in (None, _WITHHELD) and call.event.get("status") != "error" and not is_handoff:
        return _about(call, "values_not_captured", "was recorded without its result.", tool=None)
    return None


def _of_request(call: RecordedCall) -> Concern | None:
    if call.form is Form.REQUEST:
        is_cut = "playhead.truncated" in call.attributes
        return _about(call, "cut_json", "was too large to record whole.", tool=None) if is_cut else None
    provider = next((str(call.attributes[key]) for key in _PROVIDER_KEYS if key in call.attributes), "")
    if any(name in provider.lower() for name in _OTHER_APIS):
        message = f"went to {provider}. Only OpenAI's and Anthropic's APIs are held by themselves. {_USE_HOLD}."
        return _about(call, "other_provider", message, tool=None)
    if not (_has_messages(call, "input_messages") and (_has_messages(call, "output_messages") or call.raised)):
        return _about(call, "content_not_captured", "was recorded without its messages or its answer.", tool=None)
    return None


def _has_messages(call: RecordedCall, side: str) -> bool:
    return bool(call.event.get(side)) and all(part.get("content") != _WITHHELD for part in _parts(call, side, "text"))


def _of_unseen_tools(script: Script, reached: Sequence[RecordedCall]) -> Iterator[Concern]:
    """A model asked for it and was told its result, yet no step shows it running."""
    seen = {call.name for call in script.calls if call.kind != MODEL}
    asked = {
        str(part["id"]): (call, str(part.get("name")))
        for call in reached
        for part in _parts(call, "output_messages", "tool_call")
        if part.get("id") and not _is_among(str(part.get("name")), seen)
    }
    ran = {str(call.attributes.get(_wire.TOOL_CALL_ID)) for call in script.calls}
    for call in reached if asked else ():
        for part in _parts(call, "input_messages", "tool_call_response"):
            if (key := str(part.get("id"))) in asked and key not in ran and not _runs_no_code(asked[key][1], part):
                asker, tool = asked.pop(key)
                message = (
                    f"asked for the tool {tool}, and no step shows it running, so it would run again. "
                    "Put `@playhead.trace_tool` on the function, run any thread for it with "
                    "`contextvars.copy_context().run`, and record again."
                )
                yield _about(asker, "unseen_tool", message, tool)


def _runs_no_code(tool: str, result: Fields) -> bool:
    """OpenAI Agents offers a handoff to the model as a tool, and Pydantic AI its output."""
    response = result.get("response")
    if tool.startswith("transfer_to_"):
        return isinstance(response, dict) and response.keys() == {"assistant"}
    return tool.startswith("final_result") and response == "Final result processed."


def _is_among(asked: str, recorded: set[str]) -> bool:
    """Applications put a server's name before its tools' names."""
    return asked in recorded or any(asked.endswith((f"_{name}", f"-{name}", f".{name}")) for name in recorded)


def _parts(call: RecordedCall, side: str, sort: str) -> Iterator[Fields]:
    for message in objects_in(call.event.get(side)):
        yield from (part for part in objects_in(message.get("parts")) if part.get("type") == sort)


def _about(call: RecordedCall, code: str, predicate: str, tool: str | None) -> Concern:
    return Concern(code, call.event_id, tool, f"Step {call.number} ({call.name}) {predicate}", True)
