"""Steps that ended badly without the turn failing."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from playhead._render.labels import counted
from playhead_server.analysis.findings.base import Finding, Seen, quoted
from playhead_server.analysis.pieces import pieces_of
from playhead_server.analysis.skeletons import skeleton
from playhead_server.dialects.coerce import as_mapping, as_text
from playhead_server.dialects.types import Kind

_MESSAGE_KEPT = 400
# Its start, since a model is seldom given the stack trace that may follow.
_MESSAGE_SOUGHT = 32
_ADMISSION = re.compile(r"\b(?:failed|unable to|could(?: not|n.t)|was(?: not|n.t) able|an error|went wrong)\b", re.I)


class TokenLimit:
    def __init__(self) -> None:
        self._stopped: list[str] = []

    def see(self, step: Seen) -> None:
        if step.hit_token_limit:
            self._stopped.append(step.id)

    def findings(self) -> Iterator[Finding]:
        if self._stopped:
            yield Finding(
                "token_limit",
                f"{counted(len(self._stopped), 'answer')} stopped at the token limit",
                "The model was cut off before it had finished. Raise the limit on output tokens, or ask for less.",
                self._stopped,
            )


@dataclass
class _Unmended:
    message: str
    lane: str
    arguments: int
    event_ids: list[str] = field(default_factory=list)
    next_call_id: str | None = None
    next_call_lane: str | None = None
    was_told: bool | None = None
    was_owned_up_to: bool = False


class PassedOverErrors:
    """A tool failed, no later call of it in the turn succeeded, and the turn ended as if all were well."""

    def __init__(self) -> None:
        self._unmended: dict[tuple[int, str], _Unmended] = {}
        self._turn_failed: dict[int, bool] = {}

    def see(self, step: Seen) -> None:
        if step.kind == Kind.TOOL_CALL:
            self._see_tool(step)
        elif step.kind == Kind.LLM_CALL:
            self._see_prompt(step)
        elif step.is_root:
            self._turn_failed[step.turn] = step.error is not None

    def _see_tool(self, step: Seen) -> None:
        key, error = (step.turn, step.name), _error_of(step)
        arguments = hash(json.dumps(step.content.input, sort_keys=True))
        earlier = self._unmended.pop(key, None)
        if error is not None:
            event_ids = earlier.event_ids if earlier else []
            event_ids.append(step.id)
            self._unmended[key] = _Unmended(error[:_MESSAGE_KEPT], step.lane, arguments, event_ids)
        elif earlier and arguments != earlier.arguments and (not earlier.next_call_id or earlier.was_told is False):
            # Other arguments are a correction only if a model chose them after seeing the error.
            self._unmended[key] = earlier

    def _see_prompt(self, step: Seen) -> None:
        for (turn, _), failure in reversed(self._unmended.items()):
            if turn != step.turn:
                break
            # Its own agent's next call, rather than that of one working beside it.
            if failure.next_call_id is None or (failure.lane == step.lane != failure.next_call_lane):
                failure.next_call_id, failure.next_call_lane, failure.was_told = step.id, step.lane, None
                if step.prompt and step.prompt_is_whole and (words := skeleton(failure.message)[:_MESSAGE_SOUGHT]):
                    failure.was_told = any(words in skeleton(one.text) for each in step.prompt for one in each)
            failure.was_owned_up_to = _owns_up(step, failure.message)

    def findings(self) -> Iterator[Finding]:
        for (turn, name), failure in self._unmended.items():
            # Without a root, the turn may still be running.
            if failure.was_owned_up_to or self._turn_failed.get(turn, failure.next_call_id is None):
                continue
            told = {
                True: " The model was told.",
                False: " The next prompt does not have the error's message.",
                None: "",
            }
            cause = f" with {quoted(failure.message)}" if failure.message else ""
            yield Finding(
                "error_passed_over",
                f"Error of {name} passed over",
                f"{name} failed{cause}, and the turn went on without a call of it that succeeded."
                + told[failure.was_told],
                [*failure.event_ids, *filter(None, [failure.next_call_id])],
            )


def _owns_up(call: Seen, message: str) -> bool:
    """The answer repeats the error or, in English, admits to one."""
    answer = [piece.text for each in pieces_of(call.content.output_messages) for piece in each if piece.type == "text"]
    words = skeleton(message)[:_MESSAGE_SOUGHT].lower()
    return any(_ADMISSION.search(text) or (len(words) >= 8 and words in skeleton(text).lower()) for text in answer)


def _error_of(step: Seen) -> str | None:
    """Many tools return their error, rather than raise it."""
    if step.error is not None:
        return step.error
    result = as_mapping(step.content.output)
    if result.get("isError") is True or result.get("is_error") is True:
        return ""
    error = result.get("error")
    return as_text(as_mapping(error).get("message") or error) if error else None
