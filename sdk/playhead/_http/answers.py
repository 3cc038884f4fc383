"""Read the service's answers, in protobuf or JSON."""

import contextlib

import requests

from playhead._files import wire
from playhead._files.pieces import JSON, PROTOBUF

_MISSHAPEN = (ValueError, TypeError, AttributeError)


def explanation(response: requests.Response) -> str:
    """The reason in a google.rpc.Status or a problem document, or else the status."""
    reason = None
    with contextlib.suppress(*_MISSHAPEN):
        if _is(response, PROTOBUF):
            reason = _values(response.content).get(2, b"").decode()
        else:
            document = response.json()
            reason = document.get("message") or document.get("detail")
    return str(reason or f"The status was {response.status_code}.")


def rejections(response: requests.Response) -> tuple[int, str] | None:
    """How many records a success left out, and why. None if it is not OTLP's, such as a proxy's login page."""
    if not response.content:
        return 0, ""
    with contextlib.suppress(*_MISSHAPEN):
        if _is(response, PROTOBUF):
            partial = _values(_values(response.content).get(1, b""))
            return wire.varint(partial.get(1, b"\0"), 0)[0], partial.get(2, b"").decode()
        if _is(response, JSON):
            sent = response.json().get("partialSuccess") or {}
            return int(sent.get("rejectedSpans") or sent.get("rejectedLogRecords") or 0), sent.get("errorMessage", "")
    return None


def _is(response: requests.Response, content_type: str) -> bool:
    return response.headers.get("Content-Type", "").startswith(content_type)


def _values(message: bytes) -> dict[int, bytes]:
    return {field.number: bytes(field.value) for field in wire.fields(memoryview(message))}
