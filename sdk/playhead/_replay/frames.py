"""One step as it is played."""

from collections.abc import Callable
from dataclasses import dataclass, field

from playhead._replay.records import Event


@dataclass(frozen=True)
class Frame:
    """One step as it is played.

    Attributes:
        event: The step, with its payload.
        index: Its place in the whole conversation, from 0. Filters do not change it.
        total: How many steps the whole conversation has.
        elapsed_ms: When it began, counted from the start of the conversation, in the original time.
        wall_delay_ms: How long to wait before showing it: the time since the frame before, divided by the speed.
        is_breakpoint: Whether a breakpoint's predicate holds for it.
        annotations: The texts of its notes: those recorded, then those from `Replayer.annotate`.
    """

    event: Event
    index: int
    total: int
    elapsed_ms: float
    wall_delay_ms: float
    is_breakpoint: bool
    annotations: list[str]
    _render: Callable[[], str] = field(repr=False, compare=False)

    @property
    def progress_pct(self) -> float:
        """100 at the conversation's last step."""
        return 100 * (self.index + 1) / self.total

    def to_text(self) -> str:
        """A heading, the payload and the notes, safe to print. A model call shows only its new messages."""
        return self._render()
