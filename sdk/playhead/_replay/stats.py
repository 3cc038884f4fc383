"""What has been played."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass

from playhead._render import labels
from playhead._render.outline import NANO, TOKEN_FIELDS, Outline
from playhead._render.visible import one_line
from playhead._replay.frames import Frame


@dataclass(frozen=True)
class ReplayStats:
    """What a `Replayer` has played. A step counts once, however often it is played.

    Attributes:
        events_filtered: The steps that filters passed over.
        original_duration_ms: From the first start to the last end of the steps played.
        replay_duration_ms: The sum of their frames' `wall_delay_ms`.
        input_tokens, cached_tokens, output_tokens, cost_usd: None where the conversation's total is unknown.
        models, tools: Their names, sorted.
    """

    events_played: int
    events_filtered: int
    breakpoints_hit: int
    errors: int
    original_duration_ms: float
    replay_duration_ms: float
    counts_by_kind: dict[str, int]
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    models: list[str]
    tools: list[str]

    @property
    def tokens(self) -> int | None:
        """Input and output together."""
        known = [count for count in (self.input_tokens, self.output_tokens) if count is not None]
        return sum(known) if known else None

    def summary(self) -> str:
        """A few lines, safe to print."""
        rows = {
            "Events": f"{self.events_played:,} played, {self.events_filtered:,} filtered, {self.errors:,} failed",
            "Breakpoints": f"{self.breakpoints_hit:,} hit",
            "Duration": f"{labels.duration(self.original_duration_ms)} recorded, "
            f"{labels.duration(self.replay_duration_ms)} in replay",
            "Kinds": ", ".join(f"{kind} {count:,}" for kind, count in self.counts_by_kind.items()) or "none",
            "Tokens": labels.tokens(vars(self)) or "unknown",
            "Cost": "unknown" if self.cost_usd is None else labels.cost(self.cost_usd),
            "Models": ", ".join(self.models) or "none",
            "Tools": ", ".join(self.tools) or "none",
        }
        return "\n".join(one_line(f"{label + ':':<13}{text}") for label, text in rows.items())


def add_up(outline: Outline, played: Mapping[int, Frame], passed_over: Set[int]) -> ReplayStats:
    """Steps are given by index."""
    frames, conversation = played.values(), outline.head["conversation"]
    events = [frame.event for frame in frames]
    usage: Counter[str] = Counter()
    for index in played:
        usage.update(outline.entries[index].usage)
    began = min((frame.elapsed_ms for frame in frames), default=0.0)
    ended = max((frame.elapsed_ms + (frame.event.get("duration_ms") or 0) for frame in frames), default=0.0)
    tokens = {name: None if conversation.get(name) is None else usage[name] for name in TOKEN_FIELDS}
    return ReplayStats(
        events_played=len(played),
        events_filtered=len(passed_over - played.keys()),
        breakpoints_hit=sum(frame.is_breakpoint for frame in frames),
        errors=sum(event.get("status") == "error" for event in events),
        original_duration_ms=round(ended - began, 6),
        replay_duration_ms=round(sum(frame.wall_delay_ms for frame in frames), 6),
        counts_by_kind=dict(Counter(event.kind for event in events).most_common()),
        input_tokens=tokens["input_tokens"],
        cached_tokens=tokens["cached_tokens"],
        output_tokens=tokens["output_tokens"],
        cost_usd=None if conversation.get("cost_usd") is None else usage["nanodollars"] / NANO,
        models=sorted({event.model for event in events if event.get("model")}),
        tools=sorted({event.get("tool_name") or event.name for event in events if event.kind == "tool.call"}),
    )
