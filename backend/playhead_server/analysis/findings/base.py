from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from playhead_server.analysis.pieces import Pieces
from playhead_server.dialects.types import Content

_MOST_QUOTED = 80


@dataclass(frozen=True)
class Seen:
    """One step, as the rules see it. They keep little of it, since a conversation may not fit in memory."""

    id: str
    turn: int
    kind: str
    name: str
    lane: str = ""
    """Steps of one agent share a lane, as do the steps inside one tool call."""
    run: str = ""
    """The agent or tool call that it is directly a part of."""
    within: Sequence[str] = ()
    """The retrievals that a model call is a part of."""
    is_root: bool = False
    error: str | None = None
    """The message, which may be empty, of a step that failed."""
    tokens: int | None = None
    cost: int | None = None
    content: Content = field(default_factory=Content)
    prompt: Sequence[Pieces] = ()
    prompt_is_whole: bool = True
    """False where the sender left some out, or the provider keeps the history."""
    hit_token_limit: bool = False


class Finding(NamedTuple):
    code: str
    title: str
    message: str
    event_ids: list[str]
    tokens: int | None = None
    cost: int | None = None


class Rule(Protocol):
    def see(self, step: Seen) -> None: ...

    def findings(self) -> Iterable[Finding]: ...


def quoted(text: str) -> str:
    line = " ".join(text[: 4 * _MOST_QUOTED].split())
    return f"“{line[:_MOST_QUOTED]}{'…' if len(line) > _MOST_QUOTED else ''}”"
