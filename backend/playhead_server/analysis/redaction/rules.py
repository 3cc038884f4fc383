"""What a project redacts, and how a redacted record says so."""

from dataclasses import dataclass
from typing import NamedTuple

MARKER = "playhead.redacted"
LOG_DIGEST = "playhead.redacted.digest"
"""A keyed hash of a log record as it was sent, which tells it from others that now read the same."""
ATTRIBUTE = "attribute"


@dataclass(frozen=True)
class Pattern:
    name: str
    pattern: str


@dataclass(frozen=True)
class Rules:
    email: bool = False
    phone: bool = False
    card: bool = False
    api_key: bool = False
    patterns: tuple[Pattern, ...] = ()
    attributes: tuple[str, ...] = ()


class Hit(NamedTuple):
    start: int
    end: int
    rule: str
    quote: str = ""
    """Goes round the replacement."""


def replacement(rule: str) -> str:
    return f"[redacted: {rule}]"
