"""The same call, or the same few calls, made again and again within a turn."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playhead._render.labels import counted
from playhead_server.analysis.findings.base import Finding, Seen
from playhead_server.analysis.sums import known_sum
from playhead_server.dialects.types import Kind

LEAST_ROUNDS = 3
LONGEST_ROUND = 4

_CALLS = (Kind.TOOL_CALL, Kind.QUERY_EXECUTE, Kind.MEMORY_READ, Kind.MEMORY_WRITE)


class _Call(NamedTuple):
    id: str
    position: int
    name: str
    signature: int
    outcome: int
    may_vary: bool
    """A model is sampled, and a tool without arguments may keep a place, as `next_page()` does."""


class Loops:
    def __init__(self) -> None:
        self._lanes: dict[tuple[int, str, bool], list[_Call]] = defaultdict(list)
        self._spent: list[tuple[int | None, int | None]] = []

    def see(self, step: Seen) -> None:
        position, content = len(self._spent), step.content
        self._spent.append((step.tokens, step.cost))
        if step.kind in _CALLS:
            # Calls whose arguments were not recorded cannot be told apart, so they never count as the same.
            is_known = content.input is not None or content.output is not None
            signature = hash((step.kind, step.name, _canonical(content.input) if is_known else step.id))
            outcome = hash((_canonical(content.output), step.error))
        elif step.prompt and step.prompt_is_whole:
            signature, outcome = hash(tuple(step.prompt)), hash((_canonical(content.output_messages), step.error))
        else:
            return
        lane = self._lanes[step.turn, step.run, step.kind == Kind.LLM_CALL]
        lane.append(
            _Call(step.id, position, step.name, signature, outcome, step.kind == Kind.LLM_CALL or not content.input)
        )

    def findings(self) -> Iterator[Finding]:
        for (*_, is_of_prompts), calls in self._lanes.items():
            for looped, period in _loops(calls):
                if all(call.may_vary for call in looped) and len({call.outcome for call in looped}) == len(looped):
                    continue
                yield self._describe(looped, period, "prompt" if is_of_prompts else "arguments")

    def _describe(self, calls: Sequence[_Call], period: int, what: str) -> Finding:
        names = " and ".join(dict.fromkeys(call.name for call in calls[:period]))
        rounds = len(calls) // period
        is_stuck = all(call.outcome == earlier.outcome for call, earlier in zip(calls[period:], calls, strict=False))
        # The first round was needed. What followed it, the model calls that asked for more included, was not.
        repeats = self._spent[calls[period - 1].position + 1 : calls[-1].position + 1]
        called = "was called" if period == 1 else "were called in turn,"
        return Finding(
            "loop",
            f"Loop: {names} × {rounds:,}",
            f"{names} {called} {counted(rounds, 'time')} in a row with the same {what}"
            f"{', and gave the same result each time' if is_stuck else ''}. "
            "The tokens and cost are those of the repeats.",
            [call.id for call in calls],
            known_sum(tokens for tokens, _ in repeats),
            known_sum(cost for _, cost in repeats),
        )


def _loops(calls: Sequence[_Call]) -> Iterator[tuple[Sequence[_Call], int]]:
    start = 0
    while start < len(calls):
        for period in range(1, LONGEST_ROUND + 1):
            end = start + period
            while end < len(calls) and calls[end].signature == calls[end - period].signature:
                end += 1
            if end - start >= period * LEAST_ROUNDS:
                yield calls[start:end], period
                start = end
                break
        else:
            start += 1


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)
