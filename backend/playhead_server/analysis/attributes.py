"""Which attributes can be compared and filtered by, and their text."""

from typing import Any

MAX_KEY_LENGTH = 200
MAX_VALUE_LENGTH = 100
_MOST_LISTED = 32


def short_values(key: str, value: Any) -> list[str]:
    """Each can be written as `key=value`. A short list, such as one of tags, has a value for each of its items."""
    items = value if isinstance(value, list) and len(value) <= _MOST_LISTED else (value,)
    return [text for item in items if (text := _short_text(key, item)) is not None]


def _short_text(key: str, value: Any) -> str | None:
    if not 0 < len(key) <= MAX_KEY_LENGTH or "=" in key:
        return None
    if isinstance(value, str):
        return value if len(value) <= MAX_VALUE_LENGTH else None
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int | float) else None
