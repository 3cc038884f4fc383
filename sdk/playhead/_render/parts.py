"""Values and message parts as plain text."""

import json
from collections.abc import Iterable

from playhead._render.outline import Fields

_ONE_LINE_LENGTH = 100


def value_text(value: object) -> str:
    if isinstance(value, str):
        return value
    compact = json.dumps(value, ensure_ascii=False)
    return compact if len(compact) <= _ONE_LINE_LENGTH else json.dumps(value, ensure_ascii=False, indent=2)


def parts_text(parts: Iterable[Fields]) -> str:
    return "\n".join(map(_part_text, parts))


def _part_text(part: Fields) -> str:
    match part:
        case {"type": "text", "content": content}:
            return value_text(content)
        case {"type": "reasoning", "content": content}:
            return f"[reasoning] {value_text(content)}"
        case {"type": "tool_call", "name": name}:
            return f"[calls {name}] {value_text(part.get('arguments'))}"
        case {"type": "tool_call_response", "response": response}:
            return value_text(response)
        case {"type": "blob", "content": str(content)}:
            size = len(content.rstrip("=")) * 3 // 4
            return f"[{part.get('mime_type') or part.get('modality') or 'file'}, {size:,} bytes]"
        case {"type": "uri", "uri": uri}:
            return f"[{part.get('modality') or 'file'}] {uri}"
    return value_text(part)
