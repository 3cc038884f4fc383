"""A message as the texts that the model read."""

from collections.abc import Sequence
from typing import NamedTuple

from playhead_server.dialects.coerce import as_name, as_sent, as_text
from playhead_server.dialects.types import Message, Part


class Piece(NamedTuple):
    """One part of a message."""

    role: str
    type: str
    text: str
    call_id: str | None = None


Pieces = tuple[Piece, ...]
"""One message."""


def pieces_of(messages: Sequence[Message] | None) -> list[Pieces]:
    return [tuple(_piece(message["role"], part) for part in message["parts"]) for message in messages or ()]


def _piece(role: str, part: Part) -> Piece:
    match part_type := part["type"]:
        case "text" | "reasoning":
            return Piece(role, part_type, as_text(part.get("content")) or "")
        case "tool_call":
            text = f"{part.get('name') or ''}({as_sent(part.get('arguments'))})"
            return Piece(role, part_type, text, as_name(part.get("id")))
        case "tool_call_response":
            # Whatever the message's role: Anthropic sends results among the user's words.
            return Piece("tool", part_type, as_sent(part.get("response")), as_name(part.get("id")))
        case "blob":
            size = len(as_text(part.get("content")) or "") * 3 // 4
            return Piece(role, part_type, f"[{part.get('mime_type') or part.get('modality')}, {size:,} bytes]")
        case "uri":
            return Piece(role, part_type, f"[{part.get('modality')}: {part.get('uri')}]")
    return Piece(role, part_type, as_text(part) or "")


def estimate_tokens(text: str) -> int:
    """Four bytes a token is near enough in most scripts, for shares of one prompt."""
    return -(-len(text.encode(errors="replace")) // 4)
