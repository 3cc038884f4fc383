"""What the gateway learns about one model call."""

import time
from dataclasses import dataclass, field

from playhead._providers import Api
from playhead_server.gateway.errors import Failure
from playhead_server.gateway.limits import MAX_RECORDED_RESPONSE_BYTES


@dataclass(frozen=True)
class Grouping:
    conversation_id: str | None
    user_id: str | None
    traceparent: str


@dataclass
class Exchange:
    """The response, as far as it got."""

    start_ns: int = field(default_factory=time.time_ns)
    _began: float = field(default_factory=time.monotonic)
    status: int = 0
    is_stream: bool = False
    body: bytearray = field(default_factory=bytearray, repr=False)
    is_truncated: bool = False
    first_piece_seconds: float | None = None
    seconds: float = 0.0
    failure: Failure | None = None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def add(self, piece: bytes) -> None:
        if self.first_piece_seconds is None:
            self.first_piece_seconds = self.elapsed
        room = MAX_RECORDED_RESPONSE_BYTES - len(self.body)
        self.body += piece[:room]
        self.is_truncated |= len(piece) > room

    def end(self, failure: Failure | None) -> None:
        self.seconds, self.failure = self.elapsed, failure


@dataclass(frozen=True, repr=False)
class Call:
    api: Api
    provider: str
    grouping: Grouping
    body: bytes
    content_encoding: str
    credentials: list[str]
    exchange: Exchange
