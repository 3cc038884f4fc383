"""JSON that the sender cut short, at its limit on the length of an attribute."""

import json
import re
from typing import Any

from pydantic_core import from_json

from playhead_server.dialects.coerce import decoded

_STRUCTURE = re.compile(r'\{\s*"|\[\s*(?:\[\s*)?(?:\{\s*)?"')
_CLOSERS = {"{": "}", "[": "]"}
_CUT_MARK = re.compile(r"(?:\.\.\.|…)$")
_read_prefix = json.JSONDecoder(strict=False).raw_decode


def is_cut(value: Any) -> bool:
    if not isinstance(value, str) or (closer := _CLOSERS.get(value[:1])) is None:
        return False
    # Parsing every prompt would double the cost of indexing. A cut that happens to fall on the right bracket still
    # gives itself away, because limits are round numbers.
    if (value[-1] == closer and len(value) % 50 and len(value) % 64) or not _STRUCTURE.match(value):
        return False
    try:
        _read_prefix(value)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated") or error.pos >= len(value) - 8
    except (ValueError, RecursionError):
        return False
    return False


def salvaged(value: Any) -> Any:
    """As much of cut JSON as can be read. Anything else is returned as it is."""
    if not is_cut(value):
        return value
    try:
        # Through text again, for the same cleaning as any other JSON.
        return decoded(json.dumps(from_json(_CUT_MARK.sub("", value), allow_partial="trailing-strings"))) or value
    except ValueError:
        return value
