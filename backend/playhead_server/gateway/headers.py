"""Which headers cross the gateway, in each direction."""

import os
import re
from collections.abc import Mapping

from urllib3 import BaseHTTPResponse

KEY_HEADER = "X-Playhead-Key"
CONVERSATION_HEADER = "X-Playhead-Conversation"
USER_HEADER = "X-Playhead-User"

# Providers keep inventing request headers, so all pass but those of this hop, of browsers, and of Playhead.
_NOT_SENT = re.compile(
    r"connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|host|content-length|accept-encoding|proxy.*"
    r"|via|forwarded|x-forwarded-.*|x-real-ip|cookie|origin|referer|x-csrftoken"
    r"|x-playhead-.*|traceparent|tracestate|baggage"
)
# A response is served from Playhead's origin, so only these pass. Location is not one: a client that followed it
# would take the ingest key along.
_RETURNED = re.compile(
    r"retry-after(-ms)?|x-should-retry|(.*-)?request-?id|(x-)?ratelimit.*|(openai|anthropic|azureml|x-ms)-.*|allow"
)
# Types that no browser runs, as a page, a script or a style sheet.
_INERT_TYPE = re.compile(
    r"(application/([\w.-]+\+)?(json|jsonl|x-ndjson|octet-stream)|text/(plain|event-stream|csv|vtt)"
    r"|(audio|video)/[\w.-]+|image/(png|jpeg|gif|webp))(\s*;\s*charset=[\w-]+)?",
    re.ASCII | re.IGNORECASE,
)


def upstream_headers(received: Mapping[str, str], ingest_key: str) -> dict[str, str]:
    this_hop = {name.strip() for name in received.get("Connection", "").lower().split(",")}
    headers = {
        name: value
        for name, value in received.items()
        if not _NOT_SENT.fullmatch(name.lower())
        and name.lower() not in this_hop
        # Clients insist on an API key even for a model that needs none, and people give them this one.
        and ingest_key not in value
        # WSGI mixes the server's own variables, such as HTTP_PROXY, in with the request's headers.
        and os.environ.get(f"HTTP_{name.upper().replace('-', '_')}") != value
    }
    # A compressor on the way could hold a stream's events back.
    return headers | {"Accept-Encoding": "identity"}


def client_headers(response: BaseHTTPResponse) -> dict[str, str]:
    received = {name.lower(): value for name, value in response.headers.itermerged()}
    headers = {name: value for name, value in received.items() if _RETURNED.fullmatch(name)}
    content_type = received.get("content-type", "")
    headers["content-type"] = content_type if _INERT_TYPE.fullmatch(content_type) else _stand_in(content_type)
    coding = received.get("content-encoding", "").lower()
    if coding not in response.CONTENT_DECODERS:
        if coding:
            headers["content-encoding"] = coding
        if response.length_remaining:
            headers["content-length"] = str(response.length_remaining)
    # Tells nginx, and proxies that imitate it, to pass a stream on as it comes.
    headers["x-accel-buffering"] = "no"
    return {name: value for name, value in headers.items() if (name + value).isascii() and value.isprintable()}


def _stand_in(content_type: str) -> str:
    bare = content_type.partition(";")[0].strip()
    if _INERT_TYPE.fullmatch(bare):
        return bare
    return "text/plain" if bare.lower().startswith("text/") else "application/octet-stream"
