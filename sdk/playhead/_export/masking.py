"""Show the application's masking hook every piece of text in a value."""

import json
from collections.abc import Mapping
from typing import Any

from playhead._export.settings import Mask


class MaskFailed(Exception):
    """The hook gave no answer. The text says how, and quotes no payload."""


class _Number(str):
    """A number inside JSON text, kept as written."""

    __slots__ = ()


def mask_text(mask: Mask, path: str, text: str) -> str:
    try:
        masked: object = mask(path, text)
    except BaseException as error:
        raise MaskFailed(f"the mask function raised {type(error).__name__}") from None
    if not isinstance(masked, str):
        raise MaskFailed(f"the mask function returned {type(masked).__name__} instead of text")
    return masked


def mask_value(mask: Mask, path: str, value: object) -> object:
    """Mask an attribute or a part of one. Whatever the hook leaves alone keeps its type and its spelling."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (_Number, int, float)):
        text = str(value)
        masked = mask_text(mask, path, text)
        return value if masked == text else masked
    if isinstance(value, str):
        return _mask_string(mask, path, value)
    if isinstance(value, bytes):
        return mask_text(mask, path, value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    if isinstance(value, Mapping):
        return _mask_mapping(mask, path, value)
    if isinstance(value, (list, tuple)):
        return [mask_value(mask, path, item) for item in value]
    return mask_text(mask, path, str(value))


def _mask_string(mask: Mask, path: str, text: str) -> str:
    # JSON is masked value by value: its escapes would hide text from a pattern, and a replacement could break it.
    if text.lstrip()[:1] in ("{", "[", '"'):
        try:
            parsed = json.loads(text, parse_int=_Number, parse_float=_Number, object_pairs_hook=_without_duplicates)
        except (ValueError, RecursionError):
            return mask_text(mask, path, text)
        masked = mask_value(mask, path, parsed)
        return text if masked == parsed else _dump(masked)
    return mask_text(mask, path, text)


def _mask_mapping(mask: Mask, path: str, mapping: Mapping[Any, object]) -> dict[str, object]:
    masked: dict[str, object] = {}
    for key, item in mapping.items():
        name = mask_text(mask, path, str(key))
        # Two addresses may both have become "[email]".
        while name in masked:
            name += "'"
        masked[name] = mask_value(mask, f"{path}.{key}", item)
    return masked


def _without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("The hook would not see the value that a repeated key hides.")
    return mapping


def _dump(value: object) -> str:
    if isinstance(value, _Number):
        return str(value)
    if isinstance(value, list):
        return f"[{','.join(map(_dump, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_dump(key)}:{_dump(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
