from typing import Any

import msgspec
from django.utils.http import content_disposition_header
from rest_framework.renderers import JSONRenderer

_encode = msgspec.json.Encoder().encode


class QuickJSONRenderer(JSONRenderer):
    """Ten times as fast as the standard library, which matters for a long prompt or ten thousand events."""

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        try:
            return b"" if data is None else _encode(data)
        except TypeError:
            # Types that only DRF knows, such as lazy text.
            return bytes(super().render(data, accepted_media_type, renderer_context))


def saved_as(filename: str) -> dict[str, str]:
    """The headers that make a browser download the response."""
    return {"Content-Disposition": str(content_disposition_header(True, filename))}
