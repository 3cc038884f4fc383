"""Headers are never recorded. These are the other ways in which a credential could reach a model call's step."""

import re
from typing import Any

_HEADERS = ("authorization", "x-api-key", "api-key")
# Anything shorter is a placeholder for a local server, and hiding it would garble ordinary words.
_SHORTEST_KEY = 8
_HIDDEN = "[hidden]"
_QUOTED_HEADER = re.compile(r"(Illegal header value).*")


def keys_in(headers: Any) -> list[str]:
    words = (word for name in _HEADERS for word in headers.get(name, "").split())
    return [word for word in words if len(word) >= _SHORTEST_KEY]


def without_keys(text: str, keys: list[str]) -> str:
    """A provider may quote the key that it refuses, and httpx quotes a header that it cannot send."""
    for key in keys:
        text = text.replace(key, _HIDDEN)
    return _QUOTED_HEADER.sub(rf"\1 {_HIDDEN}", text)
