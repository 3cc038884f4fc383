"""A stand-in for a language model's API, with plausible delays and token counts."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from playhead_demo.script import Message, ToolCall, next_move
from playhead_demo.timing import Timing

# The provider, seconds to the first token, and tokens a second.
MODELS = {
    "gpt-4o-mini": ("openai", 0.42, 85),
    "gpt-4.1-mini": ("openai", 0.5, 75),
    "claude-haiku-4-5": ("anthropic", 0.55, 110),
}
_TOOL_DEFINITION_TOKENS = 780


@dataclass(frozen=True)
class Completion:
    message: Message
    finish_reason: str
    input_tokens: int
    cached_tokens: int
    output_tokens: int


class ScriptedModel:
    def __init__(self, name: str, timing: Timing) -> None:
        self.name = name
        self.provider, self._first_token_seconds, self._tokens_per_second = MODELS[name]
        self._timing = timing

    def complete(self, messages: Sequence[Message]) -> Completion:
        move = next_move(messages)
        message: Message
        if isinstance(move, ToolCall):
            call_id = f"call_{zlib.crc32(json.dumps(messages).encode()):08x}"
            function = {"name": move.name, "arguments": json.dumps(move.arguments, ensure_ascii=False)}
            call = {"id": call_id, "type": "function", "function": function}
            message, finish_reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        else:
            message, finish_reason = {"role": "assistant", "content": move}, "stop"
        output_tokens = _tokens([message])
        self._timing.wait(self._first_token_seconds + output_tokens / self._tokens_per_second)
        input_tokens = _TOOL_DEFINITION_TOKENS + _tokens(messages)
        return Completion(message, finish_reason, input_tokens, self._cached_tokens(messages), output_tokens)

    def _cached_tokens(self, messages: Sequence[Message]) -> int:
        """After a tool call, the previous prompt is a prefix of this one. Only a long prefix is cached."""
        prefix = _TOOL_DEFINITION_TOKENS + _tokens(messages[:-2])
        cached = self.provider == "openai" and messages[-1]["role"] == "tool" and prefix >= 1024
        return prefix // 128 * 128 if cached else 0


def _tokens(messages: Sequence[Message]) -> int:
    return len(json.dumps(messages, ensure_ascii=False)) // 4
