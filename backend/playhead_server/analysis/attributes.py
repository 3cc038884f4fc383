"""Which attributes can be compared and filtered by, and their text."""

from collections.abc import Mapping
from typing import Any

MAX_KEY_LENGTH = 200
MAX_VALUE_LENGTH = 100


def short_attributes(attributes: Mapping[str, Any]) -> dict[str, str]:
    """Each can be written as `key=value`, and split again at the first `=`."""
    texts = ((key, short_text(key, value)) for key, value in attributes.items())
    return {key: text for key, text in texts if text is not None}


def short_text(key: str, value: Any) -> str | None:
    if not 0 < len(key) <= MAX_KEY_LENGTH or "=" in key:
        return None
    if isinstance(value, str):
        return value if len(value) <= MAX_VALUE_LENGTH else None
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int | float) else None
